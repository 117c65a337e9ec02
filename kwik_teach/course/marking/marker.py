"""Mark notebooks: try the sandbox and the examiners, then run each notebook, and again without whatever stops it."""

import contextlib
import secrets
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Any

from joblib import cpu_count
from tqdm import tqdm

from kwik_teach.course.checking import EXAMINERS_FAULT, MARKERS_FAULT, Verdict, exercises
from kwik_teach.course.content import BOOK
from kwik_teach.course.marking import notebook_runner, sandbox_probe, submissions
from kwik_teach.course.marking.marks import Marks
from kwik_teach.course.marking.sandbox import SandboxError
from kwik_teach.course.marking.submissions import Statement, Submission, UnreadableError
from kwik_teach.course.marking.supervisor import KILLED, Limits, StoppedError, Supervisor
from kwik_teach.course.tracing import explain
from kwik_teach.engine import arguments

PATIENCE = 4  # stopped statements, after which only a notebook's imports and definitions are run
MAX_STOPS = 20  # after which it is given up
LEAST_MEMORY = 500  # MB, of which Python and the book need more than half


def mark(
    paths: Sequence[Path],
    limits: Limits,
    seed: int | None = None,
    jobs: int | None = None,
    confined: bool = True,
    private: Sequence[Path] = (),
) -> list[Marks]:
    """The marks of each notebook. All face the same cases, drawn from `seed`, which by default is a fresh one.

    A `confined` notebook cannot read the others, or anything in `private`. If that cannot be proved, none is run.
    """
    arguments.positive("--timeout", limits.seconds)
    arguments.number("--memory", limits.megabytes, LEAST_MEMORY)
    seed = secrets.randbelow(2**32) if seed is None else arguments.integer("--seed", seed, 0, 2**32 - 1)
    jobs = cpu_count() if jobs is None else arguments.integer("--jobs", jobs)

    results, readable = {}, {}
    for path in paths:
        try:
            readable[path] = submissions.read(path)
        except UnreadableError as error:
            results[path] = Marks(seed, refusal=str(error))
    tasks = {task for submission in readable.values() for task in submission.tasks}
    sheets = sorted({exercise.sheet for task, exercise in exercises().items() if task in tasks})
    solutions = [path for sheet in sheets if (path := BOOK / f"exercises/solutions/{sheet}.ipynb").is_file()]
    hidden = [path.absolute() for path in [*private, *paths]] if confined else None

    supervisor = Supervisor(limits, _preload(readable.values()))
    marker = _Marker(supervisor, seed, hidden)
    with _threads(supervisor, jobs) as pool:
        if hidden is not None and readable:
            sandbox_probe.prove(supervisor, hidden, [*solutions[:1], next(iter(readable)).absolute()])
        list(_progress(pool.map(marker.try_examiners, solutions), len(solutions), "sheet"))
        running = {pool.submit(marker.mark, submission): path for path, submission in readable.items()}
        for future in _progress(as_completed(running), len(running), "notebook"):
            results[running[future]] = future.result()
    return [results[path] for path in paths]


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
    plots = any("matplotlib" in statement.code for one in handed_in for statement in one.statements)
    examiners = {task.examine.__module__ for task in exercises().values()}
    return [notebook_runner.__name__, *examiners, *["matplotlib.pyplot"] * plots]


def _progress(steps: Iterable[Any], total: int, unit: str) -> Iterable[Any]:
    return tqdm(steps, total=total, unit=unit) if total > 1 else steps


