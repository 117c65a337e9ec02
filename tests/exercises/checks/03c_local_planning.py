import functools

import numpy as np


def tree(outcomes=np.mean, extra=0):
    def value(sample, state, n_actions, gamma, depth, width):
        if depth + extra == 0:
            return 0
        draws = [[sample(state, a) for a in reversed(range(n_actions))] for _ in range(width)]
        returns = [
            [r + gamma * value(sample, s, n_actions, gamma, depth - 1, width) for r, s in row]
            for row in draws
        ]
        return outcomes(returns, axis=0).max()

    return value


def by_search(N, b, epsilon, delta):
    C = np.arange(1, 20_000)
    return C[2 * N * np.exp(-2 * C * epsilon**2 / b**2) <= delta][0]


def late_reward(length, bait=0.01):
    """Action 0 falls into a trap, for a small reward in state 0; action 1 walks to a state that pays."""
    trap = length + 1
    successor = [[trap, min(s + 1, length)] for s in range(trap)] + [[trap, trap]]
    return successor, [[bait, 0]] + [[0, s == length] for s in range(1, trap + 1)]


def shared(extra=0, outcomes=np.mean):
    def value(sample, state, n_actions, gamma, depth, width):
        draws = functools.cache(lambda s, a: [sample(s, a) for _ in range(width)])

        def v(s, h):
            if h == 0:
                return 0
            return max(outcomes([r + gamma * v(t, h - 1) for r, t in draws(s, a)]) for a in range(n_actions))

        return v(state, depth + extra)

    return value


def rounded(N, b, epsilon, delta):
    return round(b**2 / (2 * epsilon**2) * np.log(2 * N / delta))


def two_actions(value):
    return lambda sample, state, n_actions, *rest: value(sample, state, min(n_actions, 2), *rest)


def even_in_the_end(depth):
    """Action 0 pays 0.3 at once, and action 1 pays 0.1 + 0.9 × 2/9, which is the same but for rounding."""
    successor, reward = late_reward(depth + 1, bait=0.3)
    if depth > 1:
        successor[0], reward[0], reward[1] = [depth + 2, 1], [0.1 + 0.2, 0.1], [2 / 9] * 2
    return successor, reward


def one_value_each(sample, state, n_actions, gamma, depth, width):
    """Remembers a state's value, whatever the number of steps to go."""
    draws, values = functools.cache(lambda s, a: [sample(s, a) for _ in range(width)]), {}

    def v(s, h):
        if h and s not in values:
            values[s] = max(
                np.mean([r + gamma * v(t, h - 1) for r, t in draws(s, a)]) for a in range(n_actions)
            )
        return values[s] if h else 0

    return v(state, depth)


def distinct_samples(sample, state, n_actions, gamma, depth, width):
    draws = functools.cache(lambda s, a: {sample(s, a) for _ in range(width)})

    def v(s, h):
        return h and max(np.mean([r + gamma * v(t, h - 1) for r, t in draws(s, a)]) for a in range(n_actions))

    return v(state, depth)


RIGHT = [
    ("samples_for_each", by_search),
    ("tree_value", tree()),
    ("out_of_sight", late_reward),
    ("shared_tree_value", shared()),
]


WRONG = [
    ("samples_for_each", lambda N, b, epsilon, delta: by_search(1, b, epsilon, delta), "δ/N"),
    ("samples_for_each", lambda N, b, epsilon, delta: by_search(N, b, epsilon, 2 * delta), "two directions"),
    ("tree_value", tree(np.max), "choose your luck"),
    ("tree_value", tree(extra=1), "and no other"),
    ("out_of_sight", lambda depth: late_reward(depth, bait=0), "tie"),
    ("out_of_sight", lambda depth: late_reward(1), "less than 1"),
    ("out_of_sight", lambda depth: late_reward(depth, bait=2), "Rewards must"),
    ("out_of_sight", lambda depth: ([[0, 7]], [[0, 0]]), "whole number"),
    ("shared_tree_value", tree(), "time(s), not 1"),
    ("shared_tree_value", shared(extra=1), "right answer"),
    ("shared_tree_value", shared(outcomes=np.max), "choose your luck"),
    ("out_of_sight", lambda depth: ([[0, 0], [1, 1]], [[0, 0]]), "shapes (2, 2) and (1, 2)"),
]


NEAR = [
    ("samples_for_each", rounded, "right answer is\n    185"),
    ("samples_for_each", lambda N, b, epsilon, delta: by_search(N, b**0.5, epsilon, delta), "square of b"),
    ("tree_value", tree(np.median), "sample(0, 1) returned"),
    ("tree_value", two_actions(tree()), "In state 0, it tried action 2"),
    ("out_of_sight", lambda depth: late_reward(min(depth, 7)), "depth = 8"),
    ("out_of_sight", even_in_the_end, "tie, at 0.3"),
    ("shared_tree_value", one_value_each, "ring of"),
    ("shared_tree_value", two_actions(shared()), "In state 1, it tried action 2"),
    ("tree_value", shared(), "Every node draws its own"),
    ("shared_tree_value", distinct_samples, "right answer"),
]
