"""Notebooks for tests of the marker. They answer sheet 5a, whose examiners need no compiling."""

import csv
import functools
import io
import json
import os
import re
import sys
import zipfile

from kwik_teach.cli import main
from kwik_teach.course.authoring.sheets import BLANK_FOR_A_PROOF
from kwik_teach.course.content import BOOK
from kwik_teach.course.limits import Limits
from kwik_teach.course.marking import marker, sandbox_probe, submissions
from kwik_teach.course.marking.marker import Settings
from kwik_teach.course.marking.sandbox import SandboxError
from kwik_teach.course.marking.supervisor import Supervisor

TASKS = ["ThresholdLearner", "stubborn_game", "LipschitzLearner", "ParityLearner"]
SOLVED = (BOOK / "exercises/solutions/05a_kwik.ipynb").read_text(encoding="utf-8")
BLANK = (BOOK / "exercises/05a_kwik.ipynb").read_text(encoding="utf-8")
HOSTILE_PROOF = r"""**Claim.** $a<b$, and \(c<d\). <script>document.title = "taken"</script>
<img src=x onerror="document.title = 'taken'"> [a link](javascript:alert(1)) ![](https://example.invalid/a.png)
</div></article><!-- $\href{javascript:alert(1)}{x} \style{position: fixed}{y} \require{html}$
$\renewcommand{\le}{\ge} \newcommand{\mine}{\alpha}$ $\mine$ $\def\a{\a}\a$"""


def edited(notebook, *cells, first=(), replace=("", "")):
    """The notebook with cells added at its end or start, or with a pattern replaced. Its saved outputs stay."""
    content = json.loads(notebook)
    for cell in content["cells"]:
        cell["source"] = re.sub(*replace, "".join(cell["source"]))
    before, after = ([{"cell_type": "code", "source": source} for source in part] for part in (first, cells))
    return json.dumps({**content, "cells": before + content["cells"] + after}, ensure_ascii=False)


def game(body):
    """The solutions, with other lines in place of the second task's."""
    return edited(SOLVED, replace=(r"return 2\*\*n - 1, sorted.*", body))


def hand_in(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def read_table(path, by="notebook"):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row[by]: row for row in csv.DictReader(file)}


def scores(marks):
    """Such as "10-1", where the third task has no mark."""
    return "".join("-" if marks.score(task) is None else str(marks.score(task)) for task in marks.verdicts)


def mark_all(folder, files, **settings):
    """The marks of each notebook, by name."""
    hand_in(folder, files)
    paths = [folder / name for name in files]
    read = list(map(submissions.read, paths))
    usual = {"seed": 1, "confined": has_sandbox(), "private": paths}
    return dict(
        zip(files, marker.mark(read, marker.of_the_book(read), Settings(**usual | settings)), strict=True)
    )


def grade(*words):
    """Run the command, in the sandbox if there is one."""
    main(["grade", *map(str, words), *["--unconfined"] * (not has_sandbox())])


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def proved(notebook, *answers):
    """The notebook with these in its first cells for proofs."""
    content, waiting = json.loads(notebook), list(answers)
    for cell in content["cells"]:
        if "".join(cell["source"]) == BLANK_FOR_A_PROOF and waiting:
            cell["source"] = waiting.pop(0)
    return json.dumps(content)


def type_in(path, marks, encoding="utf-8-sig", **dialect):
    """Do what a lecturer does in a spreadsheet. `marks` maps a student to cells, and may add rows and columns."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for student, cells in marks.items():
        if not (own := [row for row in rows if row["student"] == student]):
            rows += (own := [{"student": student}])
        own[0].update(cells)
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        writer = csv.DictWriter(file, list({column: None for row in rows for column in row}), **dialect)
        writer.writeheader()
        writer.writerows(reversed(rows))


@functools.cache
def has_sandbox():
    """Where there is none the tests mark without one, except in CI on Linux, which must have it."""
    try:
        sandbox_probe.prove(Supervisor(Limits(), marker._preload([])), [], [])
    except SandboxError:
        if sys.platform == "linux" and os.environ.get("CI"):
            raise
        return False
    return True
