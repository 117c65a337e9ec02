"""Each command, given the wrong place or option, names the cause before it does any work, and changes nothing."""

import errno
import os
import socket
import tempfile
from pathlib import Path

import pytest

from kwik_teach.cli import main, parser, with_command
from kwik_teach.course.publishing.export_folder import publish

COMMANDS = [*parser()[1], "--help"]
WRITERS = [
    "lab {}",
    "init {}",
    "slides {}",
    "site {}",
    "grade class --out {}/marks.csv",
    "reproduce tournament --out {}",
]
SLOW_STEPS = [
    "course.lab.open_lab",
    "course.publishing.site._notebook_pages",
    "course.publishing.slides.decks",
    "course.marking.marker.mark",
    "course.authoring.building.executed",
    "studies.experiment.Experiment.perform",
]


@pytest.fixture
def refusal(tmp_path, monkeypatch):
    """Runs a command in a folder with a few things in it, and returns the error."""
    monkeypatch.chdir(tmp_path)
    for name in "taken", "class/a.ipynb", "out/mine.txt", "chapters/text/x.md":
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("mine")

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    def refused(command):
        before = contents()
        with pytest.raises(SystemExit) as stopped:
            main(command.split())
        assert contents() == before
        assert "\n" not in stopped.value.code
        return stopped.value.code

    return refused


@pytest.fixture
def at_once(monkeypatch):
    for step in SLOW_STEPS:
        monkeypatch.setattr(f"kwik_teach.{step}", lambda *_, **__: pytest.fail("the work began"))


@pytest.mark.usefixtures("at_once")
@pytest.mark.parametrize("command", WRITERS)
@pytest.mark.parametrize("place", ["taken", "taken/below"])
def test_a_file_in_place_of_a_folder(refusal, command, place):
    assert refusal(command.format(place)) == "kwik-teach: taken is not a folder"


@pytest.mark.usefixtures("at_once")
@pytest.mark.parametrize("command", [*WRITERS, "build"])
def test_a_read_only_folder(refusal, monkeypatch, command):
    def denied(dir):  # simulated, since root may write anywhere
        raise PermissionError(errno.EACCES, "Permission denied", f"{dir}/scratch")

    monkeypatch.setattr(tempfile, "TemporaryFile", denied)
    folder = Path("chapters" if command == "build" else "out").absolute()
    assert refusal(command.format("out")) == f"kwik-teach: cannot write in {folder}: Permission denied"


@pytest.mark.usefixtures("at_once")
@pytest.mark.parametrize("kind", ["site", "slides"])
@pytest.mark.parametrize(
    "ledger",
    [
        b"",
        b'{"format": 1, "fi',
        b"\xff\xfe\x00",
        b"[]",
        b'{"format": 1, "files": [1]}',
        b'{"format": 2, "files": {}}',
    ],
)
def test_a_damaged_ledger(refusal, kind, ledger):
    Path("out", f".kwik-teach-{kind}.json").write_bytes(ledger)
    cause = "in format 2" if b'"format": 2' in ledger else "damaged"
    assert f".kwik-teach-{kind}.json is {cause}" in refusal(f"{kind} out")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("check lost.ipynb", "lost.ipynb is not a file"),
        ("check class", "`grade` marks a folder"),
        ("grade lost", "lost is not a folder"),
        ("grade taken", "`check` marks one notebook"),
        ("grade class --jobs 0", "--jobs must be at least 1"),
        ("reproduce tournament --out new --jobs 0", "--jobs must be at least 1"),
        ("reproduce tournament --out new --seeds 0", "--seeds must be between 1 and"),
        ("reproduce turnament --out new", "'tournament'"),
        ("build lost", "no text called lost"),
    ],
)
def test_a_missing_file_or_a_bad_option(refusal, command, cause):
    assert cause in refusal(command)


def test_a_class_folder_that_cannot_be_read_is_not_called_empty(refusal, monkeypatch):
    def walk(folder, onerror):
        onerror(PermissionError(errno.EACCES, "Permission denied", str(folder)))
        return []

    monkeypatch.setattr(os, "walk", walk)
    assert refusal("grade class") == "kwik-teach: class cannot be read"


@pytest.mark.parametrize("text", [b"caf\xe9", b'+++ {"slide": notes}\n\nAside\n'])
def test_a_text_that_cannot_be_read_is_named(refusal, text):
    Path("chapters/text/x.md").write_bytes(text)
    assert "x.md: " in refusal("build")


@pytest.mark.usefixtures("at_once")
def test_a_scheduler_that_is_not_there(refusal):
    with socket.socket() as ours:  # bound, so that nobody else has the port, but not listening
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        assert f"cannot reach a Dask scheduler at {address}" in refusal(
            f"reproduce tournament --out new --scheduler {address}"
        )


@pytest.mark.usefixtures("at_once")
@pytest.mark.parametrize(
    ("typed", "meant"),
    [("grdae", "grade"), ("lba", "lab"), ("SITE", "site"), ("slide", "slides"), ("help", "--help")],
)
def test_a_mistyped_command_makes_no_folder(refusal, typed, meant):
    assert f"did you mean {meant}?" in refusal(typed)
    assert with_command([f"./{typed}"], COMMANDS) == ["lab", f"./{typed}"]
    Path(typed).mkdir()
    assert with_command([typed], COMMANDS) == ["lab", typed]


@pytest.mark.parametrize(
    "words", [[], ["course"], ["kwik-book"], ["notes"], ["--port", "0"], ["--solutions"]]
)
def test_other_first_words_are_for_lab(words):
    assert with_command(words, COMMANDS) == ["lab", *words]


def test_a_file_in_place_of_a_subfolder_stops_an_export_before_it_writes_anything(tmp_path):
    (tmp_path / "api").write_text("mine")
    with pytest.raises(NotADirectoryError, match="api is not a folder"):
        publish({"a.html": b"1", "api/b.html": b"1"}, tmp_path, "site")
    assert [path.name for path in tmp_path.iterdir()] == ["api"]
