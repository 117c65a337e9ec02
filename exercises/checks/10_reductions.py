"""Examiners for the sheet on reductions to classification."""

from typing import Any

import numpy as np
from numpy.random import Generator

from kwik_teach import planning, reductions
from kwik_teach.course.trials import Trial, apart
from kwik_teach.mdp import FiniteMDP


def cheapest_action(answer: Any, rng: Generator) -> None:
    cases: list[tuple[Any, Any]] = [
        ([[2, 0, 1]], [1]),
        ([[0, 1, 5], [9, 0, 5]], [0.8, 0.2]),  # the action that is best most often is dear when it is wrong
        ([[0, 2, 5], [3, 0, 5]], [0.9, 0.1]),
        ([[3, 1, 0], [0, 1, 9]], [1, 0]),
        ([[0.002, 0.001, 0.003]], [1]),
        ([[3000, 4000, 2000]], [1]),
    ]
    fixed = np.random.default_rng(2009)
    for n, source in [(n, fixed) for n in (2, 3, 5, 8) for _ in range(20)] + [(5, rng)] * 5:
        cases.append(((source.exponential(size=(n, 3)) ** 2).round(1), _distributions(n, (), source)))
    for listed_costs, listed_weights in cases:
        costs, weights = np.array(listed_costs, float), np.array(listed_weights, float)
        wins = np.bincount(costs.argmin(axis=1), weights, minlength=3)
        slips = {
            "That action is the best most often. Count what its mistakes cost.": wins.argmax(),
            "Some examples weigh more than others.": costs.sum(axis=0).argmin(),
            "That action has the highest expected cost. Return the one with the least.": np.argmax(
                weights @ costs
            ),
        }
        merits = [-weights @ costs, -costs, wins, -costs.sum(axis=0)]  # to the right answer, and to the slips
        if not any(map(_has_a_tie, merits)):
            Trial(answer, costs=costs, weights=weights).expect(np.argmin(weights @ costs), slips)


def _distributions(n: int, shape: tuple[int, ...], rng: Generator) -> np.ndarray:
    """Distributions over n things. Every probability is positive, and a multiple of 0.05."""
    return (1 + rng.multinomial(20 - n, rng.dirichlet(np.ones(n), shape))) / 20


def _has_a_tie(values: np.ndarray) -> bool:
    """Whether some row has two highest entries. Such a case would have more than one right answer."""
    ordered = np.sort(values)
    return bool((ordered[..., -1] - ordered[..., -2] < 1e-6).any())


def _small_mdp(n: int, n_actions: int, rng: Generator) -> FiniteMDP:
    T, R = _distributions(n, (n, n_actions), rng), rng.random((n, n_actions)).round(2)
    return FiniteMDP(T, R, 1, start=_distributions(n, (), rng) if n > 2 else 0)


def blame_by_step(answer: Any, rng: Generator) -> None:
    fixed = np.random.default_rng(2009)
    sizes = [(2, 1), *[(2, 2)] * 4, (2, 3), (3, 4), (5, 6), (6, 8)]
    cases = [(_small_mdp(n, 2, fixed), fixed.integers(2, size=(H, n))) for n, H in sizes]
    tied = FiniteMDP([[[0.5, 0.5], [0.5, 0.5]], [[1, 0], [0, 1]]], [[0.4, 0.4], [0.9, 0.2]], 1)
    cases.append((tied, np.ones((3, 2), int)))  # both actions of state 0 are optimal
    for mdp, policy in [*cases, (_small_mdp(5, 2, rng), rng.integers(2, size=(6, 5)))]:
        expert = planning.optimal_stages(mdp, len(policy))
        Q = planning.stage_q(mdp, expert)
        cost = Q.max(axis=2) - np.take_along_axis(Q, policy[..., None], axis=2)[..., 0]
        slips = {
            "Those are the costs on the expert's states. Use the policy's own.": np.sum(
                planning.stage_visits(mdp, expert) * cost, axis=1
            ),
            "The first state is drawn from `mdp.start`, and need not be state 0.": np.sum(
                planning.stage_visits(FiniteMDP(mdp.transitions, mdp.rewards, 1), policy) * cost, axis=1
            ),
            "Those are the terms of form 2. Here the expert finishes.": reductions.psdp_losses(
                mdp, policy, expert
            ),
        }
        Trial(answer, mdp=mdp, policy=policy).expect(reductions.critical_losses(mdp, policy, expert), slips)


