import itertools
import math

import numpy as np


def planner(cap=True, untried=True):
    def plan(n, R, T, H, beta):
        Q = np.zeros((H + 1, *n.shape))
        for h, s, a in sorted(np.ndindex(H, *n.shape), reverse=True):
            value = R[s, a] + T[s, a] @ Q[h + 1].max(axis=1) + beta / math.sqrt(max(n[s, a], 1))
            Q[h, s, a] = H if untried and not n[s, a] else min(value, H if cap else math.inf)
        return Q[:H].tolist()

    return plan


def capped_at_the_end(n, R, T, H, beta):
    return np.minimum(planner(cap=False)(n, R, T, H, beta), H)


def by_paths(sign=1, future=1, moves=True, lowest=-math.inf):
    def excesses(Q, T, R):
        H, S, _ = Q.shape
        means = np.zeros(H)
        for later in itertools.product(range(S), repeat=H - 1):
            pairs = [(s, Q[h, s].argmax()) for h, s in enumerate((0, *later))]
            chance = math.prod(T[pair][s] if moves else s == 0 for pair, s in zip(pairs, later, strict=False))
            for h, pair in enumerate(pairs):
                backup = R[pair] + (future * T[pair] @ Q[h + 1].max(axis=1) if h + 1 < H else 0)
                means[h] += sign * chance * max(lowest, Q[h][pair] - backup)
        return means

    return excesses


def mover(share=0.5, floor=True, narrow=True, takers=None, order=np.argsort):
    def move(p, V, radius, widths):
        widths = widths if narrow else np.ones(len(p))
        q, left = p.copy(), share * radius
        lowest = np.maximum(p - widths, 0) if floor else p - widths
        for taker in order(-V)[:takers]:
            for giver in order(V):
                if V[giver] < V[taker]:
                    moved = min(left, q[giver] - lowest[giver], p[taker] + widths[taker] - q[taker])
                    q[giver], q[taker], left = q[giver] - moved, q[taker] + moved, left - moved
        return list(q)

    return move


def ceiling_of_the_steps_left(n, R, T, H, beta):
    return np.minimum(planner()(n, R, T, H, beta), np.arange(H, 0, -1)[:, None, None])


def once_is_untried(n, R, T, H, beta):
    return planner()(n * (n > 1), R, T, H, beta)


def first_of_each_value(V):
    return [list(V).index(v) for v in sorted(V)]


WRONG = [
    ("expected_excesses", by_paths(sign=-1), "other way round"),
    ("expected_excesses", by_paths(future=0), "next stage's values"),
    ("expected_excesses", by_paths(moves=False), "left state 0"),
    ("expected_excesses", by_paths(lowest=0), "may be negative"),
    ("optimistic_values", lambda *case: planner()(*case)[::-1], "Stage 0 comes first"),
    ("favourable_distribution", mover(share=1), "too far"),
    ("favourable_distribution", mover(floor=False), "negative"),
    ("favourable_distribution", mover(narrow=False), "its width"),
    ("favourable_distribution", mover(takers=1), "is possible"),
    ("optimistic_values", planner(cap=False), "exceed H"),
    ("optimistic_values", capped_at_the_end, "Cut each stage's values"),
    ("optimistic_values", planner(untried=False), "untried"),
    ("costly_gap", lambda m: 0.5, "sees that gap"),
    ("costly_gap", lambda m: 1 / m, "costs too little"),
]
RIGHT = [
    ("expected_excesses", by_paths()),
    ("favourable_distribution", mover()),
    ("optimistic_values", planner()),
    ("costly_gap", lambda m: m**-0.5),
]
NEAR = [
    ("optimistic_values", ceiling_of_the_steps_left, "first entry that is wrong"),
    ("optimistic_values", once_is_untried, "first entry that is wrong"),
    ("expected_excesses", lambda Q, T, R: abs(by_paths()(Q, T, R)), "-0.2"),
    ("costly_gap", lambda m: 1.8 / math.sqrt(m), "with probability 0.102"),
    ("costly_gap", lambda m: max(m**-0.5, 0.02), "m = 10000"),
    ("favourable_distribution", mover(takers=3), "is possible"),
    ("favourable_distribution", mover(order=first_of_each_value), "is possible"),
]
