"""What a lecturer types in the table is kept, however it is saved. Whatever else is at `--out` is never lost."""

import csv
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up_class import BLANK, contents, edited, hand_in, proved, read_table, type_in, zipped

from kwik_teach.cli import main
from kwik_teach.course.checking import Verdict
from kwik_teach.course.content import BOOK
from kwik_teach.course.marking import marker, table
from kwik_teach.course.marking.marks import Marks

TABLE = Path("marks.csv")
FIVE, SIX = "5a proof 5 (of 5)", "5a proof 6 (of 5)"
ANSWERED = proved(BLANK, "By induction.", "Clearly.")
WEEK_2 = (BOOK / "exercises/02_mdps.ipynb").read_text("utf-8")
FIRST_EDITION = '\ufeff"notebook","stubborn_game","total","status"\r\n"Zoë.ipynb",1,1,"ok"\r\n'
TYPED = {"Zoë": {FIVE: "3.5", SIX: "4", "comment": 'Très bien; but see "ε",\nand so on'}, "李明": {FIVE: "0"}}


@pytest.fixture(autouse=True)
def runs(tmp_path, monkeypatch):
    """A marker that takes no time, and passes the first three tasks. The list has each run's count and seed."""
    runs = []

    def mark(handed_in, examination, settings):
        runs.append((len(handed_in), settings.seed))
        statuses = "passed", "passed", "passed", "wrong"
        verdicts = [dict(zip(one.tasks, map(Verdict, one.tasks, statuses), strict=True)) for one in handed_in]
        return [Marks(settings.seed, list(one.sheets), v) for one, v in zip(handed_in, verdicts, strict=True)]

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(marker, "mark", mark)
    hand_in(Path("week1"), {"Zoë.ipynb": ANSWERED, "李明/a.ipynb": ANSWERED, "idle.ipynb": BLANK})
    hand_in(Path("week2"), {"Zoë.ipynb": WEEK_2})
    return runs


def grade(*words):
    main(["grade", *(words or ["week1"])])
    return read_table(TABLE, by="student")


def finals(rows):
    return {student: row["final"] for student, row in rows.items()}


def letter(name):
    return Path("marks-feedback", f"{name}.txt").read_text("utf-8")


def results(folder="."):
    found = contents(Path(folder, "marks-feedback")) | {Path(folder, TABLE): Path(folder, TABLE).read_bytes()}
    return {path.relative_to(folder).as_posix(): content for path, content in found.items()}


def test_an_unanswered_proof_gets_0_and_any_other_waits_for_its_mark():
    rows = grade()
    assert finals(rows) == {"idle": "3", "Zoë": "", "李明": ""}
    assert [rows["idle"][column] for column in (FIVE, SIX, "total", "out of")] == ["0", "0", "3", "14"]
    assert "Nothing is written under its heading" in letter("idle")


@pytest.mark.parametrize(
    "saved",
    [
        {},
        {"encoding": "utf-8", "lineterminator": "\n"},
        {"encoding": "cp1252", "delimiter": ";"},  # which turns 李明 into ??
        {"encoding": "utf-16", "delimiter": "\t"},
        {"lineterminator": "\r", "quoting": csv.QUOTE_ALL},
    ],
)
def test_marks_and_comments_are_kept_however_the_table_is_saved(saved):
    grade()
    comma = {"Zoë": TYPED["Zoë"] | {FIVE: "3,5"}} if saved.get("delimiter") == ";" else {}
    type_in(TABLE, TYPED | comma, **saved)
    for _ in range(2):
        rows = grade()
        assert finals(rows) == {"idle": "3", "Zoë": "10.5", "李明": ""}
        assert (rows["Zoë"]["total"], rows["李明"][FIVE], rows["Zoë"]["status"]) == ("3", "0", "ok")
        assert re.fullmatch('Très bien; but see "[ε?]",\nand so on', rows["Zoë"]["comment"])
    assert letter("Zoë").startswith("Your final mark is 10.5 of 14.")
    assert "smoothness (5 marks): 3.5 of 5" in letter("Zoë")
    assert "Très bien" in letter("Zoë")


@pytest.mark.skipif(not shutil.which("soffice"), reason="it needs LibreOffice")
@pytest.mark.parametrize("kind", ["xlsx", "ods"])
def test_a_table_that_libreoffice_saved_as_a_workbook(kind, tmp_path):
    grade()
    as_written = TABLE.read_bytes()
    type_in(TABLE, TYPED)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--infilter=CSV:44,34,76", "--convert-to", kind, TABLE]
    subprocess.run(command, check=True, capture_output=True)
    TABLE.write_bytes(as_written)
    assert grade()["Zoë"]["final"] == "10.5"
    assert Path(f"marks-earlier/1/marks.{kind}").exists()


