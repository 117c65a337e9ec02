import math

import numpy as np
from scipy.stats import binom

from kwik_teach import bounds, kwik


def grouped(groups, size):
    """A median of means that deals its samples out in turn. Both arguments are functions of ln(1/δ)."""

    class Learner:
        def __init__(self, sigma, epsilon, delta):
            self.groups = math.ceil(groups(-math.log(delta)))
            self.bound = self.groups * math.ceil(size(-math.log(delta)) * sigma**2 / epsilon**2)
            self.z = []

        def predict(self, x):
            if len(self.z) < self.bound:
                return kwik.BOTTOM
            return np.median([np.mean(self.z[i :: self.groups]) for i in range(self.groups)])

        def observe(self, x, z):
            self.z.append(z)

    return Learner


def chebyshev(sigma, epsilon, delta):
    return kwik.BoundedMean(-1e9, 1e9, m=sigma**2 / epsilon**2 // delta)


def miss(m, p, epsilon):
    return binom.sf(m * (p + epsilon), m, p) + binom.cdf(m * (p - epsilon), m, p)


def weights(X, x):
    return np.linalg.pinv(X.T, 1 / np.linalg.norm(X, 2)) @ x


def counted_miss(is_miss=lambda error, epsilon: error > epsilon):
    def answer(m, p, epsilon):
        heads = np.arange(m + 1)
        return binom.pmf(heads, m, p) @ is_miss(abs(heads / m - p), epsilon)

    return answer


def sliced_miss(m, p, epsilon):
    """When ε is above p, its slice ends at a negative index."""
    chances = binom.pmf(np.arange(m + 1), m, p)
    return chances[: math.ceil(m * (p - epsilon))].sum() + chances[math.floor(m * (p + epsilon)) + 1 :].sum()


def by_eigenvectors(least=1, columns=True):
    def answer(X, x):
        values, V = np.linalg.eigh(X.T @ X)
        pairs = zip(values, V.T if columns else V, strict=True)
        return sum((v @ x / value * X @ v for value, v in pairs if value >= least), np.zeros(len(X)))

    return answer


def unsquared(sigma, epsilon, delta):
    """Its groups have 8σ/ε members."""
    return grouped(lambda log: 32 / 9 * log, lambda log: 8 * epsilon / sigma)(sigma, epsilon, delta)


def in_blocks(groups):
    """It takes as many observations as the model answer, but puts them into so many groups, one after another."""

    class Learner(grouped(lambda log: 32 / 9 * log, lambda log: 8)):
        def predict(self, x):
            if len(self.z) < self.bound:
                return kwik.BOTTOM
            return np.median([block.mean() for block in np.array_split(self.z, groups)])

    return Learner


class SaysAString(grouped(lambda log: 8 * log, lambda log: 4)):
    def predict(self, x):
        return "⊥"


def one_vector_for_each_eigenvalue(X, x):
    values, V = np.linalg.eigh(X.T @ X)
    pairs = dict(zip(values, V.T, strict=True)).items()
    return sum((v @ x / value * X @ v for value, v in pairs if value >= 1), np.zeros(len(X)))


WRONG = [
    ("MedianOfMeans", grouped(lambda log: 0, lambda log: 8), "Even if the noise is normal"),
    ("chance_of_miss", lambda m, p, epsilon: bounds.hoeffding_tail(m, epsilon), "Hoeffding"),
    ("chance_of_miss", lambda m, p, epsilon: binom.sf(m * (p + epsilon), m, p), "too low"),
    ("noise_weights", lambda X, x: X @ np.linalg.solve(X.T @ X, x), "below 1"),
    ("noise_weights", lambda X, x: X @ np.linalg.solve(X.T @ X + np.eye(len(x)), x), "ridge"),
    ("fool_the_hasty", lambda epsilon, first: 0.5, "standard error"),
    ("fool_the_hasty", lambda epsilon, first: epsilon / 2, "close enough"),
    ("MedianOfMeans", grouped(lambda log: 1, lambda log: 30 * log), "huge"),
    ("MedianOfMeans", grouped(lambda log: 30 * log, lambda log: 0.2), "lopsided"),
    ("MedianOfMeans", chebyshev, "at most 14,736"),
    ("MedianOfMeans", SaysAString, "That is a string"),
]
RIGHT = [
    ("chance_of_miss", miss),
    ("chance_of_miss", counted_miss()),
    ("noise_weights", by_eigenvectors()),
    ("noise_weights", weights),
    ("fool_the_hasty", lambda epsilon, first: np.float32(1 - 1.05 * epsilon)),
    ("MedianOfMeans", grouped(lambda log: 8 * log, lambda log: 4)),
]
NEAR = [
    ("chance_of_miss", counted_miss(np.greater_equal), "exactly ε is not a miss"),
    ("chance_of_miss", sliced_miss, "the right answer is"),
    ("noise_weights", by_eigenvectors(least=0.5), "the right answer is"),
    ("noise_weights", by_eigenvectors(least=1.5), "the right answer is"),
    ("noise_weights", by_eigenvectors(columns=False), "not its rows"),
    ("fool_the_hasty", lambda epsilon, first: 1.6 * epsilon, "not above 0.4"),
    ("fool_the_hasty", lambda epsilon, first: epsilon + 0.012, "not above 0.4"),
    ("fool_the_hasty", lambda epsilon, first: 1 - epsilon, "a prediction of 1 is close enough"),
    ("MedianOfMeans", grouped(lambda log: 4 * log, lambda log: 0.5), "lopsided"),
    ("MedianOfMeans", grouped(lambda log: 5, lambda log: 2 * log), "Three observations were huge"),
    ("MedianOfMeans", unsquared, "Even if the noise is normal"),
    ("MedianOfMeans", in_blocks(10), "Eight observations were huge"),
    ("MedianOfMeans", in_blocks(15), "Eight observations were huge"),
    ("noise_weights", one_vector_for_each_eigenvalue, "the right answer is"),
]
