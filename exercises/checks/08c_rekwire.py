"""Examiners for the sheet on REKWIRE."""

import itertools
from typing import Any

import numpy as np
from numpy.random import Generator

from kwik_teach.course.trials import Trial, apart
from kwik_teach.studies.rekwire.biased_backups import heard_shares


def episode_targets(answer: Any, rng: Generator) -> None:
    """Every pattern of ⊥s in up to four stages. A trusted value of 0 is not a ⊥, and a target of 0 is a target."""
    fixed = np.random.default_rng(2009)
    for H, source in [(1, fixed), (2, fixed), (3, fixed), (4, fixed), (3, rng)]:
        patterns = itertools.product([True, False], repeat=H)
        for unknown, (paid, worth) in itertools.product(patterns, [(1, 1), (1, 0), (0, 0)]):
            rewards = (paid * source.uniform(0.1, 1, H)).round(2).tolist()
            values = [None if bottom else round(worth * source.uniform(0.1, 1), 2) for bottom in unknown]
            _compare_targets(Trial(answer, rewards=rewards, values=values), rewards, values)


def _compare_targets(trial: Trial, rewards: list[float], values: list[float | None]) -> None:
    given = trial.numbers((len(rewards),))  # None becomes NaN
    for h, v_next in enumerate([*values[1:], 0.0]):
        entry = f"Entry {h} should be"
        if values[h] is not None:
            trial.require(np.isnan(given[h]), f"{entry} None: a learner that predicted gets no example.")
        elif v_next is None:
            trial.require(np.isnan(given[h]), f"{entry} None: a step that leads to a ⊥ is dropped.")
        else:
            last = h == len(rewards) - 1
            why = "nothing follows the last stage" if last else "it is the reward plus the next stage's value"
            right = rewards[h] + v_next
            trial.require(abs(given[h] - right) < 1e-6, f"{entry} {right:.4g}, since {why}.")


def honest_interval(answer: Any, rng: Generator) -> None:
    cases: list[tuple[Any, Any, float]] = [
        ([0.5], [1.5], 2),
        ([0.5], [np.nan], 2),
        ([0.2, 0.6], [1, np.nan], 3),
        ([0, 0.4], [0, np.nan], 1),  # a known value may be 0
        ([1, 0.4, 0.1], [2.5, np.nan, np.nan], 2.5),  # or v_max
        ([0.3, 0.3, 0.9], [np.nan] * 3, 0.5),
        ([0.1, 0.1, 0.4, 1], [1, 1, 0.5, 3], 4),
    ]
    for n, n_unknown in [(5, 2), (20, 13)]:
        drawn = np.where(rng.permutation(n) < n_unknown, np.nan, rng.uniform(0, 5, n).round(2))
        cases.append((rng.uniform(0.1, 1, n).round(2), drawn, 5))
    for rewards, next_values, v_max in cases:
        _compare_intervals(answer, np.array(rewards, float), np.array(next_values, float), float(v_max))


def _compare_intervals(answer: Any, rewards: np.ndarray, next_values: np.ndarray, v_max: float) -> None:
    unknown = np.isnan(next_values)
    low = np.mean(rewards + np.nan_to_num(next_values))
    right = np.array([low, low + v_max * unknown.mean()])
    slips = {
        "A try keeps its reward, even if its next state is unknown.": right - np.mean(rewards * unknown),
        "An unknown state may be worth as much as v_max, not 1.": [low, low + unknown.mean()],
        "Put the lower end first.": right[::-1],
        "It is the next state's value that is at most v_max. A target may be higher.": right.clip(max=v_max),
    }
    Trial(answer, rewards=rewards, next_values=next_values, v_max=v_max).expect(right, slips)


def worst_targets(answer: Any, rng: Generator) -> None:
    cases: list[tuple[Any, Any, float]] = [
        ([[0.1]], [0.9], 0.1),
        ([[1], [-0.5]], [1], 0.2),
        # x has a positive product with each row, yet a coefficient is negative
        ([[1, 0], [1, 1]], [1, 2], 0.01),
        ([[1, 0], [1, 0.1]], [1, 0.2], 0.1),  # and here a ridge would change its sign
        ([[1, 0], [0, 1]], [-1, 0], 0.1),  # one target has no effect
        ([[1], [0.001]], [1], 0.1),  # or very little
        ([[1], [-1], [-1]], [1], 0.1),  # an input is repeated
    ]
    fixed = np.random.default_rng(2009)
    for n, k, source in [(4, 2, fixed), (8, 3, fixed), (30, 5, fixed), (8, 3, rng)]:
        cases.append((source.normal(size=(n, k)).round(2), source.normal(size=k).round(2), 0.05))
    for rows, query, xi in cases:
        X, x = np.array(rows, float), np.array(query, float)
        trial = Trial(answer, X=X, x=x, xi=xi)
        z = trial.numbers((len(X),))
        for i in np.flatnonzero(~(abs(z) <= xi * (1 + 1e-6))):
            shown, _ = apart(z[i], np.sign(z[i]) * xi)
            trial.fail(f"Every target must be a number between -xi and xi, but entry {i} is {shown}.")
        coefficients = x @ np.linalg.pinv(X)
        error, most = abs(coefficients @ z), xi * abs(coefficients).sum()
        yours, ours = apart(round(error, 12), most, 4)
        trial.require(
            error >= most * (1 - 1e-6),
            f"The prediction is then off by {yours}, but it can be off by {ours}. "
            "Write it as a weighted sum of the targets. Which way should each target move?",
        )


def rigged_lottery(answer: Any, rng: Generator) -> None:
    for error in (0.11, 0.56, 0.81, 0.96):
        trial = Trial(answer, error=error)
        p, pay = _lottery(trial)
        shares = heard_shares(p)
        estimate, truth = shares @ pay, p @ pay
        if np.ptp(pay[p > 0]) <= error:
            hint = "Both are averages of the payments, so the payments must lie further apart."
        elif np.all(shares[p > 0] > 0):
            hint = "Every outcome is among its examples. What if you make some of them rarer?"
        else:
            hint = (
                "The outcomes that are known first need not be likely, only likelier than each of the others."
            )
        miss = round(abs(estimate - truth), 12)  # so that rounding errors cannot win a tie
        trial.require(
            miss > error,
            f"REKWIRE says {estimate:.3g}, and the truth is {truth:.3g}. "
            f"So it is wrong by {apart(miss, error)[0]}, which is not more than {error}. {hint}",
        )


def _lottery(trial: Trial) -> tuple[np.ndarray, np.ndarray]:
    try:
        p, pay = (np.array([float(x) for x in row]) for row in trial.result)
    except (TypeError, ValueError, OverflowError):
        trial.fail("Return two lists of numbers: the probabilities, and the payments.")
    trial.require(
        len(p) == len(pay), f"The lists must have one length, but `p` has {len(p)} and `pay` has {len(pay)}."
    )
    for i in np.flatnonzero(~(p >= 0)):
        trial.fail(f"A probability must be at least 0, but p[{i}] is {p[i]:.3g}.")
    trial.require(abs(p.sum() - 1) < 1e-6, f"The probabilities add up to {apart(p.sum(), 1)[0]}, not to 1.")
    for i in np.flatnonzero(~((pay >= 0) & (pay <= 1))):
        trial.fail(f"Each payment must lie between 0 and 1, but pay[{i}] is {apart(pay[i], 1)[0]}.")
    return p, pay


TASKS = [episode_targets, honest_interval, worst_targets, rigged_lottery]
