"""The homework's examiners. Students see nothing of this file but what PUBLIC names, and each part's last words."""

from typing import Any

import numpy as np
from numpy.random import Generator

from kwik_teach import FiniteMDP, planning
from kwik_teach.course.trials import Part, Trial


def ordinary_episodes(answer: Any, rng: Generator) -> None:
    for length in 2, 3, 4, 10, 50:  # smallest first, so that the first failure is the simplest
        rewards, gamma = rng.integers(1, 10, length).tolist(), float(rng.choice([0.5, 0.8, 0.9]))
        right = np.polyval(rewards[::-1], gamma)
        slips = {
            "The first reward is not discounted.": gamma * right,
            "It is the later rewards that are discounted more.": np.polyval(rewards, gamma),
        }
        Trial(answer, rewards=rewards, gamma=gamma).expect(right, slips)


def extreme_episodes(answer: Any, rng: Generator) -> None:
    Trial(answer, rewards=[], gamma=0.9).expect(0)
    Trial(answer, rewards=[3, 7], gamma=0.0).expect(3)
    Trial(answer, rewards=[3, -7, 5], gamma=1.0).expect(1)


def short_waits(answer: Any, rng: Generator) -> None:
    for n in 2, 3, 3, 4, 8:
        P = (1 + rng.multinomial(20 - n, np.full(n, 1 / n), size=n)) / 20
        waits = np.zeros(n)
        for _ in range(2000):  # each step ends the wait with probability 0.05 at least, so this is plenty
            waits[:-1] = 1 + P[:-1] @ waits
        slips = {"The wait at the goal itself is 0.": waits + 1}
        Trial(answer, P=P).expect(waits, slips)


def long_waits(answer: Any, rng: Generator) -> None:
    for p in 1e-3, 1e-5, 2e-7:  # an answer that iterates a fixed number of times must fail, whatever the seed
        P = np.array([[1 - p, p, 0], [0, 1 - p, p], [0, 0, 1]])
        Trial(answer, P=P).expect([2 / p, 1 / p, 0])


def mind_changes(answer: Any, rng: Generator, cases: Any = ((0.5, 0.9),)) -> None:
    """There are many right answers, so this tests the one that it is given. It gives none away."""
    for low, high in cases:
        trial = Trial(answer, low=low, high=high)
        try:
            T, R = trial.result
            mdp = FiniteMDP(T, R, low)
        except (TypeError, ValueError) as fault:
            trial.fail(f"It should be the two arrays of an MDP, T[s, a, s'] and R[s, a]: {fault}.")
        trial.require(mdp.n_states <= 5 and mdp.n_actions == 2, "Use two actions, and at most five states.")
        trial.require(0 <= mdp.rewards.min() <= mdp.rewards.max() <= 1, "The rewards must lie in [0, 1].")
        for gamma, better in (low, 0), (high, 1):
            q = planning.policy_iteration(mdp.with_gamma(gamma)).q[0]
            reason = f"With γ = {gamma}, Q* in state 0 is {q}. Action {better} must be the better one."
            trial.require(q[better] > q[1 - better] + 1e-9, reason)


def mind_changes_for_any_factors(answer: Any, rng: Generator) -> None:
    drawn = round(rng.uniform(0.2, 0.8), 3)
    mind_changes(answer, rng, [(0.2, 0.4), (0.001, 0.002), (0.99, 0.991), (drawn, drawn + 0.01)])


# Part(task, points, examiner, a few words for the student's letter). A task's marks are the sum of its parts'.
TASKS = [
    Part("episode_return", 1, ordinary_episodes, "ordinary episodes"),
    Part("episode_return", 1, extreme_episodes, "the extreme cases that the task names"),
    Part("expected_wait", 2, short_waits, "short waits"),
    Part("expected_wait", 1, long_waits, "very long waits"),
    Part("change_of_mind", 3, mind_changes_for_any_factors),
]

# What `check` tries in the student's notebook. A number makes public so many cases of the task's first examiner, with
# their right answers and hints, and no code. An examiner is copied whole, so it must not compute a solution.
PUBLIC = {"episode_return": 3, "expected_wait": 2, "change_of_mind": mind_changes}
