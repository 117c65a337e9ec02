import numpy as np


def merged(T, phi, w, landing=np.sum):
    blocks = [phi == b for b in range(phi.max() + 1)]
    return [[[w[b] @ landing(T[b, a][:, c], axis=1) for c in blocks] for a in range(2)] for b in blocks]


def sweep(over_actions=max, everywhere=False, discounted=True):
    def weights(T, R, gamma, Phi, w, points):
        points = range(len(R)) if everywhere else points
        Q = R + (gamma if discounted else 1) * np.einsum("sat,tk,k->sa", T, Phi, w)
        gram = sum(np.outer(Phi[s], Phi[s]) for s in points)
        return list(np.linalg.solve(gram, sum(Phi[s] * over_actions(Q[s]) for s in points)))

    return weights


def first_alike(rows):
    return [next(t for t, other in enumerate(rows) if np.array_equal(row, other)) for row in rows]


def split(T, R, rounds):
    phi = first_alike(R)
    for _ in range(rounds):
        phi = first_alike(np.c_[R, (T @ np.eye(len(R))[phi]).reshape(len(R), -1)])
    return phi


def weighted_only(T, phi, w):
    """Leaves out the states of weight 0, even as next states."""
    return merged(T * (w > 0), phi, w)


def ridge(T, R, gamma, Phi, w, points):
    rows, targets = Phi[points], (R + gamma * T @ Phi @ w).max(axis=1)[points]
    return np.linalg.solve(rows.T @ rows + 1e-6 * np.eye(len(w)), rows.T @ targets)


def ones_and(c):
    return [1] * c**2 + [c]


RIGHT = [
    ("block_transitions", merged),
    ("least_squares_sweep", sweep()),
    ("runaway_feature", lambda gamma: np.r_[np.full(10_000, -0.01), -1]),
    ("coarsest_blocks", lambda T, R: split(T, R, len(R))),
]


WRONG = [
    ("block_transitions", lambda T, phi, w: merged(T, phi, 1 / np.bincount(phi)[phi]), "use w"),
    ("block_transitions", lambda T, phi, w: merged(T, phi, w, np.mean), "do not average"),
    ("least_squares_sweep", sweep(np.mean), "best action"),
    ("least_squares_sweep", sweep(discounted=False), "Discount"),
    ("least_squares_sweep", sweep(everywhere=True), "points only"),
    ("runaway_feature", lambda gamma: [1, 2], "use more"),
    ("runaway_feature", lambda gamma: [1, 1, 1000], "How large"),
    ("coarsest_blocks", lambda T, R: split(T, R, 1), "repeat until"),
    ("coarsest_blocks", lambda T, R: first_alike(np.c_[R, T.reshape(len(R), -1)]), "not single states"),
    ("coarsest_blocks", lambda T, R: first_alike(R.max(axis=1)), "reward"),
]


NEAR = [
    ("block_transitions", weighted_only, "right answer"),
    ("block_transitions", lambda T, phi, w: merged(T, np.sort(phi), w), "right answer"),
    ("least_squares_sweep", sweep(lambda q: max(0, *q)), "right answer"),
    ("least_squares_sweep", ridge, "That is close"),
    ("runaway_feature", lambda gamma: ones_and(19), "multiplies w by 1, so"),
    ("runaway_feature", lambda gamma: ones_and(15), "gamma = 0.1"),
    ("coarsest_blocks", lambda T, R: split(T, R, 10), "repeat until"),
    ("coarsest_blocks", lambda T, R: split(T[:, 1:], R, len(R)), "under action 0"),
    ("coarsest_blocks", lambda T, R: split(T.sum(axis=1), R, len(R)), "0.375 and 0.5"),
]
