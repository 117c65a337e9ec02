"""Read a notebook that was handed in: its sheet, its code and its prose. Nothing here runs it."""

import ast
import json
import re
import warnings
from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from kwik_teach.course.checking import exercises
from kwik_teach.course.marking import helper_modules
from kwik_teach.course.marking.magics import as_python
from kwik_teach.course.marking.sheets import Sheets, answered
from kwik_teach.course.public_checks import Public

LARGEST_FILE = 100_000_000  # bytes, nearly all of them saved pictures
LONGEST_CODE = 500_000  # characters

_KINDS = {kind: kind for kind in ("code", "markdown", "raw")}
_CLAIM = re.compile(r"""(?m)\b(?:def|class) +(\w+)|^(\w+) *=|\bcheck\(\s*["'](\w+)""")
_PLAIN_CHECK = "from kwik_teach.course import check"
_DEFINITION = re.compile(
    r"(?m)^([ \t]*)(?:async +)?(?:def|class) +(\w+)(?=.*((?:\n\1[ \t)].*|\n\r?$){0,500}))"
)
_RENAMING = re.compile(
    r"""(?m)^(\w+) *=(?!=)|\bcheck\(\s*["'](\w+)["']\s*,(?!\s*(?:answer *= *)?\2\s*[,)])"""
)


class UnreadableError(ValueError):
    """A file cannot be marked, for the reason given. `sheet` is the one that it answers, if that is the trouble."""

    def __init__(self, reason: str, sheet: str = "") -> None:
        super().__init__(reason)
        self.sheet = sheet


class Cell(NamedTuple):
    kind: str
    source: str
    attachments: Any = None


class Statement(NamedTuple):
    """One top-level statement of a notebook. `code` is the whole of its cell, as plain Python."""

    cell: int
    line: int
    code: str
    place_in_cell: int
    imports: bool
    defines: bool  # it gives something a name, and should take no time

    @property
    def place(self) -> str:
        return f"cell {self.cell}, line {self.line}"


class Submission(NamedTuple):
    """What marking the tasks needs of a notebook. Saved outputs and metadata play no part."""

    sheets: Sheets
    statements: list[Statement]
    problems: dict[str, tuple[str, str]]  # place -> a cause in a word or two, and a sentence
    answers: dict[str, list[int]]  # task -> the cell of each answer to it that is written, run or not
    modules: dict[str, bytes]  # the student's own, by file name

    @property
    def tasks(self) -> list[str]:
        """Those that are to be marked."""
        return list(dict.fromkeys(task for tasks in self.sheets.values() for task in tasks))


def read(path: Path) -> Submission:
    """A notebook that answers one of the book's sheets, and has no modules of its own."""
    return submission_of(cells_of(path), path.name)


def submission_of(
    cells: list[Cell],
    file_name: str,
    beside: Mapping[str, Path] | None = None,
    homework: Public | None = None,
) -> Submission:
    """The notebook's sheets and statements. A cell that does not parse is left out, as it is in Jupyter.

    It must answer the `homework` if there is one, and otherwise one of the book's sheets.
    """
    if sum(len(cell.source) for cell in cells if cell.kind == "code") > LONGEST_CODE:
        raise UnreadableError(f"it has more than {LONGEST_CODE:,} characters of code")
    own = public_cases(cells)
    cells = [Cell("code", _PLAIN_CHECK) if public_cases([cell]) else cell for cell in cells]
    code = {number: cell.source for number, cell in enumerate(cells, 1) if cell.kind == "code"}
    whole = "\n".join(code.values())
    sheets = _sheets({"".join(groups) for groups in _CLAIM.findall(whole)}, file_name, own, homework)
    try:
        modules = helper_modules.needed(whole, beside or {})
    except (ValueError, OSError) as error:
        raise UnreadableError(str(error)) from None
    submission = Submission(
        sheets, [], {}, _answers(cells, homework.tasks if homework else exercises()), modules
    )
    if len(submission.sheets) > 1:
        sentence = "Each was marked, and the total counts them all."
        submission.problems["one notebook"] = f"sheets {' and '.join(submission.sheets)}", sentence
    for number, source in code.items():
        try:
            submission.statements.extend(_statements(number, source))
        except SyntaxError as error:
            sentence = f"{error.msg}, at line {error.lineno}: {(error.text or '').strip()}"
            submission.problems[f"cell {number}"] = "syntax error", sentence
        except Exception as error:  # a null byte, say, or brackets nested past the parser's depth
            submission.problems[f"cell {number}"] = "syntax error", f"{type(error).__name__}: {error}"
    return submission


