"""Examiners for the sheet on exploring with function approximation."""

import itertools
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.optimize import linprog

from kwik_teach.course.trials import Trial, apart


def known_states(answer: Any, rng: Generator) -> None:
    """The states are whole numbers or halves, so that some lie at a distance of exactly the radius."""
    cases: list[tuple[Any, Any, Any, float, int]] = [
        ([0, 1], [0, 1], [0, 1, 2], 1, 1),
        ([0, 0, 5], [0, 0, 1], [0, 5, 9], 1, 1),  # some queries have no sample of one action, or of either
        ([3, 3], [1, 0], [3, 2], 0, 1),
        ([3, 3], [1, 0], [3], 1, 2),  # m samples in all are not enough
        ([0, 0, 5, 5], [0, 0, 0, 1], [0, 5], 1, 2),  # nor are m of one action
        ([2, 2, 2, 2, 2, 4], [0, 0, 0, 1, 1, 1], [4, 3, 2], 1, 2),  # several samples share a state
        ([0, 0], [0, 1], [0, 4, 0], 1, 1),  # a query is repeated
        ([-1.5, -0.5, 0.5], [0, 1, 0], [-1, -0.5, 0, 1], 0.5, 1),
    ]
    sizes = [(6, 1, 1), (12, 2, 1), (24, 2, 2), (40, 3, 1), (60, 4, 2)]
    for source, (n, m, reach) in itertools.product([np.random.default_rng(2009), rng], sizes):
        cases.append((source.integers(10, size=n), source.integers(2, size=n), range(10), reach, m))
    for states, actions, queries, radius, m in cases:
        _compare_states(answer, np.array(states), np.array(actions), np.array(queries), radius, m)


def _compare_states(
    answer: Any, states: np.ndarray, actions: np.ndarray, queries: np.ndarray, radius: float, m: int
) -> None:
    gaps, taken = abs(queries[:, None] - states), np.eye(2)[actions]
    counts = (gaps <= radius) @ taken
    slips = {
        "A state is known only if every action is.": (counts >= m).any(axis=1),
        "Count each action's samples separately.": counts.sum(axis=1) >= m,
        "A sample at exactly the radius counts.": ((gaps < radius) @ taken >= m).all(axis=1),
        "Exactly m samples of an action are enough.": (counts > m).all(axis=1),
    }
    trial = Trial(answer, states=states, actions=actions, queries=queries, radius=radius, m=m)
    trial.expect((counts >= m).all(axis=1), slips)


def optimistic_weights(answer: Any, rng: Generator) -> None:
    """First comes one sample of each kind. The seed's case has a wider tolerance, so rounding cannot decide it."""
    for known, next_known in itertools.product([True, False], repeat=2):
        sample = [[2.0]], [[0.5]], [0.3], [known], [next_known]
        _compare_weights(answer, [np.array(part) for part in sample], 0.8, 5.0)
    fixed = np.random.default_rng(2009)
    for n, k, gamma, v_max in [(3, 1, 0.5, 2.0), (6, 2, 0.9, 10.0), (20, 4, 0.6, 4.0)]:
        _compare_weights(answer, _random_samples(n, k, fixed), gamma, v_max)
    _compare_weights(answer, _random_samples(6, 2, rng), 0.5, 2.0, tolerance=1e-3)


def _random_samples(n: int, k: int, rng: Generator) -> list[np.ndarray]:
    Phi, Phi_next, r = rng.uniform(0.5, 1, (n, k)) + np.eye(n, k), rng.random((n, k)) / 2, rng.random(n)
    return [Phi.round(1), Phi_next.round(1), r.round(1), np.arange(n) % 3 > 0, np.arange(n) % 2 == 0]