def fool_the_imitator(answer: Any, rng: Generator) -> None:
    for H, epsilon in [(2, 0.25), (2, 0.5), (5, 0.06), (5, 0.2), (10, 0.07), (40, 0.001), (40, 0.025)]:
        trial = Trial(answer, H=H, epsilon=epsilon)
        mdp, expert, pupil = _lesson(trial)
        errors = planning.stage_visits(mdp, [expert] * H) @ (expert != pupil)
        trial.require(
            errors.max() <= epsilon + 1e-9,
            f"At step {errors.argmax()} they differ with probability {apart(errors.max(), epsilon, 4)[0]}, "
            "which is more than epsilon.",
        )
        gap = planning.stage_return(mdp, [expert] * H) - planning.stage_return(mdp, [pupil] * H)
        needed = epsilon * H**2 / 4
        lost, due = apart(round(gap, 12), needed, 4)
        trial.require(
            gap >= needed - 1e-9,
            f"The pupil loses only {lost}, and must lose {due}. "
            "At how many steps can it make its first mistake, and how much can that mistake cost?",
        )


def _lesson(trial: Trial) -> tuple[FiniteMDP, np.ndarray, np.ndarray]:
    wanted = "Return three things, in this order: a FiniteMDP, the expert's actions, and the pupil's actions."
    try:
        mdp, expert, pupil = trial.result
    except (TypeError, ValueError):
        trial.fail(wanted)
    trial.require(isinstance(mdp, FiniteMDP), wanted)
    trial.require(mdp.gamma == 1, "The MDP must have gamma = 1.")
    for s, a in np.argwhere(mdp.allowed & ((mdp.rewards < 0) | (mdp.rewards > 1))):
        shown, _ = apart(mdp.rewards[s, a], 1)
        trial.fail(f"Rewards must lie in [0, 1], but action {a} in state {s} pays {shown}.")
    return mdp, _actions(trial, mdp, "expert", expert), _actions(trial, mdp, "pupil", pupil)


def _actions(trial: Trial, mdp: FiniteMDP, who: str, policy: Any) -> np.ndarray:
    wanted = f"The {who} must be a list of length {mdp.n_states}, with one action for each state."
    try:
        actions = np.asarray(policy, float)
    except (TypeError, ValueError, OverflowError):
        trial.fail(wanted)
    trial.require(actions.shape == (mdp.n_states,), wanted)
    for s, a in enumerate(actions):
        offered = np.flatnonzero(mdp.allowed[s]).tolist()
        trial.require(
            a in offered, f"In state {s} the {who} takes {a:g}, but the actions there are {offered}."
        )
    return actions.astype(int)


def train_backwards(answer: Any, rng: Generator) -> None:
    """Few slips change an action in any one case. So nearly all the cases are the same for every seed."""
    # Action 0 leads to state 1, which is worth much to an optimal policy, and nothing to the last classifier.
    lure = FiniteMDP([[[0, 1], [1, 0], [0, 1]]] * 2, [[1, 0, 0], [0, 0.9, 0]], 1)
    for rows in ([[0.6, 0.4]], [[0.2, 0.8]], [[0.6, 0.4]] * 2):
        _compare_policies(answer, lure, np.array([0, 0]), np.array(rows))
    fixed = np.random.default_rng(2009)
    small = [([0, 0], 1)] * 4 + [([0, 0], 2)] * 4 + [([0, 0, 1], 3), ([2, 0, 2], 3)] * 2
    large = [([0, 0, 1, 1, 2, 2], 12), ([1, 0, 1, 0, 0, 1], 12)] * 5
    for (looks, H), source in [*[(size, fixed) for size in small + large], (large[0], rng)]:
        mdp, baseline = _small_mdp(len(looks), 3, source), _distributions(len(looks), (H,), source)
        _compare_policies(answer, mdp, np.array(looks), baseline)


def _compare_policies(answer: Any, mdp: FiniteMDP, looks: np.ndarray, baseline: np.ndarray) -> None:
    right = reductions.psdp(mdp, looks, reductions.lookup_table, baseline)
    alike = looks[:, None] == looks
    if _has_a_tie(alike @ (baseline[..., None] * planning.stage_q(mdp, right))):
        return
    best = planning.stage_q(mdp, planning.optimal_stages(mdp, len(baseline)))
    as_if = (alike @ (baseline[..., None] * best)).argmax(axis=2)
    unweighted = reductions.psdp(mdp, looks, reductions.lookup_table, np.ones(baseline.shape))
    slips = {
        "Weigh the states by the baseline.": unweighted,
        "The later steps are taken by your classifiers, and not by an optimal policy.": as_if,
    }
    Trial(answer, mdp=mdp, looks=looks, baseline=baseline).expect(right, slips)


TASKS = [cheapest_action, blame_by_step, train_backwards, fool_the_imitator]
