"""The commands `kwik-teach check`, for one's own notebook, and `kwik-teach grade`, for a class."""

import dataclasses
import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from kwik_teach.course.checking import SEED, exercises
from kwik_teach.course.files import digest
from kwik_teach.course.limits import Limits
from kwik_teach.course.marking import (
    hand_ins,
    helper_modules,
    letters,
    proof_pages,
    reports,
    submissions,
    table,
)
from kwik_teach.course.marking.archives import Download
from kwik_teach.course.marking.carrying import Earlier
from kwik_teach.course.marking.gradebook import Gradebook
from kwik_teach.course.marking.hand_ins import HandIn, Student
from kwik_teach.course.marking.marker import Settings
from kwik_teach.course.marking.papers import Paper, PublicPaper
from kwik_teach.course.marking.record import Record
from kwik_teach.course.marking.sandbox import SandboxError
from kwik_teach.course.marking.saving import Destination
from kwik_teach.course.marking.submissions import UnreadableError
from kwik_teach.course.marking.table import Line

DEFAULTS: dict[str, Any] = {"seed": SEED, "timeout": Limits().seconds, "memory": Limits().megabytes}
NO_SANDBOX = "There is no sandbox here, so the notebook runs with your rights, as in Jupyter."


def settings_from(options: dict[str, Any], **more: Any) -> Settings:
    """`options` may have a seed, a timeout and a memory."""
    seed, timeout, memory = (DEFAULTS | options).values()
    return Settings(Limits(timeout, memory), seed, **more)


def check_notebook(path: Path, settings: Settings, paper: Paper | None = None) -> str:
    """The letter that `grade` would write for this notebook.

    Where there is no sandbox it is run without one, unless a lecturer's `paper` shows that it is someone else's.
    """
    if not path.exists():
        raise ValueError(f"{path} is not a file. Is it in another folder than {Path.cwd()}?")
    if path.is_dir() or path.suffix.lower() == ".zip":
        raise ValueError(f"{path} is not a notebook; `grade` marks a folder or a zip")
    try:
        public = submissions.public_cases(submissions.cells_of(path))
    except UnreadableError as error:
        raise ValueError(f"{path} was not marked: {error}") from None
    name = PurePosixPath(path.as_posix())
    hand_in = HandIn(Student(path.stem), name, name, path, helper_modules.around(path), [])
    book = Gradebook([hand_in], paper or (PublicPaper(public) if public else Paper()))
    try:
        _mark(book, dataclasses.replace(settings, private=[path, *settings.private]), Record())
    except SandboxError:
        if paper:
            raise
        print(NO_SANDBOX, file=sys.stderr)
        _mark(book, dataclasses.replace(settings, confined=False), Record())
    [row] = book.rows
    if row.marks.refusal:
        raise ValueError(f"{path} was {row.status}")
    row.doubts["not yet handed in"] = ""  # so that the letter gives no final mark
    return reports.self_check(row) if public and not paper else reports.letter(row)


def grade(
    sources: Sequence[Path], out: Path, options: dict[str, Any], paper: Paper | None = None, **more: Any
) -> str:
    """Mark every notebook in these folders and zips, write the table to `out` and the rest beside it, and sum up.

    The `options` that are not given are those of the last run for this table. `more` are fields of `Settings`.
    """
    paper, destination = paper or Paper(), Destination(out)
    private = [*more.pop("private", []), *destination.places]
    settings_from(options, **more)  # which refuses a bad one
    _check_sources(sources)
    destination.check(sources)
    with tempfile.TemporaryDirectory() as scratch:
        download = Download(Path(scratch), private)
        found, ignored = hand_ins.find(file for source in sources for file in download.listed(source))
        book = _gradebook(sources, found, paper)
        record = Record.read(destination.record)
        last = destination.last_table(record)
        if goes_on := _is_for_the_same_sheet(last, record, book):
            book.copy().take_in(Earlier(last, record, paper))  # to find a slip before the long work
        else:
            record = Record(table=record.table)
        record.options, record.sheets = DEFAULTS | record.options | options, book.sheets
        private += [*sources, Path(scratch)]
        _mark(book, settings_from(record.options, private=private, **more), record)
        latest = destination.last_table(record) if goes_on else []  # it may have been saved meanwhile
        dropped = book.take_in(earlier := Earlier(latest, record, paper))
        files = _files(book, record, destination)
    said = reports.summary(book.rows, ignored, record.options["seed"])
    said += reports.changes(earlier.changes, dropped)
    if goes_on:
        said += [f"took your marks from {path}. From now on, type in {out}" for path in destination.taken_in]
    elif last:
        said.append("the last table was for another sheet, so nothing was taken from it")
    return reports.printable("\n".join([*said, *_saved(files, destination)]))


def _saved(files: dict[Path, bytes], destination: Destination) -> list[str]:
    """Save the files, and say where they are."""
    kept = destination.save(files)
    return [
        *[f"the earlier table and letters, with anything written in them, are now in {kept}"] * bool(kept),
        *[f"the proofs are on {path}" for path in files if path.suffix == ".html"],
        f"wrote {destination.table}, and the letters in {destination.letters} and {destination.zip}",
    ]


def _check_sources(sources: Sequence[Path]) -> None:
    for source in sources:
        if not source.exists():
            raise ValueError(f"{source} is not a folder or a zip")
    if len(sources) == 1 and sources[0].is_file() and sources[0].suffix.lower() != ".zip":
        raise ValueError(f"{sources[0]} is not a folder or a zip; `check` marks one notebook")


def _gradebook(sources: Sequence[Path], found: list[HandIn], paper: Paper) -> Gradebook:
    if not any(hand_in.notebook for hand_in in found):
        faults = [f"; in {one.name}, {one.fault}" for one in found[:1]]
        raise ValueError(f"{', '.join(map(str, sources))} holds no .ipynb file{''.join(faults)}")
    book = Gradebook(found, paper)
    ours = {exercise.sheet for exercise in exercises().values()}
    if not paper.public and (homework := set(book.expected) - ours):
        raise ValueError(f"this class answers the homework {min(homework)}: add --homework, with its folder")
    return book


def _is_for_the_same_sheet(lines: list[Line], record: Record, book: Gradebook) -> bool:
    """Whether the last table was. One that has no record is told by the tasks that it has marks for."""
    if record.sheets:
        return bool(lines and set(record.sheets) & set(book.sheets))
    tasks = {task for sheet in book.sheets for task in book.paper.tasks_of(sheet)}
    return any(tasks.intersection(line.cells) for line in lines)


def _mark(book: Gradebook, settings: Settings, record: Record) -> None:
    try:
        book.mark(settings, record)
    except SandboxError as error:
        raise SandboxError(
            f"nothing was marked, because the notebooks cannot be confined: {error}. To mark here all the same, "
            "use a container or a spare account, and add --unconfined: a notebook then has all of your rights"
        ) from None


def _files(book: Gradebook, record: Record, destination: Destination) -> dict[Path, bytes]:
    tasks = [task for task in book.paper.tasks() if any(task in row.tasks for row in book.rows)]
    content = table.written(book.rows, list(map(record.keep_version, book.rows)), tasks).encode("utf-8-sig")
    record.table, texts = digest(content), letters.files(book.rows)
    return {
        destination.table: content,
        destination.record: record.content(),
        destination.zip: letters.zipped(texts),
        **{destination.letters / os.fsdecode(name.encode()): text for name, text in texts.items()},
        **{destination.proofs / name: page for name, page in proof_pages.files(book.rows).items()},
    }