def public_cases(cells: list[Cell]) -> Public | None:
    """Those that the notebook holds, if it is a homework."""
    return next(filter(None, (Public.in_cell(cell.source) for cell in cells if cell.kind == "code")), None)


def cells_of(path: Path) -> list[Cell]:
    try:
        if not path.is_file():
            raise UnreadableError("it is not a file")
        if path.stat().st_size > LARGEST_FILE:
            raise UnreadableError(f"it is larger than {LARGEST_FILE // 10**6} MB")
        if not (content := path.read_bytes()).strip():
            raise UnreadableError("the file is empty")
        return cells_in(json.loads(content))
    except OSError as error:
        raise UnreadableError(f"it cannot be read ({error.strerror})") from None
    except (json.JSONDecodeError, UnicodeError, RecursionError) as error:
        raise UnreadableError(f"it is not valid JSON in UTF-8, as a notebook is ({error})") from None
    except (KeyError, TypeError):
        raise UnreadableError("it is JSON, but not a notebook in format 4") from None


def cells_in(notebook: Mapping[str, Any]) -> list[Cell]:
    return [
        Cell(
            _KINDS[cell["cell_type"]], "".join(cell["source"]).replace("\r\n", "\n"), cell.get("attachments")
        )
        for cell in notebook["cells"]
    ]


def _sheets(names: set[str], file_name: str, own: Public | None, homework: Public | None) -> Sheets:
    """The sheets whose tasks are among the `names`. `own` is the homework that the notebook says it answers."""
    in_the_book = answered(names, file_name)
    if homework:
        is_another = (
            own.tasks != homework.tasks and own.homework != homework.homework if own else bool(in_the_book)
        )
        if names >= set(homework.tasks) or (names.intersection(homework.tasks) and not is_another):
            return {homework.homework: homework.tasks}
        if other := own.homework if own and is_another else " and ".join(in_the_book):
            raise UnreadableError(f"wrong sheet: it answers {other}, and not {homework.homework}", other)
        raise UnreadableError(f"it defines no task of {homework.homework}")
    if own:
        raise UnreadableError(f"it answers the homework {own.homework}, which needs --homework", own.homework)
    if not in_the_book:
        raise UnreadableError("it defines no task of any sheet")
    return in_the_book


def _answers(cells: list[Cell], tasks: Collection[str]) -> dict[str, list[int]]:
    """Where each task seems to be answered, judging by the text alone, so that work which never ran is found too."""
    found = defaultdict(list)
    for number, (_, source, _) in enumerate(cells, 1):
        defined = [
            name
            for _, name, body in _DEFINITION.findall(source)
            if "NotImplementedError" not in body or re.search(r"(?m)^ *return\b", body)  # not a mere stub
        ]
        for name in defined + ["".join(groups) for groups in _RENAMING.findall(source)]:
            if name in tasks:
                found[name].append(number)
    return dict(found)


def _statements(cell: int, source: str) -> list[Statement]:
    with warnings.catch_warnings(action="ignore"):  # about the student's style, on the lecturer's screen
        nodes = ast.parse(code := as_python(source)).body
    return [
        Statement(cell, node.lineno, code, i, isinstance(node, ast.Import | ast.ImportFrom), _defines(node))
        for i, node in enumerate(nodes)
    ]


def _defines(node: ast.stmt) -> bool:
    if isinstance(node, ast.Assign | ast.AnnAssign):
        return isinstance(node.value, ast.Lambda) or not any(isinstance(n, ast.Call) for n in ast.walk(node))
    return isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom)
