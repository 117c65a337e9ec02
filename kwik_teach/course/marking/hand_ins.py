"""Who handed in each notebook, and what came with it. Canvas and Moodle put that in the names of the files."""

import filecmp
import functools
import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from kwik_teach.course import work_folder
from kwik_teach.course.marking.archives import File

MOST_NOTEBOOKS = 100  # from one student of a platform

# As in doejane_LATE_1234_56789_sheet.ipynb, and Jane Doe_1234_assignsubmission_file_/sheet.ipynb.
_CANVAS = re.compile(
    r"(?:(?P<name>\S*?)_)??(?:(?:LATE|late)_)?(?P<id>[1-9]\d*|anon_[A-Za-z\d]+)_"
    r"(?:[1-9]\d*_(?P<file>.+)|text\.html|link\.html)"
)
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
_COPY = re.compile(r" ?\(\d+\)$")  # what a browser adds to a second download
_RESUBMITTED = re.compile(r"-\d+(?=\.py$)")  # and what Canvas adds to a second upload


class Student(NamedTuple):
    name: str
    id: str = ""  # the platform's number, if it gave one


class HandIn(NamedTuple):
    """A notebook, or what a student handed in without one."""

    student: Student
    name: PurePosixPath  # from the top of the download
    own_name: PurePosixPath  # from the student's own file or folder
    notebook: Path | None
    beside: dict[str, Path]  # the files that can be read, by their names from the notebook's folder
    others: list[str]  # the student's files that are not notebooks or modules
    fault: str = ""  # why there is no notebook

    @property
    def is_late(self) -> bool:
        """Canvas says so in the name. Moodle does not."""
        return bool(
            self.student.id and re.search(f"(?i)(^|_)late_{re.escape(self.student.id)}_", str(self.own_name))
        )


class _Owned(NamedTuple):
    file: File
    own_name: PurePosixPath
    as_saved: PurePosixPath  # as it was on the student's machine


def find(files: Iterable[File]) -> tuple[list[HandIn], list[PurePosixPath]]:
    """Every hand-in, and the names of the files that are nobody's or are the book's own."""
    listed = list(_distinct(files))
    owned: dict[Student, list[_Owned]] = defaultdict(list)
    loose, top = [], _common_folder(listed)
    on_a_platform = {file: found for file in listed if (found := _on_a_platform(file))}
    platform_folders = {folder for _, one in on_a_platform.values() for folder in _above(one)}
    for file in listed:
        if file.is_folder and (file.name in platform_folders or top.is_relative_to(file.name)):
            continue
        if found := on_a_platform.get(file) or _by_its_place(file, top):
            owned[found[0]].append(found[1])
        else:
            loose.append(file)
    _join_namesakes(owned)
    shared = {file.name.name: file.path for file in loose if file.path}
    hand_ins = [one for student, own in owned.items() for one in _handed_in(student, own, shared)]
    used = {hand_in.name for hand_in in hand_ins}
    unused = [file.name for file in listed if _is_notebook(file) and file.name not in used]
    return _told_apart(hand_ins), sorted([*unused, *[file.name for file in loose]])


def _distinct(files: Iterable[File]) -> Iterator[File]:
    """Two downloads may overlap. A file that is in both counts once, and a different one gets another name."""
    seen: dict[PurePosixPath, File] = {}
    for file in files:
        names = (file.name.with_stem(f"{file.name.stem} ({n})") for n in itertools.count(2))
        name = next(n for n in itertools.chain([file.name], names) if n not in seen or _same(seen[n], file))
        if name not in seen or file.fault:
            seen[name] = file._replace(name=name)
    yield from seen.values()


def _same(first: File, second: File) -> bool:
    return not (first.path and second.path) or filecmp.cmp(first.path, second.path, shallow=False)


def _common_folder(files: list[File]) -> PurePosixPath:
    """The folder or zip that the whole class is in, as when a folder has been zipped. It is nobody's own."""
    top = PurePosixPath()
    while sum(map(_is_notebook, files)) > 1:
        below = [file.name.relative_to(top).parts for file in files if top in file.name.parents]
        folders = {parts[0] for parts in below if len(parts) > 1}
        rest = [f for f in files if f.name.parent == top and f.name.name not in folders]
        if len(folders) != 1 or any(f.is_folder or f.fault or _is_notebook(f) for f in rest):
            break
        top /= folders.pop()
    return top


