"""Where a student's code went wrong: its own lines, and the calls that a learner had been given."""

import inspect
import linecache
import re
import sys
import traceback
from collections import deque
from collections.abc import Callable, Iterator
from copy import deepcopy
from pathlib import PurePath
from types import FrameType
from typing import Any

import numpy as np

MOST_LINES, MOST_CALLS = 3, 10  # that are shown

_LIBRARIES = {"kwik_teach", *sys.stdlib_module_names}
_INSTALLED = re.compile(r"[/\\](site|dist)-packages[/\\]")


def explain(error: BaseException) -> str:
    """An exception, as the end of a sentence, and below it the student's lines that it came through."""
    return f"raised {type(error).__name__}: {error}".removesuffix(": ") + own_lines(error)


def own_lines(error: BaseException) -> str:
    """The last few of the student's lines that an error came through. Each begins a new line of text."""
    places: dict[tuple[str, int], str] = {}  # a recursion or a comprehension comes through one line again
    for frame, line in own_frames(error):
        places.setdefault((frame.f_code.co_filename, line), _place(frame, line))
    return "".join(list(places.values())[-MOST_LINES:])


def own_frames(error: BaseException) -> list[tuple[FrameType, int]]:
    """The frames of an error that are not the book's or a library's, outermost first, each with its line."""
    return [
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if str(frame.f_globals.get("__name__")).partition(".")[0] not in _LIBRARIES
        and not _INSTALLED.search(frame.f_code.co_filename)
    ]


def _place(frame: FrameType, line: int) -> str:
    file, function = frame.f_code.co_filename, frame.f_code.co_qualname
    home = (
        "its cell" if re.search(r"ipykernel_\d+|^<", file) else PurePath(file).name
    )  # the marker's are numbered
    inside = "" if function == "<module>" else f", in {function}"
    return f"\n    at line {line} of {home}{inside}:\n        {linecache.getline(file, line or 0).strip()}"


def is_untouched(answer: Any) -> bool:
    """Whether a function, or every method of a class, does nothing but `raise NotImplementedError`."""
    owners = answer.__mro__ if isinstance(answer, type) else []
    own = [c for c in owners if c.__module__.partition(".")[0] not in _LIBRARIES]
    functions = [f for c in own for f in vars(c).values()] if owners else [answer]
    codes = [inspect.unwrap(f).__code__ for f in functions if inspect.isfunction(f)]
    return all(
        code.co_names == ("NotImplementedError",) and code.co_nlocals <= len(_parameters(code))
        for code in codes
    )


def _parameters(code: Any) -> list[str]:
    names, star, stars = inspect.getargs(code)
    return [*names, *filter(None, [star, stars])]


class Witness:
    """Stands in for an answer that makes learners, and keeps the calls of whichever one raises an error."""

    def __init__(self, answer: Callable[..., Any]) -> None:
        self.answer, self.game = answer, ""

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        made = _call(getattr(self.answer, "__name__", "learner"), arguments, keywords)
        return _Followed(self.answer(*arguments, **keywords), self, made, deque(maxlen=MOST_CALLS), 0)


class _Followed:
    """A learner, and the latest calls of its methods. A copy of it has a copy of them."""

    def __init__(self, learner: Any, witness: Witness, made: str, calls: deque[str], count: int) -> None:
        self._learner, self._witness, self._made, self._calls, self._count = (
            learner,
            witness,
            made,
            calls,
            count,
        )

    def __deepcopy__(self, memo: dict[int, Any]) -> "_Followed":
        return _Followed(
            deepcopy(self._learner, memo), self._witness, self._made, self._calls.copy(), self._count
        )

    def __getattr__(self, name: str) -> Any:
        method = getattr(self._learner, name)
        if not inspect.ismethod(method):
            return method

        def followed(*arguments: Any, **keywords: Any) -> Any:
            call, self._count = _call(name, arguments, keywords), self._count + 1
            try:
                result = method(*arguments, **keywords)
            except Exception:
                self._calls.append(f"{call} is where it went wrong")
                self._witness.game = "\n    ".join(self._game())
                raise
            self._calls.append(call if result is None else f"{call} returned {_brief(result)}")
            return result

        return followed

    def _game(self) -> Iterator[str]:
        yield "The game so far:"
        yield self._made
        if earlier := self._count - len(self._calls):
            yield f"... {earlier:,} calls are left out ..."
        yield from self._calls


def _call(name: str, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> str:
    shown = [*map(_brief, arguments), *[f"{key}={_brief(value)}" for key, value in keywords.items()]]
    return f"{name}({', '.join(shown)})"


def _brief(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    with np.printoptions(precision=4, suppress=True, threshold=20, legacy="1.25"):
        text = re.sub(r"<function [^ ]* at \w+>", "a function", " ".join(str(value).split()))
    return text if len(text) <= 100 else f"{text[:97]}..."
