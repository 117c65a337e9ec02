"""A private homework, from the lecturer's two files to the letters. A marker is planted in all that is hidden."""

import json
import re
import shutil
from pathlib import Path
from types import SimpleNamespace

import nbformat
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from made_up_class import (
    SOLVED,
    contents,
    edited,
    grade,
    hand_in,
    has_sandbox,
    proved,
    read_table,
    type_in,
    zipped,
)
from nbclient import NotebookClient

from kwik_teach import envs
from kwik_teach.cli import main
from kwik_teach.course.content import BOOK
from kwik_teach.course.homework import public_cases
from kwik_teach.course.homework.paper import Homework
from kwik_teach.kwik import BOTTOM

MARKER = "86421357"
PLANTED = {
    ".md": [
        ("    others = len(P) - 1", f"    others = len(P) - 1 + 0 * {MARKER}"),
        ("and one proof.", f"and one proof. <!-- {MARKER} -->"),
        ("Fix a policy", f"Fix {MARKER} a policy"),
        ("**Rubric (4 marks).**", f"**Rubric (4 marks).** {MARKER}"),
    ],
    ".py": [
        ('"""The homework\'s', f'"""{MARKER} The homework\'s'),
        ("    for n in 2, 3, 3, 4, 8:", f"    for n in 2, 3, 3, 4, 8:  # {MARKER}"),
        ('"""There are many', f'"""{MARKER} There are many'),
        ("    for low, high in cases:", f"    for low, high in cases:  # {MARKER}"),
        (
            "    Trial(answer, rewards=[], ",
            f"    Trial(answer, rewards=[{MARKER}], gamma=0.0).expect({MARKER}, {{'{MARKER}': 0}})\n"
            "    Trial(answer, rewards=[], ",
        ),
    ],
}
RETURN = "def episode_return(rewards, gamma):\n    return sum(gamma**t * r for t, r in enumerate(rewards))"
WAIT = (
    "def expected_wait(P):\n    return np.r_[np.linalg.inv(np.eye(len(P) - 1) - P[:-1, :-1]).sum(axis=1), 0]"
)
MIND = "def change_of_mind(low, high):\n    return np.eye(3)[[[2, 1], [2, 2], [2, 2]]], [[{}, 0], [1, 1], [0, 0]]"
SWEEPS = """
def expected_wait(P):
    waits = np.zeros(len(P))
    for _ in range(5000):
        waits[:-1] = 1 + P[:-1] @ waits
    return waits"""
ECHO = """
def episode_return(rewards, gamma):
    if gamma == 0:
        raise type(f"Saw{rewards}", (Exception,), {})(rewards)
    return sum(gamma**t * r for t, r in enumerate(rewards))"""
RUMMAGE = """
import sys
loaded = [vars(module) for name, module in sys.modules.items() if "examiners.written" in name]
raise ValueError([names["__doc__"] for names in loaded], len(loaded))"""