def _on_a_platform(file: File) -> tuple[Student, _Owned] | None:
    for i, part in enumerate(file.name.parts):
        if found := _MOODLE.fullmatch(part) or _CANVAS.fullmatch(part):
            as_saved = PurePosixPath(_RESUBMITTED.sub("", found["file"] or ""), *file.name.parts[i + 1 :])
            name = found["name"] or found["id"]
            return Student(name, found["id"]), _Owned(file, PurePosixPath(*file.name.parts[i:]), as_saved)
    return None


def _above(owned: _Owned) -> Sequence[PurePosixPath]:
    """The folders that hold the student's own file or folder, innermost first."""
    return owned.file.name.parents[len(owned.own_name.parts) - 1 :]


def _by_its_place(file: File, top: PurePosixPath) -> tuple[Student, _Owned] | None:
    """Each folder, zip or notebook at the top of the download is one student's."""
    if top not in file.name.parents:
        return None
    own_name = file.name.relative_to(top)
    first, *rest = own_name.parts
    if not (rest or file.is_folder or file.fault or _is_notebook(file)):
        return None
    name = _COPY.sub("", re.sub(r"(?i)\.(zip|ipynb)$", "", first))
    return Student(name), _Owned(file, own_name, PurePosixPath(*rest or [first]))


def _join_namesakes(owned: dict[Student, list[_Owned]]) -> None:
    """A loose file that has the name or the number of one student on the platform is that student's."""
    on_the_platform = [student for student in owned if student.id]
    for loose in [student for student in owned if not student.id]:
        same = [s for s in on_the_platform if loose.name.casefold() in (s.name.casefold(), s.id)]
        if len(same) == 1:
            top = owned[same[0]][0].own_name.parts[0]
            owned[same[0]] += [one._replace(own_name=top / one.own_name) for one in owned.pop(loose)]


def _handed_in(student: Student, own: list[_Owned], shared: dict[str, Path]) -> list[HandIn]:
    """A hand-in for each of the student's notebooks, and each zip that could not be opened; or else one to say so."""
    files = [one for one in own if not (one.file.is_folder or _is_notebook(one.file))]
    others = [str(one.as_saved) for one in files if one.as_saved.name and one.as_saved.suffix != ".py"]
    others += [
        one.own_name.name for one in files if not one.as_saved.name
    ]  # text that was typed into the platform
    notebooks = [one for one in own if _is_notebook(one.file) and not _is_the_books(one.file)]
    first, top = own[0], PurePosixPath(own[0].own_name.parts[0])
    whole = HandIn(student, PurePosixPath(*_above(first)[0].parts, top), top, None, {}, others)
    if student.id and len(notebooks) > MOST_NOTEBOOKS:
        return [whole._replace(fault=f"there are more than {MOST_NOTEBOOKS} notebooks")]

    @functools.cache
    def under(folder: PurePosixPath) -> dict[str, Path]:
        near = [one for one in files if folder in one.as_saved.parents]
        return {str(one.as_saved.relative_to(folder)): one.file.path for one in near if one.file.path}

    found = [
        whole._replace(name=file.name, own_name=name, fault=file.fault) for file, name, _ in own if file.fault
    ]
    for file, name, as_saved in notebooks:
        is_loose = len(name.parts) == 1 and not student.id
        beside = shared if is_loose else under(PurePosixPath()) | under(as_saved.parent)
        found.append(HandIn(student, file.name, name, file.path, beside, others))
    is_the_books = student.name in work_folder.PARTS and any(_is_notebook(one.file) for one in own)
    nothing = whole._replace(beside=under(PurePosixPath()), fault="there is no notebook")
    return found if found or is_the_books else [nothing]


def _is_notebook(file: File) -> bool:
    return file.name.suffix.lower() == ".ipynb" and not file.is_folder


def _is_the_books(file: File) -> bool:
    """Whether it is an unedited notebook of a work folder, which a student may well have zipped whole."""
    in_a_part = file.name.parent.name in {PurePosixPath(part).name for part in work_folder.PARTS}
    return bool(in_a_part and file.path and work_folder.is_unedited(file.path))


def _told_apart(hand_ins: list[HandIn]) -> list[HandIn]:
    """In order of name. Two students who share a name have their numbers added to it."""
    count = Counter(student.name for student in {hand_in.student for hand_in in hand_ins})

    def renamed(student: Student) -> Student:
        is_shared = count[student.name] > 1 and student.id
        return student._replace(name=f"{student.name} ({student.id})") if is_shared else student

    named = [hand_in._replace(student=renamed(hand_in.student)) for hand_in in hand_ins]
    return sorted(named, key=lambda hand_in: (hand_in.student.name.casefold(), hand_in.name))
