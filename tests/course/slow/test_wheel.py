"""The built wheel, installed beside the dependencies that are already here and used from a far folder."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder
from printed_pages import Printed

from kwik_teach.course.content import BOOK
from kwik_teach.course.work_folder import RECORD

HANDED_OUT = ["chapters/*.ipynb", "lectures/*.ipynb", "exercises/*.ipynb"]
LITTER = [
    "lectures/.ipynb_checkpoints/a-checkpoint.ipynb",
    "exercises/.ipynb_checkpoints/a-checkpoint.ipynb",
    "exercises/solutions/.ipynb_checkpoints/a-checkpoint.ipynb",
]


def files(root, *patterns):
    return {path.relative_to(root).as_posix() for pattern in patterns for path in root.glob(pattern)}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from a copy of the checkout in which somebody has been using JupyterLab."""
    clone = tmp_path_factory.mktemp("clone")
    shutil.copytree(
        BOOK, clone, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".*", "__pycache__", "venv")
    )
    for name in LITTER:
        (clone / name).parent.mkdir()
        (clone / name).touch()
    [path] = WheelBuilder(str(clone)).build(directory=str(clone / "dist"), versions=["standard"])
    return path


def test_the_wheel_has_the_notebooks_and_the_records_but_no_texts_of_sheets_or_checkpoints(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    notebooks = files(BOOK, *HANDED_OUT, "exercises/solutions/*.ipynb")
    shipped = {name.removeprefix("kwik_teach/_content/") for name in names if "/_content/" in name}
    examiners = files(BOOK, "exercises/checks/*.py", "exercises/homework/example.*")
    assert shipped == notebooks | examiners | files(BOOK, "chapters/text/*")  # for a homework's links
    assert files(BOOK, "kwik_teach/**/*.py", "kwik_teach/studies/**/*.json") <= names
    assert "kwik_teach/course/first_edition.json" in names
    extension = {name.partition("share/jupyter/labextensions/kwik-teach/")[2] for name in names}
    assert files(BOOK / "etc/labextension", "**/*.*") <= extension
    assert any(name.endswith("overrides.d/kwik-teach.json") for name in names)


def test_the_installed_book_fills_a_folder_and_runs_a_notebook(wheel, tmp_path):
    prefix, far = tmp_path / "prefix", tmp_path / "far away é"
    far.mkdir()
    subprocess.run(
        [sys.executable, "-m", "installer", "--no-compile-bytecode", "--prefix", prefix, wheel], check=True
    )
    [package], [command] = prefix.rglob("kwik_teach"), prefix.glob("*/kwik-teach*")
    (package / "_content/chapters/installed.ipynb").touch()  # to tell this copy from the checkout
    there = {"cwd": far, "env": os.environ | {"PYTHONPATH": str(package.parent)}, "check": True}

    subprocess.run([command, "init"], **there)
    expected = files(BOOK, *HANDED_OUT) | {"chapters/installed.ipynb", RECORD}
    assert files(far / "kwik-book", "**/*.*") == expected
    assert not any(b"Rubric" in path.read_bytes() for path in (far / "kwik-book/exercises").iterdir())
    for words in ["assign", "mine", "--example"], ["assign", "mine"]:
        subprocess.run([command, *words], **there)
    assert b"episode_return" in (far / "mine.ipynb").read_bytes()
    nbval = ["-m", "pytest", "-q", "--nbval", "--nbval-current-env", "-p", "no:hypothesispytest"]
    subprocess.run([sys.executable, *nbval, "kwik-book/exercises/05a_kwik.ipynb"], **there)


def test_the_installed_book_makes_its_site(wheel, tmp_path):
    prefix, far = tmp_path / "prefix", tmp_path / "far away é"
    far.mkdir()
    subprocess.run(
        [sys.executable, "-m", "installer", "--no-compile-bytecode", "--prefix", prefix, wheel], check=True
    )
    [package], [command] = prefix.rglob("kwik_teach"), prefix.glob("*/kwik-teach*")
    for path in [*package.glob("_content/chapters/*.ipynb"), *package.glob("_content/lectures/*.ipynb")]:
        if path.stem != "00_contents":  # to draw every figure again would take minutes
            path.write_bytes(path.read_bytes().replace(b"views", b"installed"))
    environment = os.environ | {"PYTHONPATH": str(package.parent), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    subprocess.run([command, "site", "public"], cwd=far, env=environment, check=True)

    site = far / "public"
    notebooks = files(BOOK, "chapters/*.ipynb", "exercises/*.ipynb", "lectures/*.ipynb")
    assert {name.replace(".ipynb", ".html") for name in notebooks} <= files(site, "*/*.html")
    assert b"installed.figure(" in (site / "chapters/02_mdps.ipynb").read_bytes()
    assert 'class="kwik-live"' in (site / "index.html").read_text("utf-8")
    assert len(files(site, "pictures/00_contents/*.webp")) == 13


def test_the_installed_book_makes_a_pdf(wheel, tmp_path):
    prefix, far = tmp_path / "prefix", tmp_path / "far away é"
    far.mkdir()
    subprocess.run(
        [sys.executable, "-m", "installer", "--no-compile-bytecode", "--prefix", prefix, wheel], check=True
    )
    [package], [command] = prefix.rglob("kwik_teach"), prefix.glob("*/kwik-teach*")
    first = package / "_content/chapters/00_contents.ipynb"
    first.write_bytes(first.read_bytes().replace(b"five-minute", b"well-installed"))
    environment = os.environ | {"PYTHONPATH": str(package.parent), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    subprocess.run([command, "pdf", "tour.pdf", "00"], cwd=far, env=environment, check=True)

    pdf = Printed(far / "tour.pdf")
    assert "A well-installed tour" in pdf.bookmarks()
    assert pdf.objects("drawing")
    assert "Drawn for" in pdf.text
