"""Examiners for sheet 4b: Boltzmann's rule, UCB's bounds, a confusing bandit, and a route to untried pairs."""

from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import softmax
from scipy.stats import binom

from kwik_teach.course.trials import Trial, apart


def boltzmann_chances(answer: Any, rng: Generator) -> None:
    cases: list[tuple[Any, float]] = [
        ([1, 0], 0.5),
        ([0, 2, 1], 2.0),
        ([100, 100.2, 99.9], 0.1),  # e^(Q/τ) is too large for a float
        ([-100, -100.2, -99.9], 0.1),  # and too small
        ([0, 10], 0.001),  # the values are far apart
        ([5, 0, 5], 0.001),  # two actions share the chances
        ([1, 1.002, 0], 0.001),  # however cold it is, a close second has a chance
        ([3], 1.0),
        (rng.random(4).round(2), 0.5),
    ]
    for values, temperature in cases:
        q = np.array(values, float)
        with np.errstate(all="ignore"):
            trial = Trial(answer, q=q, temperature=temperature)
        trial.require(
            np.isfinite(trial.numbers(q.shape)).all(),
            "Every probability should be a finite number. Did exp go out of range? "
            "What can you subtract from every value, without changing the answer, so that it cannot?",
        )
        trial.expect(softmax(q / temperature), {"Divide by the temperature.": softmax(q * temperature)})


def upper_confidence_bounds(answer: Any, rng: Generator) -> None:
    histories = [([0, 1, 1], [0, 1, 0.5], 2), ([0], [1], 2), ([2, 0, 2], [0.5, 1, 0], 4), ([], [], 2)]
    histories += [
        ([0, 0, 1, 0, 0], [1, 0, 0, 0.2, 0], 2),
        ([1, 1], [0, 0], 3),
    ]  # a longer average, and a zero one
    for K in (2, 3, 5):
        histories.append((rng.integers(K, size=4 * K).tolist(), rng.random(4 * K).round(1).tolist(), K))
    for taken, paid, K in histories:
        actions, rewards = np.array(taken, int), np.array(paid, float)
        counts, sums = np.bincount(actions, minlength=K), np.bincount(actions, rewards, minlength=K)
        n, t = np.maximum(counts, 1), max(len(actions), 1)
        averages = np.where(counts > 0, sums / n, np.inf)
        bonuses = np.sqrt(2 * np.log(t) / n)
        with np.errstate(all="ignore"):
            trial = Trial(answer, actions=actions, rewards=rewards, K=K)
        slips = {
            "The logarithm is of the number of pulls of all actions together.": averages
            + np.sqrt(2 * np.log(n) / n),
            "Here t is the number of pulls already made.": averages + np.sqrt(2 * np.log(t + 1) / n),
            "An action that has never been pulled has the bound np.inf.": sums / n + bonuses,
        }
        trial.expect(averages + bonuses, slips)


def confusing_means(answer: Any, rng: Generator) -> None:
    for m in (1, 2, 3, 10, 100, 1000, 10_000):
        trial = Trial(answer, m=m)
        trial.require(np.iterable(trial.result), "Return two means, one for each action.")
        low, high = np.sort(trial.numbers((2,)))
        trial.require(0 <= low <= high <= 1, "Both means must lie in [0, 1].")
        ones = np.arange(m + 1)  # how many of its m pulls the inferior action wins
        beats_the_best = binom.cdf(ones - 1, m, high) + binom.pmf(ones, m, high) / 2
        fooled = binom.pmf(ones, m, low) @ beats_the_best
        loss, target = (high - low) * fooled, 0.1 / np.sqrt(m)
        shown, needed = apart(loss, target)
        trial.require(
            loss >= target - 1e-12,
            f"The gap is {high - low:.3g}, and the agent chooses wrongly with probability {fooled:.3g}. "
            f"So it loses {shown} a step, but you need {needed}.",
        )


def towards_untried(answer: Any, rng: Generator) -> None:
    worlds = [
        [[0, -1]],
        [[0, 1], [-1, 0]],
        [[1, 2], [2, 0], [-1, 0]],  # a detour
        [[1, 2], [1, 1], [3, 0], [0, -1]],  # a dead end
        [[1, 3], [2, 0], [-1, -1], [0, -1]],  # one untried pair nearby, and two further off
        [[0, 0, 1], [0, 1, 2], [0, 0, -1]],  # only the third action helps
        [[1, 2], [-1, 4], [3, 3], [-1, -1], [4, 4]],  # many long routes, and a short one beside a dead end
        [[3, 0, 1], [2, 2, 2], [3, 3, 3], [0, -1, 0]],  # the first action is a short cut
        [[1, 2], [0, -1], [2, 2]],  # the last state is a dead end, and -1 does not lead to it
        [np.roll([0, s + 1 if s < 29 else -1], s).tolist() for s in range(30)],  # a long lock
    ]
    for n in (4, 6, 8):
        world = rng.integers(n, size=(n, 3))
        world[-1, -1] = -1
        worlds.append(world.tolist())
    for leads_to in map(np.array, worlds):
        for state, steps in enumerate(_steps_to_untried(leads_to)):
            if np.isfinite(steps.min()):
                _check_first_step(Trial(answer, leads_to=leads_to, state=state), steps)


def _steps_to_untried(leads_to: np.ndarray) -> np.ndarray:
    """For each pair, the fewest steps in which a route that begins with it tries an untried pair."""
    steps = np.full(leads_to.shape, np.inf)
    for _ in range(len(leads_to) + 1):  # the first step, and then at most one from each state
        steps = np.where(leads_to == -1, 1, 1 + steps.min(axis=1)[leads_to])
    return steps


def _check_first_step(trial: Trial, steps: np.ndarray) -> None:
    action = float(trial.numbers())
    trial.require(action in range(len(steps)), f"Return an action from 0 to {len(steps) - 1}.")
    taken = steps[int(action)]
    trial.require(np.isfinite(taken), "After that action, no untried pair can be reached.")
    trial.require(
        taken == steps.min(),
        f"With that action, it takes {taken:.0f} steps to try something new. "
        f"With action {steps.argmin()} it takes only {steps.min():.0f}.",
    )


TASKS = [boltzmann_chances, upper_confidence_bounds, confusing_means, towards_untried]
