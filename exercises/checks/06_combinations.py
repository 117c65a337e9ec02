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
from kwik_teach.course.trials import Trial, WrongAnswerError, apart, describe, not_a_prediction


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


class SubLearner:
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


def _recipe(i: int, y: float, built: list[SubLearner]) -> Callable[..., SubLearner]:
    def make(*unnamed: Any, **budget: Any) -> SubLearner:
        if unnamed or budget.keys() != {"epsilon", "delta"}:
            raise WrongAnswerError(
                f"To build a sub-learner, give just these two arguments, by name: makes[{i}](epsilon=..., delta=...)."
            )
        epsilon, delta = budget["epsilon"], budget["delta"]
        if not all(isinstance(share, Real) and float(share) > 0 for share in (epsilon, delta)):
            raise WrongAnswerError(
                f"A sub-learner needs a positive ε and δ, but you gave it {epsilon} and {delta}."
            )
        built.append(SubLearner(i, y, epsilon, delta))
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
        built: list[SubLearner] = []
        learner = answer([_recipe(i, y, built) for i, y in enumerate(ys)], epsilon, delta)
        if fault := _budget_fault(learner, built, len(ys), delta) or _product_fault(
            learner, built, ys, epsilon
        ):
            raise WrongAnswerError(f"With k = {len(ys)}, ε = {epsilon} and δ = {delta}, {fault}")


def _budget_fault(learner: Any, built: list[SubLearner], k: int, delta: float) -> str:
    if len(built) != k:
        return f"you built {len(built)} sub-learners. Build one for each link, in `__init__`."
    if (spent := sum(factor.delta for factor in built)) > delta * (1 + 1e-9):
        total, _ = apart(spent, delta)
        return f"your sub-learners' chances of failing come to {total}. They may add up to δ, and no more."
    parts = [factor.bound for factor in built]
    if not hasattr(learner, "bound"):
        return "your learner has no `bound`. Set `self.bound` in `__init__`."
    if callable(learner.bound):
        return "your `bound` is a method. It should be a number: set `self.bound` in `__init__`."
    if not isinstance(learner.bound, Real) or learner.bound != sum(parts):
        return f"the sub-learners have the bounds {parts}. Yours should be their sum, but it is {learner.bound!r}."
    return ""


def _product_fault(learner: Any, built: list[SubLearner], ys: list[float], epsilon: float) -> str:
    referee = kwik.Referee(lambda x: math.prod(ys), noise=lambda y, rng: tuple(ys), epsilon=epsilon)
    run = referee.play(learner, list(range(2 * len(ys) + 1)) * (len(ys) + 2))
    last, factors = run.rounds[-1], [factor.y_hat for factor in built]
    if not run.failure:
        return ""
    if last.prediction is kwik.BOTTOM:
        return f"you said ⊥ more often than your bound of {learner.bound}. Does each ⊥ teach a sub-learner that asked?"
    if math.isinf(last.error):
        return f"at x = {last.x}, {_miss(last, epsilon, '')}"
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
    if isinstance(last.prediction, str):
        said = f"you return the string {last.prediction!r}"
    if advice := not_a_prediction(last.prediction, last.error):
        return f"{said}. {advice}"
    error, allowed = apart(last.error, epsilon)
    return (
        f"{said}, and the truth is {last.y:g}. That is out by {error}, and only {allowed} is allowed. {hint}"
    )


def costly_rivals(answer: Any, rng: Generator) -> None:
    for k in (1, 2, 3, 4, 6):
        trial = Trial(answer, k=k)
        classes = trial.numbers((k, 2, 2 * k - 1))
        for place in np.argwhere(~np.isfinite(classes)).tolist():
            trial.fail(f"The outputs must be finite, and H{place} is not.")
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
    # Outcomes that suit the rival mislead a rule that waits for a lead. Even ones mislead a rule that counts days.
    for (truth, rival, drawn), order in product([(0.4, 0.6, 0.6), (0.75, 0.25, 0.5)], (1, -1)):
        _check_risk(answer, truth, rival, drawn, order)


def _flip(fixed: Generator, y: float, rng: Generator) -> int:
    return kwik.flip(y, fixed)


def _forecasters(right: Callable[[int], float], wrong: Callable[[int], float], order: int) -> list[Any]:
    """The two functions in this order, named so that an error message calls them what the sheet does."""
    rivals = [right, wrong][::order]
    rivals[0].__qualname__, rivals[1].__qualname__ = "first", "second"
    return rivals


def _limit(gap: float, delta: float) -> int:
    return math.ceil(4 * math.log(1 / delta) / gap**2)


