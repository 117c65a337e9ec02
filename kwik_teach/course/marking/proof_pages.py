"""For each proof, a page with the rubric and then every student's answer. Nothing that a student wrote can act."""

import base64
import contextlib
import html
import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from kwik_teach.course.files import digest
from kwik_teach.course.marking.archives import PDF, PICTURES
from kwik_teach.course.marking.proofs import Answer, Proof
from kwik_teach.course.marking.reports import number, printable
from kwik_teach.course.marking.rows import COMMENT, Row, shown
from kwik_teach.course.marking.submissions import LARGEST_FILE, Cell
from kwik_teach.course.publishing.assets import TEMPLATES, asset
from kwik_teach.course.publishing.cells import unlinked
from kwik_teach.course.publishing.website.pages import MARKDOWN, formula

LONGEST_ANSWER = 50_000  # characters that are shown, not counting pictures

_IN_THE_TEXT = re.compile(r"data:image/(png|jpeg|gif);base64,([A-Za-z\d+/=]+)")
_IMAGE_TAG = re.compile(r"""<img\b[^<>]{0,200}?\bsrc=["']([^"'<>]{1,500})["'][^<>]{0,200}>""")
_TEX_BRACKETS = re.compile(r"\\\\?\[([^$]{1,2000}?)\\\\?\]|\\\\?\(([^$\n]{1,500}?)\\\\?\)")


def files(rows: Sequence[Row]) -> dict[str, bytes]:
    """The pages and all that they load, by name."""
    proofs = sorted({proof for row in rows for proof, answer in row.answers.items() if answer})
    made = {name: asset(name) for name in ("mathjax.js", "proofs.js")} if proofs else {}
    for proof in proofs:
        listed = [(n, row) for n, row in enumerate(rows, 2) if proof in row.answers]
        text = TEMPLATES.get_template("proofs.html").render(
            proof=proof,
            heading=MARKDOWN.renderInline(proof.heading),
            question=MARKDOWN.render(unlinked(proof.question)),
            model=MARKDOWN.render(unlinked(proof.model)),
            entries=[_entry(n, row, proof, made) for n, row in listed],
        )
        made[f"{proof.sheet}-proof-{proof.number}.html"] = printable(text).encode()
    return made


def _entry(table_row: int, row: Row, proof: Proof, made: dict[str, bytes]) -> dict[str, Any]:
    answer, mark = row.answers[proof], row.numbers()[proof.column]
    pictures = _Pictures(row, made)
    return {
        "row": table_row,
        "student": shown(row.hand_in.student.name),
        "notebook": shown(row.hand_in.name),
        "flags": [*row.doubts, *row.notes, *filter(None, [row.marks.refusal])],
        "others": {shown(name): pictures.copy_of(name) for name in row.hand_in.others[:10]},
        "answer": answer,
        "html": answer and _rendered(answer, pictures),
        "mark": None if mark is None else number(mark),
        "comment": row.words.get(f"{proof.column} {COMMENT}"),
    }


def _rendered(answer: Answer, pictures: "_Pictures") -> str:
    parts, room = [], LONGEST_ANSWER
    for cell in answer.cells:
        text = _IN_THE_TEXT.sub(lambda found: pictures.decoded(found[1], found[2]) or "", cell.source)
        if cell.kind == "markdown":
            prose = _TEX_BRACKETS.sub(_with_dollars, _IMAGE_TAG.sub(r"![](<\1>)", text[:room]))
            parts.append(_STUDENTS_MARKDOWN.render(prose, {"pictures": pictures, "cell": cell}))
        else:
            parts.append(f"<pre><code>{html.escape(text[:room])}</code></pre>")
        if (room := room - len(text)) < 0:
            return (
                "".join(parts)
                + '<p class="flag">This answer is too long to show. The rest is in the notebook.</p>'
            )
    return "".join(parts)


def _with_dollars(found: re.Match[str]) -> str:
    r"""Mathematics between \( and \), or \[ and \], as in LaTeX."""
    return f"$${found[1]}$$" if found[1] else f"${found[2]}$"


class _Pictures:
    """Copies a student's pictures and PDFs to the files that are `made`. Nothing is ever fetched from the network."""

    def __init__(self, row: Row, made: dict[str, bytes]) -> None:
        self.beside, self.made = row.hand_in.beside, made
        self.own: set[str] = set()

    def address(self, source: str, cell: Cell) -> str | None:
        name = unquote(source).removeprefix("./")
        if name in self.own:
            return name
        if name.startswith("attachment:"):
            with contextlib.suppress(AttributeError, KeyError, TypeError):
                bundle = cell.attachments[name.removeprefix("attachment:")]
                kinds = [kind for kind in ("png", "jpeg", "gif") if f"image/{kind}" in bundle]
                return self.decoded(kinds[0], "".join(bundle[f"image/{kinds[0]}"])) if kinds else None
        elif PurePosixPath(name).suffix.lower() in PICTURES:
            return self.copy_of(name)
        return None

    def copy_of(self, name: str) -> str | None:
        """A browser goes by the suffix, so whatever the file holds, it is shown as a picture or a PDF or not at all."""
        if (suffix := PurePosixPath(name).suffix.lower()) in (*PICTURES, PDF) and name in self.beside:
            with contextlib.suppress(OSError):
                if (path := self.beside[name]).stat().st_size <= LARGEST_FILE:
                    return self._kept(path.read_bytes(), suffix)
        return None

    def decoded(self, kind: str, encoded: str) -> str | None:
        try:
            return self._kept(base64.b64decode(encoded), f".{kind}")
        except ValueError:
            return None

    def _kept(self, content: bytes, suffix: str) -> str:
        name = f"pictures/{digest(content)[:16]}{suffix}"
        self.made[name] = content
        self.own.add(name)
        return name


def _picture(_renderer: Any, tokens: Any, i: int, _options: Any, env: dict[str, Any]) -> str:
    source = tokens[i].attrs["src"]
    if address := env["pictures"].address(source, env["cell"]):
        return f'<img src="{address}" loading="lazy" alt="{html.escape(tokens[i].content)}">'
    return f'<span class="flag">The picture {html.escape(unquote(source)[:200])} was not handed in.</span>'


_STUDENTS_MARKDOWN = MarkdownIt(options_update={"html": False}).enable("table").disable(["link", "autolink"])
_STUDENTS_MARKDOWN.use(dollarmath_plugin, double_inline=True, allow_labels=False).use(amsmath_plugin)
_STUDENTS_MARKDOWN.add_render_rule("image", _picture)
for _rule in "math_inline", "math_inline_double", "math_block", "amsmath":
    _STUDENTS_MARKDOWN.add_render_rule(_rule, formula)
