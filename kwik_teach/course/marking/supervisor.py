"""Run a function in a process of its own, and end it when it uses too much time or memory.

What the process may read, write and reach is the business of `sandbox.py`.
"""

import contextlib
import functools
import json
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from multiprocessing import resource_tracker
from multiprocessing.connection import wait
from pathlib import Path
from types import ModuleType
from typing import Any

import psutil

from kwik_teach.course.limits import Limits
from kwik_teach.course.marking.sandbox import SandboxError, confine
from kwik_teach.engine.compiler import cache_folder

# On Linux each process is forked from a server that has imported the book, which saves a second every time.
START_METHOD = "forkserver" if sys.platform == "linux" else "spawn"
PREPARATION = 300  # seconds that one step may spend on importing and compiling, on top of its time limit
POLL = 0.1  # seconds between looks at a process
KILLED = "killed"  # the cause when something outside ends a process, as Linux does when memory runs short

# Without these Python may not start, or may find another copy of the book.
_INHERITED = ("SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONPATH")
_ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")
_LOCK = threading.Lock()  # for `os.environ`, the current folder, and `multiprocessing`'s list of children


class StoppedError(Exception):
    """The process ended early. The arguments are the cause in a word or two, and then in a sentence."""


class Channel:
    """How the supervised function talks to its supervisor. Nothing that it prints gets through."""

    def __init__(self, pipe: Any) -> None:
        self.pipe, self.depth, self.pid = pipe, 0, os.getpid()

    def send(self, *message: Any) -> None:
        """Report something. That begins a new step, with the whole of the time limit."""
        self._write("message", message)

    @contextlib.contextmanager
    def preparing(self) -> Iterator[None]:
        """Time spent in this block is not held against the step."""
        self.depth += 1
        if self.depth == 1:
            self._write("preparing", True)
        try:
            yield
        finally:
            self.depth -= 1
            if self.depth == 0:
                self._write("preparing", False)

    def _write(self, kind: str, value: Any) -> None:
        if os.getpid() == self.pid:  # a forked copy has no say
            self.pipe.send_bytes(json.dumps([kind, value]).encode())
            self.pipe.recv_bytes()  # wait to be measured, so that no step is blamed for what the next one uses


class Supervisor:
    """Runs functions under limits, from any number of threads. `preload` names modules that all of them need."""

    def __init__(self, limits: Limits, preload: Sequence[str] = ()) -> None:
        self.limits, self.cache, self.cancelled = limits, cache_folder().absolute(), threading.Event()
        self.context: Any = multiprocessing.get_context(START_METHOD)
        if START_METHOD == "forkserver":
            self.context.set_forkserver_preload(list(preload))

    def run(
        self, function: Callable[..., None], *arguments: Any, private: Sequence[Path] | None
    ) -> Generator[list[Any], None, None]:
        """Call `function(channel, *arguments)` in an empty folder, and yield each message that it sends.

        The process is confined, and `private` lists what must be hidden from it. With None, it is not confined.
        """
        pipe, far_end = self.context.Pipe()
        with pipe, far_end, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            variables = _plain_variables() | {"NUMBA_CACHE_DIR": str(self.cache.parents[2])}
            variables |= dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"], folder)
            if private is None:  # or Matplotlib lists the fonts afresh for each notebook
                variables["MPLCONFIGDIR"] = str(self.cache / "matplotlib")
            sandbox = (
                None if private is None else functools.partial(confine, Path(folder), [self.cache], private)
            )
            process = self.context.Process(
                target=_child, args=(far_end, variables, sandbox, function, arguments)
            )
            # Not from the current folder, which may be the class's: libraries read their settings there.
            with (
                _LOCK,
                _environment(_plain_variables()),
                _no_script(),
                contextlib.chdir(Path(__file__).parent),
            ):
                process.start()
            far_end.close()
            family = _Family(process.pid)
            try:
                yield from self._watch(process, pipe, family)
            finally:
                family.kill()
                with _LOCK:
                    process.join()

    def _watch(self, process: Any, pipe: Any, family: "_Family") -> Iterator[list[Any]]:
        spent, prepared, preparing = 0.0, 0.0, True
        while not self.cancelled.is_set():
            ready = wait([pipe, process.sentinel], POLL)
            seconds, megabytes = family.measure(silent=not ready)
            spent, prepared = (spent, prepared + seconds) if preparing else (spent + seconds, prepared)
            if megabytes > self.limits.megabytes:
                raise StoppedError("memory limit", self.limits.too_large)
            if spent > self.limits.seconds or prepared > PREPARATION:
                raise StoppedError("time limit", self.limits.too_long)
            if ready:
                kind, value = _receive(process, pipe)
                if kind == "finished":
                    return
                if kind == "no sandbox":
                    raise SandboxError(value)
                if kind == "preparing":
                    preparing = value
                else:
                    spent, prepared, preparing = 0.0, 0.0, False
                    yield value
                with contextlib.suppress(OSError):  # if it has just died, the next look will show that
                    pipe.send_bytes(b"go on")
        raise InterruptedError


