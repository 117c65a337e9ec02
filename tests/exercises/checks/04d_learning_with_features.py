import numpy as np
from answers import answers

MODEL = answers("04d_learning_with_features")


def never_ending(task):
    def answer(w, features, steps, *rates):
        return MODEL[task](w, features, [(*step[:-1], False) for step in steps], *rates)

    return answer


def residual_gradient(w, Phi, steps, gamma, alpha):
    for s, r, s_next, terminal in steps:
        slope = Phi[s] - gamma * Phi[s_next] * (not terminal)
        w += alpha * (r - w @ slope) * slope
    return w


def td_in_place(w, Phi, steps, gamma, alpha):
    for s, r, s_next, terminal in steps:
        V = Phi @ w
        w += alpha * (r + gamma * V[s_next] * (not terminal) - V[s]) * Phi[s]
    return w.tolist()


def lstdq_with(next_action):
    def answer(w, phi, steps, gamma):
        X = np.array([phi[s, a] for s, a, *_ in steps])
        Y = np.array([phi[y, next_action(phi[y] @ w, a)] * (not end) for _, a, _, y, end in steps])
        return MODEL["td_fixed_point"](X, np.array([step[2] for step in steps]), Y, gamma)

    return answer


def first_episode(w, Phi, steps, gamma, alpha):
    end = next((t for t, step in enumerate(steps) if step[-1]), len(steps))
    return td_in_place(w, Phi, steps[: end + 1], gamma, alpha)


def by_sweeps(X, r, X_next, gamma):
    w, fit = np.zeros(X.shape[1]), np.linalg.pinv(X)
    for _ in range(60):
        w = fit @ (r + gamma * X_next @ w)
    return w


def with_ridge(X, r, X_next, gamma):
    return np.linalg.solve(X.T @ (X - gamma * X_next) + 1e-6 * np.eye(X.shape[1]), X.T @ r)


def greedy_where_it_was(w, phi, steps, gamma):
    X = np.array([phi[s, a] for s, a, *_ in steps])
    Y = np.array([phi[y, (phi[s] @ w).argmax()] * (not end) for s, _, _, y, end in steps])
    return MODEL["td_fixed_point"](X, np.array([step[2] for step in steps]), Y, gamma)


def balanced(gamma):
    """The two states' pulls on w cancel exactly."""
    pull = 4 * (1 - gamma) / gamma**2
    return [[0, 1], [0, 1]], [1, 2 / gamma], [pull / (1 + pull), 1 / (1 + pull)]


WRONG = [
    ("linear_td_weights", never_ending("linear_td_weights"), "reward alone"),
    ("linear_td_weights", residual_gradient, "fixed number"),
    ("lspi_iteration", never_ending("lspi_iteration"), "count as 0"),
    ("lspi_iteration", lstdq_with(lambda q, a: a), "greedy one"),
    ("td_fixed_point", lambda X, r, Y, g: np.linalg.pinv(X - g * Y) @ r, "residual gradient"),
    ("td_fixed_point", lambda X, r, Y, g: np.linalg.solve((X - g * Y).T @ X, X.T @ r), "transposed"),
    ("runaway_chain", lambda g: ([[0, 1], [1, 0]], [1, 9], [0.5, 0.5]), "on-policy"),
    ("runaway_chain", lambda g: ([[0, 1], [0, 1]], [1, 2], [0.9, 0.1]), "must be negative"),
    ("runaway_chain", lambda g: ([[0, 1], [0, 0]], [1, 2], [0.9, 0.1]), "Row 1 of P"),
    ("runaway_chain", lambda g: ([1, 2], [[0, 1], [0, 1]], [0.9, 0.1]), "P should hold 4 numbers"),
]


RIGHT = [
    ("linear_td_weights", td_in_place),
    ("lspi_iteration", lstdq_with(lambda q, a: q.argmax())),
    (
        "td_fixed_point",
        lambda X, r, Y, g: (
            np.linalg.inv(np.eye(X.shape[1]) - g * np.linalg.pinv(X) @ Y) @ np.linalg.pinv(X) @ r
        ),
    ),
    ("runaway_chain", lambda g: ([[0, 1], [1, 0]], [[3 / g], [1]], [g**2 / 99, 1 - g**2 / 99])),
]


NEAR = [
    ("linear_td_weights", first_episode, "another episode may follow"),
    (
        "linear_td_weights",
        lambda w, Phi, steps, g, a: td_in_place(w, Phi, steps, 0.9, a),
        "the right answer is",
    ),
    ("td_fixed_point", by_sweeps, "the right answer is"),
    ("td_fixed_point", with_ridge, "That is close"),
    ("lspi_iteration", greedy_where_it_was, "greedy in s_next"),
    ("lspi_iteration", lstdq_with(lambda q, a: q.clip(0).argmax()), "the right answer is"),
    ("runaway_chain", lambda g: ([[0, 1], [0, 1]], [1, 40], [1 - 1e-9, 1e-9]), "gamma = 0.01"),
    ("runaway_chain", lambda g: ([[0, 1], [0, 1]], [1, 2 / g], [0.9999, 0.0001]), "gamma = 0.01"),
    ("runaway_chain", balanced, "0, apart from rounding"),
]
