"""Mark notebooks: try the sandbox and the examiners, then run each notebook, and again without whatever stops it."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from joblib import cpu_count
from tqdm import tqdm

from kwik_teach.course.checking import EXAMINERS_FAULT, MARKERS_FAULT, SEED, Verdict, exercises
from kwik_teach.course.content import BOOK
from kwik_teach.course.limits import Limits
from kwik_teach.course.marking import notebook_runner, sandbox_probe, submissions
from kwik_teach.course.marking.marks import Marks
from kwik_teach.course.marking.notebook_runner import Step
from kwik_teach.course.marking.sandbox import SandboxError
from kwik_teach.course.marking.submissions import Statement, Submission, UnreadableError
from kwik_teach.course.marking.supervisor import KILLED, StoppedError, Supervisor
from kwik_teach.course.tracing import explain
from kwik_teach.engine import arguments

PATIENCE = 4  # stopped statements, after which only a notebook's imports and definitions are run
MAX_STOPS = 20  # after which it is given up
LEAST_MEMORY = 500  # MB, of which Python and the book need more than half


@dataclass(frozen=True)
class Settings:
    """How to mark. A `confined` notebook cannot read the files in `private`, nor any other that is not Python's."""

    limits: Limits = Limits()  # noqa: RUF009
    seed: int = SEED
    jobs: int | None = None
    confined: bool = True
    private: Sequence[Path] = ()

    def __post_init__(self) -> None:
        arguments.positive("--timeout", self.limits.seconds)
        arguments.number("--memory", self.limits.megabytes, LEAST_MEMORY)
        arguments.integer("--seed", self.seed, 0, 2**32 - 1)
        if self.jobs is not None:
            arguments.integer("--jobs", self.jobs)


class Examination(NamedTuple):
    """The examiners, by the name that each one's verdict will have, and model solutions to try them on."""

    steps: dict[str, Step]
    solutions: list[Submission]


def of_the_book(handed_in: Iterable[Submission]) -> Examination:
    """The book's own examiners, for the tasks that these notebooks answer."""
    tasks = {task for submission in handed_in for task in submission.tasks}
    wanted = {task: exercise for task, exercise in exercises().items() if task in tasks}
    paths = sorted({BOOK / f"exercises/solutions/{exercise.sheet}.ipynb" for exercise in wanted.values()})
    steps = {task: Step(task, exercise.examine) for task, exercise in wanted.items()}
    return Examination(steps, [submissions.read(path) for path in paths if path.is_file()])


def mark(handed_in: Sequence[Submission], examination: Examination, settings: Settings) -> list[Marks]:
    """The marks of each notebook. All face the same cases. If confinement cannot be proved, none is run."""
    if not handed_in:
        return []
    hidden = [path.absolute() for path in settings.private] if settings.confined else None
    supervisor = Supervisor(settings.limits, _preload(handed_in))
    marker, models = _Marker(supervisor, examination.steps, settings.seed, hidden), examination.solutions
    with _threads(supervisor, settings.jobs or cpu_count()) as pool:
        if hidden is not None:
            secrets = [*BOOK.glob("exercises/solutions/01*"), *filter(Path.is_file, hidden)]
            sandbox_probe.prove(supervisor, hidden, secrets[:5])
        list(_progress(pool.map(marker.try_examiners, models), len(models), "sheet"))
        running = [pool.submit(marker.mark, submission) for submission in handed_in]
        list(_progress(as_completed(running), len(running), "notebook"))
        return [future.result() for future in running]


@contextlib.contextmanager
def _threads(supervisor: Supervisor, jobs: int) -> Iterator[ThreadPoolExecutor]:
    """A pool that ends the supervisor's processes when it is left, so that Ctrl-C need not wait for them."""
    pool = ThreadPoolExecutor(jobs)
    try:
        yield pool
    finally:
        supervisor.cancelled.set()
        pool.shutdown(cancel_futures=True)


def _preload(handed_in: Iterable[Submission]) -> list[str]:
    """The modules to import once for the whole class."""
    cells = {statement.code for one in handed_in for statement in one.statements}
    plots = any("matplotlib" in code for code in cells)
    examiners = {task.examine.__module__ for task in exercises().values()}
    return [notebook_runner.__name__, *examiners, *["matplotlib.pyplot"] * plots]


def _progress(steps: Iterable[Any], total: int, unit: str) -> Iterable[Any]:
    return tqdm(steps, total=total, unit=unit) if total > 2 else steps


