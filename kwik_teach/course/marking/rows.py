"""One row of the table: what the marker found, and what the lecturer typed."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from kwik_teach.course.marking.hand_ins import HandIn, Student
from kwik_teach.course.marking.marks import Marks, total_of
from kwik_teach.course.marking.proofs import Answer, Proof

TOTAL, ADJUSTMENT, FINAL, COMMENT = "total", "adjustment", "final", "comment"
WRONG_SHEET, SECOND = "wrong sheet", "second hand-in"


@dataclass
class Row:
    """One hand-in's marks.

    Args:
        key: finds the row again, whatever a spreadsheet does to names.
        tasks: those that it should answer, and what each is worth.
        answers: what is written for each proof, or None if there is no notebook to read.
        typed: the marks that the lecturer typed, by column.
        words: everything else that the lecturer typed, by column.
        doubts: about whether the row counts, each with a sentence for the letter.
        notes: for the status alone.
        is_absent: it comes from the last table, and not from a file.
        is_passed_over: the lecturer marked another of the student's notebooks.
    """

    hand_in: HandIn
    marks: Marks
    key: str = ""
    tasks: dict[str, float] = field(default_factory=dict)
    answers: dict[Proof, Answer | None] = field(default_factory=dict)
    typed: dict[str, float] = field(default_factory=dict)
    words: dict[str, str] = field(default_factory=dict)
    doubts: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    is_absent: bool = False
    is_passed_over: bool = False

    @property
    def lacks_the_sheet(self) -> bool:
        return bool(self.marks.refusal) or WRONG_SHEET in self.doubts

    def automatic(self) -> dict[str, float | None]:
        """Each mark as the marker has it. The sums count what was typed in the columns that they add up."""
        cells = {task: self.marks.score(task) for task in self.tasks}
        tasks = [self.typed.get(task, mark) for task, mark in cells.items()]
        cells[TOTAL] = total_of(filter(None, tasks) if self.marks.refusal else tasks)
        for proof, answer in self.answers.items():
            could_be_elsewhere = not answer or self.hand_in.others
            cells[proof.column] = 0 if answer and answer.is_blank and not could_be_elsewhere else None
        summed = [TOTAL, *[proof.column for proof in self.answers]]
        is_undecided = (self.doubts or self.marks.refusal) and not self.typed
        final = total_of([*[self.typed.get(c, cells[c]) for c in summed], self.typed.get(ADJUSTMENT, 0)])
        cells[ADJUSTMENT], cells[FINAL] = None, None if is_undecided or final is None else max(final, 0)
        return cells

    def numbers(self) -> dict[str, float | None]:
        return self.automatic() | self.typed

    @property
    def out_of(self) -> float | None:
        return total_of([*self.tasks.values(), *[proof.worth for proof in self.answers]]) or None

    @property
    def status(self) -> str:
        automatic = self.automatic()
        replaced = [c for c in self.typed if c in (*self.tasks, TOTAL, FINAL)]
        changed = [f"{c} typed by hand" for c in replaced if not same(self.typed[c], automatic[c])]
        stray = [f"{c} is not on its sheet, and does not count" for c in self.typed if c not in automatic]
        return "; ".join([*self.doubts, *self.marks.causes, *self.notes, *changed, *stray]) or "ok"


def same(first: float | None, second: float | None) -> bool:
    """Whether two marks are equal, as nearly as a spreadsheet keeps them."""
    return first is second if first is None or second is None else math.isclose(first, second, abs_tol=0.005)


def key_of(student: Student, own_name: PurePosixPath) -> str:
    """Letters and digits that stand for the student, a hyphen, and more that stand for the file."""
    return f"k{short_digest(student.id or shown(student.name), 10)}-{short_digest(shown(own_name), 6)}"


def student_in(key: str) -> str:
    """The part of a key that stands for the student."""
    return key.partition("-")[0]


def short_digest(text: str, length: int) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:length]


def set_sheets(rows: Sequence[Row]) -> list[str]:
    """The sheets that more than half of the students answer, among those who answer any."""
    answered = {(row.hand_in.student, sheet) for row in rows for sheet in row.marks.sheets}
    students = len({student for student, _ in answered})
    return sorted(sheet for sheet, count in Counter(s for _, s in answered).items() if count > students / 2)


def doubt(rows: Sequence[Row], expected: Sequence[str]) -> None:
    """Flag each notebook that answers none of the `expected` sheets, or that its student has handed in twice."""
    together = defaultdict(list)
    for row in rows:
        if (
            expected
            and row.marks.sheets
            and not set(expected) & set(row.marks.sheets)
            and not row.marks.refusal
        ):
            row.doubts[WRONG_SHEET] = f"The sheet that was set is {' and '.join(expected)}."
        for sheet in row.marks.sheets:
            together[row.hand_in.student, sheet].append(row)
    for twins in together.values():
        for row in twins if len(twins) > 1 else []:
            sentence = f"You handed in {len(twins)} notebooks for this sheet, and each has its own letter."
            row.doubts[SECOND] = sentence


def settle(rows: Sequence[Row]) -> None:
    """Of a student's two notebooks for one sheet, the one that has no marks typed gives way to the one that has."""
    chosen = {(row.hand_in.student, *row.marks.sheets) for row in rows if row.typed}
    for row in rows:
        if SECOND in row.doubts and not row.typed and (row.hand_in.student, *row.marks.sheets) in chosen:
            row.is_passed_over = True


def shown(path: Path | PurePosixPath | str) -> str:
    """A name as text, whatever the locale and whatever bytes it holds."""
    text = path if isinstance(path, str) else path.as_posix()
    return text.encode(errors="surrogateescape").decode(errors="replace")
