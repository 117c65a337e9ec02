import numpy as np

from kwik_teach import FiniteMDP, planning, reductions
from kwik_teach.studies.reductions.maze_and_tightrope import tightrope


def on_the_experts_states(mdp, policy):
    expert = planning.optimal_stages(mdp, len(policy))
    Q, D = planning.stage_q(mdp, expert), planning.stage_visits(mdp, expert)
    return [d @ (q.max(axis=1) - q[np.arange(len(q)), h]) for d, q, h in zip(D, Q, policy, strict=True)]


def by_hybrids(mdp, policy):
    expert = planning.optimal_stages(mdp, len(policy))
    return -np.diff([planning.stage_return(mdp, [*policy[:t], *expert[t:]]) for t in range(len(policy) + 1)])


def trusting(mdp, looks, baseline):
    Q = planning.backward_induction(mdp, len(baseline)).q[:0:-1]
    return [reductions.lookup_table(looks, -q, mu)(looks) for q, mu in zip(Q, baseline, strict=True)]


def backwards(mdp, looks, baseline):
    return reductions.psdp(mdp, looks, reductions.lookup_table, baseline).tolist()


def from_state_0(mdp, policy):
    return by_hybrids(FiniteMDP(mdp.transitions, mdp.rewards, 1), policy)


def in_neighbouring_pairs(mdp, looks, baseline):
    return backwards(mdp, np.arange(len(looks)) // 2, baseline)


def one_chance_to_err(H, epsilon):
    """The states are safe, tricky and ruined, and only the first step can be tricky."""
    safe, ruin = [1, 0, 0], [0, 0, 1]
    T, R = [[safe, safe], [safe, ruin], [ruin, ruin]], [[1, 1], [1, 0], [0, 0]]
    return FiniteMDP(T, R, 1, start=[1 - epsilon, epsilon, 0]), [0, 0, 0], [0, 1, 0]


def every_best_action(mdp, policy):
    """It adds up the values of the best actions, and so counts a tie twice."""
    Q, D = planning.backward_induction(mdp, len(policy)).q[:0:-1], planning.stage_visits(mdp, policy)
    best = np.sum(Q, axis=2, where=Q.max(axis=2, keepdims=True) == Q)
    return (D * (best - np.take_along_axis(Q, policy[..., None], axis=2)[..., 0])).sum(axis=1)


def one_way_to_be_ruined(H, epsilon):
    """The ruined state has only one action."""
    rope, allowed = tightrope(epsilon)[0], np.array([[True, True], [True, True], [True, False]])
    return FiniteMDP(rope.transitions, rope.rewards, 1, rope.start, allowed=allowed), [0, 1, 0], [0, 0, 0]


WRONG = [
    ("cheapest_action", lambda c, w: np.bincount(c.argmin(axis=1), w).argmax(), "most often"),
    ("cheapest_action", lambda c, w: c.mean(axis=0).argmin(), "weigh more"),
    ("cheapest_action", lambda c, w: np.argmax(w @ c), "highest expected cost"),
    ("blame_by_step", on_the_experts_states, "policy's own"),
    (
        "blame_by_step",
        lambda m, p: reductions.psdp_losses(m, p, planning.optimal_stages(m, len(p))),
        "form 2",
    ),
    ("fool_the_imitator", lambda H, e: (tightrope(e)[0], [0, 1, 1], [0, 0, 1]), "loses only"),
    ("fool_the_imitator", lambda H, e: (FiniteMDP([[[1], [1]]], [[1, 0]], 1), [0], [1]), "differ with"),
    ("fool_the_imitator", lambda H, e: (FiniteMDP([[[1], [1]]], [[9, 0]], 1), [0], [0]), "[0, 1]"),
    ("train_backwards", trusting, "your classifiers"),
    ("train_backwards", lambda m, looks, mu: backwards(m, looks, mu * 0 + 1), "baseline."),
    ("fool_the_imitator", lambda H, e: ([0, 1, 1], [0, 0, 0], tightrope(e)[0]), "in this order"),
    ("fool_the_imitator", lambda H, e: (tightrope(e)[0], [0, 1], [0, 0, 0]), "expert must be a list"),
    ("fool_the_imitator", lambda H, e: (tightrope(e)[0], [0, 1, 1], [0, 2, 0]), "state 1 the pupil"),
]
RIGHT = [
    ("cheapest_action", lambda c, w: min(range(3), key=lambda a: sum(w * c[:, a]))),
    ("blame_by_step", by_hybrids),
    ("fool_the_imitator", lambda H, e: (tightrope(e)[0], [0, 1, 1], [0, 0, 0])),
    ("train_backwards", backwards),
    ("fool_the_imitator", one_way_to_be_ruined),
]
NEAR = [
    ("cheapest_action", lambda c, w: (w @ c).round(2).argmin(), "0.001"),
    ("cheapest_action", lambda c, w: (w**2 @ c).argmin(), "right answer is"),
    ("blame_by_step", from_state_0, "need not be state 0"),
    ("train_backwards", in_neighbouring_pairs, "first entry that is wrong"),
    ("train_backwards", lambda m, looks, mu: backwards(m, looks, mu[::-1]), "first entry that is wrong"),
    ("fool_the_imitator", one_chance_to_err, "loses only 0.3, and must lose 0.375"),
    ("fool_the_imitator", lambda H, e: (tightrope(e + 1e-6)[0], [0, 1, 1], [0, 0, 0]), "0.250001"),
    ("blame_by_step", every_best_action, "first entry that is wrong"),
]
