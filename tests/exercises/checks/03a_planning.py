import numpy as np

from kwik_teach import FiniteMDP
from kwik_teach.mdp import backup, lookahead


def all_at_once(mdp, V, order):
    V[order] = backup(mdp, V)[order]
    return V


def one_by_one(mdp, V, order):
    for s in order:
        V[s] = backup(mdp, V)[s]
    return list(V)


def disturbed(size=float, discounted=True, own=1):
    def answer(mdp, errors, s):
        weights = mdp.gamma**discounted * mdp.transitions[:, :, s] - own * np.eye(mdp.n_states)[:, [s]]
        return errors + weights * size(errors[s].max())

    return answer


def from_scratch(mdp, errors, s):
    """Recover V from the errors of action 0."""
    A = np.eye(mdp.n_states) - mdp.gamma * mdp.transitions[:, 0]
    V = np.array(one_by_one(mdp, np.linalg.solve(A, mdp.rewards[:, 0] - errors[:, 0]), [s]))
    return lookahead(mdp, V) - V[:, None]


def two_states(trickle, gamma):
    """Take 1 and end, or take a trickle and choose again."""
    return FiniteMDP(np.eye(2)[[[1, 0], [1, 1]]], [[1, trickle], [0, 0]], gamma, terminal=[1])


def three_states(trickle, gamma):
    return FiniteMDP(
        np.eye(3)[[[1, 2], [1, 1], [2, 2]]], [[1, 0], [0, 0], [trickle] * 2], gamma, terminal=[1]
    )


def never_negative(mdp, V, order):
    for s in order:
        V[s] = max(0, *lookahead(mdp, V)[s])
    return V


def no_self_loop(mdp, errors, s):
    after = disturbed()(mdp, errors, s)
    after[s] = errors[s] - errors[s].max()
    return after


def ties_add_up(mdp, errors, s):
    return disturbed(size=lambda change: change * (errors[s] == change).sum())(mdp, errors, s)


WRONG = [
    ("sweep_in_place", all_at_once, "earlier ones wrote"),
    ("sweep_in_place", lambda mdp, V, order: one_by_one(mdp.with_gamma(1), V, order), "discount"),
    ("sweep_in_place", lambda mdp, V, order: one_by_one(mdp, V, range(len(V))), "not 0, 1, 2"),
    ("updated_errors", disturbed(own=0), "s itself"),
    ("updated_errors", disturbed(discounted=False), "discount it"),
    ("updated_errors", disturbed(size=abs), "has a sign"),
    ("lean_priorities", lambda mdp: mdp.rewards.max(axis=1) > 0, "starves"),
    ("lean_priorities", lambda mdp: abs(mdp.rewards).max(axis=1), "which of a state's rewards"),
    ("lean_priorities", lambda mdp: mdp.rewards.max(axis=1), "none negative"),
    ("false_dawn", lambda k: two_states(0.1, 0.99), "more slowly"),
    ("false_dawn", lambda k: three_states(1 / (k + 1), 0.9), "in the long run"),
    ("false_dawn", lambda k: three_states(2, 0.9), "rewards in"),
    ("false_dawn", lambda k: three_states(0.004, 0.99999), "and not 0.99999"),
]


RIGHT = [
    ("sweep_in_place", one_by_one),
    ("updated_errors", from_scratch),
    ("lean_priorities", lambda mdp: [1e-9 * (max(row) != 0) for row in mdp.rewards]),
    ("false_dawn", lambda k: three_states(0.004, 0.9999)),
]


NEAR = [
    ("sweep_in_place", never_negative, "right answer"),
    ("sweep_in_place", lambda mdp, V, order: one_by_one(mdp, V, dict.fromkeys(order)), "listed twice"),
    ("updated_errors", disturbed(size=lambda change: max(change, 0)), "right answer"),
    ("updated_errors", no_self_loop, "right answer"),
    ("lean_priorities", lambda mdp: abs(mdp.rewards.max(axis=1)) > 0.01, "residual of 0.001"),
    ("lean_priorities", lambda mdp: abs(mdp.rewards.max(axis=1) * mdp.rewards.sum(axis=1)), "residual of 1."),
    ("false_dawn", lambda k: three_states(0.0051, 0.9999), "After sweep 199"),
    ("false_dawn", lambda k: three_states(1 / (k + 1), 0.9975), "loses only 0.985"),
    ("updated_errors", ties_add_up, "right answer"),
]
