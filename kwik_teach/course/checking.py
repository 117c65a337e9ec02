"""`check`: try a student's answer on generated cases, and say what is wrong with it."""

import contextlib
import difflib
import errno
import re
import socket
import traceback
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from kwik_teach.course import examiners, hints
from kwik_teach.course.limits import LimitReached, Limits, little_output, no_output, within
from kwik_teach.course.tracing import Witness, explain, is_untouched, own_frames, own_lines
from kwik_teach.course.trials import Examiner, WrongAnswerError, collecting
from kwik_teach.engine import arguments
from kwik_teach.engine.compiler import cache_folder

SEED = 0  # of the cases, in the notebook and in the marker alike, unless another is asked for
SECOND_LOOK = Limits(seconds=5)  # for running a failed answer again, to learn more about the failure

# Why a person should look at a verdict. With any of the first three, the task has no mark.
EXAMINERS_FAULT, MARKERS_FAULT, DENIED = "examiner's fault", "marker's fault", "access denied"
UNUSABLE = "unusable answer"

_MISFITS = TypeError, AttributeError, OverflowError  # what an answer of the wrong kind causes in an examiner
_MISSHAPEN = re.compile("values to unpack|broadcast|inhomogeneous|mismatch in its core dimension")
_REFUSALS = {errno.EACCES, errno.EPERM, errno.ENOSYS}
_SHORTAGES = {errno.ENOSPC, errno.EDQUOT, errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN, errno.EIO}


class Exercise(NamedTuple):
    """One checked task: the sheet that sets it, and the function that examines an answer."""

    sheet: str
    examine: Examiner


@dataclass(frozen=True, repr=False)
class Verdict:
    """The outcome of a check. It is true if the answer passed. `flag` says why a person should look, if one should."""

    task: str
    status: Literal["passed", "wrong", "not attempted", "not marked"]
    reason: str = ""
    flag: str = ""

    def __bool__(self) -> bool:
        return self.status == "passed"

    def __repr__(self) -> str:
        mark = {"passed": "✓", "wrong": "✗", "not attempted": "○", "not marked": "?"}[self.status]
        return f"{mark} {self.task}: {self.status}\n{self.reason}".strip()


def exercises() -> dict[str, Exercise]:
    """Every task, by the name that its sheet asks the student to define."""
    modules = examiners.by_sheet()
    found: dict[str, Exercise] = {}
    for exercise in [Exercise(sheet, task) for sheet, module in modules.items() for task in module.TASKS]:
        name = exercise.examine.__name__
        if found.setdefault(name, exercise) is not exercise:
            raise ValueError(
                f"the sheets {found[name].sheet} and {exercise.sheet} both have a task called {name}"
            )
    return found


def check(task: str, answer: Any, *, seed: int = SEED, seconds: float = Limits().seconds) -> Verdict:
    """Examine `answer` to the named task, on cases drawn from `seed`, smallest first. Stop it after `seconds`."""
    known = {name: exercise.examine for name, exercise in exercises().items()}
    return check_among(known, task, answer, seed=seed, seconds=seconds)


def check_among(
    known: Mapping[str, Examiner],
    task: str,
    answer: Any,
    *,
    seed: int = SEED,
    seconds: float = Limits().seconds,
) -> Verdict:
    """`check`, with these examiners in place of the book's."""
    if task not in known:
        close = difflib.get_close_matches(str(task), known, n=1)
        raise ValueError(
            f"there is no task called {task!r}" + "".join(f"; did you mean {c!r}?" for c in close)
        )
    try:
        with little_output(), within(Limits(arguments.positive("seconds", seconds))):
            return judge(task, known[task], answer, seed)
    except LimitReached as stop:
        given = "".join(getattr(stop, "__notes__", []))
        reason = f"{given}{stop} So it was stopped{own_lines(stop)}\nIs there a loop that never ends?"
        return Verdict(task, "wrong", reason)


def judge(task: str, examine: Examiner, answer: Any, seed: int) -> Verdict:
    """What an examiner makes of an answer. A fault that is not the answer's leaves the task not marked."""
    try:
        examine(answer, np.random.default_rng(seed))
    except Exception as error:
        verdict = _failure(task, examine, answer, error)
        if verdict.status == "wrong" and (more := _second_look(examine, answer, seed, error)):
            return Verdict(task, "wrong", f"{verdict.reason.rstrip()}\n{more}", verdict.flag)
        return verdict
    return Verdict(task, "passed")


def _failure(task: str, examine: Examiner, answer: Any, error: Exception) -> Verdict:
    if fault := outside_fault(error):
        flag, cause = fault
        return Verdict(
            task, "not marked", f"Your answer could not be tried, since the system {explain(cause)}", flag
        )
    if isinstance(error, WrongAnswerError):
        return Verdict(task, "wrong", str(error))
    if any(frame.f_globals.get("__name__") != examine.__module__ for frame, _ in own_frames(error)):
        if not isinstance(error, NotImplementedError):
            return Verdict(task, "wrong", f"Your code {explain(error)}")
        if is_untouched(answer):
            return Verdict(task, "not attempted")
        reason = (
            f"Your answer is unfinished. It stops{own_lines(error)}\nPut your own code in place of that line."
        )
        return Verdict(task, "wrong", reason)
    if isinstance(error, _MISFITS) or (isinstance(error, ValueError) and _MISSHAPEN.search(str(error))):
        return Verdict(
            task,
            "wrong",
            f"Your answer is not of the form that the task asks for. Using it {explain(error)}",
            UNUSABLE,
        )
    return Verdict(task, "not marked", f"The examiner itself {explain(error)}", EXAMINERS_FAULT)


def _second_look(examine: Examiner, answer: Any, seed: int, error: Exception) -> str:
    """A hint for wrong numbers, or the game in which a learner raised an error. The verdict is already settled."""
    if isinstance(error, WrongAnswerError) and error.suspects:
        with collecting() as comparisons:
            _examine_again(examine, answer, seed)
        return hints.singled_out(error.suspects, comparisons)
    if isinstance(answer, type) and any(map(own_frames, _chain(error))):
        _examine_again(examine, witness := Witness(answer), seed)
        return witness.game
    return ""


def _examine_again(examine: Examiner, answer: Any, seed: int) -> None:
    with contextlib.suppress(Exception, LimitReached), no_output(), within(SECOND_LOOK):
        examine(answer, np.random.default_rng(seed))


def outside_fault(error: BaseException) -> tuple[str, BaseException] | None:
    """If the sandbox, the machine or the compile cache is behind an error: a flag, and the error that they raised."""
    for cause in _chain(error):
        number = cause.errno if isinstance(cause, OSError) else None
        if number in _SHORTAGES or cache_folder.__module__ in _modules(cause):
            return MARKERS_FAULT, cause
        if number in _REFUSALS or isinstance(cause, socket.gaierror):
            return DENIED, cause
    return None


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    """An error, the one that was being handled when it arose, and so on."""
    while error is not None:
        yield error
        error = error.__context__


def _modules(error: BaseException) -> set[str]:
    """The modules whose code an error passed through."""
    return {str(frame.f_globals.get("__name__")) for frame, _ in traceback.walk_tb(error.__traceback__)}
