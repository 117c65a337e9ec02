"""The answers that are listed for each sheet, in the module of its name in `exercises/checks/`.

`WRONG` has rows (task, answer, part of the feedback), and `RIGHT` has rows (task, answer). `NEAR` has rows
(task, answer, part of the feedback) too, for wrong answers that are right on most cases.
"""

import runpy
from pathlib import Path

_FILES = sorted((Path(__file__).parent / "exercises" / "checks").glob("*.py"))
_MODULES = [runpy.run_path(str(path)) for path in _FILES]
WRONG, RIGHT, NEAR = (
    [row for module in _MODULES for row in module.get(kind, [])] for kind in ("WRONG", "RIGHT", "NEAR")
)
