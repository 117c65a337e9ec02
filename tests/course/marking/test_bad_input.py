import pytest
from made_up_class import hand_in

from kwik_teach.cli import main


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("grade a.ipynb", "`check` marks one notebook"),
        ("grade zipped", "holds no .ipynb file; in all.zip, it is damaged"),
        ("grade . --out a.ipynb", "must name a .csv file"),
        ("grade . --timeout 0", "--timeout must be positive"),
        ("grade . --memory 2", "--memory must be at least"),
        ("grade . --jobs 0", "--jobs must be at least 1"),
        ("grade zipped/all.zip", "all.zip cannot be marked: it is damaged"),
        ("grade . --homework lost", "no homework at lost"),
        ("check zipped", "`grade` marks a folder"),
        ("check a.ipynb", "not marked: the file is empty"),
    ],
)
def test_a_mistaken_command_gets_one_line(tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    hand_in(tmp_path, {"a.ipynb": "", "zipped/all.zip": ""})
    with pytest.raises(SystemExit, match=message):
        main(words.split())
