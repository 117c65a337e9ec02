"""Examiners for sheet 4c: mistakes, the known-state MDP, the price of one try, and a trap for Rmax."""

from typing import Any

import numpy as np
from numpy.random import Generator

from kwik_teach import agents, planning
from kwik_teach.course.trials import Trial
from kwik_teach.mdp import FiniteMDP, known_state_mdp
from kwik_teach.simulate import sample_complexity


def frozen_mistakes(answer: Any, rng: Generator) -> None:
    arms = FiniteMDP(np.ones((1, 2, 1)), [[1, 0.5]], 0.5)  # keeping to action 1 loses exactly 1
    for epsilon in 0.5, 1.5, 1.0, 1.0001, 0.9999:
        _check_count(answer, arms, [0, 0, 0], [[1], [1], [0]], epsilon)
    _check_count(answer, arms, [0], [[1]], 1.0)
    rooms = FiniteMDP(np.eye(2)[[[0, 0], [1, 1]]], [[1, 0], [0, 0.5]], 0.5)  # neither room can be left
    _check_count(answer, rooms, [0, 1, 1], [[0, 0], [0, 0], [1, 1]], 0.5)
    _check_count(answer, rooms, [1, 0, 0, 1], [[1, 1], [1, 1], [0, 0], [0, 1]], 0.5)
    door = FiniteMDP(np.eye(2)[[[1, 1], [1, 1]]], [[0, 0], [1, 0]], 0.5)  # a later action causes the loss
    _check_count(answer, door, [0, 1], [[0, 1], [0, 0]], 0.5)
    for n in 2, 3, 4, 5:
        mdp = FiniteMDP(rng.multinomial(10, np.full(n, 1 / n), (n, 2)) / 10, rng.random((n, 2)).round(1), 0.5)
        policies = rng.integers(2, size=(3 * n, n))
        epsilon = _clear_of(_losses(mdp, policies), rng)
        _check_count(answer, mdp, rng.integers(n, size=3 * n), policies, epsilon)


def _losses(mdp: FiniteMDP, policies: Any) -> np.ndarray:
    """What each policy loses in each state."""
    return planning.policy_iteration(mdp).values - [planning.evaluate(mdp, pi) for pi in policies]


def _clear_of(losses: np.ndarray, rng: Generator) -> float:
    """An ε that no loss is near, so that any sensible tolerance gives the same count."""
    return float(next(e for e in rng.uniform(0.05, 0.5, 1000).round(3) if abs(losses - e).min() > 1e-3))


def _check_count(answer: Any, mdp: FiniteMDP, states: Any, policies: Any, epsilon: float) -> None:
    losses = _losses(mdp, policies).round(9)
    here = losses[range(len(states)), states]
    slips = {
        "A loss of exactly ε is a mistake.": sum(here > epsilon),
        "Only the state that the agent is in matters, not the worst state.": sum(
            losses.max(axis=1) >= epsilon
        ),
    }
    trial = Trial(answer, mdp=mdp, states=np.array(states), policies=np.array(policies), epsilon=epsilon)
    trial.expect(sum(here >= epsilon), slips)


def inaccuracy_by_state(answer: Any, rng: Generator) -> None:
    T, R = np.array([[[1, 0], [0.1, 0.9]]] * 2), np.array([[0.1, 0], [0.1, 1]])  # the short ladder
    Q = np.array([[8.2, 9], [8.2, 9.5]])
    for known in ([[1, 1], [1, 1]], [[0, 0], [0, 0]], [[1, 1], [1, 0]], [[1, 0], [0, 1]]):
        _check_inaccuracy(answer, T, R, 0.9, np.array(known, bool), Q)
    # Two poor greedy policies, and then estimates that are too low.
    for table in ([[9, 8], [9.5, 8]], [[9, 8], [8, 9.5]], [[1, 2], [1, 3]], [[0, 1], [4, 5]]):
        _check_inaccuracy(answer, T, R, 0.9, np.ones((2, 2), bool), np.array(table, float))
    # The largest discount and the largest value, with no difference at all. Sweeps are slowest here.
    _check_inaccuracy(
        answer, np.ones((1, 2, 1)), np.array([[1.0, 0]]), 0.95, np.ones((1, 2), bool), np.array([[20.0, 19]])
    )
    # Three states in a row, of which the last is unknown. Each has its own greedy action.
    T, R = np.eye(3)[[[0, 0, 1], [2, 0, 1], [1, 0, 2]]], np.array([[0, 0.1, 0.2], [0.3, 0, 0], [0, 1, 0]])
    Q = np.array([[0.5, 1, 1.5], [1.8, 1, 0], [0, 1.2, 1]])
    _check_inaccuracy(answer, T, R, 0.5, np.array([[0, 1, 1], [1, 0, 0], [1, 0, 1]], bool), Q)
    for n, gamma in (3, 0.5), (5, 0.8):
        T, R = rng.multinomial(10, np.full(n, 1 / n), (n, 3)) / 10, rng.random((n, 3)).round(1)
        Q = rng.permutation(20)[: 3 * n].reshape(n, 3) / 10  # no two are equal
        _check_inaccuracy(answer, T, R, gamma, rng.random((n, 3)) < 0.6, Q)


