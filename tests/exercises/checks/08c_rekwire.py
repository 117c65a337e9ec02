import numpy as np


def targets(gets_example, last=0):
    def answer(rewards, values):
        steps = zip(rewards, values, [*values[1:], last], strict=True)
        return [r + (after or 0) if gets_example(v, after) else None for r, v, after in steps]

    return answer


def kept(v, after):
    return v is None and after is not None


def targets_in_an_array(rewards, values):
    v = np.array([*values, 0], float)
    return np.where(np.isnan(v[:-1]), rewards + v[1:], np.nan)


def filled(rewards, next_values, ends):
    return [np.mean(rewards + np.nan_to_num(next_values, nan=end)) for end in ends]


def whole_target_unknown(rewards, next_values, v_max):
    return [np.nan_to_num(rewards + next_values, nan=end).mean() for end in (0, v_max)]


def one_at_a_time(X, x, xi):
    """Pushes the prediction down, by trying each target alone."""
    effects = [x @ np.linalg.lstsq(X, z, rcond=None)[0] for z in np.eye(len(X))]
    return [-xi if effect > 0 else xi for effect in effects]


def lottery(prize, blanks, pay=1):
    return [prize] + [(1 - prize) / blanks] * blanks, [pay] + [1 - pay] * blanks


def zero_is_no_target(rewards, values):
    return [target or None for target in targets(kept)(rewards, values)]


def zero_is_unknown(rewards, next_values, v_max):
    values = np.nan_to_num(next_values)
    return np.mean(rewards + values), np.mean(rewards + np.where(values == 0, v_max, values))


def with_a_ridge(X, x, xi):
    return np.where(X @ np.linalg.solve(X.T @ X + 0.1 * np.eye(len(x)), x) > 0, xi, -xi)


def first_of_each_row(X, x, xi):
    z, first = np.zeros(len(X)), np.unique(X, axis=0, return_index=True)[1]
    z[first] = np.array(one_at_a_time(X, x, xi))[first]
    return z


WRONG = [
    ("episode_targets", targets(lambda v, after: after is not None), "learner that predicted"),
    ("episode_targets", targets(lambda v, after: v is None), "is dropped"),
    ("episode_targets", targets(kept, last=None), "nothing follows the last stage"),
    ("honest_interval", whole_target_unknown, "keeps its reward"),
    ("honest_interval", lambda r, values, v_max: filled(r, values, (0, 1)), "as much as v_max"),
    ("honest_interval", lambda r, values, v_max: filled(r, values, (v_max, 0)), "lower end first"),
    ("worst_targets", lambda X, x, xi: np.full(len(X), xi), "weighted sum"),
    ("worst_targets", lambda X, x, xi: xi * np.sign(X @ x), "weighted sum"),
    ("worst_targets", lambda X, x, xi: np.sign(X @ x), "between -xi and xi"),
    ("rigged_lottery", lambda error: lottery(0.5, 10), "need not be likely"),
    ("rigged_lottery", lambda error: lottery(0.01, 1), "need not be likely"),
    ("rigged_lottery", lambda error: lottery(0.02, 400, pay=0.55), "further apart"),
    ("rigged_lottery", lambda error: ([0.5, 0.5], [1, 0]), "make some of them rarer"),
    ("rigged_lottery", lambda error: ([0.5, 0.4], [1, 0]), "add up to 0.9"),
    ("rigged_lottery", lambda error: ([0.5, 0.5], [1]), "`pay` has 1"),
    ("rigged_lottery", lambda error: ([0.5, 0.5], [0, 2]), "pay[1] is 2"),
]
RIGHT = [
    ("episode_targets", targets(kept)),
    ("episode_targets", targets_in_an_array),
    ("honest_interval", lambda r, values, v_max: filled(r, values, (0, v_max))),
    ("worst_targets", one_at_a_time),
    ("rigged_lottery", lambda error: np.array(lottery(0.01, 500, pay=0))),
]
NEAR = [
    ("episode_targets", zero_is_no_target, "should be 0, since"),
    ("episode_targets", targets(lambda v, after: not v and after is not None), "learner that predicted"),
    ("honest_interval", zero_is_unknown, "first entry that is wrong"),
    ("honest_interval", lambda r, v, v_max: np.minimum(filled(r, v, (0, v_max)), v_max), "may be higher"),
    ("worst_targets", with_a_ridge, "can be off by 0.3"),
    ("rigged_lottery", lambda error: lottery(1 - error, 500), "wrong by 0.11, which is not more than"),
    ("rigged_lottery", lambda error: lottery(0.05, 100), "not more than 0.96"),
    ("worst_targets", first_of_each_row, "can be off by 0.1"),
]
