"""Inside a submission's own process: run its statements, then examine what they defined."""

import ast
import builtins
import codeop
import contextlib
import functools
import linecache
import random
import sys
import types
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import numpy as np

from kwik_teach import course
from kwik_teach.course import checking
from kwik_teach.course.checking import MARKERS_FAULT, Verdict, judge, outside_fault
from kwik_teach.course.marking.magics import Shell, do_nothing
from kwik_teach.course.marking.submissions import Statement
from kwik_teach.course.marking.supervisor import Channel
from kwik_teach.course.public_checks import Written
from kwik_teach.course.tracing import explain
from kwik_teach.course.trials import Examiner
from kwik_teach.engine.compiler import around_compiling
from kwik_teach.engine.outside.files import write_whole

LONGEST_REASON = 3000  # characters
NO_DEFINITION = "no definition"


class Step(NamedTuple):
    """One examiner, and the name of the answer that it tries."""

    task: str
    examiner: Examiner | Written


def run_and_examine(
    channel: Channel, statements: list[Statement], modules: dict[str, bytes], steps: list[Step], seed: int
) -> None:
    """Run each statement, beside the student's own modules, then examine each task. Report before and after each."""
    around_compiling(channel.preparing)
    examiners = [(task, e.load() if isinstance(e, Written) else e) for task, e in steps]
    restore = _remember_the_book()
    course.check = checking.check = _no_check  # the notebook's own checks would only double the time
    builtins.input = _no_input
    namespace = _notebook_namespace()
    for name, content in modules.items():
        with contextlib.suppress(OSError):  # a name that this system cannot have, and so could not import
            write_whole(Path(name), content)

    _seed(seed)
    fault = _run(channel, statements, namespace)
    for i, (task, examine) in enumerate(examiners):
        channel.send("task", i, None)
        restore()
        _seed(seed)
        verdict = _examine(task, examine, namespace, seed)
        if restore():
            verdict = Verdict(task, "wrong", "Your answer changed the book's code, or NumPy's, while it ran.")
        if fault and not verdict:  # the answer may have needed what the failed statement defines
            reason = f"Part of the notebook could not be run, since the system {explain(fault)}"
            verdict = Verdict(task, "not marked", reason, MARKERS_FAULT)
        channel.send("task", i, [verdict.status, _brief(verdict.reason), verdict.flag])


def _run(channel: Channel, statements: list[Statement], namespace: dict[str, Any]) -> BaseException | None:
    """Run the statements. If one failed through a fault of the marker or its machine, return that error."""
    compiler: Any = codeop.Compile()  # which remembers `from __future__`
    fault = None
    for i, statement in enumerate(statements):
        channel.send("statement", i, None)
        try:
            file = f"cell {statement.cell}"
            node = _parsed(file, statement.code)[statement.place_in_cell]
            with channel.preparing() if statement.imports else contextlib.nullcontext():
                exec(compiler(ast.Module([node], []), file, "exec"), namespace)
        except BaseException as error:
            channel.send("statement", i, _brief(f"It {explain(error)}"))
            if (found := outside_fault(error)) and found[0] == MARKERS_FAULT:
                fault = found[1]
    return fault


@functools.cache
def _parsed(file: str, code: str) -> list[ast.stmt]:
    """A cell's statements. Its lines are put where a traceback looks for them."""
    linecache.cache[file] = len(code), None, [f"{line}\n" for line in code.split("\n")], file
    return ast.parse(code).body


def _examine(task: str, examine: Examiner, namespace: dict[str, Any], seed: int) -> Verdict:
    if task not in namespace:
        return Verdict(task, "not attempted", f"The notebook does not define {task}.", NO_DEFINITION)
    try:
        return judge(task, examine, namespace[task], seed)
    except BaseException as error:  # such as `exit()`
        return Verdict(task, "wrong", f"Your code {explain(error)}")


def _notebook_namespace() -> dict[str, Any]:
    sys.modules["__main__"] = module = types.ModuleType("__main__")
    sys.path.append(str(Path.cwd()))
    vars(module).update(get_ipython=functools.partial(Shell, vars(module)), display=do_nothing)
    return vars(module)


def _remember_the_book() -> Callable[[], bool]:
    """A function that puts back the names of this package, its classes and NumPy, and says if any had changed."""
    saved = [(owner, *entry) for owner in [np, *_modules_and_classes()] for entry in vars(owner).items()]

    def restore() -> bool:
        changed = [(owner, name, value) for owner, name, value in saved if vars(owner).get(name) is not value]
        for owner, name, value in changed:
            setattr(owner, name, value)
        return bool(changed)

    return restore


def _modules_and_classes() -> Iterator[Any]:
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] == "kwik_teach":
            yield module
            yield from (c for c in vars(module).values() if isinstance(c, type) and c.__module__ == name)


def _seed(seed: int) -> None:
    """Make even an answer that uses the global generators get the same mark from the same seed."""
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002


def _brief(reason: str) -> str:
    half = LONGEST_REASON // 2
    return reason if len(reason) <= LONGEST_REASON else f"{reason[:half]}\n[...]\n{reason[-half:]}"


def _no_check(task: str, answer: Any, **options: Any) -> Verdict:
    return Verdict(task, "passed")


def _no_input(prompt: object = "") -> NoReturn:
    raise EOFError("nobody is there to answer input() while a notebook is marked")
