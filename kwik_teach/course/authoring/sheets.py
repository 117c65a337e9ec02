"""From the cells of a sheet's text to the student's copy, and to the solutions."""

import itertools
import re
from collections.abc import Iterator

import nbformat
from markdown_it import MarkdownIt
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from kwik_teach.course.authoring.layout import JUPYTER_ONLY

BLANK_FOR_A_PROOF = "*Your answer.*"

HOW_TO_WORK = """\
> **How to work on this sheet.** Begin with **Run ▸ Run All Cells**, now and whenever you reopen it. That loads what
> your answers need, and each task says "not attempted".
>
> In each task, put your code in place of `raise NotImplementedError`, and keep the names that you were given. Then
> press Shift-Enter to run the cell. Its last line, `check`, tries your answer, and shows the first case that fails.
> An accuracy such as $10^{-6}$ is scaled for large numbers: `check` allows $10^{-6}$ times (1 + the number's size).
"""
HOW_TO_PROVE = """\
>
> Under each proof is a cell that says *Your answer*. Click it once, press Enter, and write there. Shift-Enter shows
> the result. Mathematics goes between dollar signs: `$\\gamma^2 \\le 1$` gives $\\gamma^2 \\le 1$. You can also
> paste in a photograph of your handwriting."""
HOW_TO_HAND_IN = """\
## Checking and handing in

1. Choose **Kernel ▸ Restart Kernel and Run All Cells**. Your notebook is marked from a fresh start, so an answer must
   not lean on a cell that you have since changed or deleted. See that each task still shows ✓.
2. Save the notebook, with **File ▸ Save Notebook**.
3. To see what the marker will make of it, open a second terminal, go to the folder in which you started the book, and
   run this command. If you installed the book with pip or conda, leave out `uv run`.

   ```text
   uv run kwik-teach check kwik-book/exercises/{name}.ipynb
   ```

4. Hand in that one file, `{name}.ipynb`. If your answers import a `.py` file of your own, hand that in too."""
HOW_TO_HAND_IN_FROM_COLAB = """\
## Checking and handing in

1. Choose **Runtime ▸ Restart session and run all**. Your notebook is marked from a fresh start, so an answer must not
   lean on a cell that you have since changed or deleted. See that each task still shows ✓.
2. Choose **File ▸ Download ▸ Download .ipynb**, and hand in that file."""

_MARKER = re.compile(r"(?i)(?:begin|end)[ _]*solution")
_IN_CODE = re.compile(r"(?ms)^( *)#+ BEGIN SOLUTION *\n(.*?)\n *#+ END SOLUTION *$")
_IN_PROSE = re.compile(r"(?ms)^()<!-- BEGIN SOLUTION --> *\n(.*?)\n<!-- END SOLUTION --> *$")


def laid_out(cells: list[NotebookNode]) -> list[NotebookNode]:
    """The cells, cut so that each question begins one, and each written answer has one to itself."""
    return [piece for cell in cells for piece in (_cut(cell) if cell.cell_type == "markdown" else [cell])]


def _cut(cell: NotebookNode) -> Iterator[NotebookNode]:
    lines = cell.source.split("\n")
    starts = [0, *itertools.accumulate(len(line) + 1 for line in lines)]
    answers = [found.span() for found in _IN_PROSE.finditer(cell.source)]
    tokens = MarkdownIt().parse(cell.source)
    headings = [starts[t.map[0]] for t in tokens if t.tag == "h2" and t.level == 0 and t.map]
    cuts = {start for start in headings if not any(low < start < high for low, high in answers)}
    for start, end in itertools.pairwise(sorted({0, *cuts, *itertools.chain(*answers), len(cell.source)})):
        if source := cell.source[start:end].strip():
            yield new_markdown_cell(source, metadata=dict(cell.metadata))


def for_students(cells: list[NotebookNode], name: str) -> list[NotebookNode]:
    """The sheet without its solutions, and with the directions that every sheet shares."""
    blank = [_blanked(cell) for cell in cells]
    has_proofs = any(cell.source == BLANK_FOR_A_PROOF for cell in blank)
    return [
        *blank[:1],
        directions("how-to-work", (HOW_TO_WORK + HOW_TO_PROVE * has_proofs).strip()),
        *blank[1:],
        directions("how-to-hand-in", HOW_TO_HAND_IN.format(name=name)),
    ]


def directions(label: str, text: str) -> NotebookNode:
    return new_markdown_cell(text, id=label, metadata={"tags": [JUPYTER_ONLY]})


def _blanked(cell: NotebookNode) -> NotebookNode:
    pattern, blank = (
        (_IN_CODE, r"\1raise NotImplementedError")
        if cell.cell_type == "code"
        else (_IN_PROSE, BLANK_FOR_A_PROOF)
    )
    source = pattern.sub(blank, cell.source)
    if _MARKER.search(source) or any(_MARKER.search(inside) for _, inside in pattern.findall(cell.source)):
        raise ValueError(
            f"the solution markers do not pair up in the cell that begins {cell.source[:50]!r}. Each needs a line to "
            "itself: # BEGIN SOLUTION and # END SOLUTION in code, and the same between <!-- and --> in prose"
        )
    return nbformat.from_dict({**cell, "source": source})


def solved(cell: NotebookNode) -> NotebookNode:
    if cell.cell_type == "code":
        return nbformat.from_dict({**cell, "source": _IN_CODE.sub(r"\2", cell.source)})
    one_folder_deeper = cell.source.replace("](../", "](../../")
    return nbformat.from_dict({**cell, "source": _IN_PROSE.sub(r"\2", one_folder_deeper)})


def as_if_never_run(notebook: NotebookNode) -> NotebookNode:
    """A count beside a cell would tell the student that its names are already defined."""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return notebook
