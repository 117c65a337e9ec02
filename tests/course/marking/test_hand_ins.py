"""Downloads as the platforms give them, and folders as lecturers keep them: who handed in what."""

import io
import tempfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up_class import BLANK, SOLVED, contents, edited, game, grade, hand_in, read_table, zipped

from kwik_teach.cli import main
from kwik_teach.course import work_folder
from kwik_teach.course.content import BOOK
from kwik_teach.course.marking import archives, hand_ins

OTHER_SHEET = (BOOK / "exercises/05b_noisy_kwik.ipynb").read_text("utf-8")
NEEDS_A_HELPER = edited(game("return helper.game(n)"), first=["import helper"])
HELPER = "from tools.bits import count\ngame = lambda n: (2**n - 1, sorted(range(1, 2**n), key=count, reverse=True))"
TOOLS = "count = int.bit_count"


def found(folder, files):
    hand_in(folder / "in", files)
    (folder / "scratch").mkdir()
    return hand_ins.find(archives.Download(folder / "scratch", []).listed(folder / "in"))


@pytest.mark.parametrize(
    ("name", "student"),
    [
        ("doejane_1234_98765_05a_kwik.ipynb", ("doejane", "1234")),
        ("doejane_LATE_1234_98765_10_reductions-1.ipynb", ("doejane", "1234")),
        ("van_der_berg_1234_98765_a b.ipynb", ("van_der_berg", "1234")),
        ("anon_x7Kp2_98765_10_reductions.ipynb", ("anon_x7Kp2", "anon_x7Kp2")),
        ("Zoë O'Neil_77_assignsubmission_file_/a.ipynb", ("Zoë O'Neil", "77")),
        ("Jane Doe_77_assignsubmission_file/hw/a.ipynb", ("Jane Doe", "77")),
        ("Jane Doe_77_assignsubmission_file_05a_kwik.ipynb", ("Jane Doe", "77")),
        ("week 1/Jane Doe_77_assignsubmission_file/a.ipynb", ("Jane Doe", "77")),
        ("jane/old/a.ipynb", ("jane", "")),
        ("jane (1).ipynb", ("jane", "")),
        ("jane_2027_01_04.ipynb", ("jane_2027_01_04", "")),
    ],
)
def test_the_student_is_read_from_the_name(tmp_path, name, student):
    [one], passed_over = found(tmp_path, {name: BLANK})
    assert (one.student, passed_over) == (student, [])


def test_a_folder_or_a_zip_round_the_whole_class_is_nobodys(tmp_path):
    inner = zipped({"class/al/a.ipynb": BLANK, "class/bo.zip": zipped({"a.ipynb": BLANK}), "class/cy/": ""})
    listed, _ = found(tmp_path, {"all.zip": inner, "notes.txt": ""})
    assert [(one.student.name, one.fault) for one in listed] == [
        ("al", ""),
        ("bo", ""),
        ("cy", "there is no notebook"),
    ]


def test_two_students_of_one_name_are_told_apart(tmp_path):
    listed, _ = found(tmp_path, {"lee_1_5_a.ipynb": BLANK, "lee_2_6_a.ipynb": BLANK})
    assert [one.student.name for one in listed] == ["lee (1)", "lee (2)"]


def test_of_a_zipped_work_folder_only_the_answered_sheet_counts(tmp_path):
    work_folder.fill(tmp_path / "in/al/kwik-book")
    work_folder.fill(tmp_path / "in")  # as the first edition did to a folder of hand-ins
    listed, passed_over = found(
        tmp_path, {"al/kwik-book/exercises/05a_kwik.ipynb": game("pass"), "bo.ipynb": BLANK}
    )
    assert [str(one.name) for one in listed] == ["al/kwik-book/exercises/05a_kwik.ipynb", "bo.ipynb"]
    assert len(passed_over) > 100


def nested(depth):
    return zipped({"a.ipynb": BLANK} if depth == 1 else {"inner.zip": nested(depth - 1)})


def locked():
    content = bytearray(zipped({"a.ipynb": BLANK}))
    content[content.rindex(b"PK\x01\x02") + 8] |= 1
    return bytes(content)


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (nested(2), ""),
        (nested(3), "more than 3 deep"),
        (zipped({"a.ipynb": " " * 1_000_001}), "more than 1 MB"),
        (zipped({f"{n}.zip": zipped({"a.ipynb": " " * 600_000}) for n in range(2)}), "more than 1 MB"),
        (zipped({f"{n}.txt": "" for n in range(11)}), "more than 10 files"),
        (zipped({"a.ipynb": BLANK})[:-30], "damaged"),
        (zipped({"a.ipynb": BLANK}).replace(b"PK\x03\x04", b"PK\x00\x00"), "damaged"),
        (locked(), "password"),
    ],
    ids=range(8),
)
def test_a_students_zip_that_is_refused_costs_nobody_else(tmp_path, monkeypatch, content, fault):
    monkeypatch.setattr(archives, "ONE_STUDENT", archives.Allowance(10, 1))
    (al, bo), _ = found(tmp_path, {"all.zip": zipped({"al_1_5_a.zip": content, "bo_2_6_a.ipynb": BLANK})})
    assert (fault in al.fault, bool(al.notebook)) == (True, not fault)
    assert bo.notebook.read_text("utf-8") == BLANK


