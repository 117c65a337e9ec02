"""The examiners of sheet 4d."""

from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from kwik_teach.course.trials import Trial


def _endless(steps: list[Any]) -> list[Any]:
    return [(*step[:-1], False) for step in steps]


def _td(w: Any, Phi: Any, steps: list[Any], gamma: float, alpha: float, residual: bool = False) -> np.ndarray:
    for s, r, successor, terminal in steps:
        difference = Phi[s] - (not terminal) * gamma * Phi[successor]
        w = w + alpha * (r - w @ difference) * (difference if residual else Phi[s])
    return w


def linear_td_weights(answer: Any, rng: Generator) -> None:
    walk = [(s, r, successor, end == 0) for s, r, successor, end in rng.integers(3, size=(12, 4)).tolist()]
    episodes = [(0, -1, 0, False), (0, 0, 2, True), (2, 0.5, 1, False), (1, 2, 1, True), (0, -1, 0, False)]
    cases: list[Any] = [
        ([1], [[1], [2]], [(1, 3, 0, False)], 0.9, 0.1),
        ([1], [[1], [2]], [(0, 3, 1, True)], 0.9, 0.1),
        ([1], [[1], [2]], [], 0.9, 0.1),
        ([1, -1], [[1, 2], [3, 1]], [(0, 1, 1, False), (1, 0, 0, False)], 0.9, 0.1),
        ([1, -1], [[1, 2], [3, 1]], [(0, 1, 1, True), (1, 0, 0, False)], 0.5, 0.2),
        ([2, -1], [[1, 0.5], [-1, 2], [0, -1]], episodes, 0.8, 0.25),
        (rng.integers(-3, 4, 2), rng.uniform(-1, 1, (3, 2)).round(1), walk, 0.9, 0.1),
    ]
    for start, rows, steps, gamma, alpha in cases:
        w, Phi = np.array(start, float), np.array(rows, float)
        td = partial(_td, w, Phi, gamma=gamma, alpha=alpha)
        first_end = next((t for t, step in enumerate(steps) if step[-1]), len(steps))
        slips = {
            "A terminal step's target is its reward alone.": td(_endless(steps)),
            "Move along φ(s) alone: TD treats the target as a fixed number.": td(steps, residual=True),
            "A terminal step changes the weights too.": td([step for step in steps if not step[-1]]),
            "Go on after a terminal step, since another episode may follow.": td(steps[: first_end + 1]),
            "Each step uses the weights that the step before it left.": w + sum(td([s]) - w for s in steps),
        }
        Trial(answer, w=w, Phi=Phi, steps=steps, gamma=gamma, alpha=alpha).expect(td(steps), slips)


def td_fixed_point(answer: Any, rng: Generator) -> None:
    tour = np.vstack([np.eye(3), rng.uniform(-1, 1, (5, 3)).round(1)])
    cases: list[Any] = [
        ([[1], [2]], [1, 3], [[2], [1]], 0.9),
        ([[1], [1]], [0, -1], [[1], [0]], 0.5),
        ([[1, 0], [0, 1], [1, 1]], [1, 0, 2], [[0, 1], [1, 1], [1, 0]], 0.9),
        ([[1, 0], [1, 0], [0, 1], [1, -1]], [1, 1, -2, 0.5], [[0, 1], [0, 1], [0, 0], [1, 0]], 0.8),
        ([[1, 0], [0, 1]], [1, 2], [[0, 1], [1, 0]], 0.98),  # an iteration creeps here,
        ([[4, 0], [0, 1], [1, 3]], [1, 0, 2], [[0, 1], [1, 3], [4, 0]], 0.5),  # and may overshoot here
        (tour, rng.integers(1, 5, 8), np.roll(tour, -1, axis=0), 0.5),  # on-policy, so the weights are unique
    ]
    for *arrays, gamma in cases:
        X, r, X_next = (np.array(array, float) for array in arrays)
        G = X - gamma * X_next
        slips = {
            "That minimises the squared TD errors, as residual gradient does. TD makes them orthogonal to φ(s).": (
                np.linalg.lstsq(G, r, rcond=None)[0]
            ),
            "Your matrix is transposed: φ(s) belongs on the left.": np.linalg.solve(G.T @ X, X.T @ r),
        }
        Trial(answer, X=X, r=r, X_next=X_next, gamma=gamma).expect(np.linalg.solve(X.T @ G, X.T @ r), slips)


