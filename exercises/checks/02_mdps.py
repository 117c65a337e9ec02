"""The examiners of sheet 2: an exact horizon, a policy's Q, a bracket for V*, and values that mislead."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

from kwik_teach import bounds, planning
from kwik_teach.course.trials import Trial, apart
from kwik_teach.mdp import FiniteMDP, backup, lookahead

ROUNDING = 1e-7
TIE = 1e-12  # two action values that are this close may differ only by rounding


def shortest_horizon(answer: Any, rng: Generator) -> None:
    cases = [(0.9, 0.1), (0.5, 0.1), (0.8, 0.5), (0.9, 0.5), (0.1, 0.5)]
    cases += [(0.5, 0.5), (0.5, 1.0), (0.5, 2.0)]  # exactly ε is left out, and floats hold these exactly
    cases += [(0.5, 9.0), (0.9, 20.0), (0.995, 0.01)]  # no steps at all, and very many
    for gamma, epsilon in [*cases, *rng.uniform((0.7, 0.01), (0.95, 0.99), (2, 2)).round(2).tolist()]:
        steps = math.log(epsilon * (1 - gamma), gamma)  # at which exactly ε would be left out
        slips = {
            "That is the effective horizon, which is enough but not the least.": bounds.effective_horizon(
                epsilon=epsilon, gamma=gamma
            ),
            "It is allowed to leave out exactly ε.": max(0, math.floor(steps) + 1),
            "A horizon cannot be negative.": math.ceil(steps),
        }
        if epsilon <= 1:  # above that, these slips also depend on what is done with a negative H
            slips["That bounds one reward, γ^H, and not the whole tail."] = math.ceil(
                math.log(epsilon, gamma)
            )
            slips["That is one step short. Round up."] = math.floor(steps)
        Trial(answer, gamma=gamma, epsilon=epsilon).expect(max(0, math.ceil(steps)), slips)


def _tenths(n: int, shape: tuple[int, ...], rng: Generator) -> np.ndarray:
    """Random distributions over n outcomes, which are easy to retype."""
    return rng.multinomial(10, np.full(n, 1 / n), shape) / 10


def _random_mdp(n: int, m: int, rng: Generator) -> FiniteMDP:
    return FiniteMDP(_tenths(n, (n, m), rng), rng.random((n, m)).round(1), rng.choice([0.5, 0.6, 0.7, 0.8]))


def policy_q(answer: Any, rng: Generator) -> None:
    arms = FiniteMDP(np.ones((1, 2, 1)), [[1, 0]], 0.5)
    rooms = FiniteMDP([[[1, 0], [0.2, 0.8]], [[0.6, 0.4], [0, 1]]], [[0.1, 0], [0.5, 1]], 0.9)
    cases: list[tuple[FiniteMDP, Any]] = [
        (arms, [[0.6, 0.4]]),
        (FiniteMDP(np.ones((1, 3, 1)), [[0, 0.5, 1]], 0.5), [[0.1, 0.6, 0.3]]),
        (rooms, [[0.7, 0.3], [0.2, 0.8]]),
        (rooms, [[0.0, 1.0], [1.0, 0.0]]),
        (arms.with_gamma(0.99), [[0.9, 0.1]]),  # the largest discount, with large values and with small ones
        (arms.with_gamma(0.99), [[0.1, 0.9]]),
        *[(_random_mdp(n, m, rng), _tenths(m, (n,), rng)) for n, m in [(3, 2), (3, 3), (5, 4)]],
    ]
    for mdp, chances in cases:
        pi = np.array(chances)
        likeliest = planning.evaluate(mdp, pi.argmax(axis=1))
        slips = {
            "That is Q*. After the first step, average over π instead of maximising.": planning.policy_iteration(
                mdp
            ).q,
            "That follows π's likeliest action. Average over all of its actions.": lookahead(mdp, likeliest),
        }
        trial = Trial(answer, T=mdp.transitions, R=mdp.rewards, gamma=mdp.gamma, pi=pi)
        trial.expect(lookahead(mdp, planning.evaluate(mdp, pi)), slips)


def bracket_optimum(answer: Any, rng: Generator) -> None:
    # Every state leads to state 0. If its residual is the largest or the least, V* is at an end of the bracket.
    guesses = [[0], [30], [0, 0], [0, 3], [1, 0], [30, 30], [30, 20], [1, 9, 1], [3, 0, 1]]
    for gamma in 0.5, 0.95:
        for guess in guesses:
            n = len(guess)
            funnel = FiniteMDP(np.eye(n)[np.zeros((n, 1), int)], [[1], [0.8], [0]][:n], gamma)
            _check_bracket(answer, funnel, np.array(guess, float))
    for n in 2, 3, 4, 5:
        _check_bracket(answer, _random_mdp(n, 2, rng), rng.uniform(0, 10, n).round(1))


def _check_bracket(answer: Any, mdp: FiniteMDP, V: np.ndarray) -> None:
    BV, V_star = backup(mdp, V), planning.policy_iteration(mdp).values
    trial = Trial(answer, V=V, BV=BV, gamma=mdp.gamma)
    allowed = mdp.gamma * np.ptp(BV - V) / (1 - mdp.gamma)
    bracket = _bracket(trial, len(V))
    for s, (low, high) in enumerate(bracket.T):
        trial.require(low <= high + 2 * ROUNDING, f"In state {s}, your low is above your high.")
        side, end = ("below your low", low) if V_star[s] < low else ("above your high", high)
        value, limit = apart(V_star[s], end, 4)
        trial.require(
            low - ROUNDING <= V_star[s] <= high + ROUNDING,
            f"But in one MDP with this backup, V*({s}) = {value}, which is {side} of {limit}. "
            "How much can all the later backups add, at least and at most?",
        )
        width, most = apart(high - low, allowed, 4)
        trial.require(
            high - low <= allowed + ROUNDING,
            f"In state {s} your bracket has the width {width}, which is wider than the {most} allowed. "
            "Can you make more use of BV, and of the residuals' signs?",
        )


def _arrays(trial: Trial, count: int, wanted: str) -> list[np.ndarray]:
    """The result as so many arrays of floats."""
    try:
        arrays = [np.array(part, float) for part in trial.result]
    except (TypeError, ValueError, OverflowError):
        trial.fail(f"Return {wanted}. Each must hold only numbers, in rows of equal length.")
    trial.require(len(arrays) == count, f"Return {wanted}. You returned {len(arrays)}.")
    return arrays


def _bracket(trial: Trial, n: int) -> np.ndarray:
    ends = _arrays(trial, 2, "two arrays, low and high")
    for name, end in zip(("low", "high"), ends, strict=True):
        found = f"has shape {end.shape}" if end.ndim else "is a single number"
        trial.require(
            end.shape == (n,), f"Your {name} {found}. It should be an array like V, of shape {(n,)}."
        )
        for s in np.flatnonzero(~np.isfinite(end)):
            trial.fail(f"Every entry should be a finite number, and {name}[{s}] is not.")
    return np.array(ends)


def _mdp_and_guess(trial: Trial, gamma: float) -> tuple[FiniteMDP, np.ndarray]:
    """What an answer (T, R, V) describes. Faults are found here, since the student never calls FiniteMDP."""
    T, R, V = _arrays(trial, 3, "three arrays, T[s, a, s'], R[s, a] and V[s]")
    trial.require(
        T.ndim == 3 and T.size and len(T) == T.shape[2],
        f"The first array is T[s, a, s'], so its shape should be (states, actions, states), and not {T.shape}.",
    )
    trial.require(
        R.shape in (T.shape[:2], T.shape),
        f"The second array is R[s, a], so its shape should be {T.shape[:2]}, and not {R.shape}.",
    )
    trial.require(
        V.size == len(T), f"The third array is V[s], so its shape should be {T.shape[:1]}, and not {V.shape}."
    )
    for s, a in np.argwhere(~((T.min(axis=2) >= 0) & (abs(T.sum(axis=2) - 1) <= 1e-5))):
        trial.fail(f"T[{s}, {a}] is {T[s, a]}. It must be a distribution: no entry negative, and a sum of 1.")
    for place in np.argwhere(~((R >= 0) & (R <= 1))).tolist():
        trial.fail(f"Rewards must lie in [0, 1], but R{place} is {R[tuple(place)]}.")
    for s in np.flatnonzero(~np.isfinite(V)):
        trial.fail(f"Every value should be a finite number, and V[{s}] is not.")
    return FiniteMDP(T, R, gamma), V.ravel()


def misleading_values(answer: Any, rng: Generator) -> None:
    for gamma, epsilon in (0.9, 0.1), (0.5, 0.25), (0.2, 0.01), (0.2, 0.4), (0.99, 0.01), (0.99, 0.4):
        trial = Trial(answer, gamma=gamma, epsilon=epsilon)
        mdp, V = _mdp_and_guess(trial, gamma)
        V_star = planning.policy_iteration(mdp).values
        error = abs(V - V_star).max()
        shown, allowed = apart(error, epsilon, 4)
        trial.require(
            error <= epsilon + ROUNDING,
            f"In state {abs(V - V_star).argmax()}, V is {shown} away from V* = {V_star.round(4)}, "
            f"which is more than ε = {allowed}.",
        )
        _check_loss(
            trial, mdp, lookahead(mdp, V), V_star, 0.95 * gamma * bounds.greedy_loss(epsilon, gamma=gamma)
        )


def _check_loss(trial: Trial, mdp: FiniteMDP, Q: np.ndarray, V_star: np.ndarray, target: float) -> None:
    """The policy that is greedy for Q must lose enough, even if every tie is broken in its favour."""
    greedy = Q >= Q.max(axis=1, keepdims=True) - TIE
    luckiest = planning.policy_iteration(FiniteMDP(mdp.transitions, mdp.rewards, mdp.gamma, allowed=greedy))
    loss = abs(V_star - luckiest.values).max().round(10)
    shown, wanted = apart(loss, target, 4)
    subject, hint = "The greedy policy", "A worse action must look strictly better."
    if (greedy & (lookahead(mdp, V_star) < V_star[:, None] - ROUNDING))[greedy.sum(axis=1) > 1].any():
        subject = "Some actions tie, and you may not rely on how a tie is broken. The best greedy policy"
    elif loss > ROUNDING:
        hint = "It does take a worse action. How much worse can that action be, and how often is it taken?"
    trial.require(
        loss >= target - ROUNDING,
        f"{subject}, {luckiest.policy}, loses {shown}, and the target is {wanted}. {hint}",
    )


TASKS = [shortest_horizon, policy_q, bracket_optimum, misleading_values]
