"""How long `kwik-teach grade` takes over a class's zip, at first and with one late hand-in, and whether it is right."""

import argparse
import csv
import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import nbformat
from joblib import cpu_count

from kwik_teach.course.checking import exercises
from kwik_teach.course.content import BOOK
from kwik_teach.course.homework.paper import Homework

SOLVED = 0.8  # the chance that a student has done a task

Paper = tuple[str, dict[str, float]]  # a solved notebook, and what each of its tasks is worth


def command(folder: Path, *words: str) -> float:
    start = time.perf_counter()
    program = shutil.which("kwik-teach", path=Path(sys.executable).parent)
    subprocess.run([program, *words], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def book_sheets() -> list[Paper]:
    return [
        (path.read_text("utf-8"), {name: 1 for name, task in exercises().items() if task.sheet == path.stem})
        for path in sorted((BOOK / "exercises" / "solutions").glob("*.ipynb"))
    ]


def hand_in(download: Path, papers: list[Paper], size: int) -> dict[str, float]:
    """Write the class's zip, taking the papers in turn. Returns the total that each notebook should get."""
    rng, totals = random.Random(0), {}
    with zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED) as archive:
        for i in range(size):
            solved, worths = papers[i % len(papers)]
            notebook, wrong = json.loads(solved), [name for name in worths if rng.random() > SOLVED]
            notebook["cells"] += [
                {"cell_type": "code", "source": f"def {name}(*a): return 'x'"} for name in wrong
            ]
            name = f"student{i}_{1000 + i}_{5000 + i}_sheet.ipynb"
            archive.writestr(name, json.dumps(notebook))
            totals[name] = sum(worth for task, worth in worths.items() if task not in wrong)
    return totals


def measure(folder: Path, title: str, papers: list[Paper], size: int, *options: str) -> None:
    times = []
    for students in size, size + 1:
        expected = hand_in(folder / "class.zip", papers, students)
        times.append(command(folder, "grade", "class.zip", *options))
    rows = csv.DictReader((folder / "marks.csv").read_text(encoding="utf-8-sig").splitlines())
    right = sum(float(row["total"]) == expected[row["notebook"]] for row in rows)
    print(
        f"| {title} | {cpu_count()} | {times[0]:.0f} | {times[1]:.0f} | {right} of {size + 1} |", flush=True
    )
    if right <= size:
        sys.exit("some were wrongly marked")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", nargs="?", type=int, default=100, help="default: 100 sheets")
    size = parser.parse_args().size
    print("| Class | Cores | Wall time (s) | With one more (s) | Marked as expected |\n|:--|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        measure(folder := Path(name), "the book's sheets, in turn", book_sheets(), size)
        command(folder, "assign", "homework", "--example")
        homework = Homework(folder / "homework")
        paper = nbformat.writes(homework.solved), homework.tasks()
        measure(folder, "the example homework", [paper], size, "--homework", "homework")


if __name__ == "__main__":
    main()
