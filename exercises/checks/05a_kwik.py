"""Examiners for the sheet on KWIK learning without noise. The referee does the judging."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import permutations, product
from numbers import Real
from typing import Any, NoReturn

import numpy as np
from numpy.random import Generator

from kwik_teach import kwik
from kwik_teach.course.trials import Trial, WrongAnswerError, apart


def _hold(referee: kwik.Referee, learner: Any, inputs: Sequence, case: str, hints: tuple[str, str]) -> None:
    """Play one game. The hints are for a wrong prediction, and for too many ⊥s."""
    run = referee.play(learner, inputs)
    if not run.failure:
        return
    if run.rounds[-1].prediction is not kwik.BOTTOM:
        run = referee.shrink(learner, run)
    if run.rounds[-1].prediction is kwik.BOTTOM:
        _reject(run, case, hints[1])
    _reject_prediction(referee, run, case, hints[0])


def _reject_prediction(referee: kwik.Referee, run: kwik.Transcript, case: str, hint: str) -> NoReturn:
    last = run.rounds[-1]
    if last.prediction is None:
        hint = "Your `predict` gave nothing back. Is a `return` missing? To say ⊥, return BOTTOM."
    elif math.isinf(last.error):
        hint = f"Your `predict` must return one finite number or BOTTOM, but it returned {last.prediction!r}."
    elif last.error:
        run.failure = "an error of {} exceeds {}".format(*apart(last.error, referee.epsilon or 0, 4))
    _reject(run, case, hint)


def _reject(run: kwik.Transcript, case: str, hint: str) -> NoReturn:
    raise WrongAnswerError(f"With {case}, the referee says:\n{run}\n{hint}")


def ThresholdLearner(answer: Any, rng: Generator) -> None:
    for k, theta, inputs in _threshold_games(rng):
        referee, case = kwik.Referee(_step(theta), epsilon=0.1), f"k = {k} and θ = {theta}"
        game, low, high = referee.start(answer(k)), 0, k
        for x in inputs:
            game.step(x)
            if (run := game.transcript).failure:
                hint = "Remember that a 1 at x shows θ ≤ x, and a 0 shows θ ≥ x + 1."
                _reject_prediction(referee, run, case, hint)
            if run.rounds[-1].prediction is not kwik.BOTTOM:
                continue
            if not low <= x < high:
                run.failure = "the last ⊥ was not needed"
                hint = f"The data show that {low} ≤ θ ≤ {high}, and all those thresholds agree at x = {x}."
                _reject(run, case, f"{hint} Each observation settles one whole side.")
            low, high = (low, x) if x >= theta else (x + 1, high)


def _threshold_games(rng: Generator) -> Iterator[tuple[int, int, Sequence[int]]]:
    for k in range(1, 5):
        for theta, order in product(range(k + 1), permutations(range(k))):
            yield k, theta, order * 2
    for theta in 0, 1, 500, 999, 1000:
        yield 1000, theta, [500, 250, 750, 499, 1, 998, 0, 999] * 2
    yield 10**6, 999_998, [500_000, 999_996, 999_999, 999_997, 999_998, 0] * 2
    for k in 30, 1000:
        theta = int(rng.integers(k + 1))
        near = [x for x in (theta - 2, theta + 1, theta - 1, theta) if 0 <= x < k]
        yield k, theta, [*rng.integers(k, size=20).tolist(), *near] * 2


def _step(theta: int) -> Callable[[int], int]:
    return lambda x: int(x >= theta)


def stubborn_game(answer: Any, rng: Generator) -> None:
    for n in range(1, 7):
        trial, size = Trial(answer, n=n), 2**n
        is_pair = isinstance(trial.result, tuple | list) and len(trial.result) == 2
        trial.require(is_pair and np.iterable(trial.result[1]), "Return a pair: the target, and the inputs.")
        target, inputs = trial.result[0], list(trial.result[1])
        for name, x in ("the target", target), *(("an input", x) for x in inputs):
            shown = x if isinstance(x, Real) else repr(x)
            trial.require(
                isinstance(x, Real) and x in range(size),
                f"The target and the inputs must be whole numbers from 0 to {size - 1}, but {name} is {shown}.",
            )
        removals = list(_removals(size, int(target), inputs))
        trial.require(
            len(removals) == size - 1,
            f"That forces {len(removals)} of a possible {size - 1} ⊥s. {_shortfall(n, int(target), removals)}",
        )


def _removals(size: int, target: int, inputs: list[Any]) -> Iterator[tuple[int, list[int]]]:
    """Each input at which enumeration says ⊥, and the hypotheses that its output removes."""
    left = list(range(size))
    for x in map(int, inputs):
        if removed := [h for h in left if (h & x != 0) != (target & x != 0)]:
            left = [h for h in left if h not in removed]
            yield x, removed


def _shortfall(n: int, target: int, removals: list[tuple[int, list[int]]]) -> str:
    if target.bit_count() < n - 1:
        return "The target matters, and no order will do for this one: an output of 0 rules out too much at once."
    for x, removed in removals:
        if len(removed) > 1:
            return (
                f"The ⊥ at the input {x} removes the hypotheses {removed} together, but each ⊥ must remove just "
                "one. The order matters: which inputs could remove all but one of these first?"
            )
    return f"Your inputs run out while {2**n - len(removals)} hypotheses still fit."


def LipschitzLearner(answer: Any, rng: Generator) -> None:
    hints = (
        "Remember that over a distance d the target can move by L·d, in either direction.",
        "You asked too often. How far from an observation is the target still known to within ε?",
    )
    settings = [(1, 0.3), (3, 0.2), (0.25, 0.03), (10, 0.15), (1, 0.1001), (1, 2)]
    games = [(L, epsilon, *game) for L, epsilon in settings for game in _tight_games(L, epsilon)]
    fixed, sweep = np.random.default_rng(0), np.linspace(0, 1, 201).tolist()
    for (L, epsilon), corners in product(settings[:4], [0, 3, 12]):
        for inputs in sweep, sweep[::-1], fixed.random(100).round(3).tolist():
            games.append((L, epsilon, _zigzag(L, corners, fixed), inputs))
    games.append((1, 0.3, _zigzag(1, 3, rng), rng.random(20).round(2).tolist()))
    for L, epsilon, target, inputs in games:
        referee = kwik.Referee(target, epsilon=epsilon, bound=int(L / epsilon) + 1)
        _hold(referee, answer(L, epsilon), inputs, f"L = {L} and ε = {epsilon}", hints)


def _tight_games(L: float, epsilon: float) -> Iterator[tuple[Callable[[float], float], list[float]]]:
    """Targets and inputs that punish a learner for trusting an observation a little too far, or not far enough."""
    for stretch, slope in product([1.1, 1.001, 1.00001], [L, -L]):
        if (peak := stretch * epsilon / L) <= 0.5:
            for inputs in [0.0, peak], [2 * peak, peak], [0.0, 2 * peak, peak]:
                yield _tent(peak, slope), inputs
    bound = int(L / epsilon) + 1
    spaced = np.linspace(0, 1, bound + 1).tolist()
    for slope, inputs in product([0, L, -L], [spaced, spaced[::-1]]):
        yield _tent(1, slope), inputs * 2


def _tent(peak: float, slope: float) -> Callable[[float], float]:
    return lambda x: slope * (peak - abs(x - peak))


def _zigzag(L: float, corners: int, rng: Generator) -> Callable[[float], float]:
    """A function on [0, 1] whose slope is always L or -L."""
    x = np.r_[0, np.sort(rng.random(corners)), 1]
    y = np.cumsum(np.r_[rng.random(), L * np.diff(x) * rng.choice([-1, 1], corners + 1)])
    return lambda point: float(np.interp(point, x, y))


def ParityLearner(answer: Any, rng: Generator) -> None:
    hints = (
        "Do you predict only inside the span? And whenever you combine inputs with ^, do you combine their outputs?",
        "The output at x ^ x′ follows from those at x and x′, and so on for any number of inputs, or for none.",
    )
    for n, h, inputs in _parity_games(rng):
        referee = kwik.Referee(_parity(h), epsilon=0.1, bound=n)
        _hold(referee, answer(n), inputs, f"n = {n} and h = {h}", hints)


def _parity_games(rng: Generator) -> Iterator[tuple[int, int, Sequence[int]]]:
    for n in 1, 2:
        for h, order in product(range(2**n), permutations(range(1, 2**n))):
            yield n, h, (0, *order) * 2
    fixed = np.random.default_rng(0)
    for n, source in [*product([3, 4, 6, 10, 16], [fixed] * 12), (6, rng)]:
        h, *inputs = source.integers(2**n, size=3 * n + 4).tolist()
        yield n, h, inputs


def _parity(h: int) -> Callable[[int], int]:
    return lambda x: (h & x).bit_count() % 2


TASKS = [ThresholdLearner, stubborn_game, LipschitzLearner, ParityLearner]
