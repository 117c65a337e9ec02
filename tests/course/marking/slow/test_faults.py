"""A fault of the marker, its machine or an examiner gives no mark, and a status that says so."""

import errno
import tempfile
from pathlib import Path

import broken_examiners
import pytest
from made_up_class import SOLVED, TASKS, edited, game, hand_in, has_sandbox, mark_all, read_table, scores

from kwik_teach.course import checking, examiners
from kwik_teach.course.content import BOOK
from kwik_teach.course.marking import grading, marker
from kwik_teach.engine.compiler import cache_folder

FULL_DISK = "raise OSError(28, 'No space left on device')"
FAILING_CACHE = """
from kwik_teach.engine.compiler import cache
def stubborn_game(n):
    cache._DiskCache("").load_overload(None, None)
"""
CLASS = {  # name: (content, marks, status)
    "full disk": (game(FULL_DISK), "1-11", "marker's fault in stubborn_game"),
    "full disk earlier": (
        edited(game("pass"), first=[FULL_DISK]),
        "1-11",
        "error in cell 1, line 1; marker's fault in stubborn_game",
    ),
    "cache": (edited(game("pass"), FAILING_CACHE), "1-11", "marker's fault in stubborn_game"),
    "own error": (game("raise RuntimeError"), "1011", "ok"),
    "own missing file": (game("open('nowhere')"), "1011", "ok"),
    "own error in a method": (edited(SOLVED, "ParityLearner.predict = lambda *_: {}[1]"), "1110", "ok"),
    "no such method": (
        edited(SOLVED, "del ParityLearner.predict"),
        "1110",
        "unusable answer in ParityLearner",
    ),
}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    return mark_all(tmp_path_factory.mktemp("class"), {name: entry[0] for name, entry in CLASS.items()})


@pytest.mark.parametrize("name", CLASS)
def test_only_the_students_own_faults_cost_marks(marked, name):
    _, expected, status = CLASS[name]
    assert (scores(marked[name]), marked[name].status) == (expected, status)
    assert (marked[name].total is None) == ("-" in expected)


def test_broken_examiners_leave_empty_cells(tmp_path, monkeypatch):
    broken = [getattr(broken_examiners, task) for task in TASKS]
    monkeypatch.setattr(examiners.by_sheet()["05a_kwik"], "TASKS", broken)
    hand_in(tmp_path / "class", {"list.ipynb": SOLVED, "tuple.ipynb": game("return 0, (1,)")})
    summary = grading.grade([tmp_path / "class"], tmp_path / "marks.csv", {}, confined=has_sandbox())

    rows = read_table(tmp_path / "marks.csv")
    assert [rows["list.ipynb"][column] for column in [*TASKS, "total"]] == ["", "1", "", "", ""]
    assert [rows["tuple.ipynb"][column] for column in [*TASKS, "total"]] == [""] * 5
    assert set(rows["tuple.ipynb"]["status"].split("; ")) == {f"examiner's fault in {task}" for task in TASKS}
    assert "2 have no total" in summary
    letter = (tmp_path / "marks-feedback/list.txt").read_text("utf-8")
    assert "no total yet" in letter
    assert "✗" not in letter
    assert "what the solution returned" not in letter


def test_a_result_that_an_examiner_cannot_unpack_is_the_students_fault():
    def examine(answer, rng):
        _, _ = answer()

    verdict = checking.judge("pair", examine, lambda: [1, 2, 3], 0)
    assert (verdict.status, verdict.flag) == ("wrong", "unusable answer")


def test_a_process_that_cannot_start_gives_no_mark(tmp_path, monkeypatch):
    def full(**keywords):
        raise OSError(errno.ENOSPC, "No space left on device")

    has_sandbox()
    monkeypatch.setattr(marker._Marker, "try_examiners", lambda *_: None)
    monkeypatch.setattr(tempfile, "TemporaryDirectory", full)
    [marks] = mark_all(tmp_path, {"a.ipynb": SOLVED}, confined=False).values()
    assert (scores(marks), marks.total) == ("----", None)
    assert marks.status.startswith("marker's fault in")


@pytest.mark.skipif("sys.platform == 'win32'", reason="Windows has no SIGKILL")
def test_a_process_killed_for_lack_of_memory_gives_no_mark(tmp_path):
    [marks] = mark_all(tmp_path, {"a": game("import os; os.kill(os.getpid(), 9)")}).values()
    assert scores(marks) == "1---"


def test_an_empty_or_damaged_cache_costs_no_marks_and_is_filled_again(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    notebook = {"a.ipynb": (BOOK / "exercises/solutions/03a_planning.ipynb").read_bytes()}
    for _ in "empty", "damaged":
        [marks] = mark_all(tmp_path, notebook).values()
        assert (marks.total, marks.status) == (4, "ok")
        stored = list(filter(Path.is_file, cache_folder().iterdir()))
        assert stored
        assert all(path.stat().st_size > 100 for path in stored)
        for path in stored:
            path.write_bytes(path.read_bytes()[:100])
