"""Every file in a download, through its folders and its zips. A name inside a zip is never used as a path on disk."""

import contextlib
import errno
import itertools
import os
import re
import shutil
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

PICTURES = {".png", ".jpg", ".jpeg", ".gif"}
PDF = ".pdf"
UNPACKED = {".ipynb", ".py", ".zip", PDF, *PICTURES}  # of any other file in a zip, only the name is read

DEEPEST = 3  # zips inside one another, counting the download
LONGEST_NAME = 1000  # characters

_CLUTTER = {
    "__MACOSX",
    ".ipynb_checkpoints",
    ".virtual_documents",
    ".git",
    "__pycache__",
    ".venv",
    "site-packages",
}


class Allowance(NamedTuple):
    files: int
    megabytes: int  # of the files that are unpacked


WHOLE_CLASS, ONE_STUDENT = Allowance(500_000, 5000), Allowance(50_000, 300)


class _Ceiling(NamedTuple):
    """The counts that a zip, and the zips inside it, may not take the download past."""

    files: int
    bytes: int
    allowance: Allowance


class File(NamedTuple):
    """`name` leads to it from the top of the download. `path` is where to read it, if it can be read."""

    name: PurePosixPath
    path: Path | None = None
    fault: str = ""  # why an archive or a folder could not be opened
    is_folder: bool = False


class ArchiveError(ValueError):
    """A zip is not opened, for the reason given."""


class Download:
    """Lists files, and unpacks those in zips into the folder `scratch`. It leaves out whatever is in `ours`."""

    def __init__(self, scratch: Path, ours: Sequence[Path]) -> None:
        self.places = (scratch / str(n) for n in itertools.count())
        self.ours = {path.resolve() for path in ours}
        self.files = self.bytes = 0  # in zips, so far

    def listed(self, source: Path) -> list[File]:
        """What is in a folder or a zip, or else the file itself. A source that cannot be read raises `ValueError`."""
        if source.is_dir():
            return list(self._in_folder(source))
        if source.suffix.lower() != ".zip":
            return [File(PurePosixPath(source.name), source)]
        try:
            return list(self._in_zip(source, PurePosixPath(), 1, self._ceiling(WHOLE_CLASS)))
        except ArchiveError as error:
            raise ValueError(f"{source} cannot be marked: {error}") from None

    def _in_folder(self, top: Path) -> Iterator[File]:
        closed: list[OSError] = []
        for parent, folders, files in os.walk(top, onerror=closed.append):
            here, within = Path(parent).resolve(), PurePosixPath(Path(parent).relative_to(top).as_posix())
            wanted = [n for n in sorted(folders) if n not in _CLUTTER and here / n not in self.ours]
            folders[:] = [n for n in wanted if not (n.startswith(".") or (here / n).is_symlink())]
            yield from (File(within / name, is_folder=name in folders) for name in wanted)
            for name in sorted(files):
                if not name.startswith(".") and here / name not in self.ours:
                    yield from self._opened(File(within / name, _unless_a_link(Path(parent, name))), 0)
        for error in closed:
            if Path(error.filename) == top:
                raise ValueError(f"{top} cannot be read")
            within = PurePosixPath(Path(error.filename).relative_to(top).as_posix())
            yield File(within, fault=f"it cannot be read ({error.strerror})")

    def _opened(self, file: File, depth: int, ceiling: _Ceiling | None = None) -> list[File]:
        """The file, or if it is a zip, what it holds. It is inside `depth` zips, and the innermost has the `ceiling`.

        A zip in the download is one student's. Those inside it share its allowance, and if it is refused, nobody
        else's marks suffer.
        """
        if file.name.suffix.lower() != ".zip" or file.path is None:
            return [file]
        if ceiling and depth > 1:
            return list(self._in_zip(file.path, file.name, depth + 1, ceiling))
        try:
            own = self._ceiling(ONE_STUDENT if depth else WHOLE_CLASS)
            return [File(file.name, is_folder=True), *self._in_zip(file.path, file.name, depth + 1, own)]
        except ArchiveError as error:
            return [File(file.name, fault=str(error))]

    def _in_zip(self, path: Path, name: PurePosixPath, depth: int, ceiling: _Ceiling) -> Iterator[File]:
        if depth > DEEPEST:
            raise ArchiveError(f"it has zips more than {DEEPEST} deep")
        with _unless_damaged():
            archive = zipfile.ZipFile(path)
        with archive:
            members = [(m, found) for m in archive.infolist() if (found := _member_name(m.filename))]
            wanted = {m for m, found in members if found.suffix.lower() in UNPACKED and not m.is_dir()}
            self._count(len(members), sum(member.file_size for member in wanted), ceiling)
            for member, found in sorted(members, key=lambda pair: pair[1]):
                place = self._unpacked(archive, member) if member in wanted else None
                yield from self._opened(File(name / found, place, is_folder=member.is_dir()), depth, ceiling)

    def _unpacked(self, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Path:
        if member.flag_bits & 1:
            raise ArchiveError("it needs a password")
        with (
            _unless_damaged(),
            archive.open(member) as packed,
            (place := next(self.places)).open("wb") as file,
        ):
            shutil.copyfileobj(packed, file)  # which stops at the size that the zip declares
        return place

    def _ceiling(self, allowance: Allowance) -> _Ceiling:
        return _Ceiling(self.files + allowance.files, self.bytes + allowance.megabytes * 10**6, allowance)

    def _count(self, files: int, size: int, ceiling: _Ceiling) -> None:
        """Refuse a zip by what it declares, before any of it is unpacked."""
        if self.files + files > ceiling.files:
            raise ArchiveError(f"it holds more than {ceiling.allowance.files:,} files")
        if self.bytes + size > ceiling.bytes:
            raise ArchiveError(f"it unpacks to more than {ceiling.allowance.megabytes:,} MB")
        self.files, self.bytes = self.files + files, self.bytes + size
        if self.files > WHOLE_CLASS.files or self.bytes > WHOLE_CLASS.megabytes * 10**6:
            raise ValueError(
                f"the zips together hold more than {WHOLE_CLASS.files:,} files or {WHOLE_CLASS.megabytes:,} MB"
            )


@contextlib.contextmanager
def _unless_damaged() -> Iterator[None]:
    """A damaged zip makes `zipfile` and its decompressors raise errors of many kinds. A full disk is not its fault."""
    try:
        yield
    except Exception as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise ArchiveError(f"it is damaged, or is not a zip that Python can open ({error})") from None


def _member_name(text: str) -> PurePosixPath | None:
    """A name from a zip, which now leads only downwards. Clutter has none."""
    if len(text) > LONGEST_NAME:
        raise ArchiveError(f"it holds a name of more than {LONGEST_NAME:,} characters")
    parts = [part for part in re.split(r"[/\\]", text) if part not in ("", ".", "..")]
    is_clutter = not parts or _CLUTTER.intersection(parts) or parts[-1].startswith(".")
    return None if is_clutter else PurePosixPath(*parts)


def _unless_a_link(path: Path) -> Path | None:
    """A link could bring one of the lecturer's own files into the sandbox, or onto a page."""
    return None if path.is_symlink() and path.suffix.lower() not in (".ipynb", ".zip") else path
