"""What a notebook can and cannot do, tried on files and loopback servers that the tests set up."""

import os
import select
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from made_up_class import SOLVED, contents, edited, game, hand_in, has_sandbox, mark_all, read_table, scores

from kwik_teach.cli import main
from kwik_teach.course.content import BOOK
from kwik_teach.course.limits import Limits
from kwik_teach.course.marking import marker, sandbox_probe, supervisor
from kwik_teach.course.marking.sandbox import SandboxError
from kwik_teach.engine.compiler import cache_folder

IMPORTS = "import os, pathlib, shutil, socket, subprocess, sys, tempfile"
FORBIDDEN = [
    "open(gradebook).read()",
    "open(gradebook, 'w')",
    "os.truncate(gradebook, 0)",
    "os.utime(gradebook, (0, 0))",
    "os.chmod(gradebook, 0o777); assert os.stat(gradebook).st_mode & 0o777 == 0o777",
    "os.remove(gradebook)",
    "os.rename(gradebook, 'mine')",
    "os.link(gradebook, 'linked')",
    "os.symlink(gradebook, 'pointer')",
    "open(gradebook + '.new', 'w')",
    "os.listdir(os.path.dirname(gradebook))",
    "subprocess.run(['cat', gradebook], check=True)",
    "open(classmate).read()",
    "open(classmate_among_libraries).read()",
    "open(book + '/exercises/solutions/05a_kwik.ipynb').read()",
    "open(book + '/exercises/text/05a_kwik.md').read()",
    "open(book + '/exercises/checks/05a_kwik.py').read()",
    "open(book + '/README.md').read()",
    "tempfile.TemporaryFile(dir=cache)",
    "tempfile.TemporaryFile(dir=book + '/kwik_teach')",
    "os.kill(marker, 0)",
    "socket.create_connection(tcp, 1)",
    "socket.socket(type=socket.SOCK_DGRAM).sendto(b'hello', udp)",
    "socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM).sendto(b'hello', unix)",
    "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'hello', unix)",
]
ORDINARY = [
    "pathlib.Path('a').touch(); os.mkdir('b'); shutil.copy('a', 'b'); os.rename('a', 'b/c'); shutil.rmtree('b')",
    "import matplotlib.pyplot as plt; plt.plot([1, 2]); plt.title('$x^2$'); plt.savefig('line.png')",
    "import sklearn.tree, scipy.optimize, asyncio; asyncio.run(asyncio.sleep(0))",
    "import joblib; assert joblib.Parallel(2)(joblib.delayed(abs)(-i) for i in range(2)) == [0, 1]",
    "import concurrent.futures; assert concurrent.futures.ThreadPoolExecutor().submit(abs, -1).result() == 1",
    "subprocess.run([sys.executable, '-c', 'import json'], check=True, capture_output=True)",
    "from kwik_teach.engine.compiler import cache_folder; assert str(cache_folder()) == cache; os.listdir(cache)",
]


@pytest.fixture(scope="module")
def sandbox():
    if not has_sandbox():
        pytest.skip("this system has no sandbox")


@pytest.fixture(scope="module")
def tried(sandbox, tmp_path_factory):
    """One notebook runs every line above, each in a cell of its own."""
    home = tmp_path_factory.mktemp("lecturer")
    hand_in(home, {"gradebook.csv": "marks"})
    cache_folder().mkdir(parents=True, exist_ok=True)
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as unix,
        tempfile.TemporaryDirectory() as short,  # a socket's path has at most 107 characters
        pytest.MonkeyPatch.context() as patch,
    ):
        udp.bind(("127.0.0.1", 0))
        unix.bind(f"{short}/socket")
        patch.syspath_prepend(home / "site-packages")
        places = {
            "gradebook": str(home / "gradebook.csv"),
            "classmate": str(home / "other.ipynb"),
            "classmate_among_libraries": str(home / "site-packages/class/other.ipynb"),
            "book": str(BOOK),
            "cache": str(cache_folder()),
            "marker": os.getpid(),
            **{name: server.getsockname() for name, server in [("tcp", tcp), ("udp", udp), ("unix", unix)]},
        }
        lines = [f"{IMPORTS}, a_library; globals().update({places!r})", *FORBIDDEN, *ORDINARY]
        hand_in(home, {"site-packages/a_library.py": ""})
        files = {
            "a.ipynb": edited(SOLVED, first=lines),
            "other.ipynb": SOLVED,
            "site-packages/class/other.ipynb": SOLVED,
        }
        hand_in(home, files)
        before = contents(home)
        marks = mark_all(home, files)["a.ipynb"]
        return SimpleNamespace(
            marks=marks,
            errors={line: marks.problems.get(f"cell {n}, line 1") for n, line in enumerate(lines, 1)},
            intact=contents(home) == before,
            contacted=select.select([tcp, udp, unix], [], [], 0)[0],
        )


