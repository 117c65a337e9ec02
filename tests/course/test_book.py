"""The form of every chapter and sheet. nbval checks their outputs."""

import itertools
import json
import re

import nbformat
import pytest
from answers import answers

import kwik_teach
from kwik_teach.course import check
from kwik_teach.course.authoring.bibliography import KEY, works
from kwik_teach.course.authoring.building import WIDGET
from kwik_teach.course.authoring.layout import CAPTION_BEGINS
from kwik_teach.course.authoring.sheets import BLANK_FOR_A_PROOF
from kwik_teach.course.authoring.texts import is_stale, notebooks, texts
from kwik_teach.course.checking import exercises
from kwik_teach.course.content import BOOK
from kwik_teach.course.marking import proofs

BUILT = {path: fresh for text in texts(BOOK) for path, fresh in notebooks(text)}
TEACHING = [path for path in BUILT if path.parent.name == "chapters" and re.match(r"(?!00)\d\d", path.name)]
each_notebook = pytest.mark.parametrize("path", BUILT, ids=lambda path: path.relative_to(BOOK).as_posix())


def cells(path, kind):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == kind]


def outputs(path):
    return [output.get("data", {}) for cell in cells(path, "code") for output in cell.outputs]


@each_notebook
def test_a_notebook_matches_its_text(path):
    assert not is_stale(path, BUILT[path]), (
        f"{path} and its text differ: edit the text, then run kwik-teach build"
    )


@each_notebook
def test_a_notebook_is_valid(path):
    nbformat.validate(json.loads(path.read_bytes()))  # reading and writing only log what is wrong


def test_a_cell_option_that_no_notebook_may_have_is_named_with_its_text(tmp_path):
    text = tmp_path / "slip.md"
    text.write_text("```{code-cell} python\n:tags: hide\n1\n```\n")
    with pytest.raises(ValueError, match=r"slip\.md: .*'hide' is not of type 'array'"):
        list(notebooks(text))


def test_every_notebook_has_a_text():
    folders = ["chapters", "lectures", "exercises", "exercises/solutions"]
    assert {path for folder in folders for path in (BOOK / folder).glob("*.ipynb")} == set(BUILT)


@each_notebook
def test_a_notebook_was_executed_and_reads_without_a_kernel(path):
    is_to_be_answered = path.parent.name == "exercises"  # and must not look as if its imports had run
    assert all(bool(cell.execution_count) != is_to_be_answered for cell in cells(path, "code"))
    assert not any(WIDGET in data for data in outputs(path))
    assert path.stat().st_size < 1_000_000


@each_notebook
def test_links_lead_somewhere(path):
    prose = "\n".join(cell.source for cell in cells(path, "markdown"))
    links = re.findall(r"\]\(([\w./-]+\.ipynb)", prose)
    assert [link for link in links if not (path.parent / link).exists()] == []


@pytest.mark.parametrize("path", TEACHING, ids=lambda path: path.stem)
def test_a_teaching_notebook_has_its_figures_and_its_sheet(path):
    assert sum("image/png" in data for data in outputs(path)) >= 4
    assert sum(bool(re.search(r"\blive\(", cell.source)) for cell in cells(path, "code")) >= 2
    assert sum(task.sheet == path.stem for task in exercises().values()) == 4


@pytest.mark.parametrize("path", TEACHING, ids=lambda path: path.stem)
def test_a_chapter_for_reading_alone_has_captions_questions_notes_and_narrow_code(path):
    found = nbformat.read(path, 4).cells
    for cell, following in itertools.pairwise(found):
        if any("image/png" in output.get("data", {}) for output in cell.get("outputs", [])):
            assert following.source.startswith(CAPTION_BEGINS), cell.source
        if cell.cell_type == "code" and "jupyter" not in cell.metadata:
            assert max(map(len, cell.source.splitlines())) <= 88, cell.source
    prose = "\n".join(cell.source for cell in cells(path, "markdown"))
    assert prose.count("**Check yourself.**") >= 4
    assert "## What to remember" in prose
    assert "## Notes" in prose


def test_every_work_in_the_bibliography_is_cited():
    everything = "\n".join(text.read_text("utf-8") for text in texts(BOOK))
    assert set(works(BOOK / "chapters" / "text")) == set(re.findall(rf"@({KEY})", everything))


@pytest.mark.parametrize("task", exercises())
def test_the_solution_passes_and_the_stub_and_a_constant_do_not(task):
    sheet = exercises()[task].sheet
    verdict = check(task, answers(sheet)[task], seed=1)  # nbval runs seed 0
    assert verdict, verdict
    assert check(task, answers(sheet, solved=False)[task]).status == "not attempted"
    assert check(task, lambda *arguments, **keywords: 1).status == "wrong"


@pytest.mark.parametrize("path", TEACHING, ids=lambda path: path.stem)
def test_a_sheet_has_a_cell_and_a_rubric_for_each_proof_and_says_how_to_hand_in(path):
    prose = [cell.source for cell in cells(BOOK / "exercises" / path.name, "markdown")]
    assert prose.count(BLANK_FOR_A_PROOF) >= 2
    assert f"uv run kwik-teach check kwik-book/exercises/{path.name}" in prose[-1]
    asked = proofs.of_the_book(path.stem).proofs
    assert [proof.number for proof in asked] == ["5", "6"]
    for proof in asked:
        shares = re.findall(r"\((\d)\)|, (\d)\.", re.sub(r"(?s)^.*?Rubric[^*]*\*|\$[^$]*\$", "", proof.model))
        assert sum(int(a or b) for a, b in shares) == proof.worth, proof.model


def test_no_task_shares_a_name_with_the_package():
    parts = [kwik_teach, kwik_teach.mdp, *[getattr(kwik_teach, name) for name in kwik_teach.__all__]]
    assert not {name for part in parts for name in getattr(part, "__all__", [])} & exercises().keys()
