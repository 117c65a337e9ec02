import math

import numpy as np

from kwik_teach import bounds


def counted(gamma, epsilon):
    H, tail = 0, 1 / (1 - gamma)
    while tail > epsilon:
        H, tail = H + 1, gamma * tail
    return H


def iterated(value, sweeps=2500):
    def answer(T, R, gamma, pi):
        Q = np.zeros(R.shape)
        for _ in range(sweeps):
            Q = R + gamma * T @ value(Q, pi)
        return Q

    return answer


def around(centre, radius):
    return centre - radius, centre + radius


def centred(V, BV, gamma):
    E, later = BV - V, gamma / (1 - gamma)
    return np.array(around(BV + later * (E.max() + E.min()) / 2, later * np.ptp(E) / 2))


def lure(gap, error):
    """State 1 may stay for `gap` γε less pay, and V is wrong by `error` ε."""

    def answer(gamma, epsilon):
        T, R = np.eye(2)[[[0, 0], [0, 1]]], [[0.9, 0.9], [0.9, 0.9 - gap * gamma * epsilon]]
        return T, R, 0.9 / (1 - gamma) + error * epsilon * np.array([-1, 1])

    return answer


def steps(gamma, epsilon):
    return math.log(epsilon * (1 - gamma)) / math.log(gamma)


def mean(Q, pi):
    return (pi * Q).sum(axis=1)


def until_still(change):
    def answer(T, R, gamma, pi):
        Q = np.zeros(R.shape)
        while abs((new := R + gamma * T @ mean(Q, pi)) - Q).max() > change:
            Q = new
        return new

    return answer


def narrowed(V, BV, gamma):
    low, high = centred(V, BV, gamma)
    return around((low + high) / 2, 0.49 * (high - low))


def by_terms(V, BV, gamma):
    later = sum(gamma**k for k in range(1, 300))
    return BV + later * min(BV - V), BV + later * max(BV - V)


def stay(shortfall, margin=0):
    """In state 0 the first action stays, for `shortfall` γε less pay, and so it would win a tie."""

    def answer(gamma, epsilon):
        T, R = np.eye(2)[[[0, 1], [1, 1]]], [[1 - shortfall * gamma * epsilon + margin, 1], [1, 1]]
        return T, R, 1 / (1 - gamma) + np.array([epsilon, -epsilon])

    return answer


def altered(change):
    return lambda gamma, epsilon: change(*stay(1.95)(gamma, epsilon))


WRONG = [
    ("shortest_horizon", lambda g, e: bounds.effective_horizon(epsilon=e, gamma=g), "effective horizon"),
    ("shortest_horizon", lambda g, e: math.floor(math.log(e * (1 - g), g)), "one step short"),
    ("shortest_horizon", lambda g, e: math.ceil(math.log(e, g)), "whole tail"),
    ("policy_q", iterated(lambda Q, pi: Q.max(axis=1)), "That is Q*"),
    ("policy_q", iterated(lambda Q, pi: Q[range(len(Q)), pi.argmax(axis=1)]), "likeliest"),
    ("bracket_optimum", lambda V, BV, g: around(V, abs(BV - V).max() / (1 - g)), "wider"),
    ("bracket_optimum", lambda V, BV, g: (BV + g * min(BV - V), BV + g * max(BV - V)), "later backups"),
    ("misleading_values", lure(0.99, 1), "the target is"),
    ("misleading_values", lure(1.95, 2), "more than ε"),
    ("misleading_values", lure(20, 1), "[0, 1]"),
    ("bracket_optimum", lambda V, BV, g: (min(BV), max(BV)), "Your low is a single number"),
    ("bracket_optimum", lambda V, BV, g: centred(V, BV, g)[::-1], "low is above your high"),
    ("misleading_values", altered(lambda T, R, V: (R, T, V)), "The first array is T"),
    ("misleading_values", altered(lambda T, R, V: (T, V, R)), "The second array is R"),
    ("misleading_values", altered(lambda T, R, V: (T, R)), "You returned 2"),
    ("misleading_values", altered(lambda T, R, V: (T * [1, 0], R, V)), "T[0, 1] is [0. 0.]"),
    ("misleading_values", stay(2.1), "must look strictly better"),
]
RIGHT = [
    ("shortest_horizon", counted),
    ("policy_q", iterated(lambda Q, pi: (pi * Q).sum(axis=1))),
    ("bracket_optimum", centred),
    ("misleading_values", lure(1.95, 1)),
    ("shortest_horizon", lambda g, e: max(0, int(np.ceil(np.log(e * (1 - g)) / np.log(g))))),
    ("policy_q", until_still(1e-8)),
    ("misleading_values", stay(2, margin=1e-9)),
]


NEAR = [
    ("shortest_horizon", lambda g, e: max(0, round(steps(g, e))), "one step short"),
    ("shortest_horizon", lambda g, e: max(0, math.floor(steps(g, e)) + 1), "exactly ε"),
    ("shortest_horizon", lambda g, e: math.ceil(steps(g, e)), "cannot be negative"),
    ("shortest_horizon", lambda g, e: min(counted(g, e), 1000), "1976"),
    ("policy_q", iterated(mean, sweeps=200), "gamma = 0.99"),
    ("policy_q", until_still(1e-6), "That is close"),
    ("bracket_optimum", narrowed, "above your high"),
    ("bracket_optimum", by_terms, "gamma = 0.95"),
    ("misleading_values", stay(2), "Some actions tie"),
    ("misleading_values", stay(2, margin=0.001), "the target is"),
    ("misleading_values", stay(1.89), "It does take a worse action"),
]
