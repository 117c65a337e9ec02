import numpy as np
from answers import answers

MODEL = answers("04a_learning")


def never_ending(task):
    return lambda first, steps, gamma: MODEL[task](first, [(*step[:-1], False) for step in steps], gamma)


def one_clock(Q, steps, gamma):
    for t, (s, a, r, s_next, terminal) in enumerate(steps, 1):
        Q[s, a] += (r + gamma * Q[s_next].max() * (not terminal) - Q[s, a]) / t
    return Q


def mean_of_targets(Q, steps, gamma):
    targets = {}
    for s, a, r, s_next, terminal in steps:
        targets.setdefault((s, a), []).append(r + gamma * Q[s_next].max() * (not terminal))
        Q[s, a] = np.mean(targets[s, a])
    return Q.tolist()


def without_endings(n, steps, gamma):
    return MODEL["counted_values"](n, [step for step in steps if not step[-1]], gamma)


def by_sweeps(n, steps, gamma, sweeps=200):
    V = [0] * n
    for _ in range(sweeps):
        targets = [[r + gamma * V[y] * (not end) for x, r, y, end in steps if x == s] for s in range(n)]
        V = [sum(each) / max(len(each), 1) for each in targets]
    return V


def epsilon_greedy_values(T, R, gamma, epsilon, greedy):
    pi = epsilon / R.shape[1] + (1 - epsilon) * np.eye(R.shape[1])[list(greedy)]
    P = np.einsum("sa,sat->st", pi, T)
    return R + gamma * T @ np.linalg.solve(np.eye(len(R)) - gamma * P, (pi * R).sum(axis=1))


def best_of_all_policies(T, R, gamma, epsilon):
    choices = np.ndindex(*[R.shape[1]] * len(R))
    return np.max([epsilon_greedy_values(T, R, gamma, epsilon, greedy) for greedy in choices], axis=0)


def around_the_optimal_policy(T, R, gamma, epsilon):
    return epsilon_greedy_values(T, R, gamma, epsilon, best_of_all_policies(T, R, gamma, 0).argmax(axis=1))


def only_other_actions(T, R, gamma, epsilon):
    return MODEL["sarsa_table"](T, R, gamma, epsilon * R.shape[1] / (R.shape[1] - 1))


def safe_loop(epsilon):
    """State 2 pays a little less than state 1 can, but pays it whatever the action."""
    return np.eye(3)[[[2, 1], [1, 1], [2, 2]]].tolist(), [[0, 0], [0, 1], [1 - epsilon / 3] * 2]


def one_count_for_each_state(Q, steps, gamma):
    n = np.zeros(len(Q))
    for s, a, r, s_next, terminal in steps:
        n[s] += 1
        Q[s, a] += (r + gamma * Q[s_next].max() * (not terminal) - Q[s, a]) / n[s]
    return Q


def repaired_once(T, R, gamma, epsilon):
    greedy = around_the_optimal_policy(T, R, gamma, epsilon).argmax(axis=1)
    return epsilon_greedy_values(T, R, gamma, epsilon, greedy)


def few_sweeps(T, R, gamma, epsilon):
    Q = np.zeros(R.shape)
    for _ in range(80):
        Q = R + gamma * T @ ((1 - epsilon) * Q.max(axis=1) + epsilon * Q.mean(axis=1))
    return Q


def tied_values(Q):
    """The greatest value in each row, but counted once for every action that has it."""
    return (Q * (Q == Q.max(axis=-1, keepdims=True))).sum(axis=-1)


def ties_add_up(T, R, gamma, epsilon):
    Q = np.zeros(R.shape)
    for _ in range(500):
        Q = R + gamma * T @ ((1 - epsilon) * tied_values(Q) + epsilon * Q.mean(axis=1))
    return Q


def last_reward_of_each_move(n, steps, gamma):
    paid = {(s, y, end): r for s, r, y, end in steps}
    return by_sweeps(n, [(s, paid[s, y, end], y, end) for s, _, y, end in steps], gamma)


WRONG = [
    ("averaged_q", never_ending("averaged_q"), "reward alone"),
    ("averaged_q", one_clock, "separately"),
    ("counted_values", never_ending("counted_values"), "Nothing follows"),
    ("counted_values", without_endings, "still counts as a try"),
    ("sarsa_table", around_the_optimal_policy, "own table"),
    ("sarsa_table", only_other_actions, "including the greedy one"),
    ("sarsa_table", lambda T, R, gamma, epsilon: best_of_all_policies(T, R, gamma, 0), "That is Q"),
    ("small_cliff", lambda epsilon: safe_loop(0.5), "must be positive"),
    ("small_cliff", lambda epsilon: (safe_loop(epsilon)[0], [[0, 0], [-100, 1], [0.9, 0.9]]), "must lie in"),
    ("small_cliff", lambda epsilon: (np.multiply(safe_loop(1)[0], [1, 0, 1]), safe_loop(1)[1]), "T[0, 1] is"),
    ("small_cliff", lambda epsilon: safe_loop(epsilon)[::-1], "The first array is T"),
]


RIGHT = [
    ("averaged_q", mean_of_targets),
    ("counted_values", by_sweeps),
    ("sarsa_table", best_of_all_policies),
    ("small_cliff", safe_loop),
]


NEAR = [
    ("averaged_q", one_count_for_each_state, "right answer"),
    ("averaged_q", lambda Q, steps, gamma: mean_of_targets(Q, steps, 0.9), "gamma = 0.5"),
    ("counted_values", lambda n, steps, gamma: by_sweeps(n, steps, gamma, sweeps=70), "That is close"),
    ("counted_values", lambda n, steps, gamma: by_sweeps(n, set(steps), gamma), "right answer"),
    ("sarsa_table", repaired_once, "right answer"),
    ("sarsa_table", few_sweeps, "That is close"),
    ("small_cliff", lambda epsilon: safe_loop(max(epsilon, 0.01)), "epsilon = 0.001"),
    ("small_cliff", lambda epsilon: safe_loop(1.5 * epsilon), "and 0 in Sarsa's table"),
    ("sarsa_table", ties_add_up, "R = [[1. 1.]]"),
    ("averaged_q", lambda Q, steps, gamma: mean_of_targets(Q, dict.fromkeys(steps), gamma), "right answer"),
    ("counted_values", last_reward_of_each_move, "(0, 3, 1, False)"),
]
