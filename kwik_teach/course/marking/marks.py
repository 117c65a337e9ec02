"""What became of one notebook's tasks."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from kwik_teach.course.checking import Verdict

MAX_CAUSES = 20  # that a status lists


class Credit(NamedTuple):
    """One part of a homework's task, as the hidden examiner found it. `earned` is None if it could not be marked."""

    about: str
    worth: float
    earned: float | None


@dataclass
class Marks:
    """`problems` maps a place in the notebook, or a task, to a cause in a word or two, and a sentence.

    For a homework, the `verdicts` are those of the public cases, and the marks are in `credit`.
    """

    seed: int
    sheets: list[str] = field(default_factory=list)
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    problems: dict[str, tuple[str, str]] = field(default_factory=dict)
    refusal: str = ""  # what is wrong with a file that could not be marked at all
    credit: dict[str, list[Credit]] = field(default_factory=dict)

    @staticmethod
    def restored(stored: dict[str, Any]) -> "Marks":
        """The reverse of `dataclasses.asdict`, after a trip through JSON."""
        marks = Marks(stored["seed"], stored["sheets"], refusal=stored["refusal"])
        marks.verdicts = {task: Verdict(**verdict) for task, verdict in stored["verdicts"].items()}
        marks.problems = {place: (cause, text) for place, (cause, text) in stored["problems"].items()}
        marks.credit = {task: [Credit(*part) for part in parts] for task, parts in stored["credit"].items()}
        return marks

    def record(self, verdict: Verdict) -> None:
        """Keep a verdict. If a person should look at it, the status will say so."""
        self.verdicts[verdict.task] = verdict
        if verdict.flag:
            self.problems[verdict.task] = verdict.flag, verdict.reason

    def score(self, task: str) -> float | None:
        """What the task earned; or None if it is on another sheet, or could not be marked."""
        if task in self.credit:
            return total_of(part.earned for part in self.credit[task])
        verdict = self.verdicts.get(task)
        return None if verdict is None or verdict.status == "not marked" else int(bool(verdict))

    @property
    def total(self) -> float | None:
        return total_of(map(self.score, self.verdicts))

    @property
    def causes(self) -> list[str]:
        if self.refusal:
            return [f"not marked: {self.refusal}"]
        causes = [f"{cause} in {place}" for place, (cause, _) in self.problems.items()]
        if len(causes) > MAX_CAUSES:  # the tasks' own causes come last, and matter most
            causes[MAX_CAUSES // 2 : -MAX_CAUSES // 2] = ["..."]
        return causes

    @property
    def status(self) -> str:
        return "; ".join(self.causes) or "ok"


def total_of(marks: Iterable[float | None]) -> float | None:
    """None while any mark is missing, since the sum of the others might be taken for the student's due."""
    listed = list(marks)
    return None if None in listed else round(sum(filter(None, listed)), 6)