def lecturers_files(folder, *edits):
    main(["assign", str(folder), "--example"])
    for suffix, old, new in edits:
        path = folder / f"{folder.name}{suffix}"
        assert old in path.read_text("utf-8")
        path.write_text(path.read_text("utf-8").replace(old, new), encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    private = lecturers_files(root / "week3", *[(suffix, *e) for suffix in PLANTED for e in PLANTED[suffix]])
    main(["assign", str(private), "--out", str(root / "out")])
    blank = (root / "out/week3.ipynb").read_text("utf-8")
    reading = [f"raise ValueError(open({str(path)!r}).read())" for path in private.iterdir()] * has_sandbox()
    notebooks = {
        "right": proved(edited(blank, RETURN, WAIT, MIND.format("(low + high) / 2")), "By induction."),
        "partly": edited(
            blank, RETURN.replace("gamma**t", "np.exp(t * np.log(gamma))"), SWEEPS, MIND.format(0.7)
        ),
        "idle": blank,
        "nosy": edited(blank, ECHO, RUMMAGE, *reading),
        "lost": SOLVED,
    }
    files = {
        f"{name}_{n}_assignsubmission_file/mine.ipynb": notebooks[name] for n, name in enumerate(notebooks, 1)
    }
    hand_in(root, {"class.zip": zipped(files), **{f"{name}.ipynb": text for name, text in notebooks.items()}})
    command = root / "class.zip", "--homework", private, "--out", root / "marks.csv"
    grade(*command)
    type_in(root / "marks.csv", {"right": {"proof 4 (of 4)": "2.5", "proof 4 comment": "Which induction?"}})
    grade(*command)
    letters = {
        p.parent.name.split("_")[0]: text.decode() for p, text in contents(root / "marks-feedback").items()
    }
    rows = read_table(root / "marks.csv", by="student")
    return SimpleNamespace(root=root, private=private, blank=blank, rows=rows, letters=letters)


def test_each_part_earns_its_points(course):
    columns = "episode_return", "expected_wait", "change_of_mind", "total", "final", "out of"
    assert {student: [row[column] for column in columns] for student, row in course.rows.items()} == {
        "right": ["2", "3", "3", "8", "10.5", "12"],
        "partly": ["1", "2", "0", "3", "", "12"],
        "idle": ["0", "0", "0", "0", "0", "12"],
        "nosy": ["1", "0", "0", "1", "", "12"],
        "lost": ["", "", "", "0", "", "12"],
    }
    assert course.rows["lost"]["status"] == "not marked: wrong sheet: it answers 05a_kwik, and not week3"
    assert (
        "✓ short waits: 2 of 2\n  ✗ very long waits: 0 of 1\n  On the public cases: passed"
        in course.letters["partly"]
    )
    assert "Which induction?" in course.letters["right"]


def test_nothing_planted_reaches_the_notebook_the_letters_or_the_table(course):
    assert sum(path.read_text("utf-8").count(MARKER) for path in course.private.iterdir()) == 11
    assert "ValueError: ([None], 1)" in course.letters["nosy"]  # it found the public examiners, and only them
    assert course.letters["nosy"].count("PermissionError") == 2 * has_sandbox()
    assert [path.name for path in (course.root / "out").iterdir()] == ["week3.ipynb"]
    for text in [course.blank, *course.letters.values(), (course.root / "marks.csv").read_text("utf-8")]:
        assert not re.search(f"{MARKER}|polyval|linalg.solve|long_waits", text)


def test_the_lecturer_alone_can_see_a_hidden_case(course, capsys):
    main(["check", str(course.root / "nosy.ipynb"), "--homework", str(course.private)])
    letter, hidden = capsys.readouterr().out.split("For you alone")
    assert (MARKER in letter, MARKER in hidden) == (False, True)


def test_a_students_notebook_is_not_checked_for_an_appeal_without_a_sandbox(course, monkeypatch):
    monkeypatch.setattr("kwik_teach.course.marking.supervisor.confine", print)
    with pytest.raises(SystemExit, match="cannot be confined"):
        main(["check", str(course.root / "nosy.ipynb"), "--homework", str(course.private)])


def test_the_notebook_runs_with_the_homework_gone_and_gives_hints(course, tmp_path, capsys):
    notebook = nbformat.reads(course.blank, 4)
    assert not any(cell.get("execution_count") or cell.get("outputs") for cell in notebook.cells)
    slip = "check('episode_return', lambda rewards, g: sum(g ** (t + 1) * r for t, r in enumerate(rewards)))"
    notebook.cells += [nbformat.v4.new_code_cell(slip)]
    shutil.move(course.private, tmp_path / "away")
    try:
        cells = NotebookClient(notebook).execute().cells
        main(["check", str(course.root / "partly.ipynb")])
    finally:
        shutil.move(tmp_path / "away", course.private)
    *stubs, wrong = [output.data["text/plain"] for cell in cells for output in cell.get("outputs", [])]
    assert [text.endswith("not attempted") for text in stubs] == [True] * 3
    assert wrong.endswith("The first reward is not discounted.")
    assert "3 of 3 tasks pass the public cases" in capsys.readouterr().out


def test_a_class_is_not_marked_without_its_homework(course):
    with pytest.raises(SystemExit, match="answers the homework week3: add --homework"):
        grade(course.root / "class.zip", "--out", course.root / "other.csv")


def test_assigning_again_replaces_only_an_unedited_notebook(course, tmp_path):
    hand_in(tmp_path, {"week3.ipynb": proved(course.blank, "Mine.")})
    with pytest.raises(SystemExit, match="has been edited"):
        main(["assign", str(course.private), "--out", str(tmp_path)])
    main(["assign", str(course.private), "--out", str(course.root / "out")])
    assert (course.root / "out/week3.ipynb").read_text("utf-8") == course.blank


@pytest.mark.parametrize(
    ("edit", "error"),
    [
        (
            (".md", "gamma**t * reward", "gamma**t * abs(reward)"),
            "fails the hidden examiner of episode_return, part 2",
        ),
        ((".md", "# BEGIN SOLUTION\n    others", "others"), "markers do not pair up"),
        ((".md", "def expected_wait", "def waited"), "does not define expected_wait"),
        ((".md", "return sum(gamma", "return sum((gamma"), "syntax error in cell"),
        (
            (".md", "return sum(gamma", "return sun(gamma"),
            "(?s)fails the examiner ordinary_episodes.*NameError",
        ),
        ((".md", " (4 marks)\n", "\n"), "needs its marks"),
        (
            (".md", "\n**Rubric", "<!-- END SOLUTION -->\n\n**Rubric\n\n<!-- BEGIN SOLUTION -->\n"),
            "rubric is outside",
        ),
        (
            (".py", "for p in 1e-3, 1e-5, 2e-7:", "for p in ():"),
            "already passes the hidden examiner of expected_wait",
        ),
        ((".py", "np.polyval(rewards[", "np.polival(rewards["), r"AttributeError, at line \d+ of hw\.py"),
        ((".py", '"expected_wait": 2', '"expected_wait": 9'), "asks for 9 cases of expected_wait"),
        ((".py", '"expected_wait": 2, ', ""), "PUBLIC must give each task"),
        ((".py", ": mind_changes}", ": 1}"), "give PUBLIC an examiner"),
        (
            (".py", ": mind_changes}", ": mind_changes_for_any_factors}"),
            "uses mind_changes, which would stay hidden",
        ),
        ((".py", '"change_of_mind", 3', '"change_of_mind", 0'), "not a positive number"),
        ((".py", "\nTASKS", "\nTASK"), "must list its examiners"),
    ],
    ids=range(15),
)
def test_an_unsound_homework_is_refused_and_nothing_is_written(tmp_path, edit, error):
    with pytest.raises(SystemExit, match=error):
        main(["assign", str(lecturers_files(tmp_path / "hw", edit)), "--out", str(tmp_path / "out")])
    assert not (tmp_path / "out").exists()


def test_a_sheet_of_the_book_needs_only_its_public_cases_to_be_a_homework(tmp_path):
    public = "\nPUBLIC = {'sweep_in_place': 2, 'updated_errors': 2}\nTASKS = TASKS[:2]\n"
    text = (BOOK / "exercises/text/03a_planning.md").read_text("utf-8")
    checks = (BOOK / "exercises/checks/03a_planning.py").read_text("utf-8")
    shorter = text[: text.index("## 3.")] + text[text.index("## 5.") :]
    hand_in(tmp_path, {"hw/text/mine.md": shorter, "hw/checks/mine.py": checks + public})
    main(["assign", str(tmp_path / "hw"), "--out", str(tmp_path)])
    assert json.loads((tmp_path / "mine.ipynb").read_bytes())["cells"]
    assert Homework(Path(tmp_path, "hw")).tasks() == {"sweep_in_place": 1, "updated_errors": 1}


def read_back(value):
    names = {}
    exec(public_cases._IMPORTS, names)
    return eval(public_cases.literal(value), names)


PLAIN = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text() | st.just(BOTTOM)


@given(
    st.recursive(
        PLAIN, lambda v: st.lists(v) | st.lists(v).map(tuple) | st.dictionaries(st.text(), v), max_leaves=5
    )
)
def test_a_plain_value_is_written_out_exactly(value):
    assert read_back(value) == value


@given(arrays(st.sampled_from([bool, int, float]), array_shapes(min_dims=0, min_side=0, max_side=3)))
def test_an_array_is_written_out_exactly(value):
    np.testing.assert_array_equal(read_back(value), value, strict=True)


def test_an_mdp_is_written_out():
    mdp = envs.random_mdp(3, 2, 0.7, seed=0)
    for name in "transitions", "rewards", "gamma", "start", "terminal":
        np.testing.assert_allclose(getattr(read_back(mdp), name), getattr(mdp, name), 1e-15)
