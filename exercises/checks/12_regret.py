"""Examiners for the sheet on regret."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import optimize, stats

from kwik_teach.course.trials import Trial, apart
from kwik_teach.studies.regret.explore_then_commit import committed_loss


def optimistic_values(answer: Any, rng: Generator) -> None:
    halves = np.full((2, 1, 2), 0.5)
    cases: list[tuple[Any, Any, Any, int, float]] = [
        ([[4, 1]], [[0.5, 0.2]], [[[1], [1]]], 1, 0.2),
        ([[4, 1]], [[0.5, 0.2]], [[[1], [1]]], 2, 0.2),
        ([[0, 4]], [[0, 0.5]], [[[0], [1]]], 2, 0.2),  # an untried pair
        ([[1, 4]], [[0.5, 0.2]], [[[1], [1]]], 2, 4.0),  # the ceiling binds everywhere
        # or in state 1 alone, and so lowers the backups of state 0
        ([[100], [1]], [[0], [0]], halves, 2, 3.0),
        ([[400], [4]], [[0], [1]], halves, 3, 4.0),
    ]
    fixed = np.random.default_rng(2009)
    for S, H, beta, source in [(2, 2, 0.5, fixed), (3, 3, 0.5, fixed), (4, 6, 0.3, fixed), (4, 6, 0.3, rng)]:
        n = source.choice([2, 4, 5, 10], (S, 2))
        n[0, 0] = 0
        T = source.multinomial(n, np.ones(S) / S) / np.maximum(n, 1)[..., None]
        cases.append((n, source.random((S, 2)).round(1) * (n > 0), T, H, beta))
    for n, R, T, H, beta in cases:
        _compare_plans(answer, np.array(n), np.array(R, float), np.array(T, float), H, beta)


def _compare_plans(answer: Any, n: np.ndarray, R: np.ndarray, T: np.ndarray, H: int, beta: float) -> None:
    bonus = np.where(n > 0, beta / np.sqrt(np.maximum(n, 1)), H)
    right, uncapped = _sweep(R + bonus, T, H, H), _sweep(R + bonus, T, H, math.inf)
    slips = {
        "Stage 0 comes first, and has the most steps to go.": right[::-1],
        "No value may exceed H.": uncapped,
        "Cut each stage's values down to H before the stage before it uses them.": uncapped.clip(max=H),
        "An untried pair is worth H.": _sweep(R + np.where(n > 0, bonus, beta), T, H, H),
    }
    Trial(answer, n=n, R=R, T=T, H=H, beta=beta).expect(right, slips)


def _sweep(R: np.ndarray, T: np.ndarray, H: int, ceiling: float) -> np.ndarray:
    stages = [np.zeros(R.shape)]
    for _ in range(H):
        stages.append(np.minimum(ceiling, R + T @ stages[-1].max(axis=1)))
    return np.array(stages[:0:-1])


def expected_excesses(answer: Any, rng: Generator) -> None:
    stay, R = np.ones((1, 2, 1)), np.array([[0.1, 0.5]])
    _compare_excesses(answer, np.array([[[0.6, 0.9]]]), stay, R)
    _compare_excesses(answer, np.array([[[0.2, 0.3]]]), stay, R)  # an excess may be negative
    fixed = np.random.default_rng(2009)
    sizes = [(2, 1, 2), (2, 2, 2), (3, 2, 3), (3, 3, 2), (5, 4, 2)]
    for H, S, A, source in [*[(*size, fixed) for size in sizes], (5, 4, 2, rng)]:
        tenths = source.permuted(np.tile(np.arange(5 * H), (H, S, 1)), axis=2)[
            ..., :A
        ]  # so there are no ties
        for h, s in np.ndindex(H, S):
            tenths[h, s, (h + s + 1) % A] += 5 * H  # the greedy action changes with the stage and the state
        T = source.multinomial(10, source.dirichlet(np.ones(S), (S, A))) / 10
        _compare_excesses(answer, tenths / 10, T, source.random((S, A)).round(1))


def _compare_excesses(answer: Any, Q: np.ndarray, T: np.ndarray, R: np.ndarray) -> None:
    V = np.vstack([Q.max(axis=2), np.zeros(len(T))])
    excesses = Q - R - np.einsum("san,hn->hsa", T, V[1:])
    staying = np.broadcast_to(np.eye(len(T))[0], T.shape)
    right = _along_the_policy(excesses, Q, T)
    slips = {
        "The excess is Q less its backup, and not the other way round.": -right,
        "The backup also includes the next stage's values.": _along_the_policy(Q - R, Q, T),
        "After the first stage the agent may have left state 0.": _along_the_policy(excesses, Q, staying),
        "An excess may be negative. Do not cut it off at 0.": _along_the_policy(excesses.clip(0), Q, T),
    }
    Trial(answer, Q=Q, T=T, R=R).expect(right, slips)


def _along_the_policy(table: np.ndarray, Q: np.ndarray, T: np.ndarray) -> np.ndarray:
    """The mean of table[h, s_h, a_h] at each stage, for the greedy policy of Q."""
    chances, means = np.eye(len(T))[0], []
    for entries, values in zip(table, Q, strict=True):
        pairs = np.arange(len(T)), values.argmax(axis=1)
        means.append(chances @ entries[pairs])
        chances = chances @ T[pairs]
    return np.array(means)


def costly_gap(answer: Any, rng: Generator) -> None:
    for m in (4, 50, 100, 199, 10_000):
        trial = Trial(answer, m=m)
        gap = float(trial.numbers())
        trial.require(0 < gap < math.inf, "A gap is a positive number.")
        loss, needed = float(committed_loss(m, gap)), 0.2 / math.sqrt(m)
        lost, due = apart(loss, needed)
        fooled = stats.norm.sf(gap * math.sqrt(m / 2))
        if gap * math.sqrt(m) > 1:  # every gap that passes is near 1/√m
            advice = "The agent sees that gap too often, so try a smaller one."
        else:
            advice = "So small a gap costs too little, so try a larger one."
        trial.require(
            loss >= needed * (1 - 1e-9),
            f"The agent then keeps the worse machine with probability {fooled:.3g}. "
            f"So each later pull loses only {lost}, and it must lose {due}. {advice}",
        )


def favourable_distribution(answer: Any, rng: Generator) -> None:
    cases: list[tuple[Any, Any, float, Any]] = [
        ([1], [2], 0.5, [0.5]),
        ([0.5, 0.5], [0, 1], 0, [1, 1]),
        ([0.5, 0.5], [0, 1], 0.4, [1, 1]),
        ([0.1, 0.9], [0, 1], 3, [1, 1]),
        ([0.5, 0.5], [1, 0], 1, [0.1, 0.3]),
        ([0.5, 0.5], [1, 0], 1, [0.3, 0.1]),
        ([0.1, 0.5, 0.4], [0, 1, 3], 0.6, [1, 1, 1]),
        ([0.6, 0.4, 0], [0, 1, 3], 0.6, [0.4, 0.4, 0.1]),
        ([0.3, 0.3, 0.4], [1, 1, -2], 2, [0.1, 0, 0.3]),
        ([0.25] * 4, [2, 0, 3, 1], 2, [0.2, 0.05, 0.1, 0.2]),
        ([0.3, 0.3, 0.4], [0, 0, 1], 2, [0.1, 0.2, 0.5]),  # two tied states must both give
        ([0.6, 0.2, 0.2], [0, 1, 1], 2, [0.5, 0.1, 0.2]),  # or both take
        ([0.3, 0.3, 0.2, 0.2], [1, 0, 1, 2], 2, [0.2, 0.1, 0.1, 0.5]),  # and here they are in the middle
        ([0.1, 0.6, 0.2, 0.1], [1, 0, 1, 2], 2, [0.2, 0.5, 0.1, 0.1]),
        ([0.4, 0.6], [1, 1], 0.5, [0.3, 0.3]),  # every move is useless
        # the radius runs out in the middle of a move
        ([0.2] * 5, [3, 0, 4, 1, 2], 0.5, [0.1, 0.05, 0.1, 0.1, 0.3]),
        (
            [0.1] * 8 + [0.2],
            [5, 0, 7, 2, 8, 1, 6, 3, 4],
            2,
            [0.01, 0.02, 0.03, 0.04, 0.05, 0.06, 0.07, 0.08, 0.09],
        ),
    ]
    for S, source in [(6, np.random.default_rng(2009)), (6, rng)]:
        p, widths = (
            source.multinomial(100, source.dirichlet(np.ones(S))) / 100,
            source.integers(30, size=S) / 100,
        )
        cases.append((p, source.random(S).round(2), int(source.integers(1, 10)) / 10, widths))
    for p, V, radius, widths in cases:
        _try_distribution(answer, np.array(p, float), np.array(V, float), radius, np.array(widths, float))


def _try_distribution(answer: Any, p: np.ndarray, V: np.ndarray, radius: float, widths: np.ndarray) -> None:
    trial, slack = Trial(answer, p=p, V=V, radius=radius, widths=widths), 1e-6
    q = trial.numbers(p.shape)
    total, _ = apart(q.sum(), 1)
    trial.require(abs(q.sum() - 1) <= slack, f"These add up to {total}, and probabilities must add up to 1.")
    trial.require(
        q.min() >= -slack, f"Entry {q.argmin()} is {q.min():.3g}, but a probability cannot be negative."
    )
    moved = abs(q - p)
    trial.require(
        moved.sum() <= radius + slack,
        f"Its L1 distance from p is {apart(moved.sum(), radius, 4)[0]}, which is too far. "
        "Remember that probability which you move counts twice: where it leaves, and where it arrives.",
    )
    i = np.argmax(moved - widths)
    step, width = apart(moved[i], widths[i])
    trial.require(
        moved[i] <= widths[i] + slack, f"Entry {i} has moved by {step}, but its width is only {width}."
    )
    best = _highest_average(p, V, radius, widths)
    yours, ours = apart(q @ V, best, 4)
    trial.require(q @ V >= best - slack, f"Its average value is {yours}, but {ours} is possible.")


def _highest_average(p: np.ndarray, V: np.ndarray, radius: float, widths: np.ndarray) -> float:
    """By a linear program, whose unknowns are what each state takes and then what each gives."""
    limits = [(0, most) for most in np.append(widths, np.minimum(widths, p))]
    signs = np.repeat([[1, -1]], len(p), axis=1)
    found = optimize.linprog(np.append(-V, V), abs(signs), [radius], signs, [0], limits)
    return float(p @ V - found.fun)


TASKS = [optimistic_values, expected_excesses, costly_gap, favourable_distribution]
