"""Sheet 8a's checks reject plausible slips with the right hint, and accept answers unlike the model's."""

import numpy as np
from scipy import stats

from kwik_teach import FiniteMDP, agents
from kwik_teach.mdp import Task
from kwik_teach.studies.model_free.learning_flags import HastyQ, TirelessQ


def by_error(test):
    return lambda T, R, gamma, Q, eta: test(R + gamma * np.einsum("sat,t->sa", T, Q.max(axis=1)) - Q, eta)


def by_distribution(m, batches):
    return -np.diff(stats.binom.sf(np.arange(-1, m + 1), m, 0.5) ** batches) @ np.arange(m + 1) / m


def by_agent(make):
    def learn(steps, shape, gamma, m, epsilon1):
        agent = make(Task(*shape, gamma), m, epsilon1)
        for step in steps:
            agent.observe(*step)
        return agent.q.tolist()

    return learn


def arms(gap, slant):
    def build(error, gamma):
        R = np.array([[0.5, 0.5 + gap * error]])
        return [FiniteMDP([[[1], [1]]], rewards, gamma) for rewards in (R, R + error * np.array(slant))]

    return build


def best_action_outside_the_mean(T, R, gamma, Q, eta):
    return R + gamma * (T @ Q).max(axis=2) + eta >= Q


def by_flags(slip=""):
    def learn(steps, shape, gamma, m, epsilon1):
        Q = np.full(shape, 2.0 if slip == "starts at 2" else 1 / (1 - gamma))
        down, moved, batches = set(), set(), {}
        for s, a, reward, after, terminal in steps:
            if (s, a) in down:
                continue
            if (s, a) not in batches and slip != "remembers old moves":
                moved.discard((s, a))
            future = 0 if terminal and slip != "no terminal" else Q[after].max()
            batches.setdefault((s, a), []).append(reward + gamma * future)
            if len(batches[s, a]) < m:
                continue
            q = sum(batches.pop((s, a))) / m
            if Q[s, a] - q > epsilon1 or (Q[s, a] - q == epsilon1 and slip != "strict"):
                Q[s, a], moved = q, set(np.ndindex(shape))
                down = {pair for pair in down if pair[0] != s and slip == "wakes one state"}
            elif (s, a) in moved:
                moved.discard((s, a))
            else:
                down.add((s, a))
        return Q

    return learn


def wrong_moves(error, gamma):
    return [FiniteMDP([[[1, 0]], [row]], [[0], [1]], gamma) for row in ([1, 0], [0, 1])]


WRONG = [
    ("justified_pairs", by_error(lambda e, eta: abs(e) <= eta), "one-sided"),
    ("justified_pairs", by_error(lambda e, eta: e <= eta), "would lower it"),
    ("justified_pairs", by_error(lambda e, eta: e > -eta), "exactly eta"),
    ("mean_lowest_share", lambda m, batches: 0.5, "the lowest of several"),
    ("mean_lowest_share", lambda m, batches: m * by_distribution(m, batches), "Return a share"),
    ("mean_lowest_share", lambda m, batches: 1 - by_distribution(m, batches), "highest share"),
    ("mean_lowest_share", lambda m, n: sum(stats.binom.sf(range(1, m), m, 0.5) ** n) / m, "first term"),
    ("delayed_values", by_flags("no terminal"), "Nothing follows"),
    ("delayed_values", by_agent(HastyQ), "stood still"),
    ("delayed_values", by_agent(TirelessQ), "ignores its visits"),
    ("treacherous_model", arms(0.9, [1, 0]), "loses only 0.9 times"),
    ("treacherous_model", arms(1.95, [2, 0]), "off by more"),
    ("treacherous_model", arms(6, [1, -1]), "R[0, 1] is 1.1"),
    ("treacherous_model", wrong_moves, "at state 1 and action 0"),
]


RIGHT = [
    ("justified_pairs", by_error(lambda e, eta: (e + eta >= 0).astype(int).tolist())),
    ("mean_lowest_share", by_distribution),
    ("delayed_values", by_agent(agents.DelayedQ)),
    ("delayed_values", by_flags()),
    ("treacherous_model", arms(1.9, [1, -1])),
    ("treacherous_model", arms(1.98, [1, -1])),
]
NEAR = [
    ("justified_pairs", best_action_outside_the_mean, "first entry that is wrong"),
    ("justified_pairs", lambda T, R, gamma, Q, eta: R + 0.5 * T @ Q.max(1) + eta >= Q, "first entry"),
    ("justified_pairs", by_error(lambda e, eta: e >= -2 * eta), "first entry that is wrong"),
    ("mean_lowest_share", lambda m, batches: by_distribution(m, min(batches, 10**5)), "batches = 1000000"),
    ("delayed_values", by_flags("strict"), "exactly epsilon1"),
    ("delayed_values", by_flags("starts at 2"), "gamma = 0.75"),
    ("delayed_values", by_flags("remembers old moves"), "first entry that is wrong"),
    ("delayed_values", by_flags("wakes one state"), "first entry that is wrong"),
    ("treacherous_model", arms(1.899, [1, -1]), "loses only 1.899 times"),
    ("treacherous_model", arms(2, [1, -1]), "loses only 1 times"),
]
