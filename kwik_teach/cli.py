"""The `kwik-teach` command."""

import argparse
import difflib
import io
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from kwik_teach.course import lecturing, pdf_files, work_folder
from kwik_teach.course import marking_commands as marking


def init(options: argparse.Namespace) -> None:
    print(work_folder.report(options.folder, work_folder.fill(options.folder, options.solutions)), flush=True)


def lab(options: argparse.Namespace) -> None:
    from kwik_teach.course.lab import open_lab

    if work_folder.is_for_other_work(options.folder) and not options.solutions:
        print(
            f"{options.folder} holds other notebooks, so the book is not added. `kwik-teach init` would add it."
        )
    else:
        init(options)
    open_lab(options.folder, options.port, options.browser)


def build(options: argparse.Namespace) -> None:
    from kwik_teach.course.authoring.building import build

    for path in build(Path(), options.names, options.keep_outputs):
        print(f"built {path}", flush=True)


def reproduce(options: argparse.Namespace) -> None:
    from kwik_teach.course.reproduce import catalogue, reproduce

    if options.name is None:
        print("\n".join(f"{name:<22}  {experiment.summary}" for name, experiment in catalogue().items()))
    else:
        for path in reproduce(options.name, options.out, options.seeds, options.jobs, options.scheduler):
            print(f"wrote {path}")


def lecture(options: argparse.Namespace) -> None:
    lecturing.present(lecturing.find(options.name), options.port, options.browser, options.short)


def slides(options: argparse.Namespace) -> None:
    from kwik_teach.course.publishing.slides import export_slides

    if options.folder.suffix == ".ipynb":
        raise ValueError(
            f"name a folder for the decks first, as in: kwik-teach slides decks {options.folder}"
        )
    lectures = [lecturing.find(name) for name in options.names] or lecturing.all_lectures()
    print("Exporting", *lectures, sep="\n  ", flush=True)
    print(f"wrote {export_slides(options.folder, lectures, options.short)}")


def lecturing_options(presenting: argparse.ArgumentParser, exporting: argparse.ArgumentParser) -> None:
    named = "a notebook, or a lecture's name or number, such as 04b"
    presenting.add_argument("name", metavar="NAME|FILE", help=named)
    presenting.add_argument("--port", type=int, default=0, help="default: any free one")
    presenting.add_argument(
        "--no-browser", dest="browser", action="store_false", help="only print the address"
    )
    exporting.add_argument("folder", type=Path, metavar="DIR", help="its other files are left alone")
    exporting.add_argument("names", nargs="*", metavar="FILE", help=f"{named}; default: all the lectures")
    for sub in (presenting, exporting):
        sub.add_argument(
            "--short", action="store_true", help="leave out the slides marked to drop for 50 minutes"
        )
        sub.epilog = (
            "A name means your own copy, if you are in a work folder or beside ./kwik-book. "
            "The notebook's code is run, to draw its figures."
        )


def pdf(options: argparse.Namespace) -> None:
    if notebooks := [lecturing.find(name, "chapters") for name in options.names]:
        print("Typesetting", *notebooks, sep="\n  ", flush=True)
        printed(options.out, pdf_files.write_notebooks(options.out, notebooks, options.paper))
    else:
        print(f"Typesetting the book in {lecturing.own_folder('chapters')}", flush=True)
        printed(options.out, pdf_files.write_book(options.out, lecturing.all_chapters(), options.paper))


def handout(options: argparse.Namespace) -> None:
    path = lecturing.find(options.name)
    out = options.out or Path(f"{path.stem}-handout{'-short' * options.short}{'-notes' * options.notes}.pdf")
    print(f"Typesetting {path}", flush=True)
    printed(out, pdf_files.write_handout(out, path, options.paper, options.short, options.notes))


def printed(out: Path, faults: list[str]) -> None:
    for fault in faults:
        print(f"kwik-teach: {fault}", file=sys.stderr)
    print(f"wrote {out}")


def printing_options(book: argparse.ArgumentParser, sheet: argparse.ArgumentParser) -> None:
    book.add_argument("out", type=Path, metavar="FILE.pdf", help="the file to write")
    book.add_argument(
        "names",
        nargs="*",
        metavar="NAME|FILE",
        help="a notebook, or a chapter's name or number, such as 04b; default: the whole book",
    )
    sheet.add_argument(
        "name", metavar="NAME|FILE", help="a notebook, or a lecture's name or number, such as 04b"
    )
    sheet.add_argument("out", nargs="?", type=Path, metavar="FILE.pdf", help="default: NAME-handout.pdf")
    sheet.add_argument(
        "--short", action="store_true", help="leave out the slides marked to drop for 50 minutes"
    )
    sheet.add_argument("--notes", action="store_true", help="add the speaker's notes, which hold the answers")
    for sub in (book, sheet):
        sub.add_argument("--paper", choices=pdf_files.PAPERS, default="a4", help="default: a4")
        sub.epilog = (
            "A name means your own copy, if you are in a work folder or beside ./kwik-book. The code of a notebook "
            "that uses `views` is run, to draw its figures. Only a PDF that is as kwik-teach wrote it is replaced."
        )


