import math

import numpy as np
from scipy import integrate

from kwik_teach import kwik


def voter(before, after=0):
    def vote(zeros, ones, N, mistakes):
        return ones > zeros if min(zeros, ones) <= (after if mistakes else before(N)) else kwik.BOTTOM

    return vote


def by_counting_groups(table, seen):
    def groups(inputs):
        return len({tuple(row[inputs]) for row in table})

    return [groups([*seen, x]) > groups(seen) for x in range(table.shape[1])]


def any_unseen_dispute(table, seen):
    return [x not in seen and len(set(table[:, x])) > 1 for x in range(table.shape[1])]


def anchored_at_the_first(table, seen):
    return (table[(table[:, seen] == table[0, seen]).all(axis=1)] != table[0]).any(axis=0)


def by_racing_clocks(prior):
    """Each door is opened when its own exponential clock rings."""

    def empty_doors_ringing(t):
        waiting = prior * np.exp(-prior * t)
        return waiting.sum() ** 2 - waiting @ waiting

    return integrate.quad(empty_doors_ringing, 0, np.inf, limit=200)[0]


def split_like_a_tree():
    """Each input has three or four 1s among the nine hypotheses."""
    ones = ["0123", "456", "0178", "0456", "2456", "4012", "5012", "7012"]
    return [[str(h) in column for column in ones[::-1]] for h in range(9)]


def neighbours_only(table, seen):
    agreed = (table[1:, seen] == table[:-1, seen]).all(axis=1)
    return (table[1:] != table[:-1])[agreed].any(axis=0)


def skips_equal_priors(prior):
    return sum(p * q / (p + q) for p in prior for q in prior if p != q)


def one_above():
    """Each input has at least two 1s, and the first has no more."""
    ones = ["01", "0234", "23", "24", "56", "57", "15", "78"]
    return [[str(h) in column for column in ones] for h in range(9)]


def with_the_minority(zeros, ones, N, mistakes):
    guess = voter(math.sqrt)(zeros, ones, N, mistakes)
    return guess if guess is kwik.BOTTOM or 0 in (zeros, ones) else not guess


WRONG = [
    ("independent_inputs", any_unseen_dispute, "must agree on all"),
    ("independent_inputs", anchored_at_the_first, "Any two hypotheses"),
    ("sampling_misses", lambda prior: by_racing_clocks(prior) + 1, "only the empty"),
    ("sampling_misses", lambda prior: np.sort(prior)[::-1] @ np.arange(len(prior)), "likeliest door first"),
    ("sampling_misses", lambda prior: by_racing_clocks(prior) + 0.5, "with itself"),
    ("sampling_misses", lambda prior: by_racing_clocks(prior) / 2, "half of the answer"),
    ("guess_or_pass", voter(lambda N: 1.9 * math.sqrt(N)), "how small should the minority be"),
    ("eluding_class", lambda: np.eye(9, 8), "can force 8"),
    ("eluding_class", lambda: np.eye(7, 8), "is only 6"),
    ("eluding_class", lambda: np.eye(9, 7), "shape"),
    ("eluding_class", lambda: 2 * np.eye(9, 8), "0 or 1"),
    ("guess_or_pass", voter(lambda N: 0), "can draw 15"),
    ("guess_or_pass", voter(lambda N: N), "can draw"),
    ("guess_or_pass", voter(math.sqrt, after=1), "second mistake"),
    ("guess_or_pass", with_the_minority, "ones = 15 you guess 0"),
]
RIGHT = [
    ("independent_inputs", by_counting_groups),
    ("sampling_misses", by_racing_clocks),
    ("eluding_class", split_like_a_tree),
    ("guess_or_pass", voter(lambda N: 0.8 * math.sqrt(N))),
]
NEAR = [
    ("independent_inputs", neighbours_only, "first entry that is wrong"),
    ("independent_inputs", lambda table, seen: by_counting_groups(table > 0, seen), "first entry"),
    ("guess_or_pass", voter(lambda N: 0.5 * math.sqrt(N)), "can draw"),
    ("guess_or_pass", voter(lambda N: 2), "With N = 63"),
    ("sampling_misses", skips_equal_priors, "[0.5 0.5]"),
    ("eluding_class", one_above, "can force 7"),
]
