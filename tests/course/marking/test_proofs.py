"""Finding each student's proofs, wherever they wrote them, and showing them as text and formulas alone."""

import base64
import json
from pathlib import PurePosixPath

import pytest
from bs4 import BeautifulSoup
from made_up_class import BLANK, HOSTILE_PROOF, edited, proved

from kwik_teach.course.launching import colab_files
from kwik_teach.course.marking import proof_pages, proofs, submissions
from kwik_teach.course.marking.gradebook import Gradebook
from kwik_teach.course.marking.hand_ins import HandIn, Student
from kwik_teach.course.marking.papers import Paper

QUESTIONS = proofs.of_the_book("05a_kwik")
HEADING = r"## 5\. Proof: the price of smoothness \(5 marks\)"


def added(notebook, source, after, **more):
    content = json.loads(notebook)
    at = [i for i, cell in enumerate(content["cells"]) if after in "".join(cell["source"])][-1]
    content["cells"].insert(at + 1, {"cell_type": "markdown", "source": source, **more})
    return json.dumps(content)


def merged(notebook):
    cells = json.loads(notebook)["cells"]
    prose = "\r\n\r\n".join("".join(cell["source"]) for cell in cells[:-1] if cell["cell_type"] == "markdown")
    return json.dumps({"cells": [{"cell_type": "markdown", "source": prose}]})


@pytest.mark.parametrize(
    ("notebook", "five", "six"),
    [
        (BLANK, "", ""),
        (proved(BLANK, "Mine.", "Also."), "Mine.", "Also."),
        (proved(BLANK, "", " \n"), "", ""),
        (
            proved(BLANK, "*Your answer.*\n\nMine.\n\n## Lower bound\nMore."),
            "Mine.\n\n## Lower bound\nMore.",
            "",
        ),
        (added(BLANK, "Mine.", after="the price of smoothness"), "Mine.", ""),
        (added(BLANK, "Also.", after="Checking and handing in"), "", "Also."),
        (edited(BLANK, replace=(f"(?s){HEADING}.*", r"\g<0>\n\nMine.")), "Mine.", ""),
        (
            edited(proved(BLANK, "Mine."), replace=(HEADING, "### Proof A. The price of smoothness")),
            "Mine.",
            "",
        ),
        (colab_files("https://github.com/o/n")["colab/exercises/05a_kwik.ipynb"], "", ""),
        (merged(proved(BLANK, "Mine.", "Also.")), "Mine.", "Also."),
    ],
    ids=range(10),
)
def test_an_answer_is_what_the_student_added_under_its_heading(notebook, five, six):
    answers = QUESTIONS.answers(submissions.cells_in(json.loads(notebook))).values()
    assert ["".join(cell.source for cell in answer.cells) for answer in answers] == [five, six]
    assert [answer.is_blank for answer in answers] == [not five, not six]


def page_of(folder, notebook, beside=None, others=()):
    (folder / "a.ipynb").write_text(notebook, encoding="utf-8")
    name = PurePosixPath("<i>a.ipynb")
    rows = Gradebook(
        [HandIn(Student("<b>Al"), name, name, folder / "a.ipynb", beside or {}, others)], Paper()
    ).rows
    files = proof_pages.files(rows)
    return BeautifulSoup(files["05a_kwik-proof-5.html"], "html.parser"), files, rows[0]


def test_an_answer_that_may_be_elsewhere_does_not_get_0(tmp_path):
    page, _, row = page_of(tmp_path, edited(proved(BLANK, "Mine."), replace=(HEADING, "")))
    assert "heading is not in the notebook" in page.article.text
    assert "Mine." in page.article.text
    assert [row.numbers()[f"5a proof {n}"] for n in (5, 6)] == [None, None]
    for misplaced in (
        added(BLANK, "Mine.", after='check("Parity'),
        proved(BLANK, "", "Six.\n\nProof of 5: Mine."),
    ):
        page, _, row = page_of(tmp_path, misplaced)
        assert ("Mine." in page.article.text, row.numbers()["5a proof 5"]) == (True, None)
    page, files, row = page_of(tmp_path, BLANK, {"proofs.pdf": tmp_path / "a.ipynb"}, ["proofs.pdf"])
    assert files[page.article.a["href"]] == BLANK.encode()
    assert "also handed in: proofs.pdf" in page.article.text
    assert [row.numbers()[f"5a proof {n}"] for n in (5, 6)] == [None, None]


def test_the_page_has_the_rubric_and_a_students_markup_stays_text(tmp_path):
    page, _, _ = page_of(tmp_path, proved(BLANK, HOSTILE_PROOF))
    assert "Rubric" in page.header.text
    assert {tag.name for tag in page.article.find_all()} <= {"h2", "span", "p", "div", "strong"}
    for text in "<b>Al", "<i>a.ipynb", "<script>", "](javascript:":
        assert text in page.article.text
    assert "a<b" in [formula.text for formula in page.article.select(".math")]


def test_pictures_are_shown_if_they_were_handed_in(tmp_path):
    (tmp_path / "file").write_bytes(b"beside")
    pasted, in_colab = (base64.b64encode(content).decode() for content in (b"pasted", b"colab" * 20_000))
    source = f'![](attachment:my%20p.png) <img src="p.jpg" width=9> ![](data:image/png;base64,{in_colab}) ![](../x.png)'
    notebook = added(BLANK, source, "the price of", attachments={"my p.png": {"image/png": pasted}})
    page, files, _ = page_of(tmp_path, notebook, {"p.jpg": tmp_path / "file"})
    assert [files[image["src"]][:6] for image in page.find_all("img")] == [b"pasted", b"beside", b"colabc"]
    assert "../x.png was not handed in" in page.article.text
