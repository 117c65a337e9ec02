"""A chapter or a sheet as a page, with its figures in files of their own."""

import base64
import html
import mimetypes
import re
from pathlib import Path
from urllib.parse import quote

from bs4 import Tag
from nbformat import NotebookNode

from kwik_teach.course.authoring.layout import JUPYTER_ONLY, ONLY_IMPORTS
from kwik_teach.course.authoring.sheets import BLANK_FOR_A_PROOF
from kwik_teach.course.deck import has_tag, is_folded
from kwik_teach.course.files import digest
from kwik_teach.course.publishing.assets import TEMPLATES, live_figure
from kwik_teach.course.publishing.cells import output_html
from kwik_teach.course.publishing.website.pages import MARKDOWN, Page, article, label_of
from kwik_teach.course.rendering.notebooks import Rendered


def notebook_page(path: Path, rendered: Rendered) -> Page:
    """The page of the notebook at `path`. It offers the notebook itself, too."""
    writer = _Writer(path, rendered)
    cells = [cell for cell in rendered.notebook.cells if not has_tag(cell, JUPYTER_ONLY)]
    soup = article("\n".join(map(writer.cell, cells)))
    for caption in soup.find_all("div", class_="caption"):
        _join_to_its_figure(caption)
    place = f"{path.parent.name}/{path.stem}"
    return Page(f"{place}.html", soup, {f"{place}.ipynb": path.read_bytes(), **writer.files})


class _Writer:
    """Writes cells as HTML, and collects their pictures."""

    def __init__(self, path: Path, rendered: Rendered) -> None:
        self.path, self.rendered = path, rendered
        self.folder = f"pictures/{path.stem}/"
        self.files: dict[str, bytes] = {}

    def cell(self, cell: NotebookNode) -> str:
        is_labelled = not re.fullmatch(r"cell-\d+", cell.get("id", "cell-0"))
        label = f'<div class="label" id="{html.escape(cell.id)}"></div>' if is_labelled else ""
        if cell.cell_type == "markdown":
            return label + self._prose(cell)
        return label + self._code(cell) if cell.cell_type == "code" and cell.source.strip() else ""

    def _prose(self, cell: NotebookNode) -> str:
        text = cell.source.replace(BLANK_FOR_A_PROOF, "")
        for name, bundle in cell.get("attachments", {}).items():
            kind, content = next(iter(bundle.items()))
            text = re.sub(
                f"attachment:(?:{re.escape(name)}|{quote(name)})", self._stored(kind, content), text
            )
        return MARKDOWN.render(text)

    def _code(self, cell: NotebookNode) -> str:
        only_imports = ONLY_IMPORTS.fullmatch(cell.source)
        comment = re.match("# (.*)", cell.source)
        return TEMPLATES.get_template("site/code.html").render(
            source=cell.source,
            folded=is_folded(cell) or only_imports,
            purpose="Imports." if only_imports else comment and comment[1],
            figures=[self._figure(output) for output in cell.outputs if _is_figure(output)],
            printed=[self._printed(output) for output in cell.outputs if not _is_figure(output)],
        )

    def _figure(self, output: NotebookNode) -> str:
        if frames := self.rendered.pictures(output):
            self.files |= {self.folder + name: content for name, content in frames.files.items()}
            return live_figure(frames, f"../{quote(self.folder)}")
        about = {"alt": "", **output.metadata.get("image/png", {})}
        attributes = [
            f'{key}="{html.escape(str(about[key]))}"' for key in ("alt", "width", "height") if key in about
        ]
        address = self._stored("image/png", output.data["image/png"])
        return f'<img loading="lazy" src="{address}" {" ".join(attributes)}>'

    def _printed(self, output: NotebookNode) -> str:
        written = output.get("data", {}).get("text/markdown")
        return MARKDOWN.render(written) if written else output_html(output, self.path.parent)

    def _stored(self, kind: str, encoded: str) -> str:
        """Keep a picture, and give the way to it from the page."""
        content = base64.b64decode(encoded)
        name = f"{self.folder}{digest(content)[:16]}{mimetypes.guess_extension(kind)}"
        self.files[name] = content
        return f"../{quote(name)}"


def _is_figure(output: NotebookNode) -> bool:
    return "image/png" in output.get("data", {})


def _join_to_its_figure(caption: Tag) -> None:
    """A caption has a cell of its own. It goes under the picture, and its label above."""
    del caption["style"]
    label = label_of(caption)
    cell = (label or caption).find_previous_sibling()
    if cell and (figures := cell.find_all("figure")):
        caption.name = "figcaption"
        figures[-1].append(caption)
        if label:
            figures[0].insert_before(label)
