"""The examiners of sheet 3a, exact planning."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator

from kwik_teach import planning
from kwik_teach.course.trials import Trial, apart
from kwik_teach.mdp import FiniteMDP, backup, bellman_error, lookahead


def _cases(rng: Generator) -> Iterator[tuple[FiniteMDP, np.ndarray, list[int]]]:
    """An MDP, values, and the states to back up. The values are too low, too high, negative, and mixed."""
    one = FiniteMDP(np.ones((1, 2, 1)), [[0, 1]], 0.5)
    two = FiniteMDP([[[1, 0], [0.2, 0.8]], [[0.6, 0.4], [0, 1]]], [[0.1, 0], [1, 0.5]], 0.9)
    three = FiniteMDP(np.eye(3)[[[0, 1, 2], [0, 0, 2], [1, 2, 0]]], [[0, 0, 1], [1, 0, 0], [0, 0.5, 0]], 0.5)
    fixed: list[tuple[FiniteMDP, list[float], list[int]]] = [
        (one, [1], [0]),
        (two, [1, 2], [0, 1]),
        (two, [20, 5], [1, 0]),
        (two, [2, 20], [1]),
        (two, [-3, -2], [0, 1, 0]),
        (one, [6], [0, 0]),
        (three, [4, -1, 2], [2, 0, 2, 1]),
        (two, [1, 2], []),
        (FiniteMDP(np.ones((1, 2, 1)), [[1, 1]], 0.5), [1], [0]),  # the actions tie
    ]
    for mdp, V, order in fixed:
        yield mdp, np.array(V, float), order
    for n in 2, 3, 3, 5, 5:
        T = rng.multinomial(10, np.full(n, 1 / n), (n, 2)) / 10
        mdp = FiniteMDP(T, rng.random((n, 2)).round(1), rng.choice([0.5, 0.9]))
        yield mdp, rng.uniform(-3, 12, n).round(1), rng.integers(n, size=n).tolist()


def sweep_in_place(answer: Any, rng: Generator) -> None:
    for mdp, V, order in _cases(rng):
        states = np.arange(len(V))
        slips = {
            "Each backup should see the values that the earlier ones wrote.": np.where(
                np.isin(states, order), backup(mdp, V), V
            ),
            "Did you leave out the discount?": _swept(mdp.with_gamma(1), V, order),
            "Back up the states in `order`, not 0, 1, 2, ...": _swept(mdp, V, states.tolist()),
            "A state that is listed twice is backed up twice.": _swept(mdp, V, list(dict.fromkeys(order))),
        }
        Trial(answer, mdp=mdp, V=V, order=order).expect(_swept(mdp, V, order), slips)


def _swept(mdp: FiniteMDP, V: np.ndarray, order: list[int]) -> np.ndarray:
    V = V.copy()
    for s in order:
        V[s] = backup(mdp, V)[s]
    return V


def updated_errors(answer: Any, rng: Generator) -> None:
    for mdp, V, order in _cases(rng):
        for s in dict.fromkeys(order):
            before, after = (lookahead(mdp, U) - U[:, None] for U in (V, _swept(mdp, V, [s])))
            change, chances = before[s].max(), mdp.transitions[:, :, s]
            own = np.eye(len(V))[:, [s]]  # 1 in the row of s
            slips = {
                "V(s) is also subtracted in each of the errors of s itself.": after + own * change,
                "The predecessors feel the change one step later, so discount it.": before
                + (chances - own) * change,
                "The change has a sign: a backup can lower a value.": before
                + (mdp.gamma * chances - own) * abs(change),
            }
            Trial(answer, mdp=mdp, errors=before, s=s).expect(after, slips)


def lean_priorities(answer: Any, rng: Generator) -> None:
    # Each case is a table of next states, and one of rewards. No move leads back to an earlier state.
    cases: list[tuple[Any, Any]] = [([[0, 0]], [pair]) for pair in product([1, 0, -1], repeat=2)]
    cases += [
        ([[0, 0]], [[0.001, 0]]),
        ([[0, 0]], [[-0.001, -2]]),
        ([[0, 0, 0]], [[0, -1, 1]]),
        ([[1, 1], [1, 1]], [[0, 0], [1, 1]]),  # state 0 needs no priority, though its value will change
        ([[1, 1], [1, 1]], [[-1, -1], [0, 0]]),  # and here it needs one, since nothing will wake it
        ([[1, 1], [1, 1]], [[1, 1], [0, 0]]),
        ([[0, 0], [1, 1], [2, 2], [3, 3]], [[1, 0], [-1, -2], [0, -1], [0.5, 2]]),
    ]
    for n in [2, 3, 4] * 4:
        successors = np.maximum(rng.integers(n, size=(n, 2)), np.arange(n)[:, None])
        cases.append((successors, rng.choice([-1, -1, 0, 0, 1], (n, 2))))
    for successors, rewards in cases:
        _check_priorities(answer, FiniteMDP(np.eye(len(rewards))[np.array(successors)], rewards, 0.5), rng)


def _check_priorities(answer: Any, mdp: FiniteMDP, rng: Generator) -> None:
    trial, allowed = Trial(answer, mdp=mdp), np.count_nonzero(mdp.rewards.max(axis=1))
    H = trial.numbers((mdp.n_states,))
    for s in np.flatnonzero(~(np.isfinite(H) & (H >= 0))):
        trial.fail(f"Priorities must be finite, and none negative, but state {s} has {H[s]:g}.")
    trial.require(
        np.count_nonzero(H) <= allowed,
        f"The number of positive priorities is {np.count_nonzero(H)}, and it may be at most {allowed}. "
        "At V = 0, which of a state's rewards sets its Bellman residual?",
    )
    planner = planning.PS(mdp, H)
    while planner.priorities.H.any():  # with no way back, each value settles once its successors have
        planner.step(rng)
    residuals = bellman_error(mdp, planner.V)
    s = abs(residuals).argmax()
    trial.require(
        abs(residuals[s]) < 1e-6,
        f"PS starves state {s}: every priority has fallen to 0, but that state still has a Bellman residual "
        f"of {residuals[s]:.3g}. Which states need a backup at the start?",
    )


def false_dawn(answer: Any, rng: Generator) -> None:
    for k in 1, 2, 3, 10, 49, 99, 200:
        trial = Trial(answer, k=k)
        mdp = _small_mdp(trial)
        Q = mdp.rewards  # the lookahead from V = 0
        policy = _first_best(Q)
        for t in range(1, k + 1):
            Q = lookahead(mdp, Q.max(axis=1))
            if (_first_best(Q) != policy).any():
                trial.fail(
                    f"After sweep {t}, the greedy policy changes from {policy} to {_first_best(Q)}. "
                    "Can you make the better choice pay more slowly?"
                )
        V_star = planning.policy_iteration(mdp, 1e-3).values
        loss = abs(V_star - planning.evaluate(mdp, policy)).max().round(9)
        trial.require(
            loss >= 1 - 1e-6,
            f"The policy {policy} stays greedy, but it loses only {apart(loss, 1)[0]}, and it must lose at least 1. "
            "What is the better choice worth in the long run, at your gamma?",
        )


def _small_mdp(trial: Trial) -> FiniteMDP:
    mdp = trial.result
    trial.require(isinstance(mdp, FiniteMDP), "It should be a FiniteMDP.")
    trial.require(mdp.n_states <= 3, f"Use at most three states, and not {mdp.n_states}.")
    trial.require(mdp.gamma <= 0.9999, f"Use a gamma of at most 0.9999, and not {mdp.gamma}.")
    for s, a in np.argwhere((mdp.rewards < 0) | (mdp.rewards > 1)):
        trial.fail(f"Use rewards in [0, 1]. In state {s}, action {a} pays {mdp.rewards[s, a]}.")
    return mdp


def _first_best(Q: np.ndarray) -> np.ndarray:
    """The first best action in each state. Values that differ only by rounding count as a tie."""
    return (Q >= (1 - 1e-13) * Q.max(axis=1, keepdims=True)).argmax(axis=1)


TASKS = [sweep_in_place, updated_errors, lean_priorities, false_dawn]
