"""A homework, read from its text and its examiners, and marking with it."""

import contextlib
import re
import traceback
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from kwik_teach.course import public_checks
from kwik_teach.course.authoring import texts
from kwik_teach.course.checking import DENIED, EXAMINERS_FAULT, MARKERS_FAULT, UNUSABLE
from kwik_teach.course.content import BOOK
from kwik_teach.course.homework import public_cases
from kwik_teach.course.limits import LimitReached, Limits, no_output, within
from kwik_teach.course.marking import marker, submissions
from kwik_teach.course.marking.magics import Shell, do_nothing
from kwik_teach.course.marking.marker import Examination, Settings
from kwik_teach.course.marking.marks import Credit, Marks
from kwik_teach.course.marking.notebook_runner import Step
from kwik_teach.course.marking.papers import PublicPaper
from kwik_teach.course.marking.proofs import Questions
from kwik_teach.course.marking.reports import printable
from kwik_teach.course.marking.submissions import Submission, UnreadableError
from kwik_teach.course.public_checks import Public, Written

_CAUSES = {DENIED, EXAMINERS_FAULT, MARKERS_FAULT, UNUSABLE, "time limit", "memory limit", "crash"}
_COMMENT = re.compile(r"(?s)<!--.*?-->")
_CHECKING = re.compile(r"(?m)^(from kwik_teach\.course import check|check\(.*\)) *$")


class Homework(PublicPaper):
    """The homework at `place`, which is its text, or a folder that holds one text and its examiners.

    Each notebook is run twice. The first process has only the public examiners, and all the words of a letter come
    from it. The second has the hidden ones, and nothing is taken from it but which parts passed.
    """

    def __init__(self, place: Path) -> None:
        self.text, self.checks = _files(place)
        self.source = self.checks.read_text("utf-8-sig")
        self.blank, self.solved = texts.sheet(self.text, BOOK)
        for cell in self.blank.cells:  # a note to oneself, which a proofreader of the notebook would not see
            cell.source = (
                _COMMENT.sub("", cell.source).strip() if cell.cell_type == "markdown" else cell.source
            )
        with _blamed_on(self.checks):
            module = public_checks.loaded(self.source, self.checks.name)
            self.parts = public_checks.parts(module)
        names = list(dict.fromkeys(part.task for part in self.parts))
        super().__init__(Public(self.text.stem, names, ""))
        with _blamed_on(self.text):
            self.solutions = [self.submission(self.solved)]
            solutions = _defined_by(self.solutions[0])
        with _blamed_on(self.checks):
            self.public = self.public._replace(
                source=public_cases.written(module, self.source, self.parts, solutions)
            )
        self.asked = Questions(self.text.stem, *map(submissions.cells_in, (self.blank, self.solved)))
        self.hidden_feedback = ""  # of the last notebook, for the lecturer's eyes only

    def submission(self, notebook: NotebookNode) -> Submission:
        try:
            found = submissions.submission_of(submissions.cells_in(notebook), self.text.name, {}, self.public)
        except UnreadableError:
            raise ValueError(
                f"it defines none of the tasks in TASKS, which are {', '.join(self.public.tasks)}"
            ) from None
        for place, (cause, sentence) in found.problems.items():
            raise ValueError(f"there is a {cause} in {place}: {sentence}")
        return found

    def tasks(self) -> dict[str, float]:
        return {task: sum(p.points for p in self.parts if p.task == task) for task in self.public.tasks}

    def questions(self, sheet: str) -> Questions:
        return self.asked

    def examiners_text(self) -> str:
        return self.source + self.public.source

    def hidden_examination(self) -> Examination:
        """A task that has one part is examined under its own name."""
        steps = {}
        for i, part in enumerate(self.parts):
            siblings = [j for j, other in enumerate(self.parts) if other.task == part.task]
            name = f"{part.task}, part {siblings.index(i) + 1}" if len(siblings) > 1 else part.task
            steps[name] = Step(part.task, Written(self.source, i))
        return Examination(steps, self.solutions)

    def mark(self, handed_in: Sequence[Submission], settings: Settings) -> list[Marks]:
        results, examination = super().mark(handed_in, settings), self.hidden_examination()
        for marks, hidden in zip(results, marker.mark(handed_in, examination, settings), strict=True):
            marks.refusal = marks.refusal or hidden.refusal
            self.hidden_feedback = printable("\n\n".join(map(repr, hidden.verdicts.values())))
            if marks.refusal:
                marks.verdicts = {}
                continue
            for name, part in zip(examination.steps, self.parts, strict=True):
                passed, flag = hidden.score(name), hidden.verdicts[name].flag
                earned = None if passed is None else passed * part.points
                marks.credit.setdefault(part.task, []).append(Credit(part.about, part.points, earned))
                if flag in _CAUSES and marks.verdicts[part.task].flag != flag:
                    marks.problems[f"{name}, on the hidden cases"] = flag, ""
        return results


def _files(place: Path) -> tuple[Path, Path]:
    """A text, and the file of examiners that has its name: beside it, or in `checks` as the book's own are."""
    if not place.exists():
        raise ValueError(f"there is no homework at {place}")
    found = [*place.glob("*.md"), *place.glob("text/*.md")] if place.is_dir() else [place.with_suffix(".md")]
    pairs = [
        (text, checks)
        for text in sorted(filter(Path.is_file, found))
        for checks in (text.with_suffix(".py"), text.absolute().parent.parent / "checks" / f"{text.stem}.py")
        if checks.is_file()
    ]
    if not pairs:
        raise ValueError(
            f"{place} is not a homework, which is a text NAME.md with its examiners beside it in NAME.py"
        )
    if len(pairs) > 1:
        raise ValueError(f"{place} holds more than one homework: name one text, such as {pairs[0][0]}")
    return pairs[0]


def _defined_by(solutions: Submission) -> dict[str, Any]:
    """The model solutions, run here. They are the lecturer's own code."""
    namespace: dict[str, Any] = {"__name__": "__main__", "check": do_nothing, "display": do_nothing}
    namespace["get_ipython"] = lambda: Shell(namespace)
    with no_output(), within(Limits()):
        for cell, code in {statement.cell: statement.code for statement in solutions.statements}.items():
            exec(compile(_CHECKING.sub("", code), f"cell {cell}", "exec"), namespace)
    for task in solutions.tasks:
        if task not in namespace:
            raise ValueError(f"it does not define {task}, which is in TASKS")
    return namespace


@contextlib.contextmanager
def _blamed_on(file: Path) -> Iterator[None]:
    """Turn any error of the lecturer's code into a message with the file and the line."""
    try:
        yield
    except (Exception, LimitReached) as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [f for f in frames if f.filename == file.name or f.filename.startswith("cell ")]
        if type(error) is ValueError and not own:
            raise ValueError(f"{file}: {error}") from None
        where = "".join(f", at line {frame.lineno} of {frame.filename}" for frame in own[-1:])
        raise ValueError(f"{file}: {type(error).__name__}{where}: {error}") from None
