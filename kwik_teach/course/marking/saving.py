"""Find a class's last table, and put the new results in place. Nothing that was there is overwritten or deleted."""

import itertools
import os
import secrets
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from kwik_teach.course.files import digest
from kwik_teach.course.marking import table
from kwik_teach.course.marking.record import Record
from kwik_teach.course.marking.table import Line
from kwik_teach.engine.outside.files import check_writable, write_whole


class Destination:
    """Where `--out marks.csv` puts things. The others take their names from the table's."""

    def __init__(self, out: Path) -> None:
        if out.suffix.lower() != ".csv" or out.is_dir():
            raise ValueError(f"--out must name a .csv file, not {out}")
        self.table, self.record = out, out.with_name(f".{out.stem}-record.json")
        self.letters, self.zip, self.proofs, self.earlier = (
            out.with_name(f"{out.stem}-{end}") for end in ("feedback", "feedback.zip", "proofs", "earlier")
        )
        self.results = [self.table, self.letters, self.zip, self.proofs, self.record]
        self.other_forms = [out.with_suffix(suffix) for suffix in (*table.WORKBOOKS, ".txt", ".tsv")]
        self.places = [*self.results, self.earlier, *self.other_forms]
        self.taken_in: list[Path] = []  # the other forms of the table that `last_table` found

    def check(self, sources: Sequence[Path]) -> None:
        """Raise now, before the long work of marking, if saving would fail or would displace someone's own file."""
        for folder in self.table.parent, self.letters, self.proofs, self.earlier:
            check_writable(folder)
        for place in self.letters, self.zip, self.proofs:
            if any(source.resolve().is_relative_to(place.resolve()) for source in sources) or any(
                place.rglob("*.ipynb")
            ):
                raise ValueError(
                    f"{place} holds notebooks, so it cannot take results: give --out another name"
                )

    def last_table(self, record: Record) -> list[Line]:
        """The table's lines, from the CSV file or from a copy that a spreadsheet has saved in another format."""
        found = {
            path: lines for path in [self.table, *self.other_forms] if (lines := table.read(path)) is not None
        }
        if os.path.lexists(self.table) and self.table not in found:
            raise FileExistsError(
                f"{self.table} is not a table of marks that `grade` wrote, or has lost its headings. "
                "It is left as it is: give --out another name"
            )
        self.taken_in = [path for path in found if path != self.table]
        edited = [path for path in found if digest(path.read_bytes()) != record.table]
        if len(edited) > 1 and any(_cells(found[path]) != _cells(found[edited[0]]) for path in edited):
            raise ValueError(
                f"both {edited[0]} and {edited[1]} may hold marks that you typed. "
                "Keep the one that counts, and move the other away"
            )
        numbers = self.table.with_suffix(".numbers")
        if not edited and found and numbers.exists() and numbers.stat().st_mtime > self.table.stat().st_mtime:
            raise ValueError(f"{numbers} cannot be read: in Numbers, export it as CSV, over {self.table}")
        return next((found[path] for path in [*edited, *found]), [])

    def save(self, files: Mapping[Path, bytes]) -> Path | None:
        """Write these files, which are in `results`. If earlier ones made way, return the folder that has them."""
        draft = self.table.with_name(f".{secrets.token_hex(8)}.draft")
        try:
            for path, content in files.items():
                write_whole(draft / path.relative_to(self.table.parent), content)
            kept = self._make_way()
            for place in reversed(self.results):
                if (draft / place.name).exists():
                    (draft / place.name).rename(place)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        return kept

    def _make_way(self) -> Path | None:
        """Move everything, or else nothing, as when a spreadsheet has locked the table."""
        present = [place for place in [*self.taken_in, *self.results] if os.path.lexists(place)]
        if not present:
            return None
        numbered = (self.earlier / str(n) for n in itertools.count(1))
        folder = next(path for path in numbered if not os.path.lexists(path))
        folder.mkdir(parents=True)
        try:
            for place in present:
                place.rename(folder / place.name)
        except BaseException:
            for moved in list(folder.iterdir()):
                moved.rename(self.table.with_name(moved.name))
            raise
        return folder


def _cells(lines: list[Line]) -> list[dict[str, str]]:
    return [line.cells for line in lines]