@given(st.sampled_from([0, 8, 12, 14]), st.dictionaries(st.integers(0, 300), st.integers(0, 255), max_size=4))
@settings(max_examples=300)
def test_no_damage_to_a_students_zip_stops_the_class(method, damage):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as archive:
        archive.writestr("é/a.ipynb", "{}" * 20)
    content = bytes(damage.get(i, byte) for i, byte in enumerate(packed.getvalue()))
    with tempfile.TemporaryDirectory() as folder:
        listed, _ = found(Path(folder), {"al_1_5_a.zip": content, "bo_2_6_a.ipynb": "{}"})
    assert [one.student.name for one in listed] == ["al", "bo"]


def test_a_download_past_the_limit_is_refused_before_it_is_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "WHOLE_CLASS", archives.Allowance(10, 1))
    hand_in(tmp_path, {"all.zip": zipped({"a.ipynb": " " * 1_000_001})})
    with pytest.raises(ValueError, match=r"all\.zip cannot be marked: it unpacks to more than 1 MB"):
        archives.Download(tmp_path / "no such folder", []).listed(tmp_path / "all.zip")


def test_a_link_to_the_lecturers_file_is_no_helper_and_a_hidden_folder_is_not_passed_over_in_silence(
    tmp_path,
):
    hand_in(tmp_path, {"secret.py": "", "in/al/own.py": "", "in/.late/a.ipynb": BLANK})
    (tmp_path / "in/al/helper.py").symlink_to(tmp_path / "secret.py")
    [al], passed_over = found(tmp_path, {"al/a.ipynb": BLANK})
    assert (sorted(al.beside), list(map(str, passed_over))) == (["own.py"], [".late"])


CLASS = {
    "al_1_11_sheet.ipynb": NEEDS_A_HELPER,
    "al_1_12_helper-1.py": HELPER.replace("from tools.bits import count", TOOLS),
    "bo_LATE_2_21_work.zip": zipped(
        {
            "w/a.ipynb": NEEDS_A_HELPER,
            "w/helper.py": HELPER,
            "w/tools/bits.py": TOOLS,
            "__MACOSX/w/._a.ipynb": "",
        }
    ),
    "cy_3_31_sheet.ipynb": NEEDS_A_HELPER,
    "di_4_41_sheet.ipynb": SOLVED,
    "di_4_42_sheet-1.ipynb": BLANK,
    "ed_5_51_sheet.ipynb": OTHER_SHEET,
    "fy_6_61_sheet.pdf": "%PDF",
    "gu_7_text.html": "<p>Sorry</p>",
}


def test_a_canvas_download_gives_every_student_a_row(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("submissions.zip").write_bytes(zipped(CLASS))
    grade("submissions.zip")
    rows = read_table(Path("marks.csv")).values()
    assert [
        [row[c] for c in ("student", "student id", "sheet", "total", "final", "status")] for row in rows
    ] == [
        ["al", "1", "05a_kwik", "4", "", "ok"],
        ["bo", "2", "05a_kwik", "4", "", "ok"],
        ["cy", "3", "05a_kwik", "3", "", "error in cell 1, line 1"],  # who cannot import anyone else's helper
        ["di", "4", "05a_kwik", "4", "", "second hand-in"],
        ["di", "4", "05a_kwik", "0", "", "second hand-in"],
        ["ed", "5", "05b_noisy_kwik", "0", "", "wrong sheet"],
        ["fy", "6", "", "0", "", "not marked: there is no notebook"],
        ["gu", "7", "", "0", "", "not marked: there is no notebook"],
    ]
    letter = Path("marks-feedback/cy_3_31_sheet.txt").read_text("utf-8")
    assert "in stubborn_game:\n        return helper.game(n)" in letter


def test_check_finds_a_helper_beside_the_notebook(tmp_path, capsys):
    hand_in(tmp_path, {"a.ipynb": NEEDS_A_HELPER, "helper.py": HELPER, "tools/bits.py": TOOLS})
    main(["check", str(tmp_path / "a.ipynb")])
    assert "4 of 4" in capsys.readouterr().out


@pytest.mark.parametrize("name", ["al.ipynb", "Al_1_assignsubmission_file/w/a.ipynb", "al.zip"])
def test_opening_a_folder_of_hand_ins_adds_nothing(tmp_path, monkeypatch, name):
    opened = []
    monkeypatch.setattr("kwik_teach.course.lab.open_lab", lambda folder, *_: opened.append(folder))
    hand_in(tmp_path, {name: BLANK})
    before = contents(tmp_path)
    main([str(tmp_path)])
    assert (contents(tmp_path), opened) == (before, [tmp_path])
    main(["init", str(tmp_path)])
    (tmp_path / "chapters/02_mdps.ipynb").unlink()
    main([str(tmp_path)])
    assert (tmp_path / "chapters/02_mdps.ipynb").exists()
