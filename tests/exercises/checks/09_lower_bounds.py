"""Sheet 9's checks reject plausible slips with the right hint, and accept answers unlike the model's."""

import itertools
import math

import numpy as np


def by_variation(p, q, m):
    gaps = [math.comb(m, k) * (p**k * (1 - p) ** (m - k) - q**k * (1 - q) ** (m - k)) for k in range(m + 1)]
    return (1 - sum(map(abs, gaps)) / 2) / 2


def by_search(rates, budget):
    heads = itertools.product(range(budget + 1), repeat=len(rates) - 1)
    splits = [(*head, budget - sum(head)) for head in heads if sum(head) <= budget]
    return max(splits, key=lambda split: np.prod(2 - rates ** np.array(split)))


def majority(flip, epsilon, delta):
    m = 9 if epsilon == 0.3 else 67  # the least that keep the error within δ
    return 2 * sum(flip() for _ in range(m)) > m


def by_posterior(flip, epsilon, delta):
    belief = 0.5
    while delta < belief < 1 - delta:
        heads_coin = 0.5 + (epsilon if flip() else -epsilon)
        belief *= heads_coin / (belief * heads_coin + (1 - belief) * (1 - heads_coin))
    return int(belief > 0.5)


def by_lead(rounding):
    def verdict(flip, epsilon, delta):
        needed, lead = rounding(math.log(1 / delta - 1, (0.5 + epsilon) / (0.5 - epsilon))), 0
        while abs(lead) < needed:
            lead += 2 * flip() - 1
        return lead > 0

    return verdict


def state_by_state(choose, length, n_actions):
    """Replay from the start for each state, with that state shut, and see which action comes last."""
    combination = []
    for goal in range(length):
        state, history, untried = 0, [], set(range(n_actions))
        while len(untried) > 1:
            action = choose(state, history)
            if state == goal:
                untried.discard(action)
            history.append((state, action, state + 1 if state < goal and action == combination[state] else 0))
            state = history[-1][2]
        combination.append(untried.pop())
    return np.array(combination)


def without_ties(p, q, m):
    chances = [[math.comb(m, k) * b**k * (1 - b) ** (m - k) for b in (p, q)] for k in range(m + 1)]
    return sum(min(pair) for pair in chances if pair[0] != pair[1]) / 2 if m else 0.5


def greedy(gain):
    def split(rates, budget):
        flips = np.zeros(len(rates), int)
        for _ in range(budget):
            flips[np.argmax(gain(rates, flips))] += 1
        return flips

    return split


def in_pairs(flip, epsilon, delta):
    """Looks at the lead only after every second flip, if the lead that it needs is even."""
    needed, lead = math.ceil(math.log(1 / delta, (0.5 + epsilon) / (0.5 - epsilon))), 0
    while abs(lead) < needed:
        lead += sum(2 * flip() - 1 for _ in range(2 - needed % 2))
    return lead > 0


def forgets_the_way_back(choose, length, n_actions):
    """Leaves out of the history the steps that lead back to the deepest state."""
    combination, history = [], []
    for state in range(length):
        untried = set(range(n_actions))
        while len(untried) > 1:
            history.append((state, choose(state, history), 0))
            untried.discard(history[-1][1])
        combination.append(untried.pop())
        history.append((state, combination[-1], state + 1))
    return combination


WRONG = [
    ("best_guess_error", lambda *case: 2 * by_variation(*case), "half of the time"),
    ("best_guess_error", lambda *case: 1 - by_variation(*case), "being right"),
    (
        "best_split",
        lambda rates, budget: [len(x) for x in np.array_split(range(budget), len(rates))],
        "even split",
    ),
    ("best_split", lambda rates, budget: budget * rates / rates.sum(), "whole number"),
    ("sequential_verdict", majority, "fixed number"),
    ("sequential_verdict", lambda *case: 2 * by_posterior(*case) - 1, "True or False"),
    ("sequential_verdict", lambda *case: not by_posterior(*case), "Does True stand for"),
    ("sequential_verdict", by_lead(math.floor), "more evidence"),
    ("sequential_verdict", by_lead(lambda lead: lead + 1), "Stop as soon"),
    (
        "sequential_verdict",
        lambda flip, epsilon, delta: by_posterior(flip, epsilon, 0.2),
        "more evidence",
    ),
    ("worst_combination", lambda choose, length, n: [n - 1] * length, "as late as you can"),
    (
        "worst_combination",
        lambda choose, length, n: [(choose(s, []) + 1) % n for s in range(length)],
        "history",
    ),
    ("best_split", greedy(lambda rates, flips: rates**flips), "By what factor"),
    ("sequential_verdict", lambda flip, epsilon, delta: False, "False in every run"),
    ("sequential_verdict", lambda flip, epsilon, delta: flip(10), "flip() takes no arguments"),
    ("worst_combination", lambda choose, length, n: choose(0), "choose() missing"),
    ("worst_combination", lambda choose, length, n: choose(0, [(0, 1)]), "needs a history of"),
]


RIGHT = [
    ("best_guess_error", by_variation),
    ("best_split", by_search),
    ("sequential_verdict", by_posterior),
    ("sequential_verdict", in_pairs),
    ("worst_combination", state_by_state),
]
NEAR = [
    ("best_guess_error", without_ties, "p = 0.25"),
    ("best_guess_error", lambda *case: round(by_variation(*case), 6), "That is close"),
    ("best_split", greedy(lambda rates, flips: rates**flips * (1 - rates)), "By what factor"),
    ("best_split", greedy(lambda rates, flips: rates**flips * (1 - rates) / (2 - rates)), "is possible"),
    ("sequential_verdict", by_lead(round), "about 0.05"),
    ("sequential_verdict", by_lead(lambda lead: 3 if lead < 3 else 9), "You may take 40.8"),
    ("worst_combination", forgets_the_way_back, "can be made to take"),
]
