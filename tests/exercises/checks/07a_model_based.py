"""Sheet 7a's checks reject plausible slips with the right hint, and accept answers unlike the model's."""

from functools import partial

import numpy as np

from kwik_teach import FiniteMDP, kwik


def by_iteration(counts, rewards, m, gamma, *, extra=0, power=1, sweeps=300):
    tries, Q = counts.sum(axis=2), np.zeros(rewards.shape)
    for _ in range(sweeps):
        V = Q.max(axis=1)
        backed_up = rewards + gamma * (counts @ V) / np.maximum(tries, 1)
        Q = np.where(tries >= m + extra, backed_up, (1 - gamma) ** -power)
    return Q


def by_staying(T, known, steps):
    stay = 1.0 * known
    for _ in range(steps):
        stay = known * (T @ stay).min(axis=1)
    return list(1 - stay)


def outside_at_the_end(T, known, steps):
    return 1.0 * ~known if steps == 0 else (T @ outside_at_the_end(T, known, steps - 1)).max(axis=1)


class Lists:
    def __init__(self, n, m, key=lambda x: x[1], shift=1):
        self.n, self.m, self.key, self.shift, self.seen = n, m, key, shift, {}

    def predict(self, x):
        offsets = self.seen.get(self.key(x), [])
        ends = [(self.shift * x[0] + d) % self.n for d in offsets]
        return kwik.BOTTOM if len(ends) < self.m else [ends.count(s) / self.m for s in range(self.n)]

    def observe(self, x, z):
        self.seen.setdefault(self.key(x), []).append(z - x[0])


def two_levers(gamma, epsilon_T, share=0.5, discount=1e-6):
    """The first lever pays a little more, and the model misses that it can break the machine."""
    R = [[1, 1 - discount], [0, 0]]
    return [FiniteMDP([[[1 - p, p], [1, 0]], [[0, 1], [0, 1]]], R, gamma) for p in (share * epsilon_T, 0)]


class OneWind:
    """It counts each action's tries, but pools the offsets of all the actions."""

    def __init__(self, n, m):
        self.n, self.m, self.actions, self.offsets = n, m, [], np.zeros(n)

    def predict(self, x):
        ready = self.actions.count(x[1]) >= self.m
        return np.roll(self.offsets / self.offsets.sum(), x[0]) if ready else kwik.BOTTOM

    def observe(self, x, next_state):
        self.actions.append(x[1])
        self.offsets[next_state - x[0]] += 1


def at_least_one_step(T, known, steps):
    return by_staying(T, known, max(steps, 1))


def one_policy(T, known, steps):
    """The best of the plans that ignore the time left."""
    n, n_actions, _ = T.shape
    return np.max(
        [by_staying(T[range(n), pi][:, None], known, steps) for pi in np.ndindex((n_actions,) * n)], axis=0
    )


class NoWrapping(Lists):
    def observe(self, x, z):
        super().observe(x, x[0] + abs(z - x[0]))


class CountsOnce(Lists):
    """An offset that comes twice is counted once, as by `p[offsets] += 1`."""

    def predict(self, x):
        p = super().predict(x)
        return p if p is kwik.BOTTOM else np.sign(p) / np.count_nonzero(p)


class OneBatch(Lists):
    """It starts an action's list afresh whenever the action changes."""

    last = None

    def observe(self, x, z):
        if x[1] != self.last:
            self.last, self.seen[x[1]] = x[1], []
        super().observe(x, z)


def with_a_mask(gamma, epsilon_T, masked=(True, True)):
    """The broken machine has only one action."""
    allowed = np.array([[True, True], [True, False]])
    return [
        FiniteMDP(M.transitions, M.rewards, gamma, allowed=allowed if mask else None)
        for M, mask in zip(two_levers(gamma, epsilon_T), masked, strict=True)
    ]


WRONG = [
    ("WindLearner", OneWind, "the right answer is"),
    ("paradise_q", partial(by_iteration, extra=1), "exactly m times"),
    ("paradise_q", partial(by_iteration, power=2), "not at each step"),
    ("escape_chances", lambda T, known, steps: by_staying(T, known, steps - 1), "too few"),
    ("escape_chances", outside_at_the_end, "comes back"),
    ("WindLearner", partial(Lists, key=tuple), "share them"),
    ("WindLearner", partial(Lists, key=len), "its own offsets"),
    ("WindLearner", partial(Lists, shift=0), "Those are offsets"),
    ("misleading_model", partial(two_levers, share=1), "adds 2p"),
    ("misleading_model", partial(two_levers, discount=0), "strictly"),
    ("misleading_model", partial(with_a_mask, masked=(True, False)), "only one of the two"),
    ("misleading_model", partial(two_levers, discount=-0.5), "R[0, 1] is 1.5"),
]


RIGHT = [
    ("paradise_q", by_iteration),
    ("escape_chances", by_staying),
    ("WindLearner", Lists),
    ("misleading_model", two_levers),
    ("misleading_model", with_a_mask),
]


NEAR = [
    ("paradise_q", partial(by_iteration, sweeps=80), "That is close"),
    ("escape_chances", at_least_one_step, "steps = 0"),
    ("escape_chances", one_policy, "the right answer is"),
    ("WindLearner", NoWrapping, "the right answer is"),
    ("WindLearner", CountsOnce, "the right answer is"),
    ("misleading_model", partial(two_levers, share=0.27), "use all of epsilon_T"),
    ("misleading_model", partial(two_levers, discount=0.005), "epsilon_T = 0.002"),
    ("misleading_model", partial(two_levers, share=0.50001), "0.050001 apart"),
    ("misleading_model", partial(two_levers, discount=0.003), "epsilon_T = 0.001"),
    ("WindLearner", OneBatch, "time to predict"),
]
