"""Each sheet's checks, tried on the answers listed in the module of the same name in `checks/`."""

import pytest
from listed_answers import NEAR, RIGHT, WRONG

from kwik_teach.course import check
from kwik_teach.course.checking import exercises


@pytest.mark.parametrize(("task", "answer", "hint"), WRONG)
def test_a_plausible_mistake_gets_its_hint(task, answer, hint):
    verdict = check(task, answer)
    assert verdict.status == "wrong"
    assert hint in verdict.reason


@pytest.mark.parametrize(("task", "answer"), RIGHT)
@pytest.mark.parametrize("seed", range(3))
def test_another_right_answer_passes(task, answer, seed):
    verdict = check(task, answer, seed=seed)
    assert verdict, verdict


@pytest.mark.parametrize("task", exercises())
def test_each_task_is_tried_on_two_mistakes_a_near_miss_and_another_right_answer(task):
    assert sum(row[0] == task for row in WRONG) >= 2
    assert any(row[0] == task for row in RIGHT)
    assert any(row[0] == task for row in NEAR)
