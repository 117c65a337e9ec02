"""A sheet's proofs, and what a student wrote under each. A proof is found by its heading, wherever its cells are."""

import functools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kwik_teach.course.authoring.sheets import BLANK_FOR_A_PROOF, HOW_TO_HAND_IN_FROM_COLAB
from kwik_teach.course.content import BOOK
from kwik_teach.course.marking.submissions import Cell, cells_of

A_PROOF = re.compile(r"(?i)\bproof\b")  # in a heading

_HEADING = re.compile(r"(?m)^ {0,3}#{1,4} +(\S.{0,300})$")
_DIRECTIONS = re.compile(r"> \*\*How (to work on this sheet|it is marked)\.")
_MENTION = (
    r"(?im)(?:proof|question|problem|exercise|answer|\bq)\W{{0,9}}(?:(?:of|to|for) )?{0}\b|^\W{{0,9}}{0}[.):]"
)
_WORTH = re.compile(r"(?i)\((\d+(?:\.\d+)?) (?:mark|point)s?\)")
_NUMBER = re.compile(r"(?i)(?:proof )?(\d+|[a-z])\. ")


class Proof(NamedTuple):
    """A question that the lecturer marks. `model` is its model answer, with the rubric."""

    sheet: str
    number: str
    heading: str
    worth: float | None
    question: str
    model: str

    @property
    def column(self) -> str:
        """Such as "5a proof 6"."""
        chapter = re.match(r"0?(\d+[a-z]?)_", self.sheet)
        return f"{chapter[1]} proof {self.number}" if chapter else f"proof {self.number}"


class Answer(NamedTuple):
    """What is written under a proof's heading. If there is a `doubt`, it is prose from elsewhere in the notebook."""

    cells: list[Cell]
    doubt: str = ""

    @property
    def is_blank(self) -> bool:
        return not (self.cells or self.doubt)


class Questions:
    """A sheet as it was handed out, beside its solutions."""

    def __init__(self, sheet: str, blank: Sequence[Cell], solutions: Sequence[Cell]) -> None:
        texts = [*[cell.source for cell in blank], HOW_TO_HAND_IN_FROM_COLAB]
        self.printed = {_plain(part) for text in texts for part in [text, *_paragraphs(text)]}
        self.proofs: list[Proof] = []
        self.titles = {_title(heading) for heading, _ in _sections(solutions)}
        questions = dict(_sections(blank))
        for heading, solved in _sections(solutions):
            pairs = list(zip(questions.get(heading, []), solved, strict=False))
            model = [theirs.source for ours, theirs in pairs if ours.source == BLANK_FOR_A_PROOF]
            if model and (_WORTH.search(heading) or A_PROOF.search(heading)):
                question = [ours.source for ours, _ in pairs if ours.source != BLANK_FOR_A_PROOF]
                numbered, worth = _NUMBER.match(heading), _WORTH.search(heading)
                number = numbered[1].lower() if numbered else str(len(self.proofs) + 1)
                shown = "\n\n".join(question).partition("\n")[2], "\n\n".join(model)
                self.proofs.append(Proof(sheet, number, heading, worth and float(worth[1]), *shown))

    def answers(self, cells: Sequence[Cell]) -> dict[Proof, Answer]:
        """What the student added between each proof's heading and the next question's."""
        written: dict[str, list[Cell]] = {}
        title = ""
        for begins, cell in self._pieces(cells):
            title = begins or title
            own = self._own_words(cell, is_question=bool(begins))
            written.setdefault(title, []).extend([cell._replace(source=own)] * bool(own))
        return {proof: self._answer(proof, written) for proof in self.proofs}

    def _answer(self, proof: Proof, written: dict[str, list[Cell]]) -> Answer:
        if own := written.get(_title(proof.heading)):
            return Answer(own)
        of_proofs, elsewhere = {_title(other.heading) for other in self.proofs}, []
        for title, cells in written.items():
            prose = [cell for cell in cells if cell.kind != "code"]
            is_named = any(re.search(_MENTION.format(proof.number), cell.source) for cell in prose)
            elsewhere += prose * (title not in of_proofs or is_named or len(prose) > 1)
        if own is None:
            return Answer(elsewhere, "Its heading is not in the notebook.")
        return Answer(elsewhere, "Nothing is written under its heading." * bool(elsewhere))

    def _pieces(self, cells: Sequence[Cell]) -> Iterator[tuple[str, Cell]]:
        """The cells, cut at each heading of the sheet's. A piece that begins with one comes with its title."""
        for cell in cells:
            start, title = 0, ""
            for found in _HEADING.finditer(cell.source) if cell.kind != "code" else []:
                if _title(found[1]) in self.titles:
                    yield title, cell._replace(source=cell.source[start : found.start()])
                    start, title = found.end(), _title(found[1])
            yield title, cell._replace(source=cell.source[start:])

    def _own_words(self, cell: Cell, is_question: bool) -> str:
        text = cell.source.replace(BLANK_FOR_A_PROOF, "").strip()
        if is_question:
            return "\n\n".join(part for part in _paragraphs(text) if _plain(part) not in self.printed)
        return "" if _plain(text) in self.printed or _DIRECTIONS.match(text) else text


@functools.cache
def of_the_book(sheet: str) -> Questions:
    paths = BOOK / f"exercises/{sheet}.ipynb", BOOK / f"exercises/solutions/{sheet}.ipynb"
    return Questions(sheet, *[cells_of(path) if path.is_file() else [] for path in paths])


def _sections(cells: Sequence[Cell]) -> list[tuple[str, list[Cell]]]:
    """Each question's heading, and its cells. In a sheet as it is built, every question begins a cell."""
    sections: list[tuple[str, list[Cell]]] = []
    for cell in cells:
        if cell.kind == "markdown" and cell.source.startswith("## "):
            sections.append((cell.source[3:].partition("\n")[0].strip(), []))
        if sections and cell.kind == "markdown":
            sections[-1][1].append(cell)
    return sections


def _title(heading: str) -> str:
    """A heading without its number and its marks, which change from one edition to the next."""
    words = _plain(_WORTH.sub("", heading)).casefold()
    bare = re.sub(r"^(\d+\.|proof [a-z]\.)? *(proof\b:?)?|\(proof\)$", "", words).strip()
    return bare or words


def _paragraphs(text: str) -> list[str]:
    return re.split(r"\n[ \t]*\n", text)


def _plain(text: str) -> str:
    """Without the spacing and the addresses of links, which editors and Colab's copies change."""
    return " ".join(re.sub(r"\]\([^()\s]*\.ipynb[^()\s]*\)", "]", text).split())