def _duel(
    answer: Any, cycle: list[tuple[float, float]], order: int, epsilon: float, delta: float, flip: Any
) -> None:
    """The forecasters agree before the day `start`. From then on, the right one and its rival go round the cycle."""
    limit = _limit(min(abs(a - b) for a, b in cycle), delta)
    start = min(limit, 200) + 1

    def truth(day: int) -> float:
        return cycle[(day - start) % len(cycle)][0]

    def rival(day: int) -> float:
        return cycle[(day - start) % len(cycle)][day >= start]

    referee = kwik.Referee(truth, noise=flip, epsilon=epsilon, bound=limit)
    run = referee.play(answer(*_forecasters(truth, rival, order), epsilon, delta), range(start + limit + 2))
    if not run.failure:
        return
    story = f"the forecasters agree on days 0 to {start - 1}."
    if (day := run.rounds[-1].x) >= start:
        forecasts = ", then ".join("{} and {}".format(*pair[::order]) for pair in cycle)
        story += (
            f" Then they say {forecasts}, over and over. The {'first' if order == 1 else 'second'} is right."
        )
    raise WrongAnswerError(
        f"With ε = {epsilon} and δ = {delta}, {story}\n{_duel_fault(run, start, limit, epsilon, rival(day))}"
    )


def _duel_fault(run: kwik.Transcript, start: int, limit: int, epsilon: float, rival: float) -> str:
    """What went wrong in the last round, in which the forecaster that is not the right one said `rival`."""
    last = run.rounds[-1]
    if last.prediction is kwik.BOTTOM:
        hint = "Do you add up the evidence, and stop once it is strong?"
        if wasted := sum(step.prediction is kwik.BOTTOM for step in run.rounds[:start]):
            hint = f"Of those, {wasted} came on days when they agreed. Do you ask only when they disagree?"
        return f"By day {last.x} you have said ⊥ {run.bottoms} times, and only {limit} are allowed. {hint}"
    if last.x < start:
        hint = "When they agree, both are right."
        return f"On day {last.x}, both say {rival}, but {_miss(last, epsilon, hint)}"
    hint = "That is what neither of them says."
    if kwik.max_distance(last.prediction, rival) < 1e-9:
        hint = (
            "Do you wait for enough evidence, and then follow the one with the smaller total squared error?"
        )
    if not run.bottoms:
        hint = "They differ by more than ε, and you do not yet have enough evidence to choose."
    return f"On day {last.x}, with {run.bottoms} outcomes seen, {_miss(last, epsilon, hint)}"


def _bad_luck(answer: Any, truth: float, rival: float, order: int, delta: float) -> None:
    """Every outcome favours the wrong forecaster, for as long as such a streak is likelier than δ."""
    z = int(rival > truth)
    chance = truth if z else 1 - truth
    streak = math.floor(math.log(delta) / math.log(chance))
    a, b = (truth, rival)[::order]
    learner = answer(*_forecasters(lambda day: truth, lambda day: rival, order), 0.1, delta)
    referee = kwik.Referee(lambda day: truth, noise=lambda y, rng: z, epsilon=0.1, bound=streak + 1)
    run = referee.play(learner, range(streak + 1))
    if run.failure:
        shown, _ = apart(chance**run.bottoms, delta)
        hint = f"Such luck has the probability {shown}, which is above δ. Do you wait for enough evidence?"
        raise WrongAnswerError(
            f"With ε = 0.1 and δ = {delta}, the forecasters say {a} and {b} every day, and every outcome is {z}.\n"
            f"After {run.bottoms} of them, {_miss(run.rounds[-1], 0.1, hint)}"
        )


def _check_risk(answer: Any, truth: float, rival: float, drawn: float, order: int) -> None:
    """Test the chance of failing, on duels in which an outcome is 1 with the misleading chance `drawn`.

    A duel's weight has that chance of failing as its mean. We bet, duel after duel, that the mean is above δ. By
    Ville's inequality, a safe learner lets our stake grow a millionfold with a chance of at most one in a million.
    """
    delta, fixed, stake = 1e-9, np.random.default_rng(0), 1.0
    rivals, limit = _forecasters(lambda day: truth, lambda day: rival, order), _limit(truth - rival, delta)
    for _ in range(80):
        outcomes = (fixed.random(limit) < drawn).astype(int).tolist()
        stake *= 0.6 + 0.4 * _weight(answer(*rivals, 0.1, delta), outcomes, truth, drawn) / delta
        if stake < 0.02:
            return
        if stake > 1e6:
            raise WrongAnswerError(
                f"With ε = 0.1 and δ = {delta}, the forecasters say {rivals[0](0)} and {rivals[1](0)} every day, and "
                f"{truth} is right.\nBad luck misleads you too often: the unlucky runs on which you go wrong "
                "add up to a chance above δ. Do you wait for enough evidence?"
            )


def _weight(learner: Any, outcomes: list[int], truth: float, drawn: float) -> float:
    """If the first prediction is wrong: the true chance of the outcomes before it, over their chance as drawn."""
    for day, z in enumerate(outcomes):
        if (prediction := learner.predict(day)) is not kwik.BOTTOM:
            ones, is_wrong = sum(outcomes[:day]), kwik.max_distance(prediction, truth) > 0.1 + 1e-9
            return is_wrong * (truth / drawn) ** ones * ((1 - truth) / (1 - drawn)) ** (day - ones)
        learner.observe(day, z)
    return 0.0


TASKS = [nested_bound, Product, costly_rivals, QuickDuel]
