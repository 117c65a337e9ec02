"""Examiners for the sheet on KWIK learning under noise."""

import math
from collections.abc import Iterator
from numbers import Real
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import special

from kwik_teach import kwik
from kwik_teach.course.trials import Trial, WrongAnswerError, apart, describe, not_a_prediction
from kwik_teach.studies.noisy_kwik.learner_errors import coin_failure, hasty_coin_failure, more_heads_than


def chance_of_miss(answer: Any, rng: Generator) -> None:
    cases = [(2, 0.4, 0.2), (3, 0.5, 0.2), (1, 0.3, 0.5), (10, 0.47, 0.12)]
    cases += [(2, 0.375, 0.125), (4, 0.5625, 0.1875)]  # an error can be exactly ε, with no rounding
    cases += [(40, 0.62, 0.11), (150, 0.41, 0.055)]
    cases += [(10, 0.05, 0.22), (10, 0.95, 0.22), (3, 0.5, 0.6), (3, 0.0, 0.1), (3, 1.0, 0.1)]
    cases += [(m, round(rng.uniform(0.35, 0.65), 2), round(rng.uniform(0.05, 0.15), 2)) for m in (7, 33)]
    for m, p, epsilon in cases:
        right, hoeffding = coin_failure(m, p, epsilon), 2 * math.exp(-2 * m * epsilon**2)
        slips = {
            "That is Hoeffding's bound. Add up the exact probabilities.": hoeffding,
            "That is Hoeffding's bound, cut off at 1. Add up the exact probabilities.": min(hoeffding, 1),
            "The estimate can also be too low.": more_heads_than(m * (p + epsilon), m, p),
            "That is the chance of a hit.": 1 - right,
            "An error of exactly ε is not a miss.": coin_failure(m, p, epsilon - 1e-6),
        }
        Trial(answer, m=m, p=p, epsilon=epsilon).expect(right, slips)


def noise_weights(answer: Any, rng: Generator) -> None:
    spread = [[0.8, 0.2, 0], [0.6, -0.5, 0.1], [0.1, 0.9, 0.3], [0.7, 0.6, 0.2], [-0.5, 0.7, 0.4]]
    cases: list[Any] = [
        ([[1], [1]], [1]),
        ([[1, 0], [1, 0], [0, 0.5]], [0.6, 0.8]),
        ([[0.6], [0.801]], [1]),  # the eigenvalue is just above 1,
        ([[0.6], [0.799]], [1]),  # and here just below
        ([[1, 0], [0.6, 0.8], [0, -1], [0.8, 0.6]], [-0.5, 0.5]),
        (spread, [0.2, -0.4, 0.8]),
        (spread * 8, [0.6, 0, -0.3]),
        ([[1, 0], [1, 0]], [0.6, 0.8]),  # one eigenvalue is 0
        ([[1, 0], [0, 1]] * 2, [0.6, 0.8]),  # the two eigenvalues are equal
        ([[0.6, 0.8, 0], [0, 1, 0]], [0.5, 0.5, 0.5]),
        (rng.permutation(spread * 2), rng.uniform(-0.5, 0.5, 3).round(1)),
    ]
    for case in cases:
        X, x = (np.array(array, float) for array in case)
        eigenvalues, V = np.linalg.eigh(X.T @ X)
        inverses = (eigenvalues >= 1) / np.maximum(eigenvalues, 1)
        slips = {
            "Leave out the directions whose eigenvalue is below 1.": np.linalg.pinv(X.T) @ x,
            "Those are the weights of ridge regression.": X @ np.linalg.solve(np.eye(len(x)) + X.T @ X, x),
            "The eigenvectors are eigh's columns, not its rows.": X @ V.T @ (inverses * (V @ x)),
        }
        Trial(answer, X=X, x=x).expect(X @ V @ (inverses * (V.T @ x)), slips)


def fool_the_hasty(answer: Any, rng: Generator) -> None:
    """The cases are always the same. In most of them, `first` is as large as the sheet allows."""
    for epsilon, first in [
        (0.3, 2),
        (0.1, 5),
        (0.333, 2),
        (0.23, 3),
        (0.1, 7),
        (0.05, 3),
        (0.05, 14),
        (0.02, 35),
    ]:
        trial = Trial(answer, epsilon=epsilon, first=first)
        p = float(trial.numbers())
        trial.require(0 <= p <= 1, "A chance of heads lies between 0 and 1.")
        failure = hasty_coin_failure(p, epsilon, first)
        hint = (
            f"With that coin, a prediction of {round(p)} is close enough, since it is not more than ε from p."
            if min(p, 1 - p) <= epsilon * (1 + 1e-9)
            else "When is her estimate of the standard error 0, and how can you make that likelier?"
        )
        shown, _ = apart(failure, 0.4)
        trial.require(failure > 0.4, f"She fails with probability {shown}, which is not above 0.4. {hint}")


