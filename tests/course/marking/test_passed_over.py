"""Work that is in a notebook is marked, or else the status points to it."""

import json
import re

import pytest
from made_up_class import BLANK, SOLVED, edited, hand_in, mark_all, scores

from kwik_teach.course.checking import exercises
from kwik_teach.course.content import BOOK
from kwik_teach.course.marking import submissions

ANSWER = "def stubborn_game(n):\n    return 2**n - 1, sorted(range(1, 2**n), key=int.bit_count, reverse=True)"
WRONG = "def stubborn_game(n):\n    return 0, [1]"
RENAMED = ANSWER.replace("stubborn_game", "mine")
FILE = f"%%writefile answer.py\n{ANSWER}"
PASSED_OVER = r"answer passed over in cell \d+ \(stubborn_game\)"
OTHER_SHEET = json.loads((BOOK / "exercises/solutions/05b_noisy_kwik.ipynb").read_bytes())["cells"]


def with_cells(notebook, *cells):
    return json.dumps({"cells": [*json.loads(notebook)["cells"], *cells]})


def indented(code):
    return re.sub("(?m)^", "    ", code)


MARKED = {
    "written and run": [FILE, "%run answer.py"],
    "run with options": [FILE, "%run -i answer"],
    "written and imported": ["import json", FILE, "from answer import *"],
    "a name with a space": [f"%%file 'my answer.py'\n{ANSWER}", '%run "my answer.py"'],
    "appended": ["%%writefile a.py\nimport math\n", f"%%writefile -a a.py\n{ANSWER}", "%run a.py"],
    "captured and timed": [f"%%capture\n%%time\n{ANSWER}"],
    "three wrappers": [f"\n%%time\r\n\r\n%%capture --no-stderr out\r\n%%prun -q\r\n{ANSWER}"],
    "captured while written": [f"%%capture\n{FILE}", "%%time\n%run answer.py"],
    "a comment above the magic": [f"# mine\n%%time\n{ANSWER}"],
    "profiled": [RENAMED, "%prun stubborn_game = mine"],
    "as a script": [f"if __name__ == '__main__':\n{indented(ANSWER)}"],
    "among other magics": ["%%html\n<b>Mine</b>", ANSWER, "%%timeit\nstubborn_game(2)"],
    "mended later": [WRONG, ANSWER],
}
FLAGGED = {
    "written and never run": edited(BLANK, FILE),
    "timed many times": edited(BLANK, f"%%timeit\n{ANSWER}"),
    "in another Python": edited(BLANK, f"%%python\n{ANSWER}"),
    "run by the shell": edited(BLANK, FILE, "!python answer.py"),
    "above the stub": edited(BLANK, first=[ANSWER]),
    "above a wrong answer": edited(BLANK, ANSWER, WRONG),
    "in a function": edited(BLANK, f"def main():\n{indented(ANSWER)}"),
    "in a string": edited(BLANK, f"'''\n{ANSWER}\n'''"),
    "under another name": edited(BLANK, RENAMED, 'check("stubborn_game", mine)'),
    "in Markdown": with_cells(BLANK, {"cell_type": "markdown", "source": f"```python\n{ANSWER}\n```"}),
    "in a raw cell": with_cells(BLANK, {"cell_type": "raw", "source": ANSWER}),
}
OTHERS = {  # name: (content, marks, a pattern for the status)
    "two sheets": (
        with_cells(SOLVED, *OTHER_SHEET),
        "1" * 8,
        "sheets 05a_kwik and 05b_noisy_kwik in one notebook",
    ),
    "05a_kwik and more": (with_cells(BLANK, *OTHER_SHEET), "00001111", "sheets .*"),
    "one task of another sheet": (
        edited(SOLVED, "def policy_q(*arguments):\n    return 1"),
        "1111",
        r"answer passed over in cell \d+ \(policy_q\)",
    ),
    "misspelt": (
        edited(SOLVED, replace=(r"(?m)^check.*|(?<=def stubborn)_", "")),
        "1011",
        "no definition in .*",
    ),
    "a file left at home": (edited(BLANK, "%run answer.py"), "0000", "error in cell .*"),
    "an extension": (edited(BLANK, "%%cython\ndef helper(): pass"), "0000", "error in cell .*"),
    "never loaded": (edited(BLANK, "%load answer.py"), "0000", "error in cell .*"),
    "stored elsewhere": (edited(BLANK, "%store -r"), "0000", "error in cell .*"),
}
CLASS = {
    **{name: (edited(BLANK, *cells), "0100", "ok") for name, cells in MARKED.items()},
    **{name: (content, "0000", PASSED_OVER) for name, content in FLAGGED.items()},
    **OTHERS,
}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    return mark_all(tmp_path_factory.mktemp("class"), {name: entry[0] for name, entry in CLASS.items()})


@pytest.mark.parametrize("name", CLASS)
def test_work_is_marked_or_flagged(marked, name):
    _, expected, status = CLASS[name]
    assert scores(marked[name]) == expected
    assert re.fullmatch(status, marked[name].status)


@pytest.mark.parametrize("path", sorted((BOOK / "exercises").glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_stub_is_no_answer_and_a_solution_is_one(path):
    assert submissions.read(path).answers == {}
    answers = submissions.read(path.parent / "solutions" / path.name).answers
    tasks = [name for name, task in exercises().items() if task.sheet == path.stem]
    assert {task: len(cells) for task, cells in answers.items()} == dict.fromkeys(tasks, 1)


def test_an_answer_below_the_stubs_raise_is_shown_that_line(tmp_path):
    [marks] = mark_all(
        tmp_path, {"a": edited(BLANK, ANSWER.replace(":\n", ":\n    raise NotImplementedError\n"))}
    ).values()
    assert "in stubborn_game:\n        raise NotImplementedError" in marks.verdicts["stubborn_game"].reason


def test_the_files_name_breaks_a_tie_between_parts_of_sheets(tmp_path):
    both = edited('{"cells": []}', "def policy_q(): pass", ANSWER)
    hand_in(tmp_path, {"x.ipynb": both, "my 02_mdps.ipynb": both})
    assert list(submissions.read(tmp_path / "my 02_mdps.ipynb").sheets) == ["02_mdps"]
    assert list(submissions.read(tmp_path / "x.ipynb").sheets) == ["02_mdps", "05a_kwik"]