@contextlib.contextmanager
def ending_tidily() -> Iterator[None]:
    """Treat `kill` and a closed terminal as Ctrl-C, which ends the supervised processes too."""
    requests = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    fatal = [
        request for request in requests if signal.getsignal(request) is signal.SIG_DFL
    ]  # not under `nohup`
    try:
        for request in fatal:
            signal.signal(request, signal.default_int_handler)
        yield
    finally:
        for request in fatal:
            signal.signal(request, signal.SIG_DFL)


def _receive(process: Any, pipe: Any) -> tuple[str, Any]:
    with contextlib.suppress(EOFError, OSError, ValueError, TypeError):
        if pipe.poll():
            kind, value = json.loads(pipe.recv_bytes(maxlength=10**6))
            return kind, value
    wait([process.sentinel], 1)
    with _LOCK:
        code = process.exitcode
    if code == -9:
        raise StoppedError(KILLED, "It was killed, perhaps because the machine ran out of memory.")
    raise StoppedError("crash", f"It brought Python down, with exit code {code}.")


class _Family:
    """A process and every descendant of it that has been seen."""

    def __init__(self, pid: int) -> None:
        self.pid = pid
        self.cpu: dict[psutil.Process, float] = {}
        self.searched = self.active = time.monotonic()
        with contextlib.suppress(psutil.Error):
            self.cpu[psutil.Process(pid)] = 0.0

    def measure(self, silent: bool) -> tuple[float, float]:
        """The seconds used since the last call, and the megabytes now held.

        Seconds are those of a processor, so a busy machine changes nothing. But waiting must not be free: a
        silent second with no work at all counts in full, and any other counts for a twentieth at least.
        """
        now, before, resident = time.monotonic(), sum(self.cpu.values()), 0
        if now - self.searched >= POLL:
            self.searched = now
            self._find_children()
        for member in self.cpu:
            with contextlib.suppress(psutil.Error):
                self.cpu[member] = sum(member.cpu_times()[:2])
                resident += member.memory_info().rss
        seconds = sum(self.cpu.values()) - before or float(silent and now - self.active >= 1)
        if seconds or not silent:
            self.active = now
        return max(seconds, silent * POLL / 20), resident / 1e6

    def kill(self) -> None:
        self._find_children()
        if sys.platform != "win32":  # a process group also holds orphans that were never seen
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)
        for member in reversed(self.cpu):
            with contextlib.suppress(psutil.Error):
                member.kill()

    def _find_children(self) -> None:
        for head in list(self.cpu)[:1]:
            with contextlib.suppress(
                psutil.Error, PermissionError
            ):  # a confined process cannot list processes
                self.cpu |= {child: 0.0 for child in head.children(recursive=True) if child not in self.cpu}


def _plain_variables() -> dict[str, str]:
    return {
        **{name: os.environ[name] for name in _INHERITED if name in os.environ},
        **dict.fromkeys([*_ONE_THREAD, "PYTHONUTF8", "PYTHONSAFEPATH", "TQDM_DISABLE"], "1"),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "PYTHONHASHSEED": "0",
        "PYTHONWARNINGS": "ignore",
        "MPLBACKEND": "agg",
        "JOBLIB_MULTIPROCESSING": "0",  # its locks live in a folder that all processes share
    }


@contextlib.contextmanager
def _environment(variables: dict[str, str]) -> Iterator[None]:
    """`multiprocessing` has no `env=`, so our own environment has to be the child's while it starts."""
    ours = dict(os.environ)
    try:
        _set_environment(variables)
        yield
    finally:
        _set_environment(ours)


@contextlib.contextmanager
def _no_script() -> Iterator[None]:
    """Or `multiprocessing` runs our script's imports again in each child, which takes longer than marking does."""
    ours, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = ours


def _set_environment(variables: dict[str, str]) -> None:
    os.environ.update(variables)
    for name in os.environ.keys() - variables.keys():
        del os.environ[name]


def _child(
    pipe: Any,
    variables: dict[str, str],
    sandbox: Callable[[], None] | None,
    function: Callable[..., None],
    arguments: tuple,
) -> None:
    if sys.platform != "win32":
        os.setsid()
    _set_environment(variables)
    os.chdir(variables["HOME"])
    tempfile.tempdir = None
    multiprocessing.set_start_method(None, force=True)  # back to the default, as in a notebook
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in 0, 1, 2:
        os.dup2(nowhere, stream)
    sys.stdout = sys.stderr = os.fdopen(nowhere, "w", encoding="utf-8", errors="replace")
    channel = Channel(pipe)
    if sandbox:
        try:
            if (
                tracker := resource_tracker.getfd()
            ):  # a pipe to a process outside, which deletes things on request
                os.dup2(nowhere, tracker)
            sandbox()
        except Exception as error:
            channel._write("no sandbox", str(error))
            return
    threading.Thread(target=_die_with_the_supervisor, daemon=True).start()
    try:
        function(channel, *arguments)
        channel._write("finished", None)  # never answered: we stay until we are killed with our children
    finally:
        _Family(os.getpid()).kill()


def _die_with_the_supervisor() -> None:
    supervisor = multiprocessing.parent_process()
    assert supervisor
    supervisor.join()
    _Family(os.getpid()).kill()