class _Marker:
    """Marks notebooks on the cases of one seed. They are confined, and kept from `private`, unless that is None."""

    def __init__(
        self, supervisor: Supervisor, steps: dict[str, Step], seed: int, private: Sequence[Path] | None
    ) -> None:
        self.supervisor, self.steps, self.seed, self.private = supervisor, steps, seed, private
        self.unmarkable: dict[str, Verdict] = {}  # the steps whose examiners failed their trial

    def try_examiners(self, model: Submission) -> None:
        """Mark a sheet's model solutions. A task that they fail cannot be marked, for anyone.

        They are trusted code, so they run unconfined, and fill the compile cache that notebooks only read.
        Then they run confined, to show that the sandbox costs a right answer nothing.
        """
        unconfined = _Marker(self.supervisor, self.steps, self.seed, None)
        for name, verdict in unconfined.mark(model).verdicts.items():
            if verdict.status in ("wrong", "not marked"):
                reason = "The model solution did not pass this examiner, so no answer was tried."
                if verdict.flag:  # without one, the reason would show what the solution returned
                    reason += f" With the model solution: {verdict.reason.splitlines()[0]}"
                flag = MARKERS_FAULT if verdict.flag == MARKERS_FAULT else EXAMINERS_FAULT
                self.unmarkable[name] = Verdict(name, "not marked", reason, flag)
        if self.private is not None:
            for name, verdict in self.mark(model).verdicts.items():
                if verdict.status in ("wrong", "not marked") and name not in self.unmarkable:
                    raise SandboxError(
                        f"the model solution to {name} fails in the sandbox ({verdict.reason})"
                    )

    def mark(self, submission: Submission) -> Marks:
        marks = Marks(self.seed, list(submission.sheets), problems=dict(submission.problems))
        names = [name for task in submission.tasks for name, step in self.steps.items() if step.task == task]
        for name in filter(self.unmarkable.__contains__, names):
            marks.record(self.unmarkable[name])
        try:
            self._run_until_marked(submission, names, marks)
        except UnreadableError as error:
            return Marks(self.seed, list(submission.sheets), refusal=str(error))
        except Exception as error:  # whatever it was, the other notebooks go on
            for name in names:
                if name not in marks.verdicts:
                    marks.record(Verdict(name, "not marked", f"The marker {explain(error)}", MARKERS_FAULT))
        marks.verdicts = {name: marks.verdicts[name] for name in names}
        marks.problems.update(_passed_over(submission, marks))
        return marks

    def _run_until_marked(self, submission: Submission, names: list[str], marks: Marks) -> None:
        statements, dropped = list(submission.statements), 0
        for _ in range(MAX_STOPS):
            left = [name for name in names if name not in marks.verdicts]
            culprit = self._run_once(statements, submission.modules, left, marks)
            if len(marks.verdicts) == len(names):
                return
            if culprit is not None:
                del statements[culprit]
                if (dropped := dropped + 1) == PATIENCE:
                    statements = [statement for statement in statements if statement.defines]
                    marks.problems["the rest"] = "too many stops", "Only imports and definitions were run."
        raise UnreadableError(f"it had to be stopped {MAX_STOPS} times")

    def _run_once(
        self, statements: list[Statement], modules: dict[str, bytes], names: list[str], marks: Marks
    ) -> int | None:
        """Run the notebook, adding to `marks`. If one of its statements stopped it, say which."""
        kind, i, steps = "start", 0, [self.steps[name] for name in names]
        run = self.supervisor.run(
            notebook_runner.run_and_examine, statements, modules, steps, self.seed, private=self.private
        )
        try:
            with contextlib.closing(run) as messages:
                for kind, i, outcome in messages:
                    if outcome and kind == "task":
                        marks.record(_verdict(names[i], *outcome))
                    elif outcome:
                        marks.problems[statements[i].place] = "error", str(outcome)
        except StoppedError as stop:
            cause, sentence = stop.args
            if kind == "start" or cause == KILLED:
                raise RuntimeError(f"the notebook's process ended too soon. {sentence}") from None
            if kind == "statement":
                marks.problems[statements[i].place] = cause, sentence
                return i
            if names[i] not in marks.verdicts:
                marks.record(Verdict(names[i], "wrong", sentence, cause))
        return None


def _verdict(name: str, status: Any, reason: Any, flag: Any) -> Verdict:
    """What a notebook's process reports. Whatever that is, it must not upset the marking of the others."""
    known = status in ("passed", "not attempted", "not marked")
    return Verdict(name, status if known else "wrong", str(reason), str(flag)[:50])


def _passed_over(submission: Submission, marks: Marks) -> Iterator[tuple[str, tuple[str, str]]]:
    """A problem for each answer that is written in the notebook, and may not be the one that was examined."""
    for task, cells in submission.answers.items():
        verdict = marks.verdicts.get(task)
        if task not in submission.tasks:
            sentence = f"{task} is a task of sheet {exercises()[task].sheet}, which was not marked."
        elif verdict is None:  # it is marked in parts
            continue
        elif verdict.status == "not attempted":
            sentence = (
                f"There is work on {task} here, but at the notebook's end {task} is unfinished or missing."
            )
        elif verdict.status == "wrong" and len(cells) > 1:
            sentence = (
                f"There are {len(cells)} answers to {task}. The last that ran under that name was marked."
            )
        else:
            continue
        yield f"cell {cells[0]} ({task})", ("answer passed over", sentence)