def _lstdq(phi: np.ndarray, gamma: float, steps: list[Any], next_actions: Any) -> np.ndarray:
    X = np.array([phi[s, a] for s, a, *_ in steps])
    X_next = np.array([phi[y, b] * (not end) for (*_, y, end), b in zip(steps, next_actions, strict=True)])
    return np.linalg.pinv(X.T @ (X - gamma * X_next)) @ X.T @ [step[2] for step in steps]


def _tour(pay: list[float]) -> list[Any]:
    return [
        (0, 0, pay[0], 1, False),
        (0, 1, pay[1], 0, False),
        (1, 0, pay[2], 0, False),
        (1, 1, pay[3], 1, True),
    ]


def lspi_iteration(answer: Any, rng: Generator) -> None:
    table = np.eye(2)[None]
    shared = np.array([[[1, 0], [1, 2]], [[1, 1], [2, 0]]], float)  # the states' greedy actions differ
    three = np.array([[[2, 1], [1, 2], [1, 0.5]], [[3, 0], [0, 1], [1, 1]]])
    tour = _tour([1, 4, 2, 7])
    cases = [
        ([0, 1], table, [(0, 0, 1, 0, False), (0, 1, 2, 0, False)], 0.9),
        ([1, 0], table, [(0, 0, 1, 0, False), (0, 1, 2, 0, True)], 0.9),
        ([1, 0], table, [(0, 0, 1, 0, False), (0, 1, 2, 0, False)], 0.98),  # a second iteration would differ
        ([1, 2], shared, tour, 0.9),
        ([1, -2], shared, tour + tour[:1], 0.5),
        ([-1, -2], three, [(1, 2, 0, 0, True), *_tour([-1, 0.5, 0, 3])], 0.8),  # every value is negative
        ([1, 2], shared, _tour(rng.integers(1, 9, 4).tolist()), 0.5),
    ]
    for start, phi, steps, gamma in cases:
        w, lstdq = np.array(start, float), partial(_lstdq, phi, gamma)
        s, a, _, s_next, _ = map(list, zip(*steps, strict=True))
        greedy = (phi @ w).argmax(axis=1)
        slips = {
            "After a terminal step, the next features count as 0.": lstdq(_endless(steps), greedy[s_next]),
            "The next action is the greedy one, not the one just taken.": lstdq(steps, a),
            "The next action is the one that is greedy in s_next, not in s.": lstdq(steps, greedy[s]),
        }
        Trial(answer, w=w, phi=phi, steps=steps, gamma=gamma).expect(lstdq(steps, greedy[s_next]), slips)


def runaway_chain(answer: Any, rng: Generator) -> None:
    for gamma in [0.99, 0.9, 0.5, 0.1, 0.01, 0.001, 0.999, round(rng.uniform(0.2, 0.8), 2)]:
        trial = Trial(answer, gamma=gamma)
        P, phi, d = _chain(trial)
        A = d * phi @ (phi - gamma * P @ phi)
        rounding = 1e-12 * (d @ phi**2)
        advice = (
            "Those shares are on-policy, and then TD is stable."
            if np.allclose(d @ P, d, atol=0)
            else "Try giving nearly all of the updates to a state whose successor's feature, even after "
            "discounting, is larger than its own."
        )
        shown = "0, apart from rounding" if abs(A) <= rounding else f"{A:.3g}"
        trial.require(
            A < -rounding,
            f"The mean update is w ← (1 − αA)w, and your chain has A = {shown}. For |w| to grow, A must be "
            f"negative. {advice}",
        )


def _chain(trial: Trial) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    parts = list(trial.result) if np.iterable(trial.result) else []
    try:
        P, phi, d = (np.array(part, float) for part in parts)
    except (TypeError, ValueError, OverflowError):
        trial.fail("Return (P, phi, d): a 2 × 2 matrix and two pairs of numbers.")
    for name, array, size in ("P", P, 4), ("phi", phi, 2), ("d", d, 2):
        trial.require(
            array.size == size, f"In (P, phi, d), {name} should hold {size} numbers, and not {array.size}."
        )
    P, phi, d = P.reshape(2, 2), phi.reshape(2), d.reshape(2)
    trial.require(np.isfinite(phi).all(), "The feature must be finite.")
    for s in np.flatnonzero(~((P.min(axis=1) >= 0) & np.isclose(P.sum(axis=1), 1))):
        trial.fail(f"Row {s} of P is {P[s]}. It must be a distribution: no entry negative, and a sum of 1.")
    trial.require(
        d.min() > 0 and np.isclose(d.sum(), 1),
        f"The shares must be positive and sum to 1, but d is {d.tolist()}.",
    )
    return P, phi, d


TASKS = [linear_td_weights, td_fixed_point, lspi_iteration, runaway_chain]
