"""IPython's special lines, as they act while a notebook is marked. Those that define things do so, and no others."""

import importlib
import re
import shlex
import sys
from pathlib import Path
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

_WRAPPERS = re.compile(r"\A(?:\s*%%(?:time|capture|prun)\b.*)+")  # cell magics that just run their cell
# IPython's cell magics that leave nothing in the notebook's namespace, so that skipping them loses no work.
_DEFINE_NOTHING = re.compile(
    r"(?i)bash|sh|sx|system|!|cmd|script|python\d?|timeit|html|javascript|js|latex|markdown|svg"
)


def as_python(source: str) -> str:
    """A cell's source, with each special line turned into a call of `get_ipython()`. Lines keep their numbers."""
    body = re.sub(r"\A\s*\n", "", _WRAPPERS.sub("", source))
    return "\n" * (source.count("\n") - body.count("\n")) + TransformerManager().transform_cell(body)


class Shell:
    """What `get_ipython()` gives. Most of its methods do nothing: `%pip install` must not alter the marker's Python."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace

    def run_line_magic(self, name: str, line: str) -> Any:
        if name in ("time", "prun"):
            return eval(_compile(line), self.namespace, sys._getframe(1).f_locals)
        if name == "run":
            script = Path(_words(line)[0])
            script = script if script.suffix else script.with_suffix(".py")
            exec(compile(script.read_bytes(), script.name, "exec"), self.namespace)
        elif name == "load" or (name == "store" and "-r" in line):
            raise RuntimeError(f"%{name} needs something from outside the notebook")
        return None

    def run_cell_magic(self, name: str, line: str, body: str) -> None:
        if name in ("writefile", "file"):
            appending = {"-a", "--append"} & set(line.split())
            with Path(_words(line)[0]).open("a" if appending else "w", encoding="utf-8") as file:
                file.write(body)
            importlib.invalidate_caches()  # so that the next line can import it
        elif not _DEFINE_NOTHING.fullmatch(name):
            raise RuntimeError(f"a cell that begins %%{name} is not run while a notebook is marked")

    def __getattr__(self, name: str) -> Any:
        return do_nothing


def do_nothing(*arguments: Any, **keywords: Any) -> None:
    pass


def _words(line: str) -> list[str]:
    """A magic's arguments, without its options."""
    return [word for word in shlex.split(line, comments=True) if not word.startswith("-")]


def _compile(line: str) -> Any:
    try:
        return compile(line, "<notebook>", "eval")
    except SyntaxError:
        return compile(line, "<notebook>", "exec")
