"""Sheet 4c's checks reject plausible slips with the right hint, and accept answers unlike the model's."""

import numpy as np
from scipy.optimize import brentq

from kwik_teach import FiniteMDP, envs, planning


def by_sweeps(T, R, gamma, known, Q, unknown_value=None, best=False, sweeps=1000):
    """Repeated backups, in which an unknown pair is worth its entry of Q and is never looked beyond."""
    V = np.zeros(len(Q))
    for _ in range(sweeps):
        backup = np.where(known, R + gamma * T @ V, Q if unknown_value is None else unknown_value)
        V = backup.max(axis=1) if best else backup[range(len(Q)), Q.argmax(axis=1)]
    return Q.max(axis=1) - V


def counter(is_mistake):
    def count(mdp, states, policies, epsilon):
        best = planning.policy_iteration(mdp).values
        losses = [best - planning.evaluate(mdp, policy) for policy in policies]
        return sum(is_mistake(loss, s, epsilon) for loss, s in zip(losses, states, strict=True))

    return count


def by_search(safe, good, gamma):
    return brentq(lambda p: (1 - p) * good + p * gamma * safe - safe, 0, 1)


def gamble(p, sure, **options):
    """One action pays `sure`. The other leads, with probability p, to a state that pays 1 for ever."""
    return FiniteMDP([[[1 - p, p], [1, 0]], [[0, 1], [0, 1]]], [[0, sure], [1, 1]], 0.9, **options)


def whole_states_known(T, R, gamma, known, Q):
    return by_sweeps(T, R, gamma, known.all(axis=1, keepdims=True), Q)


def on_a_grid(safe, good, gamma):
    p = np.linspace(0, 1, 1001)
    return p[abs((1 - p) * good + p * gamma * safe - safe).argmin()]


WRONG = [
    ("inaccuracy_by_state", lambda T, R, gamma, known, Q: by_sweeps(T, R, gamma, True, Q), "the true one"),
    ("inaccuracy_by_state", lambda *case: by_sweeps(*case, unknown_value=1 / (1 - case[2])), "need not be 1"),
    ("inaccuracy_by_state", lambda *case: by_sweeps(*case, best=True), "not the best policy"),
    ("inaccuracy_by_state", lambda *case: abs(by_sweeps(*case)), "Keep the sign"),
    ("frozen_mistakes", counter(lambda loss, s, e: loss[s] > e), "exactly ε"),
    ("frozen_mistakes", counter(lambda loss, s, e: loss.max() >= e), "not the worst state"),
    ("looking_threshold", lambda safe, good, gamma: 1 - safe / good, "first reward only"),
    ("looking_threshold", lambda *case: 1 - by_search(*case), "that the action is good"),
    ("rmax_trap", lambda m: envs.combination_lock(4, 0.9), "only 0 of 57"),
    ("rmax_trap", lambda m: gamble(0.5, 0.05), "m = 5"),
    ("rmax_trap", lambda m: gamble(0.01, -1), "one of yours is -1"),
    ("rmax_trap", lambda m: gamble(0.025, 0.1, reward_range=(0, 2)), "reward_range"),
    ("rmax_trap", lambda m: gamble(0.025, 0.1, start=[0.99, 0.01]), "start in state 0"),
]


RIGHT = [
    ("inaccuracy_by_state", by_sweeps),
    ("frozen_mistakes", counter(lambda loss, s, e: int(loss[s] >= e))),
    ("looking_threshold", by_search),
    ("rmax_trap", lambda m: gamble(0.025, 0.1)),
    ("rmax_trap", lambda m: gamble(1 - 0.5 ** (1 / m), 0.05)),  # it works in exactly half of the runs
]


NEAR = [
    ("frozen_mistakes", counter(lambda loss, s, e: loss[s] >= e - 1e-3), "epsilon = 1.0001"),
    ("frozen_mistakes", counter(lambda loss, s, e: loss[0] >= e), "right answer"),
    ("inaccuracy_by_state", lambda *case: by_sweeps(*case, sweeps=200), "gamma = 0.95"),
    ("inaccuracy_by_state", whole_states_known, "right answer"),
    ("looking_threshold", on_a_grid, "That is close"),
    ("looking_threshold", lambda safe, good, gamma: by_search(safe, 1, gamma), "good = 0.8"),
    ("rmax_trap", lambda m: gamble(0.06, 0.05), "m = 20"),
]