class _Marker:
    """Marks notebooks on the cases of one seed. They are confined, and kept from `private`, unless that is None."""

    def __init__(self, supervisor: Supervisor, seed: int, private: Sequence[Path] | None) -> None:
        self.supervisor, self.seed, self.private = supervisor, seed, private
        self.unmarkable: dict[str, Verdict] = {}  # the tasks whose examiners failed their trial

    def try_examiners(self, solutions: Path) -> None:
        """Mark a sheet's model solutions. A task that they fail cannot be marked, for anyone.

        They are the book's own code, so they run unconfined, and fill the compile cache that notebooks only read.
        Then they run confined, to show that the sandbox costs a right answer nothing.
        """
        model = submissions.read(solutions)
        for task, verdict in _Marker(self.supervisor, self.seed, None).mark(model).verdicts.items():
            if verdict.status in ("wrong", "not marked"):
                reason = "The model solution did not pass this examiner, so no answer was tried."
                if verdict.flag:  # without one, the reason would show what the solution returned
                    reason += f" With the model solution: {verdict.reason}"
                flag = MARKERS_FAULT if verdict.flag == MARKERS_FAULT else EXAMINERS_FAULT
                self.unmarkable[task] = Verdict(task, "not marked", reason, flag)
        if self.private is not None:
            for task, verdict in self.mark(model).verdicts.items():
                if verdict.status in ("wrong", "not marked") and task not in self.unmarkable:
                    raise SandboxError(
                        f"the model solution to {task} fails in the sandbox ({verdict.reason})"
                    )

    def mark(self, submission: Submission) -> Marks:
        marks = Marks(self.seed, list(submission.sheets), problems=dict(submission.problems))
        tasks = submission.tasks
        for task in filter(self.unmarkable.__contains__, tasks):
            marks.record(self.unmarkable[task])
        try:
            self._run_until_marked(submission.statements, tasks, marks)
        except UnreadableError as error:
            return Marks(self.seed, refusal=str(error))
        except Exception as error:  # whatever it was, the other notebooks go on
            for task in tasks:
                if task not in marks.verdicts:
                    marks.record(Verdict(task, "not marked", f"The marker {explain(error)}", MARKERS_FAULT))
        marks.verdicts = {task: marks.verdicts[task] for task in tasks}
        marks.problems.update(_passed_over(submission, marks))
        return marks

    def _run_until_marked(self, statements: list[Statement], tasks: list[str], marks: Marks) -> None:
        statements, dropped = list(statements), 0
        for _ in range(MAX_STOPS):
            culprit = self._run_once(
                statements, [task for task in tasks if task not in marks.verdicts], marks
            )
            if len(marks.verdicts) == len(tasks):
                return
            if culprit is not None:
                del statements[culprit]
                if (dropped := dropped + 1) == PATIENCE:
                    statements = [statement for statement in statements if statement.defines]
                    marks.problems["the rest"] = "too many stops", "Only imports and definitions were run."
        raise UnreadableError(f"it had to be stopped {MAX_STOPS} times")

    def _run_once(self, statements: list[Statement], tasks: list[str], marks: Marks) -> int | None:
        """Run the notebook, adding to `marks`. If one of its statements stopped it, say which."""
        kind, step, code = "start", 0, [(statement.code, statement.imports) for statement in statements]
        examiners = {task: exercise.examine for task, exercise in exercises().items() if task in tasks}
        run = self.supervisor.run(
            notebook_runner.run_and_examine, code, examiners, self.seed, private=self.private
        )
        try:
            with contextlib.closing(run) as messages:
                for kind, step, outcome in messages:
                    if outcome and kind == "task":
                        marks.record(Verdict(tasks[step], *outcome))
                    elif outcome:
                        marks.problems[statements[step].place] = "error", outcome
        except StoppedError as stop:
            cause, sentence = stop.args
            if kind == "start" or cause == KILLED:
                raise RuntimeError(f"the notebook's process ended too soon. {sentence}") from None
            if kind == "statement":
                marks.problems[statements[step].place] = cause, sentence
                return step
            if tasks[step] not in marks.verdicts:
                marks.record(Verdict(tasks[step], "wrong", sentence, cause))
        return None


def _passed_over(submission: Submission, marks: Marks) -> Iterator[tuple[str, tuple[str, str]]]:
    """A problem for each answer that is written in the notebook, and may not be the one that was examined."""
    for task, cells in submission.answers.items():
        verdict = marks.verdicts.get(task)
        if verdict is None:
            sentence = f"{task} is a task of sheet {exercises()[task].sheet}, which was not marked."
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
