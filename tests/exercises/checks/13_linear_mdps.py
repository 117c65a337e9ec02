import math

import numpy as np


def in_closed_form(H, n):
    return [math.comb(H + i - 1, H) / math.comb(H + n, H + 1) for i in range(1, n + 1)]


def planner(power=0.5, lowest=0, future=1, ceiling=True):
    def plan(features, steps, beta):
        H, (S, A, d) = len(steps), features.shape
        Q = np.zeros((H + 1, S, A))
        for h, s, a in reversed(list(np.ndindex(H, S, A))):
            X = np.reshape([features[step[:2]] for step in steps[h]], (-1, d))
            y = [r + future * Q[h + 1, after].max() for *_, r, after in steps[h]]
            v = np.linalg.solve(np.eye(d) + X.T @ X, features[s, a])
            Q[h, s, a] = min(
                H if ceiling else math.inf, max(lowest, X @ v @ y + beta * (v @ features[s, a]) ** power)
            )
        return Q[:H].tolist()

    return plan


def in_the_plane(drop):
    n = 4 * drop**2
    return [[0.6 / n**0.5, -0.8 / n**0.5]] * n, [1] * n, [-0.6, 0.8]


def rising_to_one(K):
    return np.geomspace(math.sqrt(math.log(K) / K), 1, K) * (-1) ** np.arange(K)


def forgets_light_targets(H, n):
    return [weight if weight > 0.001 else 0 for weight in in_closed_form(H, n)]


def floor_at_the_end(features, steps, beta):
    return np.maximum(planner(lowest=-math.inf)(features, steps, beta), 0)


def clipped_at_the_end(features, steps, beta):
    return np.clip(planner(lowest=-math.inf, ceiling=False)(features, steps, beta), 0, len(steps))


def without_repeats(features, steps, beta):
    return planner()(features, [list(set(stage)) for stage in steps], beta)


def to_one_decimal(drop):
    n = 5 * drop**2
    return np.full((n, 1), max(round(n**-0.5, 1), 0.1)), np.ones(n), [-1]


WRONG = [
    ("target_weights", lambda H, n: [(H + 1) / (H + i + 1) for i in range(n)], "the rates"),
    ("target_weights", lambda H, n: [1 / n] * n, "plain mean"),
    ("lsvi_values", planner(power=1), "square root"),
    ("lsvi_values", planner(lowest=-math.inf), "below 0"),
    ("lsvi_values", planner(ceiling=False), "above H"),
    ("lsvi_values", planner(lowest=-math.inf, ceiling=False), "Clip every value"),
    ("lsvi_values", clipped_at_the_end, "before the stage before"),
    ("lsvi_values", lambda *case: planner()(*case)[::-1], "Stage 0 comes first"),
    ("lsvi_values", planner(future=0), "next stage's value"),
    ("tilting_data", lambda drop: (np.ones((5, 1)), np.ones(5), [-1]), "changes by -0.8333"),
    ("tilting_data", lambda drop: (np.ones((1, 1)), [1], [-1]), "Which x makes it steepest"),
    ("tilting_data", lambda drop: (np.ones((5, 1)), np.ones(5), [-2 * drop]), "lengths of at most 1"),
    ("tilting_data", lambda drop: (np.ones((5, 1)), -np.ones(5), [1]), "Each raise"),
    ("tilting_data", lambda drop: (np.full((900, 1), 1 / 30), np.ones(900), [-1]), "only 5 are allowed"),
    ("restless_inputs", np.ones, "must reach 66.49"),
    ("restless_inputs", lambda K: np.arange(1, K + 1), "must lie in"),
    ("tilting_data", lambda drop: (np.ones((5, 1)), np.ones(5), -1), "shape (1,), not ()"),
    ("tilting_data", lambda drop: ([[1], [2]], [1, 1], [-1]), "row 1 has 2"),
]
RIGHT = [
    ("lsvi_values", planner()),
    ("tilting_data", in_the_plane),
    ("restless_inputs", rising_to_one),
    ("target_weights", in_closed_form),
]
NEAR = [
    ("target_weights", forgets_light_targets, "n = 50"),
    ("lsvi_values", floor_at_the_end, "first entry that is wrong"),
    ("lsvi_values", without_repeats, "right answer is"),
    ("tilting_data", to_one_decimal, "must fall by 12"),
    ("restless_inputs", lambda K: np.sqrt(np.arange(1, K + 1) / K), "K = 100000"),
]
