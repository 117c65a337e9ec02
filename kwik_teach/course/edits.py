"""Tell what a person wrote in a notebook from what reading, running and saving it leave behind."""

import json
from typing import Any

from kwik_teach.course.files import digest

# Metadata in which editors keep the state of the view or of the last run. Any other kind counts as written.
_TRACES = {
    *("collapsed", "scrolled", "jupyter", "jp-MarkdownHeadingCollapsed", "editable", "deletable", "trusted"),
    *("execution", "ExecuteTime", "executionInfo", "outputId", "id"),
    *("kernelspec", "language_info", "widgets", "orig_nbformat", "colab", "pycharm", "vscode"),
}
# Merely looking at a cell's properties in JupyterLab gives it an empty list of tags and an empty slide type.
_BLANKS: list[Any] = [[], {}, {"slide_type": ""}]


def source_digest(content: bytes) -> str | None:
    """A digest of the cells' sources, attachments, tags and the like, or None if `content` is not a notebook.

    Outputs, blank cells and line endings make no difference. Work folders store these digests, so the one of
    a notebook that the book has shipped must never change.
    """
    try:
        notebook = json.loads(content)
        cells = [cell for cell in map(_written_in, notebook["cells"]) if cell.keys() != {"cell_type"}]
        written = [_without_traces(notebook.get("metadata", {})), cells]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None
    return digest(json.dumps(written, sort_keys=True).encode())


def _written_in(cell: dict[str, Any]) -> dict[str, Any]:
    parts = {
        "cell_type": cell["cell_type"],
        "source": "".join(cell["source"]).replace("\r\n", "\n").rstrip(),
        "attachments": cell.get("attachments"),
        "metadata": _without_traces(cell.get("metadata", {})),
    }
    return {name: part for name, part in parts.items() if part}


def _without_traces(metadata: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in metadata.items() if key not in _TRACES and value not in _BLANKS}