def _compare_weights(
    answer: Any, samples: list[np.ndarray], gamma: float, v_max: float, tolerance: float = 1e-6
) -> None:
    Phi, Phi_next, r, known, next_known = samples
    case_1, targets = known & next_known, np.where(known, r + gamma * v_max * ~next_known, v_max)

    def weights(looks_ahead: np.ndarray, y: np.ndarray) -> np.ndarray:
        return np.linalg.solve(Phi.T @ (Phi - gamma * looks_ahead[:, None] * Phi_next), Phi.T @ y)

    slips = {
        "That is plain LSTDQ, which treats everything as known.": weights(np.ones(len(r)), r),
        "A known pair that leads to an unknown state keeps its reward, and discounts V_max.": weights(
            case_1, np.where(case_1, r, v_max)
        ),
        "If the next state is unknown, then V_max takes the place of its features.": weights(known, targets),
        "The equation of an unknown pair does not use the next features.": weights(next_known, targets),
    }
    case = {"Phi": Phi, "Phi_next": Phi_next, "rewards": r, "known": known, "next_known": next_known}
    Trial(answer, **case, gamma=gamma, v_max=v_max).expect(weights(case_1, targets), slips, tolerance)


def drown_optimism(answer: Any, rng: Generator) -> None:
    for n, reward in itertools.product((1, 2, 5, 30), (0.5, 0.4, 0.6)):
        trial = Trial(answer, n=n, reward=reward)
        Phi = trial.numbers((2,))
        for pair, feature in zip(("known", "unknown"), Phi, strict=True):
            trial.require(0.01 <= feature <= 100, f"The {pair} pair's feature must lie between 0.01 and 100.")
        seen, unseen = Phi
        value = unseen * (n * seen * reward + unseen) / (n * seen**2 + unseen**2)
        value = round(value, 12)  # so that rounding errors cannot take 0.1 below itself
        trial.require(
            value < 0.1,
            f"The unknown pair is then worth {apart(value, 0.1)[0]}, which is not below 0.1. "
            "Write that value in terms of the two features. How does it depend on their ratio?",
        )


def least_worst_error(Phi: np.ndarray, y: np.ndarray) -> float:
    """The smallest e for which some weights w have |Φw − y| ≤ e in every row."""
    rows, k = Phi.shape
    ones = np.ones((rows, 1))
    sides = np.block([[Phi, -ones], [-Phi, -ones]])
    return float(linprog(np.eye(k + 1)[k], sides, np.r_[y, -y], bounds=(None, None)).fun)


def unfittable_targets(answer: Any, rng: Generator) -> None:
    """The cases are fixed, since a guess passes some of them by luck."""
    small = [[[0]], [[1], [1]], [[1], [-1]], [[1], [-3]], [[3], [1]], [[1], [3]], [[1, 0], [1, 1], [1, 2]]]
    small += [[[3, 3], [4, 0], [0, 4]]]  # the largest entry of c is in the lighter group
    small += [[[1, 1], [3, 0], [0, 3]]]  # most of the entries are
    small += [[[1], [1], [1]], [[0, 1], [1, 0], [1, 0]], [[1, 1], [1, 1], [2, 2]]]  # rows or columns repeat
    fixed = np.random.default_rng(0)
    shapes = [(3, 2), (4, 3), (5, 2), (5, 4), (6, 5), (8, 7), (9, 5), (12, 11), (14, 13)]
    for Phi in [np.array(rows, float) for rows in small] + [fixed.normal(size=s).round(2) for s in shapes]:
        trial = Trial(answer, Phi=Phi)
        y = trial.numbers((len(Phi),))
        for i in np.flatnonzero(~np.isin(y, (0, 1))):
            trial.fail(f"Each target must be 0 or 1, but entry {i} is {apart(y[i], 1)[0]}.")
        error = least_worst_error(Phi, y)
        if error <= 0.5 - 1e-6:
            shown, _ = apart(abs(round(error, 9)), 0.5)
            hint = " The opposite targets, 1 - y, would do." * (least_worst_error(Phi, 1 - y) > 0.5 - 1e-6)
            trial.fail(f"Some weights fit these with an error of only {shown}, which is below 0.5.{hint}")


TASKS = [known_states, optimistic_weights, drown_optimism, unfittable_targets]