def MedianOfMeans(answer: Any, rng: Generator) -> None:
    """δ is so small that even three given jumps are likelier, by a factor of over 10¹⁰."""
    sigma, epsilon, delta = 2.0, 1.0, 1e-40
    learner, bound = _built(answer, sigma, epsilon, delta)
    for mu, noise, remark in _noises(bound, _most(sigma, epsilon, delta)):
        run = _play(learner, mu, (mu + sigma * noise).tolist(), epsilon)
        if run.failure:
            raise WrongAnswerError(f"{_setting(sigma, epsilon, delta)}, {_fault(run, epsilon, remark)}")
    for setting in [(1.0, 1.0, 0.01), (0.5, 0.05, 0.001), (10.0, 0.5, 1e-40)]:
        _built(answer, *setting)


def _setting(sigma: float, epsilon: float, delta: float) -> str:
    return f"With σ = {sigma:g}, ε = {epsilon:g} and δ = {delta:g}"


def _most(sigma: float, epsilon: float, delta: float) -> int:
    return math.floor(40 * (sigma / epsilon) ** 2 * math.log(1 / delta))


def _built(answer: Any, sigma: float, epsilon: float, delta: float) -> tuple[Any, int]:
    """A learner, and its bound. That must be within the sheet's limit, and enough for normal noise."""
    learner = answer(sigma, epsilon, delta)
    if not hasattr(learner, "bound"):
        raise WrongAnswerError("Your learner has no `bound`. Set `self.bound` in `__init__`.")
    bound, most = learner.bound, _most(sigma, epsilon, delta)
    fewest = math.floor((sigma / epsilon * special.ndtri(delta / 2)) ** 2)
    given = f"{_setting(sigma, epsilon, delta)}, your bound is {bound}."
    if not (isinstance(learner.bound, Real) and bound >= 0):
        raise WrongAnswerError(f"{given} It must be a number: how many observations you take.")
    if bound > most:
        raise WrongAnswerError(f"{given} It must be at most {most:,}.")
    if bound < fewest:
        raise WrongAnswerError(
            f"{given} Even if the noise is normal, it takes {fewest:,} observations or more."
        )
    return learner, math.ceil(bound)


def _noises(bound: int, limit: int) -> Iterator[tuple[float, np.ndarray, str]]:
    """A mean, draws of mean 0 and variance 1, and what they test. They are always the same, so the verdict is too."""
    fixed = np.random.default_rng(0)
    yield 7.0, fixed.normal(size=bound + 2), "The noise was normal."
    skewed = ((fixed.random(bound + 2) < 0.25) - 0.25) / math.sqrt(0.25 * 0.75)
    yield -6.0, skewed, "The noise was lopsided, so its median is not its mean. Are your groups large enough?"
    jumps = np.zeros(bound + 2)
    jumps[[0, bound // 2, bound - 2]] = limit  # a jump of ± this has probability 1 / limit²
    yield (
        9.0,
        jumps,
        "Three observations were huge, and the rest were exact. How many groups can three spoil?",
    )
    remark = "Eight observations were huge, which is far likelier than δ. How many groups can eight spoil?"
    yield 5.0, _eight_jumps(bound, fixed), remark


def _eight_jumps(bound: int, fixed: Generator) -> np.ndarray:
    """One jump somewhere in each of the first eight fifteenths of the draws.

    A jump of ± bound / 6 has probability 36 / bound². So within the sheet's limit, all such sequences together are
    likelier than δ by a factor of over 10⁷, and a safe learner fails on at most that small a share of them.
    """
    jumps, block = np.zeros(bound + 2), bound // 15
    jumps[block * np.arange(8) + fixed.integers(block, size=8)] = bound / 6
    return jumps


def _play(learner: Any, mu: float, observations: list[float], epsilon: float) -> kwik.Transcript:
    stream = iter(observations)
    referee = kwik.Referee(lambda x: mu, noise=lambda y, rng: next(stream), epsilon=epsilon)
    return referee.play(learner, range(len(observations)))


def _fault(run: kwik.Transcript, epsilon: float, remark: str) -> str:
    last = run.rounds[-1]
    if last.prediction is kwik.BOTTOM:
        return f"your learner has had {run.bottoms - 1:,} observations and still says ⊥: {run.failure}."
    said = f"after {run.bottoms:,} observations you predict {describe(last.prediction)}."
    if advice := not_a_prediction(last.prediction, last.error):
        return f"{said} {'That is a string. ' * isinstance(last.prediction, str)}{advice}"
    error, allowed = apart(last.error, epsilon)
    return (
        f"{said} The mean is {last.y:g}, so you are out by {error}, and only {allowed} is allowed. {remark}"
    )


TASKS = [chance_of_miss, noise_weights, fool_the_hasty, MedianOfMeans]
