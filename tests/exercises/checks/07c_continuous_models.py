from functools import partial

import numpy as np
from scipy import integrate, stats

from kwik_teach import kwik


def area_between(mu, mu_hat, sigmas):
    Delta = np.sqrt((((mu - mu_hat) / sigmas) ** 2).sum())
    x = np.linspace(-8, 8 + Delta, 200_001)
    return integrate.trapezoid(abs(stats.norm.pdf(x) - stats.norm.pdf(x, Delta)), x)


def forecast(pick):
    """`pick(before, after, m, s)` forecasts from the steps of the right type and action."""

    def answer(states, actions, next_states, m, s, a):
        found = [
            (x, y)
            for x, b, y in zip(states, actions, next_states, strict=True)
            if b == a and (x[0] > 0) == (s[0] > 0)
        ]
        return pick(*np.swapaxes(found, 0, 1), m, s) if len(found) >= m else kwik.BOTTOM

    return answer


def forecast_by_combinators(states, actions, next_states, m, s, a):
    normal = partial(kwik.Normal, 2, B=1, lambda_min=1, m=m)
    learner = kwik.InputPartition(normal, lambda x: (x[0][0] > 0, x[1]), 4)
    for before, action, after in zip(states, actions, next_states, strict=True):
        learner.observe((before, action), after - before)
    found = learner.predict((s, a))
    return found if found is kwik.BOTTOM else list(s + found[0])


def denser(mu, sigma, mu_hat, sigma_hat, points):
    f, g = (stats.multivariate_normal(m, s**2).pdf(points) for m, s in [(mu, sigma), (mu_hat, sigma_hat)])
    return list(g >= f)


def nearer(mu, sigma, mu_hat, sigma_hat, points):
    return np.linalg.norm(points - mu_hat, axis=1) < np.linalg.norm(points - mu, axis=1)


def ridge(penalty, knows):
    """`penalty(sigma)` starts the diagonal, and `knows(variance, observations)` decides when to predict."""

    class Learner:
        def __init__(self, n, sigma, delta):
            self.V, self.b, self.m = penalty(sigma) * np.eye(n), np.zeros(n), 0

        def predict(self, phi):
            q = np.linalg.solve(self.V, phi)
            return q @ self.b if knows(q @ phi, self.m) else kwik.BOTTOM

        def observe(self, phi, z):
            self.V, self.b, self.m = self.V + np.outer(phi, phi), self.b + z * phi, self.m + 1

    return Learner


def coarse_area(mu, mu_hat, sigmas):
    """Its grid misses the model's density if the means are far apart."""
    x, Delta = np.linspace(-20, 20, 40_001), np.linalg.norm((mu - mu_hat) / sigmas)
    return integrate.trapezoid(abs(stats.norm.pdf(x) - stats.norm.pdf(x, Delta)), x)


def typed_by(kind):
    def answer(states, actions, next_states, m, s, a):
        offsets = (next_states - states)[(kind(states[:, 0]) == kind(s[0])) & (actions == a)]
        return s + offsets[:m].mean(axis=0) if len(offsets) >= m else kwik.BOTTOM

    return answer


def one_normaliser(mu, sigma, mu_hat, sigma_hat, points):
    """It divides by σ once, and not once for each coordinate."""
    f, g = (
        np.exp(-((points - m) ** 2).sum(axis=1) / (2 * s**2)) / s
        for m, s in [(mu, sigma), (mu_hat, sigma_hat)]
    )
    return g > f


def distinct_steps(states, actions, next_states, m, s, a):
    first = np.sort(np.unique(np.c_[states, actions, next_states], axis=0, return_index=True)[1])
    return forecast_by_combinators(states[first], actions[first], next_states[first], m, s, a)


def one_tail(variance, m):
    """It gives all of δ to each of the two tails."""
    return 5.2**2 * variance <= 1


WRONG = [
    ("normals_apart", lambda *case: area_between(*case) / 2, "total variation"),
    ("normals_apart", lambda mu, mu_hat, sigmas: area_between(mu, mu_hat, 1), "own standard deviations"),
    ("typed_forecast", forecast(lambda x, y, m, s: y[:m].mean(axis=0)), "not the next states"),
    ("typed_forecast", forecast(lambda x, y, m, s: s + (y - x).mean(axis=0)), "first m"),
    ("flattering_values", lambda *case: np.logical_not(denser(*case)), "pessimistic"),
    ("flattering_values", lambda mu, sigma, *rest: denser(mu, 1, *rest), "would widen the gap"),
    ("flattering_values", nearer, "would widen the gap"),
    (
        "PolishedLearner",
        lambda n, s, delta: kwik.RidgeRegression(n, epsilon=s, delta=delta),
        "more than 1000",
    ),
    ("PolishedLearner", ridge(lambda s: 1, lambda variance, m: variance < 0.01), "not within sigma"),
    ("PolishedLearner", ridge(lambda s: s**2, lambda variance, m: m >= 300), "not within sigma"),
    ("flattering_values", lambda *case: 2 * np.array(denser(*case)), "but that of row"),
]
RIGHT = [
    ("normals_apart", area_between),
    ("typed_forecast", forecast_by_combinators),
    ("flattering_values", denser),
    ("PolishedLearner", ridge(lambda s: s**2 / 4, lambda variance, m: variance < 0.005)),
    ("PolishedLearner", ridge(lambda s: s**2, lambda variance, m: variance < 1 / 34)),
]
NEAR = [
    ("normals_apart", coarse_area, "the right answer is"),
    ("typed_forecast", typed_by(lambda first: first >= 0), "0 is not positive"),
    ("typed_forecast", typed_by(np.sign), "the right answer is"),
    ("flattering_values", one_normaliser, "would widen the gap"),
    ("PolishedLearner", ridge(lambda s: s**2, lambda variance, m: variance < 0.5), "not within sigma"),
    ("PolishedLearner", ridge(lambda s: s**2, lambda variance, m: variance < 1 / 16), "that unlucky"),
    ("typed_forecast", distinct_steps, "the right answer is"),
    ("PolishedLearner", ridge(lambda s: s**2, one_tail), "one direction or the other"),
]
