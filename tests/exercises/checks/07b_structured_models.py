import math
from collections import defaultdict

import numpy as np

from kwik_teach import Task, agents, kwik


def built_bound(sizes, parents, n_actions, m):
    task = Task(math.prod(sizes), n_actions, 0.9)
    tables = [agents.structured.factored.table_learner(task, sizes, i, P, m) for i, P in enumerate(parents)]
    return kwik.OutputCombination(tables).bound


def uniform_where(n, rule):
    P = np.array([rule(bits) for bits in np.ndindex((2,) * n)], float).reshape((2,) * n)
    return (P / P.sum()).tolist(), ((1 - P) / (1 - P).sum()).tolist()


def ring(key=lambda x, i: tuple(np.roll(x, 1 - i)[:3]), first=True, order=list):
    class Learner:
        def __init__(self, m):
            self.m, self.seen = m, defaultdict(list)

        def predict(self, x):
            seen = [self.seen[key(x, i)] for i in range(len(x))]
            if min(map(len, seen)) < self.m:
                return kwik.BOTTOM
            return np.array([np.mean(zs[: self.m] if first else zs) for zs in seen])

        def observe(self, x, z):
            for i in order(range(len(x))):
                self.seen[key(x, i)].append(z[i])

    return Learner


def known_to_the_package(parents, visited, m):
    n = len(parents)
    task = Task(2**n, 1, 0.9)
    learner = agents.factored_rmax(task, [2] * n, np.zeros((2**n, 1)), parents, m).transition_learner
    for s in visited:
        x = int(np.ravel_multi_index(s, (2,) * n)), 0
        if learner.predict(x) is kwik.BOTTOM:
            learner.observe(x, s)
    return sum(learner.predict((s, 0)) is not kwik.BOTTOM for s in range(2**n))


def known_by_one_row(parents, visited, m):
    return sum(
        any(sum(all(v[j] == s[j] for j in P) for v in visited) >= m for P in parents)
        for s in np.ndindex((2,) * len(parents))
    )


def shared_tables(sizes, parents, n_actions, m):
    """Variables with the same parents are counted once."""
    return m * n_actions * sum(math.prod(sizes[j] for j in P) for P in set(map(tuple, parents)))


def only_with_parents(sizes, parents, n_actions, m):
    return m * n_actions * sum(math.prod(sizes[j] for j in P) for P in parents if P)


def four_bits(n):
    return uniform_where(n, lambda bits: sum(bits[:4]) % 2 == 0)


class Forgetful(ring()):
    def observe(self, x, z):
        pass


class NoneForBottom(ring()):
    def predict(self, x):
        y = super().predict(x)
        return None if y is kwik.BOTTOM else y


WRONG = [
    ("count_known_states", lambda P, visited, m: sum(visited.count(s) >= m for s in {*visited}), "flat Rmax"),
    ("count_known_states", lambda P, visited, m: known_to_the_package(P, visited, 1), "m rolls"),
    ("count_known_states", known_by_one_row, "One unfinished row"),
    ("factored_bound", lambda sizes, parents, A, m: built_bound(sizes, parents, 1, m), "Each action"),
    ("factored_bound", lambda sizes, parents, A, m: m * A * math.prod(sizes), "flat Rmax"),
    ("hidden_dependence", lambda n: uniform_where(n, lambda bits: bits[0] == bits[1]), "bit 2 hidden"),
    ("hidden_dependence", lambda n: np.full((2,) * (n + 1), 0.5**n), "possible in both"),
    ("RingLearner", ring(key=lambda x, i: (i, *np.roll(x, 1 - i)[:3])), "pool"),
    ("RingLearner", ring(first=False), "first m outcomes"),
    ("RingLearner", Forgetful, "time to predict"),
    ("RingLearner", lambda m: ring()(m + 1), "time to predict"),
    ("RingLearner", NoneForBottom, "return `kwik.BOTTOM`"),
    ("hidden_dependence", lambda n: [np.ravel(P) for P in four_bits(n)], "Yours have shape (4,)"),
    ("hidden_dependence", lambda n: np.array(four_bits(n)[0]), "only one"),
    ("hidden_dependence", lambda n: -np.array(four_bits(n)), "Entry [0, 0] of the first"),
]
RIGHT = [
    ("count_known_states", known_to_the_package),
    ("factored_bound", built_bound),
    ("hidden_dependence", lambda n: uniform_where(n, lambda bits: sum(bits) % 2 == 0)),
    ("RingLearner", ring()),
]
NEAR = [
    ("factored_bound", shared_tables, "the right answer is"),
    ("factored_bound", only_with_parents, "no parents"),
    ("count_known_states", lambda P, visited, m: known_to_the_package(P, {*visited}, m), "A second visit"),
    ("hidden_dependence", four_bits, "bit 4 hidden"),
    ("RingLearner", ring(order=reversed), "first m outcomes"),
]
