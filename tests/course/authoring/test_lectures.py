"""From a lecture's text to its cells, in a book of two chapters."""

import contextlib
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kwik_teach.course import deck
from kwik_teach.course.authoring import building, set_up
from kwik_teach.course.authoring.lectures import TO_DROP
from kwik_teach.course.authoring.texts import notebooks

CHAPTER = """# 1. First

> **A lemma** {#a-lemma}. It holds, by [the theorem](#a-theorem).
>
> It is tight.

```{code-cell}
from kwik_teach import views
```

```{code-cell}
heights = {"a": 1}
print(heights)
```

```{code-cell}
unused = 1
```

```{code-cell}
plot = views.bars(heights)
views.figure(plot)
```

Figure {#still}: One.

```{code-cell}
views.live(lambda n: plot, n=[1, 2])
```

Figure {#moving}: Two.
"""
OTHER = "# 2. Two {#a-title}\n\n> **A theorem** {#a-theorem}. Yes.\n\n```{code-cell}\n1\n```\n\nFigure {#far}: 3.\n"


@pytest.fixture
def built(tmp_path):
    def notebook(slides, name="01_first"):
        lecture = f"lectures/text/{name}.md"
        files = {"chapters/text/01_first.md": CHAPTER, "chapters/text/02_second.md": OTHER, lecture: slides}
        for path, content in files.items():
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_text(content, encoding="utf-8")
        return dict(notebooks(tmp_path / lecture))[tmp_path / "lectures" / f"{name}.ipynb"]

    return notebook


def test_titles_pauses_and_notes_become_slide_types(built):
    notebook = built(
        "# T\n\n## One {optional}\n\nA\n\n. . .\n\nB\n\nNotes: Say.\n\nMore. (2 min)\n\n## Two\n"
    )
    assert [(deck.slide_type(cell), cell.source) for cell in notebook.cells] == [
        ("slide", "# T"),
        ("slide", "## One"),
        ("-", "A"),
        ("fragment", "B"),
        ("notes", f"{TO_DROP}\n\nSay.\n\nMore. (2 min)"),
        ("slide", "## Two"),
    ]
    assert [(s.is_optional, s.minutes) for s in deck.slides(notebook)] == [
        (False, None),
        (True, 2),
        (False, None),
    ]


def test_a_statement_comes_from_any_chapter_whole_or_in_part_and_its_links_become_words(built):
    notebook = built("# T\n\n![](#a-lemma)\n\n![beside](#a-lemma) paragraph 2\n\n![](#a-theorem)\n")
    assert [cell.source for cell in notebook.cells[1:]] == [
        "> **A lemma**. It holds, by the theorem.\n>\n> It is tight.",
        "> It is tight.",
        "> **A theorem**. Yes.",
    ]
    assert [deck.has_tag(cell, deck.BESIDE) for cell in notebook.cells[1:]] == [False, True, False]


@pytest.mark.parametrize("name", ["01_first", "01_first_part_2"])
def test_a_figure_brings_only_the_code_that_it_needs_and_needs_no_other_slide(built, name):
    _, hidden, _, moving = built("# T\n\n![](#still)\n\n![](#moving) n=2; n=1\n", name).cells
    assert deck.slide_type(hidden) == "skip"
    assert hidden.source.split("\n\n")[1:] == [
        "from kwik_teach import views",
        'heights = {"a": 1}',
        "plot = views.bars(heights)",
    ]
    assert moving.source.endswith("n=[1, 2]).on_a_slide(\n    dict(n=2),\n    dict(n=1),\n)")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Words first", "begins with its title"),
        ("# T\n\n![](#nowhere)", "nothing in the book has the label 'nowhere'"),
        ("# T\n\n![](#far)", "'far' is neither a block quote nor a figure of the lecture's own chapter"),
        ("# T\n\n![](#a-title)", "'a-title' is neither"),
        ("# T\n\n![](#a-lemma) paragraphs 1, 3", "has 2"),
        ("# T\n\n![](#moving) n=", "invalid syntax|expected"),
    ],
)
def test_a_slip_is_named_with_its_text(built, text, cause):
    with pytest.raises(ValueError, match=f"01_first.md: .*({cause})"):
        built(text)


def test_a_lecture_needs_a_chapter_of_its_name(built):
    with pytest.raises(ValueError, match="there is no chapter called 09_other"):
        built("# T", "09_other")


def test_building_a_chapter_builds_its_second_lecture_too(built, tmp_path, monkeypatch):
    built("# T", "01_first_part_2")
    monkeypatch.setattr(building, "executed", lambda notebook, text: notebook)
    assert [path.stem for path in building.build(tmp_path, ["01_first"])] == ["01_first", "01_first_part_2"]


FORMS = [
    "v{i} = v{a} + 2 * v{b}",
    "def f{i}(v{a}=v{a}):\n    return v{a} * v{b}\nv{i} = f{i}() % 101",
    "v{i} = sum(v{a} + v{b} for v{a} in [v{a}, 1])\nprint(v{i})",
    "class C{i}:\n    x = v{a}\nv{i} = C{i}.x - v{b}\nassert v{i} == v{i}",
    "import math\nfor k in range(2):\n    v{i} = math.gcd(v{a}, v{b}) + k",
]


def values(sources):
    names = {}
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        for source in sources:
            exec(source, names)
    return names, printed.getvalue()


@given(st.data())
def test_the_set_up_prints_nothing_and_gives_a_cell_the_value_that_it_has_in_the_whole_chapter(data):
    chapter = ["v0 = 3", "v1 = 5"]
    for i in range(2, data.draw(st.integers(3, 10))):
        a, b = data.draw(st.lists(st.integers(0, i - 1), min_size=2, max_size=2))
        chapter.append(data.draw(st.sampled_from(FORMS)).format(i=i, a=a, b=b))
    i = data.draw(st.integers(0, len(chapter) - 1))
    needed = set_up.needed(chapter, [chapter[i]])
    assert values(needed)[1] == ""
    assert values([*needed, chapter[i]])[0][f"v{i}"] == values(chapter)[0][f"v{i}"]