def site(options: argparse.Namespace) -> None:
    from kwik_teach.course.launching import next_step
    from kwik_teach.course.publishing.site import export_site

    print(f"wrote {export_site(options.folder, repository=options.repository)}")
    if options.repository:
        print(next_step(options.repository, options.folder))


def parser() -> tuple[argparse.ArgumentParser, list[str]]:
    """The parser, and the names of its commands."""
    top = argparse.ArgumentParser(prog="kwik-teach", description="The book. With no command, `lab` opens it.")
    commands = top.add_subparsers(title="commands", metavar="COMMAND")

    def command(action: Callable[[argparse.Namespace], None], summary: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(action.__name__, help=summary, description=summary)
        sub.set_defaults(action=action)
        return sub

    opening = command(lab, "fill the work folder with the notebooks that it lacks, and open JupyterLab there")
    filling = command(
        init, "fill the work folder without opening it; notebooks that you have changed are kept"
    )
    for sub in (opening, filling):
        sub.add_argument(
            "folder", nargs="?", type=Path, default=Path("kwik-book"), help="default: ./kwik-book"
        )
        sub.add_argument("--solutions", action="store_true", help="add the solutions too")
    opening.add_argument("--port", type=int, default=8888, help="default: 8888, or the next free one")
    opening.add_argument("--no-browser", dest="browser", action="store_false", help="only print the address")

    marking.add_options(
        command(marking.check, "show the marks that a sheet would get"),
        command(
            marking.grade,
            "mark a class, and write a table of marks, pages of proofs and a letter for each student",
        ),
        command(marking.assign, "try your own private homework, and write the notebook to hand out"),
    )

    building = command(build, "in a clone of the book, execute the texts into notebooks")
    building.add_argument(
        "--keep-outputs",
        action="store_true",
        help="do not run a notebook again if only its prose has changed",
    )
    building.add_argument(
        "names", nargs="*", metavar="NAME", help="such as 02_mdps, or reference; default: all"
    )

    lecturing_options(
        command(lecture, "present a lecture in the browser, with live figures and a speaker's view"),
        command(slides, "export lectures as decks that need only a browser"),
    )

    printing_options(
        command(pdf, "typeset the book, or some notebooks, as a PDF"),
        command(handout, "typeset a lecture's slides as a PDF to hand out"),
    )

    pages = command(site, "build the book, its sheets, its lectures and an API reference as a website")
    pages.add_argument("folder", type=Path, metavar="DIR", help="its other files are left alone")
    pages.add_argument(
        "--repository", metavar="URL", help="where the book is published, for buttons that run each notebook"
    )

    again = command(
        reproduce, "run one of the sources' experiments at their scale, and write its figure and data"
    )
    again.add_argument("name", nargs="?", metavar="NAME", help="leave it out to list the experiments")
    again.add_argument("--out", type=Path, default=Path(), metavar="DIR", help="default: this folder")
    again.add_argument("--seeds", type=int, metavar="N", help="runs of each setting; default: as in the book")
    again.add_argument("--jobs", type=int, metavar="N", help="processes; default: one for each core")
    again.add_argument("--scheduler", metavar="ADDRESS", help="run on the Dask cluster at this address")
    return top, list(commands.choices)


def with_command(words: list[str], commands: list[str]) -> list[str]:
    """With no command it is `lab`. A mistyped one is not taken for the name of a new folder."""
    if not words or words[0] in commands:
        return words or ["lab"]
    first = Path(words[0])
    if first.name == words[0] and not first.is_dir():
        for meant in difflib.get_close_matches(first.name.lower(), commands, n=1, cutoff=0.65):
            sys.exit(
                f"kwik-teach: there is no command {first}; did you mean {meant}? "
                f"For a new work folder of that name, say ./{first}"
            )
    return ["lab", *words]


def main(arguments: Sequence[str] | None = None) -> None:
    top, commands = parser()
    words = list(sys.argv[1:] if arguments is None else arguments)
    options = top.parse_args(with_command(words, [*commands, "-h", "--help"]))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every console has ✓ or ⊥
    try:
        options.action(options)
    except (OSError, ValueError, RuntimeError) as error:
        sys.exit(f"kwik-teach: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
