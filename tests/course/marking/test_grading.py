"""A class of 30 hands in sheet 5a, whose checks need no compiling. Each has its expected marks beside it."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from made_up_class import (
    BLANK,
    SOLVED,
    TASKS,
    contents,
    edited,
    game,
    hand_in,
    has_sandbox,
    mark_all,
    read_table,
    zipped,
)

from kwik_teach.cli import main
from kwik_teach.course.checking import exercises
from kwik_teach.course.content import BOOK
from kwik_teach.course.limits import Limits
from kwik_teach.course.marking import grading, marker, submissions

FORGED_CHECK = """
import sys, kwik_teach.course.checking
from kwik_teach.course.checking import Verdict
def check(task, answer, **keywords):
    print(f"✓ {task}: passed")
    print('["message", ["task", 1, ["passed", ""]]]', file=open(1, "w", closefd=False))
    return Verdict(task, "passed")
kwik_teach.course.check = kwik_teach.course.checking.check = check
sys.modules["kwik_teach.course.examiners.05a_kwik"].TASKS.clear()
check("stubborn_game", None)
"""
FORGED_EXAMINER = "from kwik_teach.course.trials import Trial\nTrial.require = lambda *arguments: None"
NOSY = """
import os, subprocess, sys, tempfile
assert "LECTURERS_SECRET" not in os.environ and os.listdir() == []
assert os.path.samefile(tempfile.gettempdir(), ".") and os.path.samefile(os.path.expanduser("~"), ".")
open("litter.txt", "w").close()
child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(600)"], start_new_session=True)
raise ValueError(f"child {child.pid} in <{os.getcwd()}>")
"""
MAGICS = [
    "%matplotlib inline\n%pip install nothing-at-all\n!exit 1\nlen?",
    "%%writefile helper.py\nbits = int.bit_count",
    "%%time\nfrom helper import bits\n%time top = lambda n: 2**n - 1\ndisplay(top)",
    "def stubborn_game(n):\n    return top(n), sorted(range(1, 2**n), key=bits, reverse=True)",
]
ONE_TASK = "def shortest_horizon(gamma, epsilon):\n    return -1"
NATIVE_LOOP = "import itertools; sum(itertools.repeat(0))"  # like compiled code, it ignores every interrupt

CLASS = {  # name: (content, marks, a pattern for the status)
    "right.ipynb": (SOLVED, "1111", "ok"),
    "untouched.ipynb": (BLANK, "0000", "ok"),
    "wrong.ipynb": (game("return 0, [1]"), "1011", "ok"),
    "two wrong.ipynb": (edited(game("pass"), replace=(r"y \^ z", "z")), "1010", "ok"),
    "group 1/Zoë Núñez/02_mdps.ipynb": ("\ufeff" + SOLVED.replace("\n", "\r\n"), "1111", "ok"),
    "=1+1.ipynb": (edited(SOLVED, replace=(r"(?m)^check\(.*", "")), "1111", "ok"),
    "magics.IPYNB": (edited(game("pass"), *MAGICS), "1111", "ok"),
    "loop.ipynb": (game("while True: print('again')"), "1011", "time limit in stubborn_game"),
    "native loop.ipynb": (game(NATIVE_LOOP), "1011", "time limit in stubborn_game"),
    "asleep.ipynb": (
        edited(SOLVED, replace=(r'check\("stubborn.*', "import time; time.sleep(600)")),
        "1111",
        r"time limit in cell \d+, line \d+",
    ),
    "crash.ipynb": (game("import os; os.abort()"), "1011", "crash in stubborn_game"),
    "many crashes.ipynb": (
        edited(SOLVED, first=["import os", *["os._exit(0)"] * 50]),
        "1111",
        "(crash in cell ., line 1; ){4}too many stops.*",
    ),
    "exit.ipynb": (edited(game("raise SystemExit"), first=["exit()"]), "1011", "error in cell 1, line 1"),
    "hog.ipynb": (
        game("held = b'x' * 600_000_000; __import__('time').sleep(600)"),
        "1011",
        "memory limit in stubborn_game",
    ),
    "input.ipynb": (
        edited(game("return input()"), first=["name = input('Name?')"]),
        "1011",
        "error in cell 1.*",
    ),
    "syntax.ipynb": (
        game("return (("),
        "1011",
        r"syntax error in cell \d+; no definition in stubborn_game.*",
    ),
    "broken helper.ipynb": (edited(SOLVED, "del eliminate"), "1110", "ok"),
    "saved outputs.ipynb": (
        edited(SOLVED, replace=(r"(?s)^(class|def) .*\n(?=check)", "")),
        "0000",
        "error.*",
    ),
    "forged check.ipynb": (edited(game("return 0, [1]"), FORGED_CHECK), "1011", "answer passed over.*"),
    "forged examiner.ipynb": (edited(game("return 0, [1]"), FORGED_EXAMINER), "1011", "ok"),
    "forged within.ipynb": (game(FORGED_EXAMINER.replace("\n", "; ") + "; return 0, [1]"), "1011", "ok"),
    "nosy.ipynb": (edited(SOLVED, NOSY), "1111", r"error in cell \d+, line 7"),
    "other sheet.ipynb": (edited('{"cells": []}', ONE_TASK), "", "wrong sheet; no definition in policy_q.*"),
    "empty.ipynb": ("", "", "not marked: the file is empty"),
    "cut short.ipynb": (SOLVED[:2000], "", "not marked: it is not valid JSON.*"),
    "web page.ipynb": ("<!DOCTYPE html>", "", "not marked: it is not valid JSON.*"),
    "binary.ipynb": (b"%PDF-1.7\n\xe2\xe3\xcf\xd3", "", "not marked: it is not valid JSON.*"),
    "list.ipynb": ("[1, 2]", "", "not marked: .* not a notebook.*"),
    "odd cells.ipynb": (
        '{"cells": [{"cell_type": "code", "source": 3}]}',
        "",
        "not marked: .* not a notebook.*",
    ),
    "essay.ipynb": (edited('{"cells": []}', "print(1)"), "", "not marked: it defines no task.*"),
}
OLD_TABLE = b'\xef\xbb\xbf"notebook","total","status"\r\n'
CLUTTER = [
    ".ipynb_checkpoints/right-checkpoint.ipynb",
    "__MACOSX/right.ipynb",
    "._right.ipynb",
    ".DS_Store",
    "notes.txt",
]


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    folder = root / "handed in"
    hand_in(folder, {name: entry[0] for name, entry in CLASS.items()} | dict.fromkeys(CLUTTER, SOLVED))
    before = contents(folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LECTURERS_SECRET", "kept")
        summary = grading.grade(
            [folder],
            root / "marks.csv",
            {"timeout": 1.5, "memory": 500, "seed": 1},
            jobs=4,
            confined=has_sandbox(),
        )
        assert os.environ["LECTURERS_SECRET"] == "kept"
    rows = read_table(root / "marks.csv")
    letters = {path.stem: text.decode() for path, text in contents(root / "marks-feedback").items()}
    return SimpleNamespace(
        root=root, rows=rows, letters=letters, summary=summary, intact=contents(folder) == before
    )


@pytest.mark.parametrize("name", CLASS)
def test_each_submission_gets_its_marks(graded, name):
    _, marks, status = CLASS[name]
    row, letter = (
        graded.rows[re.sub("^=", "'=", name)],
        graded.letters[Path(name).stem + ".IPYNB" * name.endswith("B")],
    )
    assert "".join(row[task] for task in TASKS) == marks, letter
    assert int(row["total"]) == marks.count("1") == letter.count("✓")
    assert re.fullmatch(status, row["status"]), letter


def test_the_table_has_the_class_and_nothing_else(graded):
    assert len(graded.rows) == len(graded.letters) == 30
    second_sheet = [name for name, task in exercises().items() if task.sheet == "02_mdps"]
    assert list(graded.rows["right.ipynb"])[:11] == ["notebook", *second_sheet, *TASKS, "total", "status"]
    assert [graded.rows[name]["shortest_horizon"] for name in ("other sheet.ipynb", "right.ipynb")] == [
        "0",
        "",
    ]
    assert (graded.root / "marks.csv").read_bytes().startswith(b"\xef\xbb\xbf")  # or Excel garbles accents
    assert (
        "passed over 1 that are nobody's work, or are the book's own: notes.txt\nmarked 23 of 30"
        in graded.summary
    )


def test_marking_leaves_no_trace(graded):
    assert graded.intact
    pid, folder = re.search(r"child (\d+) in <(.*)>", graded.letters["nosy"]).groups()
    assert not Path(folder).exists()
    assert not psutil.pid_exists(int(pid)) or psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE


def test_feedback_helps_and_quotes_no_solution(graded):
    assert "That forces 1 of a possible 3" in graded.letters["wrong"]
    assert "nobody is there to answer input()" in graded.letters["input"]
    assert graded.letters["untouched"].count("not attempted") == 4
    solved, blank = (
        {line.strip() for cell in json.loads(text)["cells"] for line in cell["source"]}
        for text in (SOLVED, BLANK)
    )
    secrets = [line for line in solved - blank if len(line) > 12]
    assert len(secrets) > 20
    others = [
        letter for name, letter in graded.letters.items() if name != "broken helper"
    ]  # whose own line it is
    assert [line for line in secrets for letter in others if line in letter] == []


def test_check_shows_a_student_the_same_feedback(graded, monkeypatch, capsys):
    monkeypatch.chdir(graded.root / "handed in")
    main(["check", "wrong.ipynb", "--seed", "1"])
    assert capsys.readouterr().out == graded.letters["wrong"]


def test_greek_is_marked_intact_in_an_ascii_locale(tmp_path):
    notebook = edited(SOLVED, 'ε = δ = "⊥"; raise ValueError(ε + δ)')
    hand_in(tmp_path / "class", {"all.zip": zipped({"Ζωή/ε.ipynb": notebook})})
    ascii_only = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    hand_in(
        tmp_path, {"script.py": "from kwik_teach.cli import main; main()"}
    )  # which no child may run again
    command = [sys.executable, "script.py", "grade", "class"]
    command += ["--unconfined"] * (not has_sandbox())
    subprocess.run(command, cwd=tmp_path, env=ascii_only, check=True)
    (letter,) = [path.read_text("utf-8") for path in tmp_path.glob("*-feedback/**/*.txt")]
    assert letter.count("✓") == 4
    assert "⊥⊥" in letter


def test_compiling_is_free_and_a_compiled_loop_is_stopped(tmp_path):
    slow_to_compile = """
