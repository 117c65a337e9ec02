"""Examiners that come as text: a homework's public ones, in its notebook, and its hidden ones, in the marker."""

import ast
import functools
import math
import numbers
import sys
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any, NamedTuple

from kwik_teach.course import examiners
from kwik_teach.course.checking import Verdict, check_among
from kwik_teach.course.trials import Examiner, Part

_IMPORT = "from kwik_teach.course.public_checks import public_check"


def public_check(homework: str, tasks: Sequence[str], source: str) -> Callable[..., Verdict]:
    """The `check` of a homework's notebook. `source` defines a public examiner for each of the `tasks`."""
    module = loaded(source, f"the public cases of {homework}")
    return functools.partial(check_among, {task: getattr(module, task) for task in tasks})


class Public(NamedTuple):
    """The arguments of `public_check`, which one cell of a homework's notebook holds."""

    homework: str
    tasks: list[str]
    source: str

    def cell(self) -> str:
        is_plain = "'''" not in self.source and "\r" not in self.source
        source = f"r'''\n{self.source.strip()}\n'''" if is_plain else repr(self.source)
        comment = "# The public cases, which `check` tries. Run this cell, and leave it as it is."
        return f"{comment}\n{_IMPORT}\n\ncheck = public_check({self.homework!r}, {self.tasks!r}, {source})"

    @staticmethod
    def in_cell(code: str) -> "Public | None":
        """What `cell` wrote, if this is such a cell. Nothing in it is run."""
        try:
            calls = (
                [n for n in ast.walk(ast.parse(code)) if isinstance(n, ast.Call)] if _IMPORT in code else []
            )
            homework, tasks, source = map(ast.literal_eval, calls[0].args)
            return Public(str(homework)[:255], list(map(str, tasks)), str(source))
        except (SyntaxError, ValueError, TypeError, IndexError, RecursionError, MemoryError):
            return None


class Written(NamedTuple):
    """An examiner that another process can be sent: a file's text, and the examiner's place in its `TASKS`."""

    source: str
    place: int

    def load(self) -> Examiner:
        return parts(loaded(self.source, "the examiners"))[self.place].examine


@functools.cache
def loaded(source: str, file: str) -> ModuleType:
    """The text, run as a module. It is named like the book's examiners, so that it is not taken for a student's."""
    module = ModuleType(f"{examiners.__name__}.written_{abs(hash((source, file)))}")
    sys.modules[module.__name__] = module
    exec(compile(source, file, "exec", dont_inherit=True), vars(module))
    return module


def parts(module: ModuleType) -> list[Part]:
    """The module's `TASKS`. A bare examiner is the whole of the task that has its name, and is worth 1 point."""
    listed = getattr(module, "TASKS", None)
    if not isinstance(listed, list | tuple) or not listed:
        raise ValueError("it must list its examiners in TASKS")
    return [_checked(entry) for entry in listed]


def _checked(entry: Any) -> Part:
    part = entry if isinstance(entry, Part) else Part(getattr(entry, "__name__", ""), 1, entry)
    if not (isinstance(part.task, str) and part.task.isidentifier() and callable(part.examine)):
        raise ValueError(
            f"TASKS holds {entry!r}, which is neither an examiner nor Part(task, points, examiner)"
        )
    if not (isinstance(part.points, numbers.Real) and 0 < part.points < math.inf):
        raise ValueError(
            f"a part of {part.task} is worth {part.points!r} points, which is not a positive number"
        )
    return part._replace(points=float(part.points), about=str(part.about))
