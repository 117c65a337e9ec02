"""What `grade` remembers beside a table: its options, each notebook's marks, and the numbers that it wrote.

With those numbers it can tell which marks a person has typed over. Each row's key names the version that it was
written in, so a table that stayed open in a spreadsheet while `grade` ran again is still read rightly.
"""

import dataclasses
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kwik_teach.course.marking.marks import Marks
from kwik_teach.course.marking.rows import Row, short_digest

FORMAT = 1


@dataclass
class Record:
    options: dict[str, Any] = field(default_factory=dict)  # seed, timeout and memory
    sheets: list[str] = field(default_factory=list)  # that the class was set, or else all that it answered
    table: str = ""  # the digest of the file, as it was written
    marked: dict[str, Any] = field(default_factory=dict)  # by row: a digest of what was marked, and its marks
    versions: dict[str, Any] = field(default_factory=dict)  # by row and version: its numbers, and its answers

    @staticmethod
    def read(path: Path) -> "Record":
        if not path.exists():
            return Record()
        try:
            stored = json.loads(path.read_bytes())
            if (found := stored.pop("format")) == FORMAT:
                return Record(**stored)
        except (ValueError, KeyError, TypeError, AttributeError):
            raise ValueError(
                f"{path} is damaged. Delete it to go on: proof marks and comments are kept, "
                "but any task mark or final mark that you typed over must be typed again"
            ) from None
        raise ValueError(
            f"{path} is in format {found}, and this version reads format {FORMAT}: upgrade the book"
        )

    def content(self) -> bytes:
        return json.dumps({"format": FORMAT, **vars(self)}).encode()

    def marks(self, key: str, fingerprint: str | None = None) -> Marks | None:
        """A row's marks from an earlier run. With a `fingerprint`, only if they are whole and it has not changed."""
        if key not in self.marked:
            return None
        marks = Marks.restored(self.marked[key]["marks"])
        is_current = self.marked[key]["fingerprint"] == fingerprint and marks.total is not None
        return marks if is_current or fingerprint is None else None

    def keep_marks(self, row: Row, fingerprint: str) -> None:
        own_name, marks = row.hand_in.own_name.as_posix(), dataclasses.asdict(row.marks)
        self.marked[row.key] = {"fingerprint": fingerprint, "own_name": own_name, "marks": marks}

    def keep_version(self, row: Row) -> str:
        """Remember what the row shows now, and give what goes in its `key` column."""
        version = {
            "automatic": row.automatic(),
            "answers": answer_digests(row),
            "lacked the sheet": row.lacks_the_sheet,
        }
        key = f"{row.key}-{short_digest(json.dumps(version), 6)}"
        self.versions[key] = version
        return key


def answer_digests(row: Row) -> dict[str, str]:
    return {
        proof.column: short_digest(repr([cell.source for cell in answer.cells]), 8)
        for proof, answer in row.answers.items()
        if answer
    }