def test_the_headings_may_be_retyped_under_a_title():
    grade()
    type_in(TABLE, TYPED)
    headings, rows = TABLE.read_text("utf-8-sig").split("\n", 1)
    TABLE.write_text(f"Week 1,,\n\n{headings.upper()}\n{rows},,,\n", encoding="utf-8")
    before, after = ["notebook", "ThresholdLearner"], grade()
    assert (finals(after), list(after["Zoë"])[:2]) == ({"idle": "3", "Zoë": "10.5", "李明": ""}, before)
    assert "STUBBORN_GAME" not in after["Zoë"]


def workbook(rows):
    """The least that a spreadsheet takes for an .ods file."""
    cell = (
        '<table:table-cell office:value-type="{0}" office:value="{1}"><text:p>{1}</text:p></table:table-cell>'
    )
    text = cell.replace(' office:value="{1}"', "")
    cells = [
        [cell.format("float", c) if c.isdigit() else text.format("string", c) for c in row] for row in rows
    ]
    body = "".join(f"<table:table-row>{''.join(row)}</table:table-row>" for row in cells)
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<office:spreadsheet><table:table table:name="a">{body}</table:table></office:spreadsheet>',
        }
    )


def test_a_workbook_is_read_unless_the_csv_file_was_edited_too():
    zoe = grade()["Zoë"] | {FIVE: "2", SIX: "1"}
    Path("marks.ods").write_bytes(workbook([list(zoe), list(zoe.values())]))
    as_written = TABLE.read_bytes()
    type_in(TABLE, TYPED)
    with pytest.raises(SystemExit, match=r"both marks\.csv and marks\.ods"):
        grade()
    TABLE.write_bytes(as_written)
    assert finals(grade()) == {"idle": "3", "Zoë": "6", "李明": ""}


@pytest.mark.parametrize("mark", ["6", "-1", "three", "03-May", "3/5", "nan"])
def test_a_mark_that_cannot_be_right_is_named_before_any_marking(runs, mark):
    grade()
    type_in(TABLE, {"Zoë": {FIVE: mark}})
    before = contents(Path())
    with pytest.raises(SystemExit, match=rf"marks\.csv, row 3: 5a proof 5 is '?{mark}"):
        grade()
    assert (contents(Path()), len(runs)) == (before, 1)


def test_a_late_hand_in_is_marked_alone_and_on_the_same_cases(runs):
    grade("week1", "--seed", "7")
    type_in(TABLE, TYPED)
    before = grade(), letter("Zoë")
    hand_in(Path(), {"tardy.ipynb": ANSWERED})
    after = grade("week1", "tardy.ipynb")
    assert after.pop("tardy")["total"] == "3"
    assert (after, letter("Zoë")) == before
    assert runs == [(3, 7), (0, 7), (1, 7)]
    grade("week1", "--seed", "8")
    assert runs[-1] == (3, 8)


def test_grading_the_late_ones_alone_drops_nobody_once_marks_are_typed():
    grade()
    type_in(TABLE, TYPED)
    hand_in(Path("late"), {"tardy.ipynb": BLANK})
    for _ in range(2):
        rows = grade("late")
        assert finals(rows) == {"idle": "3", "tardy": "3", "Zoë": "10.5", "李明": ""}
        assert rows["Zoë"]["status"] == "not in this download"
    assert letter("Zoë").count("✓") == 3


def test_a_new_upload_keeps_the_students_marks_and_a_changed_proof_is_flagged():
    Path("class.zip").write_bytes(zipped({"doejo_11_501_a.ipynb": ANSWERED}))
    grade("class.zip")
    type_in(TABLE, {"doejo": {FIVE: "2", SIX: "1"}})
    Path("class.zip").write_bytes(
        zipped({"doejo_LATE_11_777_a-1.ipynb": proved(BLANK, "By induction.", "New.")})
    )
    [row] = grade("class.zip").values()
    assert (row["final"], row["status"]) == ("6", "the answer to 5a proof 6 has changed since you marked it")