def _check_inaccuracy(
    answer: Any, T: np.ndarray, R: np.ndarray, gamma: float, known: np.ndarray, Q: np.ndarray
) -> None:
    mdp, V, greedy = FiniteMDP(T, R, gamma), Q.max(axis=1), Q.argmax(axis=1)
    M_K = known_state_mdp(mdp, known, Q)
    right = V - planning.evaluate(M_K, greedy)
    hopeful = known_state_mdp(mdp, known, np.full(Q.shape, 1 / (1 - gamma)))
    slips = {
        "Evaluate the policy in the known-state MDP, not in the true one.": V
        - planning.evaluate(mdp, greedy),
        "An unknown pair pays (1 - γ) Q(s, a), which need not be 1.": V - planning.evaluate(hopeful, greedy),
        "Evaluate the greedy policy of Q, not the best policy.": V - planning.policy_iteration(M_K).values,
        "Keep the sign: an estimate that is too low gives a negative difference.": abs(right),
    }
    Trial(answer, T=T, R=R, gamma=gamma, known=known, Q=Q).expect(right, slips, tolerance=1e-4)


def looking_threshold(answer: Any, rng: Generator) -> None:
    cases = [
        (0.2, 1.0, 0.5),
        (0.3, 0.8, 0.9),
        (0.3, 0.7, 0.0),
        (0.4, 0.6, 0.99),
        (0.89, 0.9, 0.5),
        (0.01, 0.9, 0.9),
    ]
    for safe, good, gamma in [*cases, rng.uniform((0.1, 0.6, 0.5), (0.45, 1, 0.9)).round(2).tolist()]:
        right = (good - safe) / (good - gamma * safe)
        slips = {
            "That counts the first reward only. What is learned also pays later.": 1 - safe / good,
            "That is the probability that the action is good; p is the probability that it is not.": 1
            - right,
        }
        Trial(answer, safe=safe, good=good, gamma=gamma).expect(right, slips)


def rmax_trap(answer: Any, rng: Generator) -> None:
    for m in (1, 5, 20):
        trial = Trial(answer, m=m)
        mdp = trial.result
        trial.require(isinstance(mdp, FiniteMDP), "Return a FiniteMDP.")
        trial.require(mdp.gamma == 0.9, f"Use γ = 0.9, and not {mdp.gamma}.")
        trial.require(mdp.n_states <= 5, f"Use at most five states, and not {mdp.n_states}.")
        trial.require(mdp.start[0] == 1, "The agent must start in state 0.")
        for paid in mdp.tables.paid.min(), mdp.tables.paid.max():
            trial.require(0 <= paid <= 1, f"The rewards must lie in [0, 1], but one of yours is {paid}.")
        trial.require(mdp.task.reward_range == (0, 1), "Leave the reward_range at (0, 1).")
        _check_runs(trial, mdp, m)


def _check_runs(trial: Trial, mdp: FiniteMDP, m: int) -> None:
    """Run Rmax until it is clear whether it is trapped in half of its runs, or in 38% or fewer (Wald's test).

    Every check uses the same runs, so a trap always gets the same verdict. Of the traps that work exactly half
    of the time, fewer than one in 100,000 is rejected.
    """
    stuck = 0
    for runs in range(1, 1001):
        stuck += _is_stuck(mdp, m, seed=runs)
        lead = stuck - 0.44 * runs
        if lead >= 7:
            return
        trial.require(
            lead > -25,
            f"Rmax was still making mistakes in only {stuck} of {runs} runs, which is less than half. Its model "
            "comes from m tries of each pair. Can you hide something valuable that m tries will probably miss?",
        )


def _is_stuck(mdp: FiniteMDP, m: int, seed: int) -> bool:
    found = sample_complexity(agents.Rmax(mdp.task, m), mdp, 0.5, 12_000, seed=seed)
    return found.mistakes > found.counts[found.times <= 10_000][-1]


TASKS = [frozen_mistakes, inaccuracy_by_state, looking_threshold, rmax_trap]
