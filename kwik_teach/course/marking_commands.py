"""The options of `kwik-teach check`, `grade` and `assign`. The marker itself is loaded only when one of them runs."""

import argparse
from pathlib import Path
from typing import Any

from kwik_teach.course.checking import SEED
from kwik_teach.course.limits import Limits
from kwik_teach.course.marking.supervisor import ending_tidily


def check(options: argparse.Namespace) -> None:
    from kwik_teach.course.marking.grading import check_notebook, settings_from

    homework, private = _homework(options)
    settings = settings_from(_given(options), confined=options.confined, private=private)
    with ending_tidily():
        print(check_notebook(options.notebook, settings, homework))
    if homework:
        print(
            "\nFor you alone, this is what the hidden examiners said.\n", homework.hidden_feedback, sep="\n"
        )


def grade(options: argparse.Namespace) -> None:
    from kwik_teach.course.marking.grading import grade

    homework, private = _homework(options)
    more = {"jobs": options.jobs, "confined": options.confined, "private": private}
    with ending_tidily():
        print(grade(options.sources, options.out, _given(options), homework, **more))


def assign(options: argparse.Namespace) -> None:
    from kwik_teach.course.homework.assigning import assign, start_from_the_example

    with ending_tidily():
        print(
            start_from_the_example(options.homework)
            if options.example
            else assign(options.homework, options.out)
        )


def _given(options: argparse.Namespace) -> dict[str, Any]:
    return {
        name: value for name in ("seed", "timeout", "memory") if (value := vars(options)[name]) is not None
    }


def _homework(options: argparse.Namespace) -> tuple[Any, list[Path]]:
    """The homework, if one is named, and its files."""
    from kwik_teach.course.homework.paper import Homework

    if options.homework is None:
        return None, []
    homework = Homework(options.homework)
    return homework, [homework.text, homework.checks, *[options.homework] * options.homework.is_dir()]


def add_options(
    checking: argparse.ArgumentParser, grading: argparse.ArgumentParser, assigning: argparse.ArgumentParser
) -> None:
    checking.add_argument("notebook", type=Path, metavar="NOTEBOOK", help="a sheet, saved with your answers")
    checking.epilog = (
        "The notebook runs in the sandbox that `grade` uses. Where there is none, as on Windows, "
        "it runs with your rights, as it does in Jupyter: there, check only your own work."
    )
    _grading_options(grading)
    for sub in checking, grading:
        _shared_options(sub)
    assigning.add_argument(
        "homework",
        type=Path,
        metavar="HOMEWORK",
        help="a folder with a text NAME.md and its examiners, NAME.py",
    )
    assigning.add_argument(
        "--out",
        type=Path,
        default=Path(),
        metavar="DIR",
        help="where to write NAME.ipynb; default: this folder",
    )
    assigning.add_argument(
        "--example", action="store_true", help="only start HOMEWORK, as a copy of a worked example"
    )


def _grading_options(grading: argparse.ArgumentParser) -> None:
    grading.add_argument(
        "sources",
        type=Path,
        nargs="+",
        metavar="FOLDER|ZIP",
        help="the download from Canvas or Moodle, or a folder; then any late notebooks",
    )
    grading.add_argument(
        "--out",
        type=Path,
        default=Path("marks.csv"),
        metavar="CSV",
        help="default: marks.csv, with the letters in marks-feedback and the proofs in marks-proofs. What you have "
        "typed in the table is kept, and the last run's files move to marks-earlier",
    )
    grading.add_argument(
        "--jobs", type=int, metavar="N", help="notebooks at once; default: one for each core"
    )
    grading.epilog = (
        "Each notebook runs in a sandbox, where it cannot read or change your files, read the other notebooks "
        "or use the network. If there is no sandbox, nothing is marked. A notebook written for the purpose "
        "can still forge its own marks, so look over the code. A table remembers its --timeout, --memory and --seed."
    )


def _shared_options(sub: argparse.ArgumentParser) -> None:
    sub.add_argument("--homework", type=Path, help="mark with the hidden examiners of your own homework")
    sub.add_argument(
        "--unconfined",
        dest="confined",
        action="store_false",
        help="use no sandbox: a notebook can then do whatever you can",
    )
    sub.add_argument(
        "--timeout",
        type=float,
        metavar="S",
        help=f"seconds of processor time for each task, and each statement of a notebook; default: {Limits().seconds}",
    )
    sub.add_argument(
        "--memory", type=float, metavar="MB", help=f"for each notebook; default: {Limits().megabytes}"
    )
    sub.add_argument(
        "--seed", type=int, metavar="N", help=f"draws the cases; default: {SEED}, as in the notebook"
    )
