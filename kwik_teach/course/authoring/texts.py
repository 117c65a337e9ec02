"""From a MyST Markdown text to the cells of its notebooks: a chapter, a lecture, or a sheet and its solutions."""

import contextlib
import functools
import re
from collections.abc import Iterator
from pathlib import Path

import jupytext
import nbformat
from jupytext.myst import MystMetadataParsingError
from nbformat import NotebookNode

from kwik_teach.course.authoring import bibliography, labels, lectures, sheets
from kwik_teach.course.authoring.layout import laid_out
from kwik_teach.course.deck import chapter_of
from kwik_teach.course.files import read_notebook

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}

_FORMULA = re.compile(r"(?s)(`+).*?\1|(?<!\\)(?P<signs>\$\$?)[^$]+(?P=signs)")  # or code, which hides signs
_LINK_TO_A_NOTEBOOK = re.compile(r"\[((?:[^][]|\[[^][]*\])*)\]\([^)]*\.ipynb[^)]*\)")


def texts(root: Path) -> list[Path]:
    """Every source text of the book at `root`."""
    return [
        text
        for part in ("chapters", "lectures", "exercises")
        for text in sorted((root / part / "text").glob("*.md"))
    ]


def notebooks(text: Path) -> Iterator[tuple[Path, NotebookNode]]:
    """Each notebook that a text gives, not yet executed, with the place where it belongs."""
    folder, name = text.parent.parent, f"{text.stem}.ipynb"
    if folder.name == "exercises":
        blank, solutions = sheet(text, folder.parent)
        yield folder / name, blank
        yield folder / "solutions" / name, solutions
    else:
        with _named(text):
            cells = _cells(text, folder.name, folder.parent)
        yield folder / name, _notebook(cells)


def sheet(text: Path, book: Path) -> tuple[NotebookNode, NotebookNode]:
    """The student's copy of a sheet, and its solutions. The text may be anywhere, and link to the book at `book`."""
    with _named(text):
        cells = _cells(text, "exercises", book)
        return _notebook(sheets.for_students(cells, text.stem)), _notebook(list(map(sheets.solved, cells)))


@contextlib.contextmanager
def _named(text: Path) -> Iterator[None]:
    try:
        yield
    except (SyntaxError, ValueError, MystMetadataParsingError) as error:
        raise ValueError(f"{text}: {error}") from None
    except nbformat.ValidationError as error:
        raise ValueError(f"{text}: a cell's options are not valid in a notebook: {error.message}") from None


def _cells(text: Path, part: str, book: Path) -> list[NotebookNode]:
    """A text's cells, each with its id, and with its links and citations written out."""
    cells = jupytext.reads(text.read_text(encoding="utf-8-sig"), "md:myst").cells
    _notebook(cells)  # which validates them
    is_chapter = part not in ("lectures", "exercises")
    folder = text.parent if is_chapter else book / "chapters" / "text"
    chapters = sorted(folder.glob("*.md"))
    places, works = labels.places(chapters), bibliography.works(folder)
    way_to_chapters = "" if is_chapter else "../chapters/"
    if is_chapter:
        cells = laid_out(cells, text, chapters)
    elif part == "lectures":
        if not (folder / f"{chapter_of(text.stem)}.md").is_file():
            raise ValueError(f"there is no chapter called {chapter_of(text.stem)}")
        chapter = functools.cache(lambda name: _cells(folder / f"{name}.md", "chapters", book))
        cells = lectures.laid_out(cells, lectures.Book(chapter_of(text.stem), places, chapter))
    else:
        cells = sheets.laid_out(cells)
    for i, cell in enumerate(cells):
        cell.id = cell.metadata.pop("label", f"cell-{i}")  # random ids would change the file at every build
        if cell.id in places:
            labels.place_of(cell.id, places)  # which refuses a label that stands twice
        if cell.cell_type == "markdown":
            cell.source = _FORMULA.sub(_on_one_quoted_line, cell.source)
            cell.source = labels.linked(cell.source, places, way_to_chapters)
            cell.source = bibliography.cited(cell.source, works, way_to_chapters)
            if part == "lectures":
                cell.source = _LINK_TO_A_NOTEBOOK.sub(
                    r"\1", cell.source
                )  # a stray click must not leave the deck
    return cells


def _on_one_quoted_line(found: re.Match[str]) -> str:
    """JupyterLab would take the > of a block quote for part of a formula that goes on to another line."""
    return re.sub(r"\n *> *", " ", found[0]) if found["signs"] else found[0]


def _notebook(cells: list[NotebookNode]) -> NotebookNode:
    return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


def is_stale(path: Path, fresh: NotebookNode) -> bool:
    """Whether the notebook at `path` is missing, or has other cells than `fresh`. Outputs are nbval's concern."""

    def outline(notebook: NotebookNode) -> list[tuple[object, ...]]:
        return [
            (cell.cell_type, cell.id, cell.source, cell.metadata.get("slideshow"), cell.metadata.get("tags"))
            for cell in notebook.cells
        ]

    return not path.exists() or outline(read_notebook(path)) != outline(fresh)
