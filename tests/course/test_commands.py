import os
import subprocess
import sys

import nbformat
import pytest

from kwik_teach.cli import main
from kwik_teach.course.authoring.texts import is_stale, notebooks

SHEET = """# ε, δ and ⊥: [the chapter](../chapters/x.ipynb)

<!-- BEGIN SOLUTION -->
SECRET proof
<!-- END SOLUTION -->

```{code-cell}
def answer():
    # BEGIN SOLUTION
    return "SECRET"
    # END SOLUTION


print("ε δ ⊥")
```
"""


def write_text(root, content, part="exercises"):
    path = root / part / "text" / "x.md"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode())
    return path


def test_mistakes_get_one_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "taken").write_text("")
    with pytest.raises(SystemExit, match=r"kwik-teach: .*taken"):
        main(["init", "taken"])
    with pytest.raises(SystemExit, match="clone of the book"):
        main(["build"])
    write_text(tmp_path, SHEET)
    with pytest.raises(SystemExit, match="no text called y"):
        main(["build", "y"])


def test_a_windows_file_builds_in_an_ascii_locale_to_the_same_bytes_and_leaks_no_solution(
    tmp_path, monkeypatch
):
    write_text(tmp_path, "\ufeff" + SHEET.replace("\n", "\r\n"))
    ascii_only = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-c", "from kwik_teach.cli import main; main()", "build"]
    subprocess.run(command, cwd=tmp_path, env=ascii_only, check=True, capture_output=True)
    student, solutions = tmp_path / "exercises" / "x.ipynb", tmp_path / "exercises" / "solutions" / "x.ipynb"
    first = student.read_bytes()
    assert b"SECRET" not in first
    assert nbformat.read(solutions, 4).cells[-1].outputs[0].text == "ε δ ⊥\n"
    assert solutions.read_bytes().count(b"SECRET") == 2
    assert b"](../../chapters/x.ipynb)" in solutions.read_bytes()

    monkeypatch.chdir(tmp_path)
    write_text(tmp_path, SHEET)
    main(["build", "x"])
    assert student.read_bytes() == first


@pytest.mark.parametrize("old", ["# END SOLUTION", "# BEGIN SOLUTION", "<!-- END SOLUTION -->"])
@pytest.mark.parametrize("new", ["", "#begin solution"])
def test_a_lost_or_misspelt_marker_is_an_error_and_not_a_leak(tmp_path, old, new):
    with pytest.raises(ValueError, match="markers do not pair up"):
        list(notebooks(write_text(tmp_path, SHEET.replace(old, new))))


def test_a_failed_build_keeps_the_old_notebook(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_text(tmp_path, "```{code-cell}\n1 / 0\n```\n", "chapters")
    (tmp_path / "chapters" / "x.ipynb").write_text("old")
    with pytest.raises(SystemExit, match="ZeroDivisionError"):
        main(["build"])
    assert (tmp_path / "chapters" / "x.ipynb").read_text() == "old"


def test_drift_is_about_cells_and_not_about_timestamps(tmp_path):
    text = write_text(
        tmp_path, '# Title\n\n+++ {"slide": "notes"}\n\nAside\n\n+++\n\n<details>\n', "chapters"
    )
    [(path, notebook)] = notebooks(text)
    assert [cell.metadata.slideshow.slide_type for cell in notebook.cells] == ["slide", "notes", "skip"]
    path.write_bytes(b"\xef\xbb\xbf" + nbformat.writes(notebook).replace("\n", "\r\n").encode())
    os.utime(path, (0, 0))
    assert not is_stale(*next(notebooks(text)))
    text.write_text(text.read_text().replace("Aside", "Edited"))
    assert is_stale(*next(notebooks(text)))
