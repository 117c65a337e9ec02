import numpy as np


def counting(verdict):
    def answer(states, actions, queries, radius, m):
        near = [actions[abs(states - x) <= radius] for x in queries]
        return [verdict(np.bincount(taken, minlength=2), m) for taken in near]

    return answer


def summing(frontier, ridge=0, looks_ahead=np.logical_and):
    """Algorithm 29, a sample at a time. `frontier` is the target of a known pair with an unknown successor."""

    def answer(Phi, Phi_next, rewards, known, next_known, gamma, v_max):
        A, b = 0, 0
        for x, y, r, here, there in zip(Phi, Phi_next, rewards, known, next_known, strict=True):
            A = A + np.outer(x, x - gamma * y if looks_ahead(here, there) else x)
            b = b + x * (v_max if not here else r if there else frontier(r, gamma, v_max))
        return np.linalg.inv(A + ridge * np.eye(len(A))) @ b

    return answer


def at_the_frontier(r, gamma, v_max):
    return r + gamma * v_max


def plain_lstdq(Phi, Phi_next, rewards, known, next_known, gamma, v_max):
    return np.linalg.solve(Phi.T @ (Phi - gamma * Phi_next), Phi.T @ rewards)


def dependence(Phi):
    """Coefficients c with cΦ = 0, of which the largest in size is negative."""
    c = np.linalg.svd(Phi)[0][:, -1]
    return -c * np.sign(c[abs(c).argmax()])


def heavier_side(Phi):
    """Uses only the first k + 1 rows."""
    c = np.zeros(len(Phi))
    c[: Phi.shape[1] + 1] = dependence(Phi[: Phi.shape[1] + 1])
    return (c > 0 if c.sum() > 0 else c < 0).tolist()


def only_the_actions_seen(states, actions, queries, radius, m):
    near = [actions[abs(states - x) <= radius] for x in queries]
    return [len(taken) > 0 and np.unique(taken, return_counts=True)[1].min() >= m for taken in near]


def short_of_the_radius(states, actions, queries, radius, m):
    return [all(sum(abs(states[actions == a] - x) < radius) >= m for a in (0, 1)) for x in queries]


def exactly_a_tenth(n, reward):
    return 1, np.roots([0.9, n * reward, -0.1 * n]).max()


def side_of_the_largest(Phi):
    return dependence(Phi) < 0


def by_query(states, actions, queries, radius, m):
    return counting(lambda counts, m: counts.min() >= m)(states, actions, dict.fromkeys(queries), radius, m)


WRONG = [
    ("known_states", counting(lambda counts, m: counts.max() >= m), "every action"),
    ("known_states", counting(lambda counts, m: counts.sum() >= m), "separately"),
    ("known_states", counting(lambda counts, m: counts.min() > m), "Exactly m"),
    ("optimistic_weights", plain_lstdq, "plain LSTDQ"),
    ("optimistic_weights", summing(lambda r, gamma, v_max: v_max), "keeps its reward"),
    ("optimistic_weights", summing(at_the_frontier, looks_ahead=lambda here, _: here), "takes the place"),
    ("optimistic_weights", summing(at_the_frontier, looks_ahead=lambda _, there: there), "does not use"),
    ("drown_optimism", lambda n, reward: (1, 1), "then worth"),
    ("drown_optimism", lambda n, reward: (1, 0), "between 0.01 and 100"),
    ("unfittable_targets", lambda Phi: dependence(Phi) > 0, "opposite targets"),
    ("unfittable_targets", lambda Phi: np.sign(dependence(Phi)), "0 or 1"),
    ("unfittable_targets", lambda Phi: 1 - np.arange(len(Phi)) % 2, "error of only"),
]
RIGHT = [
    ("unfittable_targets", heavier_side),
    ("known_states", counting(lambda counts, m: counts.min() >= m)),
    ("optimistic_weights", summing(at_the_frontier)),
    ("drown_optimism", lambda n, reward: np.array([100, 3])),
]
NEAR = [
    ("known_states", only_the_actions_seen, "first entry that is wrong"),
    ("known_states", short_of_the_radius, "exactly the radius"),
    ("optimistic_weights", summing(at_the_frontier, ridge=1e-5), "That is close"),
    ("optimistic_weights", summing(lambda r, gamma, v_max: r + (1 - gamma) * v_max), "right answer is"),
    ("optimistic_weights", summing(lambda r, gamma, v_max: r + gamma / (1 - gamma)), "v_max = 4"),
    ("drown_optimism", lambda n, reward: (1, 0.15), "reward = 0.6"),
    ("drown_optimism", exactly_a_tenth, "worth 0.1, which is not below"),
    ("unfittable_targets", side_of_the_largest, "opposite targets"),
    ("known_states", by_query, "shape (3,)"),
]