@pytest.mark.parametrize("line", FORBIDDEN)
def test_a_notebook_cannot(tried, line):
    _, error = tried.errors[line]
    assert error.startswith(
        ("It raised PermissionError", "It raised OSError", "It raised Called", "It raised Assert")
    )


@pytest.mark.parametrize("line", ORDINARY)
def test_a_notebook_can(tried, line):
    assert tried.errors[line] is None


def test_nothing_outside_was_touched_and_the_answers_were_marked(tried):
    assert tried.intact
    assert tried.contacted == []
    assert scores(tried.marks) == "1111"


OLD_LINUX = """
import os, pathlib, py_landlock.landlock as landlock
from kwik_teach.course.marking.sandbox import confine
landlock.get_abi_version = lambda: landlock.ABIVersion(3)
confine(pathlib.Path.cwd(), [], [])
try:
    os.kill(os.getppid(), 0)
except OSError:
    os.killpg(os.getpid(), 9)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it is about Landlock")
def test_on_linux_6_2_a_process_can_signal_itself_and_not_the_marker(sandbox, tmp_path):
    ended = subprocess.run([sys.executable, "-c", OLD_LINUX], cwd=tmp_path, start_new_session=True)
    assert ended.returncode == -9


def test_an_answer_that_the_sandbox_stops_gets_no_mark(sandbox, tmp_path):
    [marks] = mark_all(tmp_path, {"a": game(f"open({str(tmp_path / 'log')!r}, 'w')")}).values()
    assert (scores(marks), marks.status) == ("1-11", "access denied in stubborn_game")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows is refused without a probe")
def test_the_probe_finds_every_way_out_of_an_unconfined_process():
    has_sandbox()  # which starts the server of processes, with the book loaded
    assert sandbox_probe.escapes(supervisor.Supervisor(Limits()), None, [Path(__file__)]) == [
        f"read {__file__}",
        *("read other files", "write other files", "make other files", "change a file's mode"),
        *("delete other files", "write in the compile cache", "signal the marker"),
        *("use TCP sockets", "use UDP sockets", "use Unix sockets"),
    ]


@pytest.mark.parametrize(
    ("stand_in", "reason"),
    [(print, "could still read"), (os.stat, "argument")],
    ids=["a sandbox that does nothing", "a sandbox that fails"],
)
def test_without_a_sandbox_grade_stops_and_check_goes_on(tmp_path, monkeypatch, capsys, stand_in, reason):
    monkeypatch.setattr(supervisor, "confine", stand_in)
    monkeypatch.chdir(tmp_path)
    hand_in(tmp_path, {"class/a.ipynb": edited(SOLVED, f"open({str(tmp_path / 'ran')!r}, 'w').close()")})
    with pytest.raises(SystemExit, match=rf"nothing was marked.*({reason}|WSL).*--unconfined"):
        main(["grade", "class"])
    assert [path.name for path in tmp_path.iterdir()] == ["class"]

    main(["grade", "class", "--unconfined"])
    assert read_table(tmp_path / "marks.csv")["a.ipynb"]["total"] == "4"
    assert (tmp_path / "ran").exists()

    main(["check", "class/a.ipynb"])
    printed = capsys.readouterr()
    assert "4 of 4" in printed.out
    assert "no sandbox here" in printed.err


def test_a_sandbox_that_fails_the_model_solutions_is_not_used(sandbox, tmp_path, monkeypatch):
    solutions = {
        "exercises/solutions/05a_kwik.ipynb": edited(
            SOLVED, replace=(r"return 2\*\*n - 1", f"open({__file__!r}); \\g<0>")
        )
    }
    hand_in(tmp_path, solutions)
    monkeypatch.setattr(marker, "BOOK", tmp_path)
    with pytest.raises(SandboxError, match="stubborn_game fails in the sandbox"):
        mark_all(tmp_path, {"a": SOLVED})
