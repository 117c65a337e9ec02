"""The reader's own copy of the book's notebooks, and bringing it up to a new edition."""

import functools
import itertools
import os
from collections.abc import Iterator
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from kwik_teach.course.content import BOOK
from kwik_teach.course.edits import source_digest
from kwik_teach.course.files import digest
from kwik_teach.course.records import DamagedRecordError, read_table, write_tables
from kwik_teach.engine.outside.files import write_whole

RECORD = ".kwik-teach.json"
FIRST_EDITION = Path(__file__).with_name("first_edition.json")  # the table of `sources` that its records lack
SOLUTIONS = "exercises/solutions"
PARTS = "chapters", "lectures", "exercises", SOLUTIONS


class Outcome(Enum):
    """What `fill` did with one notebook."""

    ADDED = "added"
    CURRENT = "up to date"
    REFRESHED = "refreshed"
    KEPT = "kept with your changes"
    BESIDE = "kept with your changes, and the new edition put beside it"
    RETIRED = "no longer in the book, and left alone"


class Change(NamedTuple):
    """An outcome, and for `BESIDE` the name of the file that holds the new edition."""

    outcome: Outcome
    copy: str = ""


def shipped() -> dict[str, Path]:
    """The installed edition's notebooks, by their names in a work folder."""
    return {f"{part}/{path.name}": path for part in PARTS for path in sorted((BOOK / part).glob("*.ipynb"))}


def is_unedited(path: Path) -> bool:
    """Whether the file holds nothing but one of the book's notebooks, of this edition or the first."""
    return _digests(path)[1] in _editions()


@functools.cache
def _editions() -> set[str | None]:
    current = {source_digest(path.read_bytes()) for path in shipped().values()}
    return (current | set(read_table(FIRST_EDITION, "sources").values())) - {None}


def is_for_other_work(folder: Path) -> bool:
    """Whether the folder holds notebooks or zips, as a class's hand-ins do, and has never held the book."""
    if (folder / RECORD).exists() or any((folder / part).is_dir() for part in PARTS):
        return False
    nearby = itertools.chain.from_iterable(folder.glob("[!.]*/" * depth + "*") for depth in range(4))
    return any(path.suffix.lower() in (".ipynb", ".zip") for path in nearby)


def fill(folder: Path, solutions: bool = False) -> dict[str, Change]:
    """Bring `folder` up to the installed edition, and say what became of each notebook. No edit is ever lost.

    `solutions` adds the solutions too. Those that are there already are upgraded either way.
    """
    work, book, changes = _WorkFolder(folder), shipped(), {}
    for name, path in book.items():
        if solutions or not name.startswith(f"{SOLUTIONS}/") or (folder / name).exists():
            changes[name] = work.deliver(name, path.read_bytes())
    for name in sorted(work.delivered.keys() - book.keys()):
        if os.path.lexists(folder / name):
            changes[name] = Change(Outcome.RETIRED)
    write_tables(folder / RECORD, sha256=work.delivered, sources=work.sources)
    return changes


def report(folder: Path, changes: dict[str, Change]) -> str:
    """What `fill` did, with the name of each notebook that it refreshed or kept."""
    names: dict[Outcome, list[str]] = {outcome: [] for outcome in Outcome}
    for name, (outcome, copy) in changes.items():
        names[outcome].append(f"{name}, beside {copy}" if copy else name)
    added, current = len(names.pop(Outcome.ADDED)), len(names.pop(Outcome.CURRENT))
    lists = ["\n  ".join([f"{kind.value}:", *listed]) for kind, listed in names.items() if listed]
    return "\n".join([f"{folder}: added {added} notebooks, and {current} were up to date", *lists])


class _WorkFolder:
    """A folder and its record.

    `delivered` has, by name, the digest of the bytes of the last edition that the reader was given, whether in
    its place or beside it. `sources` turns such a digest, of any edition so far, into the digest of its sources.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.delivered = self._table("sha256")
        self.sources = read_table(FIRST_EDITION, "sources") | self._table("sources")

    def _table(self, table: str) -> dict[str, str]:
        """A damaged record vouches for nothing, so a notebook that we cannot recognise counts as edited."""
        try:
            return read_table(self.folder / RECORD, table)
        except DamagedRecordError:
            return {}

    def deliver(self, name: str, content: bytes) -> Change:
        """See that the reader has `content`, the installed edition of the notebook `name`."""
        target, new = self.folder / name, digest(content)
        old, self.delivered[name] = self.delivered.get(name), new
        self.sources[new] = sources = source_digest(content) or new
        if not os.path.lexists(target):
            write_whole(target, content)
            return Change(Outcome.ADDED)
        found, found_sources = _digests(target)
        if found == new or (found_sources == sources and old in (new, None)):
            return Change(Outcome.CURRENT)  # with the reader's own outputs, if it has been run
        if self._replaceable(target, old):
            write_whole(target, content)
            return Change(Outcome.REFRESHED)
        if old and self.sources.get(old) == sources:
            return Change(Outcome.KEPT)
        return Change(Outcome.BESIDE, self._put_beside(target, content).relative_to(self.folder).as_posix())

    def _replaceable(self, path: Path, delivered: str | None = None) -> bool:
        """Whether the file holds nothing but some edition of the book. A link is the reader's own arrangement."""
        if path.is_symlink() or not path.is_file():
            return False
        found, found_sources = _digests(path)
        return found == delivered or found_sources in self.sources.values()

    def _put_beside(self, target: Path, content: bytes) -> Path:
        """The copy from an earlier upgrade gives way, unless the reader has edited that too."""
        copy = next(path for path in _beside(target) if not os.path.lexists(path) or self._replaceable(path))
        write_whole(copy, content)
        return copy


def _beside(target: Path) -> Iterator[Path]:
    yield target.with_stem(f"{target.stem}-new")
    for number in itertools.count(2):
        yield target.with_stem(f"{target.stem}-new-{number}")


def _digests(path: Path) -> tuple[str | None, str | None]:
    """Of the file's bytes, and of its sources."""
    if not path.is_file():
        return None, None
    content = path.read_bytes()
    return digest(content), source_digest(content)
