"""Examiners for sheet 9: the best test, the best split of a budget, a sequential test, and the worst lock."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import special, stats

from kwik_teach import bounds
from kwik_teach.course.trials import Trial, WrongAnswerError, apart

RUNS, MAX_FLIPS = 1_000, 10_000
MARGIN = 4  # standard errors by which an estimate must miss its limit, so that bad luck fails no right answer
COINS = (0.3, 0.02), (0.1, 0.05)  # (ε, δ); with the first, stopping one flip early trebles the error


def best_guess_error(answer: Any, rng: Generator) -> None:
    cases = [(0.2, 0.6, 1), (0.2, 0.6, 0), (0.7, 0.4, 1), (0.9, 0.3, 5), (0.45, 0.5, 200)]
    cases += [(0.1, 0.4, 2), (0.9, 0.6, 3)]  # the majority misleads
    cases += [(0.25, 0.75, 2), (0.6, 0.4, 20)]  # some flips are as likely with either coin
    for m in (5, 20):
        p, q = rng.uniform((0.1, 0.5), (0.45, 0.6)).round(2).tolist()
        cases.append((p, q, m))
    for p, q, m in sorted(cases, key=lambda case: case[2] or 1):
        first, second = (stats.binom.pmf(range(m + 1), m, bias) for bias in (p, q))
        overlap = np.minimum(first, second).sum()
        slips = {
            "Each coin is the true one only half of the time.": overlap,
            "That is the chance of being right. Return the chance of error.": 1 - overlap / 2,
        }
        Trial(answer, p=p, q=q, m=m).expect(overlap / 2, slips, tolerance=1e-9)


def best_split(answer: Any, rng: Generator) -> None:
    cases = [([0.5], 2), ([0.5, 0.9], 0), ([0.9, 0.5], 1), ([0.5, 0.5], 3), ([0.1, 0.8], 6)]
    cases += [([0.2, 0.9], 2), ([0.5, 0.8], 2)]  # the product of the chances and their sum part ways
    cases += [([0.5, 0.95], 3), ([0.2, 0.3], 20)]  # a coin gets no flip; the last flips hardly help
    cases += [([0.5, 0.9, 0.5], 7), ([0.8, 0.3, 0.8], 9)]  # two of the three coins are alike
    fixed = np.random.default_rng(2009)
    sizes = [(2, 3), (2, 10), (3, 7), (3, 12), (3, 20)] * 4 + [(4, 9), (4, 16)]
    for source, (n, budget) in [*itertools.product([fixed], sizes), (rng, (3, 12))]:
        cases.append((source.uniform(0.2, 0.95, n).round(2).tolist(), budget))
    for rates, budget in cases:
        _try_split(answer, np.array(rates), budget)


def _try_split(answer: Any, rates: np.ndarray, budget: int) -> None:
    trial, n = Trial(answer, rates=rates, budget=budget), len(rates)
    split = trial.numbers((n,))
    for i in np.flatnonzero((split < 0) | (split != split.round())):
        shown, _ = apart(split[i], split[i].round())
        trial.fail(f"Give each coin a whole number of flips, which may be 0. Coin {i} has {shown}.")
    trial.require(split.sum() <= budget, f"Those add up to {split.sum():g}, which is over the budget.")
    splits = np.indices((budget + 1,) * n).reshape(n, -1).T
    best = (1 - rates ** splits[splits.sum(axis=1) == budget] / 2).prod(axis=1).max()
    achieved = (1 - rates**split / 2).prod()
    if achieved >= best - 1e-12:
        return
    if split.sum() < budget:
        advice = "You have not used the whole budget."
    elif np.ptp(split) <= 1 and _splits_evenly(answer):
        advice = "An even split need not be best when the coins differ."
    else:
        advice = "By what factor would one more flip of each coin raise the chance?"
    yours, ours = apart(achieved, best, 4)
    trial.fail(
        f"Every coin is then judged rightly with probability {yours}, but {ours} is possible. {advice}"
    )


def _splits_evenly(answer: Any) -> bool:
    """Whether it does so even when there are many flips, and the coins are far apart."""
    return bool(np.ptp(Trial(answer, rates=np.array([0.1, 0.8]), budget=12).numbers((2,))) == 0)


class Coin:
    """`flip`, for a task that counts the flips."""

    def __init__(self, bias: float, rng: Generator) -> None:
        self.bias, self.rng, self.flips, self.heads = bias, rng, 0, 0

    def __call__(self, *arguments: Any, **keywords: Any) -> int:
        if arguments or keywords:
            raise TypeError("flip() takes no arguments, and flips the coin once")
        self.flips += 1
        if self.flips > MAX_FLIPS:
            raise RuntimeError(f"still flipping after {MAX_FLIPS:,} flips")
        head = int(self.rng.random() < self.bias)
        self.heads += head
        return head

    def __deepcopy__(self, memo: Any) -> "Coin":
        return self

    def __repr__(self) -> str:
        return f"a coin of bias {self.bias:g}"


def sequential_verdict(answer: Any, rng: Generator) -> None:
    """The flips are the same for every seed. Each array has a row of runs for either coin."""
    fixed = np.random.default_rng(2009)
    for epsilon, delta in COINS:
        runs = [[_one_run(answer, sign, epsilon, delta, fixed) for _ in range(RUNS)] for sign in (1, -1)]
        verdicts, flips, leads = np.moveaxis(np.array(runs), 2, 0)
        least = bounds.flips_lower_bound(0.5 - epsilon, 0.5 + epsilon, delta)
        for row, sign in enumerate((1, -1)):
            case = f"With a coin of bias {0.5 + sign * epsilon:g}, and δ = {delta},"
            # Every run tells us about this coin, if we weigh it by how likely this coin is to have made it.
            weights = 2 * special.expit(sign * leads * np.log((0.5 + epsilon) / (0.5 - epsilon)))
            _judge_errors(case, weights * (verdicts != (sign > 0)), delta, _advice(verdicts))
            # The lead gains 2ε a flip on average. That gives a second estimate, which is often the steadier.
            by_lead = _estimate(weights * sign * leads / (2 * epsilon))
            _judge_length(case, flips[row], by_lead, least)


def _one_run(answer: Any, sign: int, epsilon: float, delta: float, rng: Generator) -> tuple[float, int, int]:
    """The verdict, the number of flips, and the lead of heads over tails."""
    coin = Coin(0.5 + sign * epsilon, rng)
    trial = Trial(answer, flip=coin, epsilon=epsilon, delta=delta)
    verdict = float(trial.numbers())
    trial.require(verdict in (0, 1), "Return True or False.")
    return verdict, coin.flips, 2 * coin.heads - coin.flips


def _estimate(samples: np.ndarray) -> tuple[float, float]:
    """The mean of some rows of samples, and its standard error."""
    return samples.mean(), np.sqrt(samples.var(axis=1).mean() / samples.size)


def _advice(verdicts: np.ndarray) -> str:
    """What to say to an answer that is wrong too often."""
    if not np.ptp(verdicts):
        return f"You returned {bool(verdicts[0, 0])} in every run, with either coin."
    if verdicts[0].mean() < 0.4 and verdicts[1].mean() > 0.6:
        return "Does True stand for the coin that favours heads?"
    return "Do you need more evidence before you stop?"


def _judge_errors(case: str, errors: np.ndarray, delta: float, advice: str) -> None:
    chance, noise = _estimate(errors)
    if chance - MARGIN * noise > delta:
        raise WrongAnswerError(
            f"{case} your verdict is wrong with a probability of about {apart(chance, delta, 2)[0]}, "
            f"which is more than δ. {advice}"
        )


def _judge_length(case: str, flips: np.ndarray, by_lead: tuple[float, float], least: float) -> None:
    mean, noise = min(_estimate(flips[None]), by_lead, key=lambda estimate: estimate[1])
    if mean - MARGIN * noise > 1.25 * least:
        taken, allowed = apart(mean, 1.25 * least)
        ending = "." if np.ptp(flips) else ", and not after a fixed number of flips."
        raise WrongAnswerError(
            f"{case} you take about {taken} flips on average. You may take {allowed}, which is 1.25 times "
            f"the lower bound. Stop as soon as the evidence is strong enough{ending}"
        )


class _Locksmith:
    """`choose`: a deterministic agent that wastes no step, and whose order of trying depends on the time."""

    def __init__(self, n_actions: int, rng: Generator) -> None:
        self.orders = [rng.permutation(n_actions).tolist() for _ in range(11)]

    def __call__(self, state: int, history: list[tuple[int, int, int]]) -> int:
        try:
            tried = {a: successor for s, a, successor in history if s == state}
        except (TypeError, ValueError):
            raise TypeError("choose(state, history) needs a history of (state, action, next_state)") from None
        untried = [a for a in self.orders[len(history) % 11] if a not in tried]
        advancing = [a for a, successor in tried.items() if successor > 0]
        if not advancing and not untried:
            raise IndexError(f"no lock gives this history, in which every action of state {state} is wrong")
        return (advancing or untried)[0]

    __call__.__qualname__ = "choose"  # as Python names it when an argument is missing

    def __repr__(self) -> str:
        return "a deterministic agent"


def _steps_to_open(choose: Callable[..., int], combination: np.ndarray) -> int:
    state, history = 0, list[tuple[int, int, int]]()
    while state < len(combination):
        action = choose(state, history)
        history.append((state, action, state + 1 if action == combination[state] else 0))
        state = history[-1][2]
    return len(history)


def worst_combination(answer: Any, rng: Generator) -> None:
    sizes = [(1, 2), (2, 2), (1, 3), (2, 3), (2, 3), (3, 3), (4, 3), (3, 4), (12, 4)]
    fixed = np.random.default_rng(2009)
    for (length, n_actions), source in [*itertools.product(sizes, [fixed]), ((4, 3), rng)]:
        choose = _Locksmith(n_actions, source)
        trial = Trial(answer, choose=choose, length=length, n_actions=n_actions)
        combination = trial.numbers((length,))
        for s in np.flatnonzero(~np.isin(combination, range(n_actions))):
            trial.fail(f"Entry {s} is not an action. It must be a whole number from 0 to {n_actions - 1}.")
        steps, most = (
            _steps_to_open(choose, combination),
            length + (n_actions - 1) * length * (length + 1) // 2,
        )
        trial.require(
            steps >= most,
            f"The agent opens that lock in {steps} steps, but can be made to take {most}. "
            "Its choices depend on the history, so play against it, and decide as late as you can.",
        )


TASKS = [best_guess_error, best_split, sequential_verdict, worst_combination]
