"""A page of the site, from Markdown to the HTML of its article."""

import html
import itertools
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PreformattedString
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

HEADINGS = "h1", "h2", "h3"
_QUESTION = re.compile(r"Check yourself|Predict\b")


def formula(_renderer: Any, tokens: Any, i: int, *_: Any) -> str:
    kind = "math" if tokens[i].type == "math_inline" else "math display"
    return f'<span class="{kind}">{html.escape(tokens[i].content.strip())}</span>'


MARKDOWN = MarkdownIt(options_update={"typographer": True}).enable(["table", "smartquotes"])
MARKDOWN.use(dollarmath_plugin, double_inline=True, allow_labels=False)
for _rule in "math_inline", "math_inline_double", "math_block":
    MARKDOWN.add_render_rule(_rule, formula)


class Markup(PreformattedString):
    """HTML that is finished. It is written as it is, and is no part of the page's words."""


@dataclass(eq=False)
class Page:
    address: str  # from the top of the site, such as chapters/02_mdps.html
    article: BeautifulSoup
    files: dict[str, bytes] = field(default_factory=dict)  # what it loads or offers, by address

    @property
    def part(self) -> str:
        return self.address.rpartition("/")[0]

    @property
    def name(self) -> str:
        return self.address.rpartition("/")[2].removesuffix(".html")

    @cached_property
    def title(self) -> str:
        return self.article.h1.get_text() if self.article.h1 else self.name

    @cached_property
    def headings(self) -> list[Tag]:
        return list(self.article.find_all(HEADINGS))

    @cached_property
    def targets(self) -> dict[str, Tag]:
        """Whatever a link can lead to. A heading also answers to its words, hyphenated as JupyterLab has them."""
        named = {h.get_text().replace(" ", "-").replace("’", "'"): h for h in self.headings}
        return named | {str(tag["id"]): tag for tag in self.article.find_all(id=True)}


def article(markup: str) -> BeautifulSoup:
    """Parse a page's HTML, and give it the anchors, colours and classes that the stylesheet wants."""
    soup = BeautifulSoup(markup, "html.parser")
    _anchor_headings(soup)
    for code in soup.find_all("code", class_="language-python"):
        code.string = Markup(highlight(code.get_text(), PythonLexer(), HtmlFormatter(nowrap=True)))
    for table in soup.find_all("table"):
        table.wrap(soup.new_tag("div", attrs={"class": "table"}))
    for quote in soup.find_all("blockquote"):
        if quote.p and (name := lead_in(quote.p)):
            quote["class"] = "algorithm" if name.get_text().startswith("Algorithm") else "statement"
    for paragraph in soup.find_all("p"):
        if (name := lead_in(paragraph)) and _QUESTION.match(name.get_text()):
            paragraph["class"] = "question"
    for formula in soup.find_all("span", class_="math"):
        _keep_with_punctuation(formula, soup)
    return soup


def lead_in(paragraph: Tag) -> Tag | None:
    """The bold words with which a paragraph begins."""
    first = next(iter(paragraph.children), None)
    return first if isinstance(first, Tag) and first.name == "strong" else None


def label_of(block: Tag) -> Tag | None:
    """A cell's label is an empty element before it, which has the label for its id."""
    before = block.find_previous_sibling()
    return before if before and before.get("class") == ["label"] else None


def _anchor_headings(soup: BeautifulSoup) -> None:
    taken = {str(tag["id"]) for tag in soup.find_all(id=True)}
    for heading in soup.find_all(HEADINGS):
        words = re.sub(r"^[\d-]+|-$", "", re.sub(r"[\W_]+", "-", heading.get_text().lower())) or "section"
        if (label := label_of(heading)) and label["id"] == words:
            taken.remove(words)
            label.decompose()
        choices = itertools.chain([words], (f"{words}-{n}" for n in itertools.count(2)))
        heading["id"] = anchor = next(choice for choice in choices if choice not in taken)
        taken.add(anchor)


def _keep_with_punctuation(formula: Tag, soup: BeautifulSoup) -> None:
    """A browser takes a formula for a picture, and would begin a line with the comma that follows it."""
    after = formula.next_sibling
    if isinstance(after, NavigableString) and (marks := re.match(r"[.,;:?!)]+", after)):
        formula.wrap(soup.new_tag("span", attrs={"class": "unbroken"})).append(marks[0])
        after.replace_with(after[marks.end() :])
