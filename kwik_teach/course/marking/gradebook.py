"""From a class's hand-ins, and the last table, to the rows of the new one."""

import copy
import dataclasses
from collections.abc import Sequence
from pathlib import Path

from kwik_teach import course
from kwik_teach.course.files import digest
from kwik_teach.course.marking import rows as flags
from kwik_teach.course.marking import submissions
from kwik_teach.course.marking.carrying import Earlier
from kwik_teach.course.marking.hand_ins import HandIn
from kwik_teach.course.marking.marker import Settings
from kwik_teach.course.marking.marks import Marks
from kwik_teach.course.marking.papers import Paper
from kwik_teach.course.marking.record import Record
from kwik_teach.course.marking.rows import Row, key_of, short_digest, student_in
from kwik_teach.course.marking.submissions import Submission, UnreadableError
from kwik_teach.engine.compiler.cache import source_digest


class Gradebook:
    """A row for each hand-in, with its proofs. `expected` lists the sheets that were set, if that is known."""

    def __init__(self, hand_ins: Sequence[HandIn], paper: Paper) -> None:
        self.paper, self.readable = paper, list[tuple[Row, Submission]]()
        self.worths = paper.tasks()
        self.rows = [self._read(hand_in) for hand_in in hand_ins]
        self.expected = [paper.public.homework] if paper.public else flags.set_sheets(self.rows)
        flags.doubt(self.rows, self.expected)
        for row in self.rows:
            self._complete(row)

    @property
    def sheets(self) -> list[str]:
        return self.expected or sorted({sheet for row in self.rows for sheet in row.marks.sheets})

    def _read(self, hand_in: HandIn) -> Row:
        row = Row(hand_in, Marks(0, refusal=hand_in.fault), key_of(hand_in.student, hand_in.own_name))
        try:
            if hand_in.notebook:
                cells = submissions.cells_of(hand_in.notebook)
                found = submissions.submission_of(cells, hand_in.name.name, hand_in.beside, self.paper.public)
                row.marks.sheets = list(found.sheets)
                row.tasks = dict.fromkeys(found.tasks, 0)
                for sheet in found.sheets:
                    row.answers |= self.paper.questions(sheet).answers(cells)
                self.readable.append((row, found))
        except UnreadableError as error:
            row.marks = Marks(0, [error.sheet] * bool(error.sheet), refusal=str(error))
        return row

    def _complete(self, row: Row) -> None:
        """A row with nothing to read has room for the marks of the sheet that was set, in case they are typed."""
        if not row.tasks:
            sheets = self.expected if row.marks.refusal else row.marks.sheets
            tasks = row.marks.verdicts or [task for sheet in sheets for task in self.paper.tasks_of(sheet)]
            row.tasks = dict.fromkeys(tasks, 0)
            row.answers = {proof: None for sheet in sheets for proof in self.paper.questions(sheet).proofs}
        row.tasks = {task: self.worths[task] for task in row.tasks if task in self.worths}

    def mark(self, settings: Settings, record: Record) -> None:
        """Mark each notebook, unless the `record` has its marks and nothing that they depend on has changed."""
        ours = [path.read_bytes() for path in sorted(Path(*course.__path__).rglob("*.py"))]
        shared = digest(b"".join([source_digest(), *ours, self.paper.examiners_text().encode()]))
        rules = settings.seed, *map(float, settings.limits), settings.confined, shared
        waiting = []
        for row, submission in self.readable:
            fingerprint = short_digest(repr((rules, _digested(submission))), 32)
            if marks := record.marks(row.key, fingerprint):
                row.marks = marks
            else:
                waiting.append((row, submission, fingerprint))
        marked = self.paper.mark([submission for _, submission, _ in waiting], settings)
        for (row, _, fingerprint), marks in zip(waiting, marked, strict=True):
            row.marks = marks
            record.keep_marks(row, fingerprint)

    def take_in(self, earlier: Earlier) -> int:
        """Keep whatever was typed, with its row. Return the number of rows that are dropped, having no notebook now.

        Once anything has been typed in a table, none of its students is dropped.
        """
        columns = {proof.column for row in self.rows for proof in row.answers}
        present, gone = {student_in(row.key) for row in self.rows}, []
        for line, row in earlier.matched(self.rows):
            if row is None:
                gone.append(row := earlier.absent(line))
                self._complete(row)
            earlier.carry(line, row, columns | {proof.column for proof in row.answers})
        in_use = any(row.typed or row.words for row in [*self.rows, *gone])
        kept = [r for r in gone if r.typed or r.words or (in_use and student_in(r.key) not in present)]
        self.rows = sorted([*self.rows, *kept], key=lambda row: row.hand_in.student.name.casefold())
        flags.settle(self.rows)
        return len(gone) - len(kept)

    def copy(self) -> "Gradebook":
        """One whose rows can be typed in without changing ours."""
        other = copy.copy(self)
        other.rows = [dataclasses.replace(row, typed={}, words={}, notes=[]) for row in self.rows]
        return other


def _digested(submission: Submission) -> object:
    """All that marking reads of a notebook, with each cell's code once."""
    code = {statement.cell: statement.code for statement in submission.statements}
    return submission._replace(statements=[]), code