def test_a_0_for_a_missing_notebook_gives_way_when_the_notebook_comes(capsys):
    Path("week1/tardy").mkdir()
    assert grade()["tardy"]["final"] == ""
    type_in(TABLE, {"tardy": {"final": "0"}})
    assert grade()["tardy"]["final"] == "0"
    hand_in(Path("week1"), {"tardy/a.ipynb": BLANK})
    assert grade()["tardy"]["final"] == "3"
    assert "the final of 0 that you typed is cleared" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("typed", "final"), [({"final": "12"}, "12"), ({"total": "4", FIVE: "3", SIX: "3"}, "10")]
)
def test_a_sum_that_is_typed_in_a_new_row_is_kept(typed, final):
    grade()
    type_in(TABLE, {"Pat": typed})
    assert [grade()["Pat"]["final"] for _ in range(2)] == [final, final]


def test_a_penalty_goes_on_following_the_marks():
    grade()
    type_in(TABLE, {"Zoë": TYPED["Zoë"] | {"adjustment": "-2"}, "idle": {"adjustment": "-5"}})
    assert finals(grade()) == {"idle": "0", "Zoë": "8.5", "李明": ""}
    type_in(TABLE, {"Zoë": {FIVE: "5"}})
    assert grade()["Zoë"]["final"] == "10"
    assert "adjustment of -2" in letter("Zoë")


def test_the_right_sheet_and_a_notebook_sent_by_mail_take_the_place_of_what_came_first():
    others = {f"s{n}_{n}_50{n}_a.ipynb": BLANK for n in (1, 2, 3)} | {"mailer_12_602_a.pdf": ""}
    Path("class.zip").write_bytes(zipped(others | {"lost_11_601_b.ipynb": WEEK_2}))
    grade("class.zip")
    type_in(TABLE, {"lost": {"final": "0"}, "mailer": {"final": "0"}})
    grade("class.zip")
    hand_in(
        Path(), {"class.zip": zipped(others | {"lost_LATE_11_701_a.ipynb": BLANK}), "Mailer.ipynb": BLANK}
    )
    rows = grade("class.zip", "Mailer.ipynb")
    assert len(read_table(TABLE)) == len(list(Path("marks-feedback").iterdir())) == 5
    assert [rows["lost"][column] for column in ("final", "late", "status")] == ["3", "yes", "ok"]
    assert (rows["mailer"]["student id"], rows["mailer"]["total"], rows["mailer"]["late"]) == ("12", "3", "")
    assert "3 of 4" in letter("mailer_12_602_a.pdf-Mailer")


def test_of_two_hand_ins_the_one_that_is_marked_counts(capsys):
    hand_in(Path("twice"), {"doe_1_5_a.ipynb": ANSWERED, "doe_1_6_b.ipynb": ANSWERED})
    grade("twice")
    type_in(TABLE, {"doe": {FIVE: "1", SIX: "1"}})
    grade("twice")
    assert [row["final"] for row in read_table(TABLE).values()] == ["5", ""]
    assert "does not count" in letter("doe_1_6_b")
    assert "everyone has a final mark" in capsys.readouterr().out


def test_a_mark_typed_over_the_markers_is_kept_until_it_is_emptied():
    grade()
    type_in(TABLE, {"idle": {"ParityLearner": "0.5"}, "Zoë": {"final": "9"}})
    for _ in range(2):
        rows = grade()
        assert (rows["idle"]["total"], rows["idle"]["status"]) == ("3.5", "ParityLearner typed by hand")
        assert finals(rows) == {"idle": "3.5", "Zoë": "9", "李明": ""}
    assert "ParityLearner: 0.5 of 1, as marked by your lecturer" in letter("idle")
    type_in(TABLE, {"idle": {"ParityLearner": ""}})
    assert grade()["idle"]["final"] == "3"


def test_a_table_that_stayed_open_while_grade_ran_does_not_bring_back_an_old_final_mark():
    grade()
    type_in(TABLE, TYPED)
    grade()
    on_the_screen = TABLE.read_bytes()
    for mark, final in ("5", "11.5"), ("1", "7.5"):
        TABLE.write_bytes(on_the_screen)
        type_in(TABLE, {"Zoë": {SIX: mark}})
        assert grade()["Zoë"]["final"] == final


def test_rows_and_columns_of_the_lecturers_own_are_kept():
    grade()
    type_in(TABLE, {"Zoë": {"tutor": "=B"}, "on paper": {"stubborn_game": "1", FIVE: "2", SIX: "3"}})
    for _ in range(2):
        rows = grade()
        assert (rows["Zoë"]["tutor"], rows["on paper"]["total"], rows["on paper"]["final"]) == (
            "'=B",
            "1",
            "6",
        )
    assert letter("on paper").startswith("Your final mark is 6 of 14.")


