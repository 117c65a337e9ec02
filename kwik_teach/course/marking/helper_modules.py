"""The student's own modules that a notebook needs. Only these go into its sandbox."""

import re
from collections.abc import Mapping
from pathlib import Path

LARGEST = 2_000_000  # bytes, in all

_IMPORTED = re.compile(
    r"""(?m)(?:^|[;:])[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., \t]+)"""
    r"""|%run[ \t]+(?:-\w+[ \t]+)*["']?(?:\./)?([\w-]+))"""
)


def needed(code: str, beside: Mapping[str, Path]) -> dict[str, bytes]:
    """The modules and packages among the files `beside` a notebook that its code names, and those that they name."""
    modules = {name: path for name, path in beside.items() if name.endswith(".py")}
    found: dict[str, bytes] = {}
    unread, size = [code], 0
    while unread and modules:
        names = set(re.findall(r"[\w-]+", " ".join(map(" ".join, _IMPORTED.findall(unread.pop())))))
        for name in [name for name in modules if name.split("/")[0].removesuffix(".py") in names]:
            path = modules.pop(name)
            if (size := size + path.stat().st_size) > LARGEST:
                raise ValueError(f"its modules come to more than {LARGEST // 10**6} MB")
            found[name] = path.read_bytes()
            unread.append(found[name].decode(errors="replace"))
    return dict(sorted(found.items()))


def around(notebook: Path) -> dict[str, Path]:
    """The Python files in a notebook's folder, and in packages there."""
    paths = [path for pattern in ("*.py", "*/*.py", "*/*/*.py") for path in notebook.parent.glob(pattern)]
    return {path.relative_to(notebook.parent).as_posix(): path for path in paths if path.is_file()}
