"""The letters as files: in a folder, and in a zip whose names lead Canvas or Moodle to each student."""

import io
import itertools
import re
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from kwik_teach.course.marking.hand_ins import HandIn
from kwik_teach.course.marking.reports import letter
from kwik_teach.course.marking.rows import Row, shown

LONGEST_NAME = 200  # bytes, of a file or a folder


def files(rows: Sequence[Row]) -> dict[str, bytes]:
    """Each row's letter, by a name that is safe on any disk. Two names never differ in case alone."""
    found: dict[str, bytes] = {}
    taken: set[str] = set()
    for row in rows:
        stem = "/".join(map(_safe, _place(row.hand_in)))
        names = itertools.chain([f"{stem}.txt"], (f"{stem} ({n}).txt" for n in itertools.count(2)))
        name = next(name for name in names if name.casefold() not in taken)
        taken.add(name.casefold())
        found[name] = f"{letter(row)}\n".encode()
    return found


def _place(hand_in: HandIn) -> Iterable[str]:
    """Where the notebook is, or on a platform, the platform's own name for it. That knows nothing of zips."""
    if not hand_in.student.id:
        path = hand_in.name if hand_in.name.parts else PurePosixPath(hand_in.student.name.replace("/", "-"))
        return [*path.parent.parts, path.name.removesuffix(".ipynb")]
    first, *rest = shown(hand_in.own_name).removesuffix(".ipynb").split("/")
    is_a_moodle_folder = re.search(r"_assignsubmission_[a-z]+_?$", first)
    return [first, "-".join(rest) or "feedback"] if is_a_moodle_folder else ["-".join([first, *rest])]


def _safe(part: str) -> str:
    plain = re.sub(r'[\x00-\x1f\\:*?"<>|]', "_", shown(part)).encode()[:LONGEST_NAME].decode(errors="ignore")
    return re.sub(r"(?i)(?<=\.txt)$|[. ]$|^$", "_", plain)  # so that no folder has a letter's name


def zipped(letters: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in letters.items():
            archive.writestr(name, text)
    return content.getvalue()