def test_a_table_is_read_without_its_record_or_its_keys():
    grade()
    type_in(TABLE, {"Zoë": TYPED["Zoë"] | {"key": ""}})
    Path(".marks-record.json").unlink()
    assert finals(grade()) == {"idle": "3", "Zoë": "10.5", "李明": ""}


def test_last_weeks_marks_and_letters_are_kept_apart_and_count_for_nothing_this_week(capsys):
    grade()
    type_in(TABLE, TYPED)
    hand_in(Path("marks-feedback"), {"Zoë.txt": "Well done!", "to do.md": "Ask about b."})
    first = results()
    [row] = grade("week2").values()
    assert (row["sheet"], row["comment"], FIVE in row) == ("02_mdps", "", False)
    assert f"are now in {Path('marks-earlier/1')}" in capsys.readouterr().out
    second = results()
    assert set(second) == {"marks.csv", "marks-feedback/Zoë.txt"}
    grade("week2")
    assert (results("marks-earlier/1"), results("marks-earlier/2")) == (first, second)


def test_the_first_editions_table_is_kept_and_a_column_added_to_it_is_carried_over():
    edited_table = FIRST_EDITION.replace('"status"', '"status","proofs"').replace('"ok"', '"ok",7')
    hand_in(Path(), {"marks.csv": edited_table, "marks-feedback/Zoë.txt": "1 of 1"})
    before = results()
    rows = grade()
    assert results("marks-earlier/1") == before
    assert (rows["Zoë"]["proofs"], rows["Zoë"]["total"]) == ("7", "3")


@pytest.mark.parametrize("content", ["student,exam\nZoë,71\n", "", b"\x00\xff\x00"])
def test_a_gradebook_is_refused_before_any_marking(runs, content):
    hand_in(Path(), {"marks.csv": content})
    before = contents(Path())
    with pytest.raises(SystemExit, match=r"marks\.csv is not a table.*another name"):
        grade()
    assert (contents(Path()), runs) == (before, [])


def test_what_is_saved_while_the_marker_works_is_kept(monkeypatch):
    def slow(*arguments):
        type_in(TABLE, TYPED)
        return mark(*arguments)

    grade()
    mark = marker.mark
    monkeypatch.setattr(marker, "mark", slow)
    assert grade()["Zoë"]["final"] == "10.5"


def test_a_file_that_a_spreadsheet_has_locked_leaves_everything_in_place(monkeypatch):
    def locked(path, target):
        if path.name == "marks-feedback.zip":
            raise PermissionError("in use by another process")
        return rename(path, target)

    grade()
    before, rename = contents(Path()), Path.rename
    monkeypatch.setattr(Path, "rename", locked)
    with pytest.raises(SystemExit, match="in use"):
        grade()
    assert contents(Path()) == before


def test_the_notebooks_are_not_moved_to_make_way_for_letters():
    Path("week1").rename("marks-feedback")
    with pytest.raises(SystemExit, match="holds notebooks"):
        grade("marks-feedback")


def test_results_inside_the_class_folder_are_not_taken_for_hand_ins(capsys):
    for _ in range(3):
        main(["grade", "week1", "--out", "week1/marks.csv"])
    assert "passed over" not in capsys.readouterr().out
    assert len(read_table(Path("week1/marks.csv"))) == 3


def test_the_zip_of_letters_has_the_platforms_names():
    files = {
        "doejo_11_501_work.zip": zipped({"deep/a.ipynb": BLANK}),
        "Al Roe_12_assignsubmission_file_/work.zip": zipped({"deep/a.ipynb": BLANK}),
        "Bo Poe_13_assignsubmission_file/essay.pdf": "",
        "../../Zed/a.ipynb": edited(BLANK),
    }
    Path("class.zip").write_bytes(zipped(files))
    grade("class.zip")
    with zipfile.ZipFile("marks-feedback.zip") as archive:
        assert archive.namelist() == [
            "Al Roe_12_assignsubmission_file_/work.zip-deep-a.txt",
            "Bo Poe_13_assignsubmission_file/feedback.txt",
            "doejo_11_501_work.zip-deep-a.txt",
            "Zed/a.txt",
        ]


@given(st.text('=+-@ \t\n",;a', min_size=1))
def test_no_text_becomes_a_formula(text):
    cell = table._cell(text)
    assert cell.removeprefix("'") == text
    assert not re.match(r"\s*[-=+@]", cell)
