"""The command `kwik-teach assign`: try a homework's examiners, and write the notebook that students get."""

import dataclasses
import json
import os
import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from kwik_teach.course.authoring.building import executed
from kwik_teach.course.authoring.sheets import as_if_never_run, directions
from kwik_teach.course.content import BOOK
from kwik_teach.course.edits import source_digest
from kwik_teach.course.homework.paper import Homework
from kwik_teach.course.marking import marker
from kwik_teach.course.marking.marker import Settings
from kwik_teach.course.marking.marks import total_of
from kwik_teach.course.marking.proofs import A_PROOF
from kwik_teach.course.marking.reports import number
from kwik_teach.engine.outside.files import check_writable, write_whole

EXAMPLE = BOOK / "exercises" / "homework" / "example"
SEEDS = 0, 1, 2  # on each of which the solutions must pass
STAMP = "kwik_teach_assigned"  # in the notebook's metadata: a digest of the notebook as it was written

ABOUT_THE_MARKS = """\
> **How it is marked.** `check` tries only a few public cases. Your marks come from other cases, which are hidden, so
> reread each task, and try cases of your own. {worths}
>
> Keep this file in `kwik-book/exercises/`, where its links to the chapters work."""

_IMPORT_OF_CHECK = re.compile(r"(?m)^from kwik_teach\.course import check *\n?")


def start_from_the_example(folder: Path) -> str:
    """Copy the worked example into `folder`, under that folder's name."""
    copies = {suffix: folder / f"{folder.resolve().name}{suffix}" for suffix in (".md", ".py")}
    for path in filter(os.path.lexists, copies.values()):
        raise FileExistsError(f"{path} is already there, and is left as it is")
    for suffix, path in copies.items():
        write_whole(path, EXAMPLE.with_suffix(suffix).read_bytes())
    return f"wrote {copies['.md']}, the questions and solutions, and {copies['.py']}, the examiners"


def assign(place: Path, folder: Path) -> str:
    """Write the students' notebook in `folder`, if the homework at `place` is sound, and say what is in it."""
    homework = Homework(place)
    out = folder / f"{homework.text.stem}.ipynb"
    check_writable(folder)
    if os.path.lexists(out) and not _is_as_we_wrote_it(out):
        raise FileExistsError(
            f"{out} has been edited, or is not from `assign`. It is left as it is: move it away"
        )
    _check_the_proofs(homework)
    _check_the_tasks(homework)
    notebook = as_if_never_run(executed(_for_students(homework), homework.text))
    notebook.metadata[STAMP] = source_digest(nbformat.writes(notebook).encode())
    write_whole(out, f"{nbformat.writes(notebook)}\n".encode())
    return "\n".join(
        [
            f"The solutions pass every examiner on {len(SEEDS)} seeds, and the stubs earn nothing.",
            _worths(homework),
            f"wrote {out}. Hand out that file alone. Its folded cell shows all that is public.",
        ]
    )


def _check_the_proofs(homework: Homework) -> None:
    proofs = homework.asked.proofs
    for proof in proofs:
        if not proof.worth:
            raise ValueError(
                f'{homework.text}: the heading "{proof.heading}" needs its marks, such as (5 marks)'
            )
        if [other.number for other in proofs].count(proof.number) > 1:
            raise ValueError(f"{homework.text}: two proofs have the number {proof.number}")
    prose = [cell.source for cell in homework.blank.cells if cell.cell_type == "markdown"]
    headings = {text[3:].partition("\n")[0].strip() for text in prose if text.startswith("## ")}
    for heading in sorted(filter(A_PROOF.search, headings - {proof.heading for proof in proofs})):
        raise ValueError(
            f'{homework.text}: "{heading}" has no model answer between <!-- BEGIN SOLUTION --> and '
            "<!-- END SOLUTION -->. Whatever is outside them goes to the students"
        )
    for text in prose:
        if re.search(r"(?m)^[*_]*Rubric\b", text):
            raise ValueError(
                f"{homework.text}: a rubric is outside the solution markers, where students would see it"
            )


def _check_the_tasks(homework: Homework) -> None:
    """By the marker itself, so that what passes here passes when the class is marked."""
    notebooks, settings = [*homework.solutions, homework.submission(homework.blank)], Settings(confined=False)
    hidden, public = homework.hidden_examination(), homework.public_examination()
    for kind, examination, seed in [
        *[("hidden", hidden, seed) for seed in SEEDS],
        ("public", public, SEEDS[0]),
    ]:
        untried = examination._replace(solutions=[])
        solved, stubs = marker.mark(notebooks, untried, dataclasses.replace(settings, seed=seed))
        for name in examination.steps:
            if not (verdict := solved.verdicts.get(name)):
                reason = solved.refusal or (verdict is not None and (verdict.reason or verdict.status))
                raise ValueError(
                    f"the solution fails the {kind} examiner of {name}, with --seed {seed}:\n{reason}"
                )
            if stubs.verdicts.get(name):
                raise ValueError(
                    f"the students' copy already passes the {kind} examiner of {name}. Is its solution between "
                    "# BEGIN SOLUTION and # END SOLUTION, and does the examiner call the answer?"
                )


def _for_students(homework: Homework) -> NotebookNode:
    """The sheet, in which `check` comes from a folded cell of public cases, and not from the book."""
    notebook = nbformat.from_dict(homework.blank)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.source = _IMPORT_OF_CHECK.sub("", cell.source).strip()
    title, how_to_work, *rest = [cell for cell in notebook.cells if cell.source]
    public = new_code_cell(
        homework.public.cell(), id="public-cases", metadata={"jupyter": {"source_hidden": True}}
    )
    marks = directions("how-it-is-marked", ABOUT_THE_MARKS.format(worths=_worths(homework)))
    opening = (
        [title, how_to_work, marks, public]
        if title.cell_type == "markdown"
        else [how_to_work, marks, public, title]
    )
    notebook.cells = [*opening, *rest]
    return notebook


def _worths(homework: Homework) -> str:
    worths = {f"`{task}`": worth for task, worth in homework.tasks().items()}
    worths |= {f"proof {proof.number}": proof.worth or 0 for proof in homework.asked.proofs}
    listed = ", ".join(f"{number(worth)} for {name}" for name, worth in worths.items())
    return f"There are {number(total_of(worths.values()) or 0)} marks: {listed}."


def _is_as_we_wrote_it(path: Path) -> bool:
    try:
        notebook = json.loads(path.read_bytes())
        return notebook["metadata"].pop(STAMP) == source_digest(json.dumps(notebook).encode())
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return False
