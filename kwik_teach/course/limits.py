"""Limits on an answer that runs in the reader's own Python, so that an endless loop cannot hang the notebook."""

import _thread
import contextlib
import functools
import io
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple

import psutil

from kwik_teach.engine.compiler import around_compiling

POLL = 0.1  # seconds between looks at the time and the memory
FIRST, LAST = 2000, 1000  # the characters that are shown of what an answer prints
MOST_DISPLAYS = 20

_compiling: list[None] = []  # an entry for each compilation that is under way


class Limits(NamedTuple):
    """What an answer may use: `seconds` in any one step, and `megabytes` at any moment."""

    seconds: float = 30
    megabytes: float = 2000

    @property
    def too_long(self) -> str:
        return f"It was still running after {self.seconds:g} s."

    @property
    def too_large(self) -> str:
        return f"It used more than {self.megabytes:g} MB."


class LimitReached(BaseException):
    """Like Ctrl-C, this gets past a student's `except Exception`."""


@contextlib.contextmanager
def within(limits: Limits) -> Iterator[None]:
    """Raise `LimitReached` if the block passes a limit. Compiling is free. Only the main thread can be stopped."""
    usual = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or usual is None:
        yield
        return
    _notice_compiling()
    reached: list[str] = []
    ended = threading.Event()

    def interrupted(*interrupt: Any) -> None:
        if reached and not ended.is_set():
            raise LimitReached(reached[0])
        if not reached and callable(usual):
            usual(*interrupt)

    watchman = threading.Thread(target=_watch, args=(limits, reached, ended), daemon=True)
    signal.signal(signal.SIGINT, interrupted)
    try:
        watchman.start()
        yield
    finally:
        ended.set()
        watchman.join()
        signal.signal(signal.SIGINT, usual)


def _watch(limits: Limits, reached: list[str], ended: threading.Event) -> None:
    """Once a limit is reached, interrupt again and again, in case the answer catches it."""
    process, spent, before = psutil.Process(), 0.0, time.monotonic()
    held = process.memory_info().rss
    while not ended.wait(POLL):
        now = time.monotonic()
        spent, before = spent + (now - before) * (not _compiling), now
        if spent > limits.seconds:
            reached.append(limits.too_long)
        elif process.memory_info().rss - held > limits.megabytes * 1e6:
            reached.append(limits.too_large)
        if reached and sys.platform == "win32":
            _thread.interrupt_main()
        elif reached:
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)  # which also ends a sleep


@functools.cache
def _notice_compiling() -> None:
    @contextlib.contextmanager
    def noticed() -> Iterator[None]:
        _compiling.append(None)
        yield
        _compiling.pop()

    around_compiling(noticed)


@contextlib.contextmanager
def little_output() -> Iterator[None]:
    """Show only the start and the end of what the block prints, and its first few displays."""
    out, err = _Clipped(sys.stdout), _Clipped(sys.stderr)
    try:
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err), displays_up_to(MOST_DISPLAYS):
            yield
    finally:
        out.finish()
        err.finish()


@contextlib.contextmanager
def no_output() -> Iterator[None]:
    nowhere = _Clipped(io.StringIO())
    with contextlib.redirect_stdout(nowhere), contextlib.redirect_stderr(nowhere), displays_up_to(0):
        yield


@contextlib.contextmanager
def displays_up_to(most: int) -> Iterator[None]:
    """A picture or a `display` reaches the notebook without passing through `sys.stdout`."""
    shell = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    if not shell:
        yield
        return
    publisher, turns = shell.display_pub, iter(range(most))
    usual = publisher.publish
    publisher.publish = lambda *given, **named: next(turns, None) is None or usual(*given, **named)
    try:
        yield
    finally:
        publisher.publish = usual


class _Clipped(io.StringIO):
    """Passes on the first characters at once, and keeps the last, which are about the case that failed."""

    def __init__(self, stream: Any) -> None:
        super().__init__()
        self.stream, self.count, self.last = stream, 0, deque[str](maxlen=LAST)

    def write(self, text: str) -> int:
        room = max(FIRST - self.count, 0)
        if room:
            self.stream.write(text[:room])
        self.last.extend(text[room:][-LAST:])
        self.count += len(text)
        return len(text)

    def flush(self) -> None:
        if self.count <= FIRST:
            self.stream.flush()

    def finish(self) -> None:
        if (left_out := self.count - FIRST - LAST) > 0:
            self.stream.write(f"\n[... {left_out:,} characters that your answer printed are left out ...]\n")
        if self.last:
            self.stream.write("".join(self.last).removesuffix("\n") + "\n")
