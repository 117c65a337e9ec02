"""One answer gets one verdict, and a mistake gets its own hint, whatever the seed."""

import pytest
from answers import answers
from listed_answers import NEAR, RIGHT, WRONG

from kwik_teach.course import check
from kwik_teach.course.checking import exercises


@pytest.mark.parametrize(("task", "answer", "feedback"), NEAR)
def test_a_near_miss_always_fails(task, answer, feedback):
    verdicts = [check(task, answer, seed=seed) for seed in range(30)]
    assert [seed for seed, verdict in enumerate(verdicts) if verdict.status != "wrong"] == []
    assert feedback in verdicts[0].reason


@pytest.mark.parametrize(("task", "answer", "hint"), WRONG)
def test_a_plausible_mistake_always_gets_its_hint(task, answer, hint):
    verdicts = {seed: check(task, answer, seed=seed) for seed in range(1, 6)}
    assert [seed for seed, verdict in verdicts.items() if verdict or hint not in verdict.reason] == []


@pytest.mark.parametrize("task", exercises())
def test_a_right_answer_always_passes(task):
    for answer in [answers(exercises()[task].sheet)[task], *[row[1] for row in RIGHT if row[0] == task]]:
        assert [seed for seed in range(3, 7) if not check(task, answer, seed=seed)] == []
