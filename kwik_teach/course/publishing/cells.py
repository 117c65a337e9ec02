"""A notebook's cell as HTML for a slide. As in JupyterLab, scripts and other active markup in it stay text."""

import base64
import html
import mimetypes
import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote, unquote

import bleach
from bleach.css_sanitizer import CSSSanitizer
from nbconvert.filters import Highlight2HTML, strip_ansi
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode

from kwik_teach.course.deck import is_folded

_TAGS = """a b blockquote br center code dd del details div dl dt em h1 h2 h3 h4 h5 h6 hr i img kbd li mark ol p pre s
small span strong sub summary sup table tbody td tfoot th thead tr u ul""".split()  # noqa: SIM905
_ATTRIBUTES = ["align", "alt", "class", "colspan", "height", "rowspan", "start", "style", "title", "width"]
_PICTURE_FILE = re.compile(r'(<img [^>]*?(?<= )src=")(?!data:|https?:)([^"]*)')
_IMAGES = "image/png", "image/jpeg", "image/gif"


def cell_html(cell: NotebookNode, folder: Path, live: Callable[[NotebookNode], str | None]) -> str:
    """`folder` is where the notebook is, and `live` gives the HTML of an output that is a live figure."""
    if cell.cell_type == "markdown":
        return _markdown(cell.source, folder, cell.get("attachments", {}))
    code = [Highlight2HTML()(cell.source, "python")] if shows_code(cell) else []
    return "\n".join([*code, *[live(output) or output_html(output, folder) for output in cell.outputs]])


def shows_code(cell: NotebookNode) -> bool:
    """A picture or a table stands in place of its code. Other code, unless folded, is above what it prints."""
    kinds = {kind for output in cell.outputs for kind in output.get("data", {})}
    return not is_folded(cell) and not kinds & {*_IMAGES, "image/svg+xml", "text/markdown"}


def output_html(output: NotebookNode, folder: Path) -> str:
    data = output.get("data", {})
    for kind in _IMAGES:
        if kind in data:
            about = output.metadata.get(kind, {})
            width = f' width="{2 * int(about["width"])}"' if "width" in about else ' style="width: 100%"'
            source, alt = html.escape(f"data:{kind};base64,{data[kind]}"), html.escape(about.get("alt", ""))
            return f'<img src="{source}" alt="{alt}"{width}>'
    if "image/svg+xml" in data:
        return f'<img src="data:image/svg+xml,{quote(data["image/svg+xml"])}" alt="" style="width: 100%">'
    if "text/html" in data:
        return _harmless(re.sub(r"(?s)<style.*?</style>", "", data["text/html"]))
    if written := data.get("text/markdown") or data.get("text/latex"):
        return _markdown(written, folder, {})
    failure = f"{output.ename}: {output.evalue}" if output.output_type == "error" else ""
    return (
        f"<pre>{html.escape(strip_ansi(failure or output.get('text') or data.get('text/plain', '')))}</pre>"
    )


def unlinked(text: str) -> str:
    """Markdown for a page that has no notebooks to lead to. A link to one keeps only its words."""
    return re.sub(r"\[([^][]*)\]\([^):]*\.ipynb[^)]*\)", r"\1", text)


def _markdown(text: str, folder: Path, attachments: dict) -> str:
    renderer = IPythonRenderer(escape=False, exclude_anchor_links=True, attachments=attachments)
    markup = _harmless(MarkdownWithMath(renderer=renderer).render(unlinked(text)))
    return _PICTURE_FILE.sub(lambda found: found[1] + _embedded(folder, found[2]), markup)


def _embedded(folder: Path, address: str) -> str:
    """A picture beside the notebook, as an address that holds the picture itself."""
    name = unquote(html.unescape(address))
    kind = mimetypes.guess_type(name)[0] or ""
    if not (kind.startswith("image/") and (folder / name).is_file()):
        raise ValueError(f"the picture {name} is missing")
    return f"data:{kind};base64,{base64.b64encode((folder / name).read_bytes()).decode()}"


def _harmless(markup: str) -> str:
    def allowed(tag: str, name: str, value: str) -> bool:
        is_address = (tag, name) == ("img", "src") or (
            (tag, name) == ("a", "href") and value.startswith("http")
        )
        return is_address or name in _ATTRIBUTES

    return bleach.clean(markup, _TAGS, allowed, ["data", "http", "https"], css_sanitizer=CSSSanitizer())
