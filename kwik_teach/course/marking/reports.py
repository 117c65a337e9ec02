"""Marks as text: a letter for each student, and a summary for the terminal."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from kwik_teach.course.marking.marks import Credit
from kwik_teach.course.marking.proofs import Proof
from kwik_teach.course.marking.rows import ADJUSTMENT, COMMENT, FINAL, TOTAL, Row, shown

MAX_NOTES = 20  # about a notebook's own code, in its letter
MOST_CHANGES = 20  # that the summary lists

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def letter(row: Row) -> str:
    """Each mark with its reasons, and what went wrong in the notebook's own code. It quotes no solution."""
    marks = row.marks
    if row.is_passed_over:
        return printable(
            f"{_name(row)} does not count, because another of your notebooks was marked in its place."
        )
    has_proofs = not marks.refusal or any(proof.column in row.typed for proof in row.answers)
    parts = [
        *_opening(row),
        *filter(None, row.doubts.values()),
        *[_quoted("Your lecturer writes:", row.words.get(COMMENT, ""))] * (COMMENT in row.words),
        *[_task(row, task) for task in row.tasks if task in marks.verdicts or task in row.typed],
        *[_proof(row, proof) for proof in row.answers if has_proofs],
        *_notes(row),
        *[f"To draw the same cases again, use --seed {marks.seed}."] * bool(marks.seed and not marks.credit),
    ]
    return printable("\n\n".join(parts))


def _opening(row: Row) -> Iterator[str]:
    numbers = row.numbers()
    if final := _out_of(numbers[FINAL], row.out_of):
        if FINAL in row.typed:
            yield f"Your final mark is {final}. Your lecturer set it, so it need not be the sum of the marks below."
        elif adjustment := row.typed.get(ADJUSTMENT):
            yield f"Your final mark is {final}. That includes your lecturer's adjustment of {adjustment:+g}."
        else:
            yield f"Your final mark is {final}."
    total = _out_of(numbers[TOTAL], sum(row.tasks.values())) or "no total yet"
    if not row.marks.refusal:
        yield f"{_name(row)}: {total} on the tasks of sheet {' and '.join(row.marks.sheets)}"
    elif numbers[TOTAL]:
        yield f"{_name(row)}: {total} on the tasks, which your lecturer marked."
    else:
        yield f"{_name(row)} was {row.marks.status}."


def _name(row: Row) -> str:
    return shown(row.hand_in.name if row.hand_in.name.parts else row.hand_in.student.name)


def self_check(row: Row) -> str:
    """For the student of a homework, whose notebook has only the public cases."""
    passed = sum(map(bool, row.marks.verdicts.values()))
    opening = f"{shown(row.hand_in.name)}: {passed} of {len(row.tasks)} tasks pass the public cases."
    closing = (
        "This is not your mark. That comes from other cases, which your lecturer keeps, and from any proofs."
    )
    return printable("\n\n".join([opening, *map(repr, row.marks.verdicts.values()), *_notes(row), closing]))


def _task(row: Row, task: str) -> str:
    verdict, credit = row.marks.verdicts.get(task), row.marks.credit.get(task)
    lines = [repr(verdict) if verdict is not None else task]
    if credit and verdict is not None:
        earned = _out_of(row.marks.score(task), row.tasks[task]) or "no mark yet"
        feedback = textwrap.indent(verdict.reason.strip(), "    ")
        lines = [
            f"{task}: {earned}",
            *map(_part, credit),
            f"  On the public cases: {verdict.status}",
            feedback,
        ]
    if task in row.typed:
        given = f"{task}: {_out_of(row.typed[task], row.tasks[task])}, as marked by your lecturer."
        was_marked = row.marks.score(task) is not None
        return (
            _quoted(f"{given} The automatic check had said:", "\n".join(lines).strip())
            if was_marked
            else given
        )
    return "\n".join(filter(None, lines))


def _part(part: Credit) -> str:
    sign = "?" if part.earned is None else "✓" if part.earned else "✗"
    return f"  {sign} {part.about or 'the hidden cases'}: {_out_of(part.earned, part.worth) or 'not marked'}"


def _proof(row: Row, proof: Proof) -> str:
    answer, mark = row.answers[proof], _out_of(row.numbers()[proof.column], proof.worth)
    lines = [f"{proof.heading}: {mark or 'for your lecturer to mark'}"]
    if answer and proof.column not in row.typed and (answer.is_blank or answer.doubt):
        lines.append(answer.doubt or "Nothing is written under its heading.")
    if comment := row.words.get(f"{proof.column} {COMMENT}"):
        lines.append(_quoted("Your lecturer writes:", comment))
    return "\n".join(lines)


def _notes(row: Row) -> Iterator[str]:
    problems = row.marks.problems.items()
    notes = [
        _quoted(f"{at}: {cause}", text) for at, (cause, text) in problems if text and at not in row.tasks
    ]
    if notes:
        yield "These parts of the notebook need a look. Cells are counted from the top."
    yield from notes[:MAX_NOTES]


def _quoted(heading: str, text: str) -> str:
    return f"{heading}\n{textwrap.indent(text, '    ')}"


def _out_of(mark: float | None, worth: float | None) -> str:
    return "" if mark is None else f"{number(mark)} of {number(worth)}" if worth else number(mark)


def summary(rows: Sequence[Row], ignored: Sequence[PurePosixPath], seed: int) -> list[str]:
    """Each row that still needs a look, the files that were not marked, and the counts."""
    flagged = [row for row in rows if row.status != "ok"]
    open_rows = [row for row in flagged if not _is_dealt_with(row)]
    lines = [f"{_name(row)}: {row.status}" for row in open_rows]
    if dealt_with := len(flagged) - len(open_rows):
        lines.append(f"{dealt_with} rows that you have already marked have a status too")
    if ignored:
        lines.append(
            f"passed over {len(ignored)} that are nobody's work, or are the book's own: {_some(ignored)}"
        )
    if unfinished := sum(row.numbers()[TOTAL] is None for row in rows):
        lines.append(
            f"{unfinished} have no total, since a task could not be marked: `kwik-teach check` says why"
        )
    marked = sum(not row.marks.refusal for row in rows) - unfinished
    students = len({row.hand_in.student for row in rows})
    lines.append(f"marked {marked} of {len(rows)} hand-ins, from {students} students, with --seed {seed}")
    waiting = [
        row.hand_in.student.name for row in rows if row.numbers()[FINAL] is None and not row.is_passed_over
    ]
    lines.append(
        f"{len(waiting)} have no final mark yet: {_some(waiting)}" if waiting else "everyone has a final mark"
    )
    return list(map(printable, lines))


def _is_dealt_with(row: Row) -> bool:
    is_news = bool(row.notes) and not row.is_absent
    return row.is_passed_over or bool(row.typed and row.numbers()[FINAL] is not None and not is_news)


def _some(names: Sequence[PurePosixPath | str]) -> str:
    return ", ".join([*map(shown, names[:5]), *["..."] * (len(names) > 5)])


def changes(changed: Sequence[str], dropped: int) -> list[str]:
    """How the table differs from the last one, other than by what was typed."""
    more = len(changed) - MOST_CHANGES
    lines = [*changed[:MOST_CHANGES], *[f"and {more} more marks have changed"] * (more > 0)]
    return lines + [f"left out {dropped} rows of the last table, whose notebooks are not here"] * bool(
        dropped
    )


def number(value: float) -> str:
    return f"{value:.15g}"


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)
