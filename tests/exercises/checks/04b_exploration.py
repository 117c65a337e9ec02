"""Sheet 4b's checks reject plausible slips with the right hint, and accept answers unlike the model's."""

import math

import numpy as np


def naive(q, temperature):
    return np.exp(q / temperature) / np.exp(q / temperature).sum()


def bounds_with(time):
    def upper(actions, rewards, K):
        rows = [[r for b, r in zip(actions, rewards, strict=True) if b == a] for a in range(K)]
        return [
            sum(row) / len(row) + math.sqrt(2 * math.log(time(len(actions), len(row))) / len(row))
            if row
            else math.inf
            for row in rows
        ]

    return upper


def breadth_first(leads_to, state):
    """Prefers the last action, where the model answer prefers the first."""
    queue, seen = [(s, a) for a, s in enumerate(leads_to[state])][::-1], {state}
    for s, first in queue:
        if s == -1:
            return first
        if s not in seen:
            seen.add(s)
            queue += [(successor, first) for successor in leads_to[s]]


def clipped(q, temperature):
    return naive(np.clip(q / temperature, -700, 700), 1)


def greedy_when_cold(q, temperature):
    return np.eye(len(q))[q.argmax()] if temperature < 0.01 else naive(q - q.max(), temperature)


def unpaid_is_untried(actions, rewards, K):
    paid = np.bincount(actions, rewards, minlength=K)
    return np.where(paid > 0, bounds_with(lambda t, n: t)(actions, rewards, K), np.inf)


def by_backups(sweeps, over_actions=np.max):
    def action(leads_to, state):
        Q = np.zeros(leads_to.shape)
        for _ in range(sweeps):
            Q = np.where(leads_to == -1, 1, 0.9 * over_actions(Q, axis=1)[leads_to])
        return Q[state].argmax()

    return action


WRONG = [
    ("boltzmann_chances", naive, "out of range"),
    ("boltzmann_chances", lambda q, t: naive(q, 1 / t), "Divide by the temperature"),
    ("upper_confidence_bounds", bounds_with(lambda t, n: n), "all actions together"),
    ("upper_confidence_bounds", bounds_with(lambda t, n: t + 1), "already made"),
    ("confusing_means", lambda m: (0.75, 0.25), "probability 0.104"),
    ("confusing_means", lambda m: (0.5, 0.501), "The gap is 0.001"),
    ("confusing_means", lambda m: (0.5, 0.5 + 1 / math.sqrt(m)), "must lie in"),
    ("towards_untried", lambda leads_to, s: leads_to[s].argmin(), "takes only 2"),
    ("towards_untried", lambda leads_to, s: leads_to[s].min(), "Return an action"),
    ("confusing_means", lambda m: 0.5 / math.sqrt(m), "Return two means"),
]


RIGHT = [
    ("boltzmann_chances", lambda q, t: [1 / np.exp((q - value) / t).sum() for value in q]),
    ("upper_confidence_bounds", bounds_with(lambda t, n: t)),
    ("confusing_means", lambda m: [0.5, 0.5 + 0.4 / math.sqrt(m)]),
    ("towards_untried", breadth_first),
    ("towards_untried", by_backups(40)),
]


NEAR = [
    ("boltzmann_chances", lambda q, t: naive(q - q.mean(), t), "out of range"),
    ("boltzmann_chances", clipped, "right answer"),
    ("boltzmann_chances", greedy_when_cold, "should be 0.5"),
    ("upper_confidence_bounds", unpaid_is_untried, "you have inf"),
    ("upper_confidence_bounds", bounds_with(lambda t, n: max(t, 2)), "should be 1."),
    ("confusing_means", lambda m: (0.5 - 0.148 / math.sqrt(m), 0.5 + 0.148 / math.sqrt(m)), "you need"),
    ("towards_untried", by_backups(20), "steps to try something new"),
    ("towards_untried", by_backups(40, np.mean), "steps to try something new"),
]
