import contextlib
import signal
import time

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kwik_teach.course import check, checking, examiners
from kwik_teach.course.checking import exercises
from kwik_teach.course.limits import LimitReached, Limits, within
from kwik_teach.course.public_checks import loaded
from kwik_teach.course.trials import Trial, WrongAnswerError, apart
from kwik_teach.kwik import BOTTOM


def doubled(answer, rng):
    for n in range(1, 4):
        V = np.arange(n) + 2.0
        Trial(answer, V=V).expect(2 * V, {"That is the square.": V**2})


@pytest.fixture(autouse=True)
def one_task(monkeypatch):
    monkeypatch.setattr(checking, "exercises", lambda: {"doubled": checking.Exercise("sheet", doubled)})


def in_place(V):
    V *= 2
    return V


@pytest.mark.parametrize("answer", [lambda V: 2 * V, lambda values: [int(2 * v) for v in values], in_place])
def test_any_right_answer_passes(answer):
    assert repr(check("doubled", answer)) == "✓ doubled: passed"


@pytest.mark.parametrize(
    ("answer", "feedback"),
    [
        (lambda V: V**2, "V = [2. 3.]"),  # the first case does not tell them apart
        (lambda V: V**2, "That is the square."),
        (lambda V: V[5], "raised IndexError"),
        (lambda V: None, "`return` missing"),
        (lambda V: "four", "not a number"),
        (lambda V: 4, "shape (1,)"),
        (lambda V: V * np.nan, "right answer"),
        (4, "not callable"),
    ],
)
def test_a_wrong_answer_gets_the_smallest_failing_case_and_a_hint(answer, feedback):
    verdict = check("doubled", answer)
    assert not verdict
    assert feedback in repr(verdict)


@pytest.mark.parametrize(
    "error", [RuntimeError, KeyError, ValueError, ZeroDivisionError, NotImplementedError]
)
def test_an_examiner_that_raises_does_not_blame_the_answer(error):
    def broken(answer, rng):
        raise error

    verdict = checking.judge("doubled", broken, in_place, 0)
    assert repr(verdict).startswith("? doubled: not marked\nThe examiner itself raised")


def test_a_mistyped_task_is_corrected():
    with pytest.raises(ValueError, match="did you mean 'doubled'"):
        check("dubled", in_place)


def test_two_sheets_cannot_share_a_tasks_name(monkeypatch):
    introduction, mdps, *_ = examiners.by_sheet().values()
    monkeypatch.setattr(mdps, "TASKS", [*mdps.TASKS, introduction.TASKS[0]])
    with pytest.raises(ValueError, match="01_introduction and 02_mdps both have"):
        exercises()


def test_a_hint_needs_several_cases_and_no_rival():
    def examine(answer, rng):
        for n in 2, 3, 4:
            Trial(answer, n=n).expect(
                n, {"The square.": n**2, "The double.": 2 * n, "A power.": 2**n, "Twin.": 2**n}
            )

    def feedback(answer):
        return checking.judge("same", examine, answer, 0).reason.rstrip().splitlines()[-1].strip()

    assert feedback(lambda n: 2 * n) == "The double."  # though every slip gives 4 on the first case
    assert feedback(lambda n: n**2) == "The square."
    for unexplained in lambda n: 4, lambda n: 2**n, lambda n: 4 if n == 2 else n, lambda n: 4 // (n == 2):
        assert feedback(unexplained) == "2"


@given(st.floats(1e-3, 1e9), st.floats(1e-12, 1e-2), st.booleans())
def test_a_wrong_number_never_looks_like_the_right_one(right, error, in_an_array):
    wrong, shaped = right * (1 + error), (lambda x: np.array([[1, x]])) if in_an_array else float
    with pytest.raises(WrongAnswerError) as raised:
        Trial(lambda: shaped(wrong)).expect(shaped(right), tolerance=1e-16)
    _, yours, _, ours, *_ = str(raised.value).splitlines()
    assert yours != ours
    assert len(set(apart(wrong, right))) == 2


counting = loaded(
    "from kwik_teach import kwik\nplay = lambda a, rng: kwik.Referee(abs, bound=99).play(a(3), range(30))",
    "x",
).play


class Counter:
    def __init__(self, n):
        self.counts = dict.fromkeys(range(20), 0)

    def predict(self, x):
        return BOTTOM

    def observe(self, x, z):
        self.counts[x] += 1


class Stub:
    def __init__(self, n):
        """Nothing yet."""
        raise NotImplementedError

    def predict(self, x):
        raise NotImplementedError

    def observe(self, x, z):
        raise NotImplementedError


class Begun(Stub):
    def __init__(self, n):
        pass


def test_an_error_shows_the_students_line_and_a_learners_game():
    assert "return V[5]" in check("doubled", out_of_range).reason
    lines = [line.strip() for line in checking.judge("Counter", counting, Counter, 0).reason.splitlines()]
    assert lines[0] == "Your code raised KeyError: 20"
    assert lines[1].endswith("of test_checking.py, in Counter.observe:")
    assert lines[2:6] == [
        "self.counts[x] += 1",
        "The game so far:",
        "Counter(3)",
        "... 32 calls are left out ...",
    ]
    assert lines[-3:] == [
        "observe(19, 19)",
        "predict(20) returned ⊥",
        "observe(20, 20) is where it went wrong",
    ]


def out_of_range(V):
    return V[5]


def test_one_method_left_undone_is_an_attempt():
    assert checking.judge("Stub", counting, Stub, 0).status == "not attempted"
    verdict = checking.judge("Begun", counting, Begun, 0)
    assert verdict.status == "wrong"
    assert "unfinished" in verdict.reason
    assert "in Stub.predict" in verdict.reason


def printing(V):
    while True:
        with contextlib.suppress(Exception):
            print("again")


@pytest.mark.parametrize("answer", [printing, lambda V: time.sleep(600)])
def test_an_endless_answer_is_stopped_and_prints_little(answer, capsys):
    usual = signal.getsignal(signal.SIGINT)
    verdict = check("doubled", answer, seconds=0.3)
    assert verdict.status == "wrong"
    assert "still running after 0.3 s" in verdict.reason
    assert "V = [2.]" in verdict.reason
    assert "of test_checking.py" in verdict.reason
    assert len(capsys.readouterr().out) < 3200
    assert signal.getsignal(signal.SIGINT) is usual


def test_an_answer_that_fills_the_memory_is_stopped():
    with pytest.raises(LimitReached, match="more than 50 MB"), within(Limits(megabytes=50)):
        _ = np.ones(20_000_000), time.sleep(600)


def test_printing_costs_no_marks_and_its_end_is_shown(capsys):
    assert check("doubled", lambda V: print("x" * 10**6, V) or 2 * V)
    assert capsys.readouterr().out.endswith("x [2. 3. 4.]\n")


def test_ctrl_c_still_interrupts_a_check():
    with pytest.raises(KeyboardInterrupt):
        check("doubled", lambda V: signal.raise_signal(signal.SIGINT))
