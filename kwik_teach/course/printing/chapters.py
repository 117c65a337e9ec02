"""A notebook that is to be read, as a chapter: numbered sections, and answers and hints that go to the back."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from bs4 import Tag
from nbformat import NotebookNode

from kwik_teach.course.authoring import bibliography
from kwik_teach.course.authoring.layout import JUPYTER_ONLY
from kwik_teach.course.authoring.sheets import BLANK_FOR_A_PROOF
from kwik_teach.course.deck import has_tag, is_folded
from kwik_teach.course.printing.document import Document
from kwik_teach.course.printing.markdown import parsed_markdown
from kwik_teach.course.printing.outputs import code_cell
from kwik_teach.course.printing.prose import Prose
from kwik_teach.course.printing.syntax import Code, call, joined
from kwik_teach.course.rendering.notebooks import Rendered

_NUMBERED_TITLE = re.compile(r"(\d+[a-z]?|[A-Z])\. +")
_AT_THE_BACK = "Answer", "Hint"
_QUESTION = "Check yourself."


class Chapter:
    def __init__(self, document: Document, path: Path, rendered: Rendered) -> None:
        self.document, self.path, self.rendered = document, path, rendered
        self.prose = Prose(document, path)
        self.prose.heading, self.prose.folded = self._heading, self._folded
        self.cells = [(i, cell) for i, cell in enumerate(rendered.notebook.cells, 1) if is_printed(cell)]
        self.pages = {
            i: parsed_markdown(cell.source) for i, cell in self.cells if cell.cell_type == "markdown"
        }
        self.slug = ""  # by which a link may name the title
        self.number, self.title, self.words = self._take_the_title()
        self.is_sheet = self.words.startswith("Exercises ")
        self.sections, self.questions = itertools.count(1), itertools.count(1)
        self.answers: list[Code] = []
        self.exercise = 0

    def _take_the_title(self) -> tuple[str, Code, str]:
        """Its number, its content, and its plain words. A notebook with no title goes by the name of its file."""
        number, (i, cell) = "", self.cells[0]
        if not (title := i in self.pages and self.pages[i].h1):
            return number, joined([self.path.stem]), self.path.stem
        self.prose.turn_to(cell, i)
        self.slug = title.get_text().replace(" ", "-")
        if (first := title.find(string=True)) and (numbered := _NUMBERED_TITLE.match(str(first))):
            number = numbered[1]
            first.replace_with(str(first)[numbered.end() :])
        return number, self.prose.content(title.extract()), title.get_text()

    def take_the_subtitle(self) -> Code:
        """A first paragraph that is all in bold."""
        first = next(filter(None, [page.p for page in self.pages.values()]), None)
        is_bold = first and first.strong and first.strong.get_text() == first.get_text()
        return joined([first.extract().get_text()] if first and is_bold else [])

    def opening(self, title: str | None = None, part: str | None = None) -> Code:
        kind = "Appendix" if self.number.isalpha() else "Chapter"
        return call("chapter", kind, self.number, title or self.title, part=part)

    def body(self) -> Code:
        """All but the title. Its answers are added to the document's."""
        self._number_the_questions()
        anchors = [self.document.anchor(self.prose.address), self.prose.anchor(self.slug)]
        body = joined([*anchors, *self._cells()])
        if self.answers:
            title = joined([f"{self.number}. " * bool(self.number), self.title])
            self.document.answers.append(call("answers", title, joined(self.answers), self.is_sheet))
        return body

    def _cells(self) -> Iterator[Code]:
        captions = {
            after for (i, _), (after, _) in itertools.pairwise(self.cells) if self._is_caption(after, i)
        }
        for (i, cell), (after, next_cell) in zip(
            self.cells, [*self.cells[1:], (0, NotebookNode())], strict=True
        ):
            if i in captions:
                continue
            caption = self._markdown(after, next_cell)[1] if after in captions else None
            if caption:
                yield self.prose.anchor(f"cell-id={next_cell.get('id')}")
            yield from self._markdown(i, cell) if i in self.pages else [self._code(i, cell, caption)]

    def _is_caption(self, i: int, before: int) -> bool:
        return (
            before not in self.pages
            and i in self.pages
            and bool(self.pages[i].select("body > div.caption:only-child"))
        )

    def _markdown(self, i: int, cell: NotebookNode) -> tuple[Code, Code]:
        self.prose.turn_to(cell, i)
        words = self.prose.content(self.pages[i])
        if self.pages[i].select("div.caption:only-child"):
            return joined([]), words
        if self.path.name == bibliography.NOTEBOOK and is_work(cell):
            words = call("work", words)
        return self.prose.anchor(f"cell-id={cell.get('id')}"), words

    def _code(self, i: int, cell: NotebookNode, caption: Code | None) -> Code:
        self.prose.turn_to(cell, i)
        if (
            self.is_sheet and "raise NotImplementedError" in cell.source
        ):  # `check` says only that it is not done
            cell = NotebookNode(cell, outputs=[])
        anchor = self.prose.anchor(f"cell-id={cell.get('id')}")
        return joined([anchor, code_cell(cell, not is_folded(cell), self.prose, self.rendered, caption)])

    def _heading(self, level: int, words: Code) -> Code:
        if self.is_sheet:
            self.exercise += level == 2
            return call("minor-heading", words)
        number = f"{self.number}.{next(self.sections)}" if level <= 2 and self.number else ""
        return call("section", max(level, 2), number, words)

    def _number_the_questions(self) -> None:
        """Each folded answer takes the number of the last "Check yourself." before it."""
        question = None
        for node in [node for page in self.pages.values() for node in page.find_all(["strong", "details"])]:
            if node.get_text() == _QUESTION:
                question = node
            elif _summary(node) == "Answer":
                node["number"] = f"{self.number}." * bool(self.number) + str(next(self.questions))
                if question:
                    question.string, question = f"{_QUESTION[:-1]} {node['number']}.", None

    def _folded(self, node: Tag) -> Code:
        if (kind := _summary(node)) not in _AT_THE_BACK or not node.summary:
            return self.prose.unfolded(node)
        node.summary.extract()
        name = f"{kind} {node.get('number') or self.exercise or len(self.answers) + 1}"
        label = f"{len(self.document.answers)}-{len(self.answers)}"
        self.answers.append(call("answer", label, name, self.prose.content(node)))
        return call("to-the-answer", label, kind)


def is_printed(cell: NotebookNode) -> bool:
    is_left_out = cell.cell_type == "raw" or has_tag(cell, JUPYTER_ONLY) or has_tag(cell, "remove-cell")
    return not is_left_out and cell.source.strip() not in ("", BLANK_FOR_A_PROOF) and not is_navigation(cell)


def is_navigation(cell: NotebookNode) -> bool:
    """Whether it links a chapter to its neighbours. In a reader's older copy, no tag says so."""
    return cell.source.startswith(("[Contents](00_", "Next: [1. "))


def is_work(cell: NotebookNode) -> bool:
    """Whether this cell of the references is an entry of the bibliography."""
    return bool(re.fullmatch(bibliography.KEY, cell.get("id", "")))


def _summary(node: Tag) -> str:
    return node.summary.get_text().strip() if node.name == "details" and node.summary else ""