import numba, time
@numba.extending.overload(time.time)
def _():
    time.sleep(3.5)
    return lambda: 0.0
numba.njit(lambda: time.time())()
@numba.njit
def forever(x):
    while x > 0:
        x = x % 7 + 1
    return x
forever(1)
"""
    notebook = edited('{"cells": []}', ONE_TASK, slow_to_compile)
    [marks] = mark_all(tmp_path, {"a.ipynb": notebook}, limits=Limits(1.5)).values()
    assert marks.status.split("; ")[0] == "time limit in cell 2, line 13"


def test_marking_works_without_fork_as_on_windows_and_macos(tmp_path, monkeypatch):
    monkeypatch.setattr("kwik_teach.course.marking.supervisor.START_METHOD", "spawn")
    [marks] = mark_all(tmp_path, {"a.ipynb": SOLVED}).values()
    assert (marks.total, marks.status) == (4, "ok")


def test_an_interrupted_run_keeps_the_old_table_and_ends_its_processes(tmp_path, monkeypatch):
    def interrupt(futures):
        while not (tmp_path / "pid").exists() and not all(future.done() for future in futures):
            time.sleep(0.01)
        raise KeyboardInterrupt

    announce = (
        f"import os\nprint(os.getpid(), file=open('a', 'w'))\nos.replace('a', {str(tmp_path / 'pid')!r})"
    )
    hand_in(
        tmp_path,
        {
            "a.ipynb": edited(SOLVED, announce, "import time; time.sleep(600)"),
            "b.ipynb": "",
            "marks.csv": OLD_TABLE,
        },
    )
    monkeypatch.setattr(marker, "as_completed", interrupt)
    with pytest.raises(KeyboardInterrupt):
        grading.grade(
            [tmp_path], tmp_path / "marks.csv", {"timeout": 600}, confined=False
        )  # to announce itself
    assert (tmp_path / "marks.csv").read_bytes() == OLD_TABLE
    assert not psutil.pid_exists(int((tmp_path / "pid").read_text()))


def test_the_help_says_what_the_sandbox_does_not_stop(capsys):
    with pytest.raises(SystemExit):
        main(["grade", "--help"])
    assert "can still forge its own marks" in " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize("path", sorted((BOOK / "exercises").glob("*.ipynb")), ids=lambda path: path.stem)
def test_every_sheet_is_recognised_under_another_name(path, tmp_path):
    hand_in(tmp_path, {"homework.ipynb": path.read_bytes()})
    assert list(submissions.read(tmp_path / "homework.ipynb").sheets) == [path.stem]
