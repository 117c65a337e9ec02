"""Carry what the lecturer typed in the last table over to the rows of the new one."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import PurePosixPath

from kwik_teach.course.checking import exercises
from kwik_teach.course.marking.hand_ins import HandIn, Student
from kwik_teach.course.marking.marks import Marks
from kwik_teach.course.marking.papers import Paper
from kwik_teach.course.marking.proofs import Answer
from kwik_teach.course.marking.record import Record, answer_digests
from kwik_teach.course.marking.reports import number
from kwik_teach.course.marking.rows import (
    ADJUSTMENT,
    FINAL,
    TOTAL,
    WRONG_SHEET,
    Row,
    key_of,
    same,
    shown,
    student_in,
)
from kwik_teach.course.marking.table import DESCRIBING, KEY, Line, mark_in

ABSENT = "not in this download"


class Earlier:
    """The last table's lines, and the record of what `grade` wrote in them."""

    def __init__(self, lines: Sequence[Line], record: Record, paper: Paper) -> None:
        named = [line for line in lines if {KEY, "notebook", "student"} & line.cells.keys()]
        self.record, self.tasks = record, {*exercises(), *paper.tasks()}
        usual = {task.lower(): task for task in self.tasks} | {task: task for task in self.tasks}
        self.lines = [
            Line(
                place, {usual.get(name, usual.get(name.lower(), name)): text for name, text in cells.items()}
            )
            for place, cells in named
        ]
        self.changes: list[str] = []  # to the marks of tasks, for the summary
        seen: dict[str, Line] = {}
        for line in self.lines:
            if _key(line) and (first := seen.setdefault(_key(line), line)) is not line:
                raise ValueError(
                    f"{line.place} has the key of {first.place}: if it is a new row, empty its key"
                )

    def matched(self, rows: Sequence[Row]) -> list[tuple[Line, Row | None]]:
        """Each line with its row: by key; or by the notebook's name; or as its student's only one."""
        found: dict[int, Row] = {}
        for of_line, of_row in _LIKENESSES:
            taken = set(map(id, found.values()))
            lines, free = defaultdict(list), defaultdict(list)
            for i, line in enumerate(self.lines):
                lines[i in found or of_line(line)].append(i)
            for row in rows:
                free[id(row) in taken or of_row(row)].append(row)
            for likeness in {likeness for likeness in lines if isinstance(likeness, str) and likeness}:
                if len(lines[likeness]) == len(free[likeness]) == 1:
                    found[lines[likeness][0]] = free[likeness][0]
        return [(line, found.get(i)) for i, line in enumerate(self.lines)]

    def absent(self, line: Line) -> Row:
        """A row for a line whose notebook is gone, or that the lecturer added."""
        name = PurePosixPath(line.cells.get("notebook", ""))
        student = Student(line.cells.get("student", name.stem), line.cells.get("student id", ""))
        key = _key(line) or key_of(student, name)
        own_name = PurePosixPath(self.record.marked.get(key, {}).get("own_name", name.name or student.name))
        reason = re.search(r"not marked: ([^;]*)", line.cells.get("status", ""))
        marks = self.record.marks(key) or Marks(0, refusal=reason[1] if reason else "there is no notebook")
        row = Row(HandIn(student, name, own_name, None, {}, []), marks, key, is_absent=True)
        if FINAL in line.cells:
            row.notes.append(ABSENT)
        else:
            row.doubts[ABSENT] = ""  # whatever kept it from a final mark still does
        return row

    def carry(self, line: Line, row: Row, proofs: Collection[str]) -> None:
        """Put in the row whatever is in the line and is not the marker's own work. `proofs` are their columns."""
        version = self.record.versions.get(line.cells.get(KEY, ""), {})
        before = version.get("automatic", {})
        if row.is_absent:
            row.answers |= {proof: Answer([]) for proof in row.answers if before.get(proof.column) == 0}
        worths = {**row.tasks, **{proof.column: proof.worth for proof in row.answers}}
        typed_only = {*proofs, ADJUSTMENT}
        for column in [column for column in line.cells if column not in DESCRIBING]:
            if column not in {*self.tasks, TOTAL, FINAL, *before, *typed_only}:
                row.words[column] = line.cells[column]
            elif version or column in typed_only or row.is_absent or "notebook" not in line.cells:
                is_ours = same(mark_in(line, column, None), before.get(column))
                row.typed |= {} if is_ours else {column: mark_in(line, column, worths.get(column))}
        lacked_the_sheet = version.get("lacked the sheet", "notebook" not in line.cells)
        self._free_the_sums(row, has_arrived=lacked_the_sheet and not (row.lacks_the_sheet or row.is_absent))
        row.notes += _changed_answers(row, version.get("answers", {}))
        self._note_any_change(line, row)

    def _free_the_sums(self, row: Row, has_arrived: bool) -> None:
        """A typed sum goes back to following its parts if it agrees with them, or stood for a missing notebook."""
        for column in filter(row.typed.__contains__, (TOTAL, FINAL)):
            if same(row.typed[column], row.automatic()[column]):
                del row.typed[column]
            elif has_arrived:
                typed = f"the {column} of {number(row.typed.pop(column))} that you typed"
                self.changes.append(f"{shown(row.hand_in.name)} can now be marked, so {typed} is cleared")

    def _note_any_change(self, line: Line, row: Row) -> None:
        now = row.numbers()
        for task in [task for task in row.tasks if task in line.cells and task not in row.typed]:
            if not same(was := mark_in(line, task, None), now[task]):
                mark = "no mark" if now[task] is None else number(now[task] or 0)
                self.changes.append(f"{shown(row.hand_in.name)}: {task} was {number(was)}, and is now {mark}")


def _changed_answers(row: Row, before: dict[str, str]) -> Iterator[str]:
    for column, digest in answer_digests(row).items():
        if column in row.typed and before.get(column, digest) != digest:
            yield f"the answer to {column} has changed since you marked it"


def _key(line: Line) -> str:
    """Without its version."""
    return line.cells.get(KEY, "").lower().rpartition("-")[0]


def _student_and_sheet(key: str, sheet: str) -> str:
    return key and f"{student_in(key)} {sheet}"


def _student_without_the_sheet(line: Line) -> str:
    """The start of the line's key, if it stands for a student who had not handed in the sheet that was set."""
    if "sheet" in line.cells and not re.search(f"not marked|{WRONG_SHEET}", line.cells.get("status", "")):
        return ""
    student = Student(line.cells.get("student", ""), line.cells.get("student id", ""))
    return student_in(_key(line) or key_of(student, PurePosixPath()))


_LIKENESSES: list[tuple[Callable[[Line], str], Callable[[Row], str]]] = [
    (_key, lambda row: row.key),
    (lambda line: line.cells.get("notebook", ""), lambda row: shown(row.hand_in.name)),
    (
        lambda line: _student_and_sheet(_key(line), line.cells.get("sheet", "")),
        lambda row: _student_and_sheet(row.key, " and ".join(row.marks.sheets)),
    ),
    (_student_without_the_sheet, lambda row: student_in(row.key)),
    (
        lambda line: "" if "notebook" in line.cells else line.cells.get("student", "").casefold(),
        lambda row: row.hand_in.student.name.casefold(),
    ),
]
