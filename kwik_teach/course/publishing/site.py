"""The book, its sheets, its lectures and the package's reference as a website that needs no server or network."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pygments.formatters import HtmlFormatter

from kwik_teach.course import launching
from kwik_teach.course.content import BOOK
from kwik_teach.course.files import read_notebook
from kwik_teach.course.publishing import reference, slides
from kwik_teach.course.publishing.assets import TEMPLATES, asset
from kwik_teach.course.publishing.export_folder import publish, published
from kwik_teach.course.publishing.website import contents, search
from kwik_teach.course.publishing.website.links import relink
from kwik_teach.course.publishing.website.notebook_pages import notebook_page
from kwik_teach.course.publishing.website.pages import MARKDOWN, Page, article
from kwik_teach.course.rendering.notebooks import Rendered, render

ASSETS = "site.css", "site.js", "formulas.js", "search.js"  # MathJax and live.* are shared with the decks
FRONT_FIGURE = "tour-race"  # the label of the live figure that the front page shows


class SiteError(RuntimeError):
    """The site cannot be built. Nothing was written."""


def export_site(
    folder: Path, book: Path = BOOK, api: Sequence[str] = reference.PUBLIC, repository: str | None = None
) -> Path:
    """Build the site, and return its first page. A broken link is an error.

    With the address of the book's `repository`, each chapter and sheet has buttons that run it in the cloud.
    """
    repository = None if repository is None else launching.address(repository)
    published(folder, "site")  # a folder that will not do is refused before the long build
    pages = {page.address: page for page in [*_notebook_pages(book), *map(_reference_page, api)]}
    if faults := relink(pages):
        raise SiteError("\n".join(faults))
    lectures = _notebooks(book / "lectures")
    files = {
        **{name: content for page in pages.values() for name, content in page.files.items()},
        **{f"lectures/{name}": content for name, content in slides.decks(lectures).items()},
        **{f"static/{name}": asset(name) for name in ASSETS},
        **_framed(pages, contents.chapters(pages, lectures), repository),
        **(launching.colab_files(repository, book) if repository else {}),
        "static/code.css": _code_colours(),
        "static/sections.js": search.search_index(pages),
        ".nojekyll": b"",  # or GitHub Pages would take the site for the sources of another
    }
    publish(files, folder, "site")
    return folder / "index.html"


def _notebooks(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.ipynb"))


def _notebook_pages(book: Path) -> list[Page]:
    """The chapters, freshly run, and the sheets."""
    rendered = render({path: read_notebook(path) for path in _notebooks(book / "chapters")}, "frames")
    for path in _notebooks(book / "exercises"):
        rendered[path] = Rendered(read_notebook(path), {})
    return [notebook_page(path, notebook) for path, notebook in rendered.items()]


def _reference_page(name: str) -> Page:
    return Page(f"api/{name}.html", article(MARKDOWN.render(reference.page(name))))


def _framed(
    pages: Mapping[str, Page], chapters: list[contents.Chapter], repository: str | None
) -> dict[str, bytes]:
    """Each page inside the site's menus, and the pages that lead to them."""
    api = [page for page in pages.values() if page.part == "api"]

    def launch(notebook: str) -> dict[str, str]:
        return launching.links(repository, notebook) if repository else {}

    def framed(address: str, template: str, **more: Any) -> dict[str, bytes]:
        shared = {"chapters": chapters, "api": api, "launch": launch, "top": "../" * address.count("/")}
        text = TEMPLATES.get_template(f"site/{template}.html").render(address=address, **shared, **more)
        return {address: text.encode()}

    named = [(*found, chapter) for chapter in chapters for found in search.statements(chapter.page)]
    named.sort(key=lambda found: found[0].lower())
    files = {
        **framed("index.html", "front", figure=_front_figure(pages), repository=repository),
        **framed("search.html", "search"),
        **framed("genindex.html", "results", statements=named),
        **framed("lectures/index.html", "lectures"),
    }
    for page in pages.values():
        row = [other for other in pages.values() if other.part == page.part]
        neighbours = dict(zip(("Previous", "Next"), _beside(page, row), strict=True))
        chapter = next((c for c in chapters if page is c.page or page is c.sheet), None)
        files |= framed(page.address, "page", page=page, chapter=chapter, near=neighbours)
    return files


def _beside(page: Page, row: list[Page]) -> tuple[Page | None, Page | None]:
    padded = [None, *row, None]
    i = padded.index(page)
    return padded[i - 1], padded[i + 1]


def _front_figure(pages: Mapping[str, Page]) -> str:
    label = pages[contents.TOUR].targets.get(FRONT_FIGURE) if contents.TOUR in pages else None
    return str(label.find_next("form")).replace('"../pictures/', '"pictures/') if label else ""


def _code_colours() -> bytes:
    styles = {"light": "default", "dark": "github-dark"}
    rules = [
        rule
        for theme, style in styles.items()
        for rule in HtmlFormatter(style=style).get_token_style_defs(f"[data-theme={theme}] pre code")
    ]
    return "\n".join(rules).encode()
