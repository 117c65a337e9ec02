"""The table of marks: writing it as CSV, and reading it back however a spreadsheet has saved it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from bs4.dammit import UnicodeDammit
from python_calamine import CalamineError, CalamineWorkbook

from kwik_teach.course.marking.proofs import Proof
from kwik_teach.course.marking.reports import number, printable
from kwik_teach.course.marking.rows import ADJUSTMENT, COMMENT, FINAL, TOTAL, Row, shown

KEY = "key"
# The columns that the marker alone fills.
DESCRIBING = "notebook", "status", "student", "student id", "sheet", "late", "out of", KEY
WORKBOOKS = ".xlsx", ".xlsm", ".xls", ".ods"
LARGEST = 50_000_000  # bytes

_LAST = COMMENT, ADJUSTMENT, FINAL
_PROOF = re.compile(r"(?i)((?:\w+ )?proof \w+(?: comment)?)(?: ?\(of [\d.,]+\))?")
_FORMULA = re.compile(r"\s*[-=+@]")


class Line(NamedTuple):
    """A row as it was saved: where it is, for messages, and its cells by column."""

    place: str
    cells: dict[str, str]


def written(rows: Sequence[Row], keys: Sequence[str], tasks: Sequence[str]) -> str:
    """The table. A cell is empty if its question is on another sheet, or has no mark yet."""
    proofs = sorted(
        {proof for row in rows for proof in row.answers}, key=lambda p: (p.sheet, len(p.number), p)
    )
    columns = {
        name: name for name in ["notebook", *tasks, TOTAL, "status", "student", "student id", "sheet", "late"]
    }
    for proof in proofs:
        columns |= {proof.column: _heading(proof), f"{proof.column} {COMMENT}": f"{proof.column} {COMMENT}"}
    others = [name for row in rows for name in [*row.typed, *row.words] if name not in _LAST]
    columns |= {name: name for name in [*_LAST, "out of", *others, KEY] if name not in columns}
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_cell, columns.values()))
    for row, key in zip(rows, keys, strict=True):
        cells = {**row.words, **row.numbers(), **_description(row), KEY: key}
        writer.writerow(_cell(cells.get(name)) for name in columns)
    return text.getvalue()


def _heading(proof: Proof) -> str:
    return proof.column if proof.worth is None else f"{proof.column} (of {number(proof.worth)})"


def _description(row: Row) -> dict[str, Any]:
    return {
        "notebook": shown(row.hand_in.name) if row.hand_in.name.parts else "",
        "status": row.status,
        "student": shown(row.hand_in.student.name),
        "student id": row.hand_in.student.id,
        "sheet": " and ".join(row.marks.sheets),
        "late": "yes" * row.hand_in.is_late,
        "out of": row.out_of,
    }


def _cell(value: str | float | None) -> str | float:
    """Text that a spreadsheet would take for a formula gets a leading apostrophe."""
    if isinstance(value, str):
        is_formula = _FORMULA.match(value) and not re.fullmatch(r"-\d+([.,]\d+)?", value)
        return "'" * bool(is_formula) + printable(value)
    return "" if value is None else int(value) if value == int(value) else value


def read(path: Path) -> list[Line] | None:
    """The rows under the headings, or None if the file is not a table that `grade` wrote."""
    if not path.is_file() or path.stat().st_size > LARGEST:
        return None
    for grid in _grids(path):
        for top, headings in enumerate(map(_columns, grid[:20]), 1):
            if {"notebook", TOTAL, "status"} <= set(headings) or {KEY, FINAL} <= set(headings):
                if twice := [name for name in headings if headings.count(name) > 1]:
                    raise ValueError(f"{path} has two columns called {twice[0]}: rename one")
                return list(_lines(path, grid, top))
    return None


def _lines(path: Path, grid: list[list[str]], top: int) -> Iterator[Line]:
    width = max(map(len, grid))
    headings = _columns([*grid[top - 1], *[""] * (width - len(grid[top - 1]))])
    for n, cells in enumerate(grid[top:], top + 1):
        texts = [cell[1:] if cell[:1] == "'" and _FORMULA.match(cell[1:]) else cell for cell in cells]
        if filled := {
            name: text.strip() for name, text in zip(headings, texts, strict=False) if text.strip()
        }:
            yield Line(f"{path}, row {n}", filled)


def _grids(path: Path) -> Iterator[list[list[str]]]:
    """The cells of each sheet of a workbook; or of a text, as each of the usual separators would cut it."""
    if path.suffix.lower() in WORKBOOKS:
        try:
            with CalamineWorkbook.from_path(path) as workbook:
                sheets = [
                    workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(False)
                    for name in workbook.sheet_names
                ]
        except CalamineError as error:
            raise ValueError(f"{path} cannot be read ({error}): save it again, or move it away") from None
        yield from ([[_text(value) for value in row] for row in sheet] for sheet in sheets)
        return
    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    for separator in ",;\t|":
        try:
            yield list(
                csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
            )
        except csv.Error:
            continue


def _text(value: Any) -> str:
    return number(value) if isinstance(value, float) else str(value)


def _columns(headings: Iterable[str]) -> list[str]:
    """Our own columns have their usual names, and a proof's loses its "(of 5)". One with no heading is numbered."""
    names = []
    for n, heading in enumerate(headings, 1):
        name = " ".join(unicodedata.normalize("NFKC", heading).split()).removeprefix("'") or f"column {n}"
        is_ours = name.lower() in (*DESCRIBING, TOTAL, *_LAST)
        names.append(
            proof[1].lower() if (proof := _PROOF.fullmatch(name)) else name.lower() if is_ours else name
        )
    return names


def mark_in(line: Line, column: str, most: float | None) -> float:
    """The number in a cell, written with a point or a comma, or an error that says where it is."""
    text = line.cells[column].replace("−", "-")
    sign = "[-+]?" if column == ADJUSTMENT else r"\+?"
    if not re.fullmatch(sign + r"(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d\d?)?", text):
        raise ValueError(
            f"{line.place}: {column} is {text!r}, and should be a number such as 3 or 3.5, or empty"
        )
    if (mark := float(text.replace(",", "."))) > (most or mark) + 0.005:
        raise ValueError(f"{line.place}: {column} is {text}, but is worth only {number(most or 0)}")
    return mark
