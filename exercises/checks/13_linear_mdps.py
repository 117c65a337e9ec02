"""Examiners for the sheet on linear MDPs."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

from kwik_teach.course.trials import Trial, apart


def target_weights(answer: Any, rng: Generator) -> None:
    for H, n in [(1, 2), (3, 1), (2, 3), (5, 6), (1, 50), (20, 50), (int(rng.integers(3, 9)), 10)]:
        alpha = (H + 1) / (H + np.arange(1, n + 1))
        right = np.array([alpha[i] * np.prod(1 - alpha[i + 1 :]) for i in range(n)])
        slips = {
            "Those are the rates. Each later update shrinks what came before.": alpha,
            "That is the plain mean, which the rate 1/i would give.": np.full(n, 1 / n),
            "Put the oldest first.": right[::-1],
        }
        Trial(answer, H=H, n=n).expect(right, slips)


def lsvi_values(answer: Any, rng: Generator) -> None:
    one, opposite = np.ones((1, 1, 1)), np.array([[[1.0], [-1.0]]])
    cases: list[tuple[np.ndarray, list[Any], float]] = [
        (one, [[]], 0.5),
        (one, [[(0, 0, 1.0, 0)]], 0.2),
        (one, [[]], 3.0),
        (opposite, [[(0, 0, 1.0, 0)]], 0.2),
        (one, [[(0, 0, 1.0, 0)] * 2], 0.2),  # a repeated step counts twice
        (one, [[(0, 0, 0.5, 0)], [(0, 0, 1.0, 0)]], 0.2),
        # a target uses a value that was clipped to H
        (np.array([[[1.0], [0.2]]]), [[(0, 0, 0.0, 0)], []], 2.5),
        (opposite.reshape(2, 1, 1), [[(0, 0, 0.5, 1)], [(0, 0, 1.0, 0)]], 0.2),  # or to 0
        (np.array([[[1.0, 0], [-1, 0], [0, 1]]]), [[(0, 0, 1.0, 0)] * 3], 1.2),  # both ends at once
    ]
    fixed = np.random.default_rng(2009)
    cases += [_random_data(*size, fixed) for size in [(2, 2, 2, 2, 3), (3, 4, 3, 2, 6), (4, 5, 2, 3, 12)]]
    for case in [*cases, _random_data(3, 4, 3, 2, 6, rng)]:
        features, steps, beta = case
        right, H = _plan(*case), len(steps)
        unclipped = _plan(*case, lowest=-math.inf, highest=math.inf)
        slips = {
            "The uncertainty is a square root.": _plan(*case, power=1),
            "Clip every value to [0, H].": unclipped,
            "Clip the values at both ends: none may be below 0.": _plan(*case, lowest=-math.inf),
            "Clip the values at both ends: none may be above H.": _plan(*case, highest=math.inf),
            "Clip each stage's values before the stage before it uses them.": unclipped.clip(0, H),
            "A target also includes the next stage's value of the next state.": _plan(*case, future=0),
            "Stage 0 comes first, and has the most steps to go.": right[::-1],
        }
        Trial(answer, features=features, steps=steps, beta=beta).expect(right, slips)


def _random_data(
    H: int, S: int, A: int, d: int, n: int, rng: Generator
) -> tuple[np.ndarray, list[Any], float]:
    draws = rng.integers((S, A, 11, S), size=(H, n, 4)).tolist()
    steps = [[(s, a, tenths / 10, after) for s, a, tenths, after in stage] for stage in draws]
    return rng.multinomial(10, rng.dirichlet(np.ones(d), (S, A))) / 10, steps, 0.7


def _plan(
    features: np.ndarray,
    steps: list[Any],
    beta: float,
    power: float = 0.5,
    lowest: float = 0,
    highest: float | None = None,
    future: int = 1,
) -> np.ndarray:
    """Ridge regression as plain least squares, with the pretended observations written out."""
    d, tables = features.shape[2], [np.zeros(features.shape[:2])]
    for stage in reversed(steps):
        X = np.vstack([np.eye(d), *(features[s, a] for s, a, _, _ in stage)])
        y = [0] * d + [r + future * tables[-1][after].max() for _, _, r, after in stage]
        weights = features @ np.linalg.pinv(X)
        Q = weights @ y + beta * (weights**2).sum(axis=2) ** power
        tables.append(Q.clip(lowest, highest or len(steps)))
    return np.array(tables[:0:-1])


def tilting_data(answer: Any, rng: Generator) -> None:
    for drop in (1, 2, 5, 12):
        trial = Trial(answer, drop=drop)
        X, raises, query = _tilt(trial, most=5 * drop**2)
        U, s, Vt = np.linalg.svd(X, full_matrices=False)  # quick, however many rows or features there are
        change = (Vt @ query) @ (s / (1 + s**2) * (raises @ U))
        trial.require(
            change <= 1e-9 - drop,
            f"The prediction changes by {apart(round(change, 12), -drop, 4)[0]}, and must fall by {drop}. "
            "Work out the fit for n copies of one input x, with a single feature. Which x makes it steepest?",
        )


def _tilt(trial: Trial, most: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    try:
        X, raises, query = (np.asarray(part, float) for part in trial.result)
    except (TypeError, ValueError, OverflowError):
        trial.fail("Return three arrays: the inputs, the raises and the query.")
    trial.require(
        X.ndim == 2 and X.size,
        f"The inputs should be a table, with one row for each input, but they have shape {X.shape}.",
    )
    for name, part, shape in ("raises", raises, X.shape[:1]), ("query", query, X.shape[1:]):
        trial.require(
            part.shape == shape,
            f"The inputs have shape {X.shape}, so the {name} should have shape {shape}, not {part.shape}.",
        )
    trial.require(len(X) <= most, f"That is {len(X)} inputs, and only {most} are allowed.")
    lengths = np.linalg.norm(np.vstack([X, query]), axis=1)
    for i in np.flatnonzero(~(lengths <= 1 + 1e-9)):
        which, (shown, _) = f"row {i}" if i < len(X) else "the query", apart(lengths[i], 1)
        trial.fail(f"The inputs and the query must have lengths of at most 1, but {which} has {shown}.")
    for i in np.flatnonzero(~((raises >= 0) & (raises <= 1))):
        trial.fail(f"Each raise must lie in [0, 1], but entry {i} is {apart(raises[i], 1)[0]}.")
    return X, raises, query


def restless_inputs(answer: Any, rng: Generator) -> None:
    for K in (2, 10, 100, 1000, 100_000):
        trial = Trial(answer, K=K)
        inputs = trial.numbers((K,))
        i = np.argmax(abs(inputs))
        shown, _ = apart(inputs[i], np.sign(inputs[i]))
        trial.require(
            abs(inputs[i]) <= 1 + 1e-9, f"Every input must lie in [-1, 1], but entry {i} is {shown}."
        )
        before = 1 + np.append(0, np.cumsum(inputs**2)[:-1])
        total, goal = np.sum(abs(inputs) / np.sqrt(before)), 0.8 * math.sqrt(K * math.log(K))
        yours, due = apart(total, goal, 4)
        trial.require(total >= goal - 1e-9, f"The uncertainties add up to {yours}, and must reach {due}.")


TASKS = [target_weights, lsvi_values, tilting_data, restless_inputs]
