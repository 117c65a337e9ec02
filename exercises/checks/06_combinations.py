"""Examiners for the sheet on combining KWIK learners."""

import math
from collections.abc import Callable
from functools import partial
from itertools import product
from numbers import Real
from typing import Any

import numpy as np
from numpy.random import Generator

from kwik_teach import kwik
from kwik_teach.course.trials import Trial, WrongAnswerError, apart, describe


def _flips(epsilon: float, delta: float, rounded: Callable[[float], float] = math.ceil) -> float:
    return rounded(math.log(2 / delta) / (2 * epsilon**2))


def nested_bound(answer: Any, rng: Generator) -> None:
    cases: list[Any] = [(1, 1, 0.1, 0.1), (2, 1, 0.1, 0.1), (1, 2, 0.2, 0.05), (3, 2, 0.1, 0.2)]
    cases += [(2, 3, 0.3, 0.05), (5, 2, 0.3, 0.05), (2, 2, 0.2, 0.1)]  # `round` goes down on these
    cases += [(10, 5, 0.05, 0.01), (2, 3, 0.3, 0.1), (4, 3, *rng.uniform(0.05, 0.3, 2).round(2).tolist())]
    for cells, k, epsilon, delta in cases:
        coins = cells * k
        m = partial(_flips, epsilon / k, delta / coins)
        slips = {
            "The k errors add up, so ε is split too.": coins * _flips(epsilon, delta / coins),
            "The partition must split δ too.": coins * _flips(epsilon / k, delta / k),
            "The output combination must split δ too.": coins * _flips(epsilon / k, delta / cells),
            "Any of the coins may fail, so δ is split among them.": coins * _flips(epsilon / k, delta),
            "A partition does not split ε.": coins * _flips(epsilon / coins, delta / coins),
            "Add up the bounds of all the coins. Each cell has k of them.": cells * m(),
            "Round each coin's bound up, not down.": coins * m(math.floor),
            "Round up each coin's bound before you add them.": math.ceil(coins * m(float)),
            "A coin is flipped a whole number of times, so round its bound up.": coins * m(float),
        }
        trial = Trial(answer, cells=cells, k=k, epsilon=epsilon, delta=delta)
        trial.expect(coins * m(), slips, tolerance=1e-12)


class _Factor:
    """Sub-learner i. It asks about the inputs i to 2i + 1, and then errs by all of its ε."""

    def __init__(self, i: int, y: float, epsilon: float, delta: float) -> None:
        self.unknown, self.bound = set(range(i, 2 * i + 2)), i + 2
        self.y, self.y_hat, self.epsilon, self.delta = y, max(y - epsilon, 0.0), epsilon, delta

    def predict(self, x: int) -> Any:
        return kwik.BOTTOM if x in self.unknown else self.y_hat

    def observe(self, x: int, z: Any) -> None:
        if x not in self.unknown:
            raise WrongAnswerError("A sub-learner was given an observation that it had not asked for.")
        if np.ndim(z) or z != self.y:
            raise WrongAnswerError(
                f"A sub-learner should observe its own part of z, {self.y}, not {describe(z)}."
            )
        self.unknown.remove(x)


def _recipe(i: int, y: float, built: list[_Factor]) -> Callable[..., _Factor]:
    def make(*, epsilon: float, delta: float) -> _Factor:
        if not all(isinstance(share, Real) and float(share) > 0 for share in (epsilon, delta)):
            raise WrongAnswerError(
                f"A sub-learner needs a positive ε and δ, but you gave it {epsilon} and {delta}."
            )
        built.append(_Factor(i, y, epsilon, delta))
        return built[-1]

    return make


