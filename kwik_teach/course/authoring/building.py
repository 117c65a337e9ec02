"""Execute the texts into notebooks that are the same, byte for byte, at every build."""

import base64
import io
import os
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode
from PIL import Image

from kwik_teach.course.authoring.sheets import as_if_never_run
from kwik_teach.course.authoring.texts import notebooks, texts
from kwik_teach.course.deck import chapter_of
from kwik_teach.course.files import read_notebook
from kwik_teach.course.kernels import encrypted_kernels
from kwik_teach.course.publishing import reference
from kwik_teach.engine.outside.files import check_writable, write_whole
from kwik_teach.views.live_figures import LIVE, WIDGET


class BuildError(RuntimeError):
    """A notebook cannot be built. The one on disk is as it was."""


def build(root: Path, names: Sequence[str] = (), keep_outputs: bool = False) -> Iterator[Path]:
    """Rebuild the notebooks of the book at `root`, or those with the given names, and yield each as it is written.

    The name "reference" stands for the pages that are made from the docstrings. With `keep_outputs`, a notebook
    whose code is unchanged is not run again.
    """
    found = texts(root)
    if not found:
        raise BuildError(
            f"{root.resolve()} has no chapters/text or exercises/text: build in a clone of the book"
        )
    wanted = {Path(name).stem for name in names}
    for name in sorted(wanted - {"reference", *[text.stem for text in found]}):
        raise BuildError(f"there is no text called {name}")
    if "reference" in wanted or (not wanted and (root / "docs" / "reference").is_dir()):
        for name in reference.PUBLIC:
            write_whole(path := root / "docs" / "reference" / f"{name}.md", reference.page(name).encode())
            yield path
    for text in found:
        if not wanted or wanted & {text.stem, chapter_of(text.stem)}:
            for path, notebook in notebooks(text):
                check_writable(path.parent)
                if not (keep_outputs and _took_outputs(notebook, path)):
                    notebook = executed(notebook, text)
                if path.parent.name == "exercises":
                    notebook = as_if_never_run(notebook)
                write_whole(path, f"{nbformat.writes(notebook)}\n".encode())
                yield path


def _took_outputs(notebook: NotebookNode, path: Path) -> bool:
    """Copy the outputs of the notebook at `path`, if it has the very same code."""
    if not path.exists():
        return False
    built = read_notebook(path)
    old, new = ([cell for cell in each.cells if cell.cell_type == "code"] for each in (built, notebook))
    if [cell.source for cell in old] != [cell.source for cell in new]:
        return False
    for ran, cell in zip(old, new, strict=True):
        cell.outputs, cell.execution_count = ran.outputs, ran.execution_count
    notebook.metadata = built.metadata
    return True


def executed(notebook: NotebookNode, text: Path) -> NotebookNode:
    """The notebook, run in an empty folder. An error or a warning is blamed on its `text`."""
    client = NotebookClient(
        notebook,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        config=encrypted_kernels(),
    )
    with tempfile.TemporaryDirectory() as elsewhere:  # so that no notebook comes to depend on its folder
        try:
            client.execute(cwd=elsewhere, env={**os.environ, "TQDM_DISABLE": "1"})
        except (CellExecutionError, DeadKernelError) as error:
            raise BuildError(f"{text}: {error}") from None
    notebook.metadata.language_info.pop("version", None)
    for output in [output for cell in notebook.cells for output in cell.get("outputs", [])]:
        if output.get("name") == "stderr":
            raise BuildError(f"{text} prints a warning:\n{output.text}")
        data = output.get("data", {})
        data.pop(WIDGET, None)  # without a kernel it would show an error, in place of the picture beside it
        output.get("metadata", {}).get(LIVE, {}).clear()  # the mark stays, but the widget's id is random
        if "image/png" in data:
            data["image/png"] = _smaller(data["image/png"])
    return notebook


def _smaller(png: str) -> str:
    """The same pixels, compressed with more patience than a live figure has."""
    file = io.BytesIO()
    Image.open(io.BytesIO(base64.b64decode(png))).save(file, "png", optimize=True)
    return base64.b64encode(file.getvalue()).decode()
