"""One click to run: the addresses at which Colab and Binder open a notebook, and the copies that Colab opens.

Binder builds the repository itself, from `.binder/`. Colab fetches one notebook from GitHub and nothing else, so
that notebook must install the package. The book's own notebooks cannot know where they will be hosted, so Colab
opens copies, which the site holds in the folder `colab` and its owner pushes to the branch `colab-notebooks`.
"""

import ipaddress
import posixpath
import re
import shlex
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from kwik_teach.course.authoring.navigation import HOW_TO_RUN
from kwik_teach.course.authoring.sheets import HOW_TO_HAND_IN_FROM_COLAB
from kwik_teach.course.content import BOOK, FIRST_PAGE
from kwik_teach.course.files import read_notebook

FOLDER, BRANCH = "colab", "colab-notebooks"
PARTS = ("chapters", "exercises")
EXAMPLE = "https://github.com/OWNER/NAME"

# Colab has every library that a notebook needs, and breaks if its own are upgraded. Hence --no-deps.
INSTALLER = """\
# @title Run this first, to install the book's package
import importlib.util

if not importlib.util.find_spec("kwik_teach"):
    %pip install --quiet --no-deps git+{address}"""
HOW_TO_RUN_IN_COLAB = (
    "> To make the figures live, choose **Runtime ▸ Run all**. Code that only draws or checks is hidden: click "
    "**Show code** to read it. To keep your changes, choose **File ▸ Save a copy in Drive**."
)


def address(repository: str) -> str:
    """A repository's URL in a plain form, with no character that means anything to a shell, Python or Markdown.

    A URL from which a reader could not clone, or that holds a password, raises `ValueError`.
    """
    text = re.sub(r"^(ssh://)?git@(github\.com|gitlab\.com)[:/]", r"https://\2/", repository.strip())
    if re.match(r"\w+://[^/]*@", text):  # the message must not repeat it
        raise ValueError(
            "the repository's URL will be published, so give an https one with no user or password"
        )
    if not re.fullmatch(r"(?ai:(https?|git)://[a-z\d][a-z\d.-]*(:\d+)?|file://)/[^/?#@][^?#@\r\n\t]*", text):
        raise ValueError(f"the repository must be a URL such as {EXAMPLE}, not {repository!r}")
    url = urlsplit(text)
    host, path = url.netloc.lower(), quote(unquote(url.path)).rstrip("/")
    on_github = host.removeprefix("www.") == "github.com"
    if "/-/" in path or (on_github and not re.fullmatch(r"/[\w-]+/[\w.-]+", path)):
        raise ValueError(f"give the URL of the repository itself, such as {EXAMPLE}, not {repository!r}")
    return f"https://github.com{path.removesuffix('.git')}" if on_github else f"{url.scheme}://{host}{path}"


def links(repository: str, notebook: str) -> dict[str, str]:
    """For each service that can open this repository, the address at which it runs a notebook.

    Colab opens only what is on GitHub, and Binder what is on any public host. Neither opens a local repository.

    Args:
        repository: the URL of the book's git repository. One that `address` refuses raises `ValueError`.
        notebook: its path in the repository, such as "chapters/02_mdps.ipynb".
    """
    url, page = urlsplit(address(repository)), quote(notebook)
    in_binder = f"HEAD?urlpath={quote(f'lab/tree/{page}', safe='')}"
    if url.netloc == "github.com":
        return {
            "Colab": f"https://colab.research.google.com/github{url.path}/blob/{BRANCH}/{page}",
            "Binder": f"https://mybinder.org/v2/gh{url.path}/{in_binder}",
        }
    if _is_public(url.hostname or ""):
        return {"Binder": f"https://mybinder.org/v2/git/{quote(url.geturl(), safe='')}/{in_binder}"}
    return {}


def colab_files(repository: str, book: Path = BOOK) -> dict[str, bytes]:
    """The files that a site must publish for Colab, by their paths in it: a copy of each chapter and sheet.

    The Colab links work once the site's folder `FOLDER` is the root of the branch `BRANCH`. See `next_step`.
    """
    names = sorted(f"{part}/{path.name}" for part in PARTS for path in (book / part).glob("[!.]*.ipynb"))
    copies = {name: _for_colab(read_notebook(book / name), name, repository) for name in names}
    return {f"{FOLDER}/{name}": nbformat.writes(copy).encode() for name, copy in copies.items()}


def next_step(repository: str, site: Path) -> str:
    """What the owner of a new site must still do for its buttons, or why some are missing."""
    services = links(repository, FIRST_PAGE)
    if "Colab" in services:
        push = f"uvx ghp-import --push --branch {BRANCH} {shlex.quote((site / FOLDER).as_posix())}"
        return f"The Colab buttons need the copies pushed. The Pages workflow does that, or in a clone:\n  {push}"
    if services:
        return "There are no Colab buttons, since Colab opens notebooks only from GitHub."
    return "There are no Colab or Binder buttons, since neither can reach a local repository."


def _for_colab(notebook: NotebookNode, name: str, repository: str) -> NotebookNode:
    """The notebook at the path `name`, changed in place to install the package and to use Colab's links and folds."""
    notebook = nbformat.v4.upgrade(notebook)
    installer = new_code_cell(INSTALLER.format(address=address(repository)), id="install-kwik-teach")
    notebook.cells.insert(0, installer)
    for cell in notebook.cells:
        cell.metadata["id"] = cell.id  # what Colab scrolls to
        if cell.cell_type == "markdown":
            cell.source = _with_colab_links(cell.source, name, repository)
            cell.source = cell.source.replace(HOW_TO_RUN, HOW_TO_RUN_IN_COLAB)
            cell.source = cell.source.replace("Run ▸ Run All Cells", "Runtime ▸ Run all")
            cell.source = HOW_TO_HAND_IN_FROM_COLAB if cell.id == "how-to-hand-in" else cell.source
        elif cell.metadata.get("jupyter", {}).get("source_hidden"):
            cell.metadata["cellView"] = "form"  # Colab hides the code of a form, and a title makes it one
            cell.source = f"# @title\n{cell.source}"
    return notebook


def _with_colab_links(text: str, name: str, repository: str) -> str:
    """Markdown whose links to other notebooks are whole addresses, since in Colab a notebook has no neighbours."""

    def relinked(link: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(link["file"])))
        cell = f"#scrollTo={link['cell']}" if link["cell"] else ""
        if target == name and cell:
            return f"]({cell})"
        in_colab = links(repository, target).get("Colab")
        return f"]({in_colab}{cell})" if in_colab else link[0]

    return re.sub(r"\]\((?P<file>[^():#\s]+\.ipynb)(#cell-id=(?P<cell>[\w-]+))?\)", relinked, text)


def _is_public(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_global
    except ValueError:
        return "." in host and not host.endswith((".local", ".localhost", ".internal"))