def Product(answer: Any, rng: Generator) -> None:
    cases = [
        ([0.9], 0.1, 0.1),
        ([0.5, 0.8], 0.1, 0.05),
        ([0.9, 0.0, 0.7], 0.2, 0.1),
        ([0.9, 0.8, 0.7], 0.01, 0.2),
    ]
    # Errors matter most when every chance is 1.
    cases += [([1.0] * k, epsilon, 0.1) for epsilon in (0.1, 0.001) for k in (1, 2, 5)]
    cases.append((rng.uniform(0.5, 0.9, 3).round(2).tolist(), 0.1, 0.1))
    for ys, epsilon, delta in cases:
        built: list[_Factor] = []
        learner = answer([_recipe(i, y, built) for i, y in enumerate(ys)], epsilon, delta)
        if fault := _budget_fault(learner, built, len(ys), delta) or _product_fault(
            learner, built, ys, epsilon
        ):
            raise WrongAnswerError(f"With k = {len(ys)}, ε = {epsilon} and δ = {delta}, {fault}")


def _budget_fault(learner: Any, built: list[_Factor], k: int, delta: float) -> str:
    if len(built) != k:
        return f"you built {len(built)} sub-learners. Build one for each link, in `__init__`."
    if (spent := sum(factor.delta for factor in built)) > delta * (1 + 1e-9):
        total, _ = apart(spent, delta)
        return f"your sub-learners' chances of failing come to {total}. They may add up to δ, and no more."
    parts = [factor.bound for factor in built]
    if not isinstance(learner.bound, Real) or learner.bound != sum(parts):
        return f"the sub-learners have the bounds {parts}. Yours should be their sum, but it is {learner.bound!r}."
    return ""


def _product_fault(learner: Any, built: list[_Factor], ys: list[float], epsilon: float) -> str:
    referee = kwik.Referee(lambda x: math.prod(ys), noise=lambda y, rng: tuple(ys), epsilon=epsilon)
    run = referee.play(learner, list(range(2 * len(ys) + 1)) * (len(ys) + 2))
    last, factors = run.rounds[-1], [factor.y_hat for factor in built]
    if not run.failure:
        return ""
    if last.prediction is kwik.BOTTOM:
        return f"you said ⊥ more often than your bound of {learner.bound}. Does each ⊥ teach a sub-learner that asked?"
    if math.isclose(last.error, abs(math.prod(factors) - last.y)):
        hint = "Every factor may use all of the ε that you give it. How far can the product move then?"
    else:
        hint = "Do you say ⊥ if any sub-learner does, and otherwise multiply their predictions?"
    return (
        f"the links' chances are {ys}, and the sub-learners learn them as {describe(np.array(factors), 6)}.\n"
        f"At x = {last.x}, {_miss(last, epsilon, hint)}"
    )


def _miss(last: Any, epsilon: float, hint: str) -> str:
    """What was wrong with the prediction in this round."""
    said = f"you predict {describe(last.prediction)}"
    if last.prediction is None:
        return f"{said}. Is a `return` missing?"
    if math.isinf(last.error):
        return f"{said}. A prediction must be one finite number."
    error, allowed = apart(last.error, epsilon)
    return (
        f"{said}, and the truth is {last.y:g}. That is out by {error}, and only {allowed} is allowed. {hint}"
    )


def costly_rivals(answer: Any, rng: Generator) -> None:
    for k in (1, 2, 3, 4, 6):
        trial = Trial(answer, k=k)
        classes = trial.numbers((k, 2, 2 * k - 1))
        trial.require(np.isfinite(classes).all(), "The outputs must be finite.")
        trial.require(
            (classes == 0).all(axis=2).any(), "Some class must hold the target, which is 0 everywhere."
        )
        union = kwik.Union(map(_enumeration, classes), epsilon=0.1 + 1e-12)  # rounding must not break a tie
        run = kwik.Referee(lambda x: 0.0).play(union, range(2 * k - 1))
        answered = [step.x for step in run.rounds if step.prediction is not kwik.BOTTOM]
        trial.require(
            run.bottoms == union.bound,
            f"The union says ⊥ to {run.bottoms} of the {union.bound} inputs, and it predicts at {answered}. It says ⊥ "
            "only if a surviving rival does, or if two of them differ by more than ε. Can you make one rival ask "
            "at a time, and then remove one at a time?",
        )


def _enumeration(tables: np.ndarray) -> Callable[..., kwik.Enumeration]:
    return lambda **budget: kwik.Enumeration([table.item for table in tables], **budget)


def QuickDuel(answer: Any, rng: Generator) -> None:
    """The outcomes are always the same, so that the verdict is too. They are certain, unlucky, and then typical."""
    for (truth, rival, epsilon), order in product(
        [(1.0, 0.0, 0.1), (0.0, 0.11, 0.1), (1.0, 0.92, 0.05)], (1, -1)
    ):
        _duel(answer, [(truth, rival)], order, epsilon, 0.1, kwik.flip)
    for (truth, rival), order, delta in product([(0.3, 1.0), (0.7, 0.0), (0.5, 0.75)], (1, -1), (0.05, 1e-9)):
        _bad_luck(answer, truth, rival, order, delta)
    flip = partial(_flip, np.random.default_rng(0))
    steady = [[(0.1, 0.9)], [(0.3, 0.0)], [(0.5, 0.75)], [(0.7, 1.0)]]
    changing = [[(0.2, 0.8), (0.8, 0.2)], [(0.9, 0.5), (0.1, 0.6), (0.4, 0.9)]]
    for cycle, order in product(steady * 2 + changing, (1, -1)):
        _duel(answer, cycle, order, 0.1, 1e-9, flip)


def _flip(fixed: Generator, y: float, rng: Generator) -> int:
    return kwik.flip(y, fixed)


def _duel(
    answer: Any, cycle: list[tuple[float, float]], order: int, epsilon: float, delta: float, flip: Any
) -> None:
    """The forecasters agree on negative days. After that, the right one and its rival go round the cycle."""
    limit = math.ceil(4 * math.log(1 / delta) / min(abs(a - b) for a, b in cycle) ** 2)
    rivals = [lambda day: cycle[day % len(cycle)][0], lambda day: cycle[day % len(cycle)][day >= 0]]
    referee = kwik.Referee(rivals[0], noise=flip, epsilon=epsilon, bound=limit)
    run = referee.play(answer(*rivals[::order], epsilon, delta), range(-min(limit, 200) - 1, limit + 2))
    if not run.failure:
        return
    forecasts = ", then ".join("{} and {}".format(*pair[::order]) for pair in cycle)
    given = (
        f"With ε = {epsilon} and δ = {delta}, the forecasters agree before day 0. Then they say {forecasts}"
    )
    given += f", over and over. The {'first' if order == 1 else 'second'} is right.\n"
    if (last := run.rounds[-1]).prediction is kwik.BOTTOM:
        hint = "Do you ask only when they disagree, and stop once the evidence is strong?"
        raise WrongAnswerError(
            f"{given}By day {last.x} you have said ⊥ more than the {limit} times allowed. {hint}"
        )
    hint = "Do you wait for enough evidence, and then follow the one with the smaller total squared error?"
    raise WrongAnswerError(
        f"{given}On day {last.x}, with {run.bottoms} outcomes seen, {_miss(last, epsilon, hint)}"
    )


def _bad_luck(answer: Any, truth: float, rival: float, order: int, delta: float) -> None:
    """Every outcome favours the wrong forecaster, for as long as such a streak is likelier than δ."""
    z = int(rival > truth)
    chance = truth if z else 1 - truth
    streak = math.floor(math.log(delta) / math.log(chance))
    a, b = (truth, rival)[::order]
    referee = kwik.Referee(lambda day: truth, noise=lambda y, rng: z, epsilon=0.1, bound=streak + 1)
    run = referee.play(answer(lambda day: a, lambda day: b, 0.1, delta), range(streak + 1))
    if run.failure:
        shown, _ = apart(chance**run.bottoms, delta)
        hint = f"Such luck has the probability {shown}, which is above δ. Do you wait for enough evidence?"
        raise WrongAnswerError(
            f"With ε = 0.1 and δ = {delta}, the forecasters say {a} and {b} every day, and every outcome is {z}.\n"
            f"After {run.bottoms} of them, {_miss(run.rounds[-1], 0.1, hint)}"
        )


TASKS = [nested_bound, Product, costly_rivals, QuickDuel]
