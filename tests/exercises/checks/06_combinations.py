import math
from functools import partial

import numpy as np
from answers import answers

from kwik_teach import bounds, kwik

MODEL = answers("06_combinations")


def built_bound(cells, k, epsilon, delta, alpha=None):
    cell = partial(kwik.OutputCombination, [kwik.Coin] * k, alpha)
    return kwik.InputPartition(cell, int, cells, epsilon=epsilon, delta=delta).bound


def product(alpha=lambda k, epsilon: (1 - (1 - epsilon) ** (1 / k)) / epsilon, split=True, tell_all=False):
    class Learner(kwik.OutputCombination):
        def __init__(self, makes, epsilon, delta):
            k = len(makes)
            super().__init__(makes, alpha(k, epsilon), epsilon=epsilon, delta=delta * (1 if split else k))

        def predict(self, x):
            parts = super().predict(x)
            return parts if parts is kwik.BOTTOM else np.prod(parts)

        def observe(self, x, z):
            if not tell_all:
                return super().observe(x, z)
            for i in range(self.k):
                self.teach(i, x, z[i])

    return Learner


def rivals(k):
    """The last rival is the right one."""
    H = np.zeros((k, 2, 2 * k - 1))
    H[range(k), 0, range(k)] = -2
    H[range(k - 1), :, range(k, 2 * k - 1)] = 3
    return H.tolist()


def duel(over, power=2):
    class Learner:
        def __init__(self, first, second, epsilon, delta):
            self.rivals, self.delta, self.total, self.evidence = (first, second), delta, 0, 0

        def predict(self, x):
            a, b = (rival(x) for rival in self.rivals)
            if a == b or over(self.evidence, -math.log(self.delta)):
                return b if self.total > 0 else a
            return kwik.BOTTOM

        def observe(self, x, z):
            a, b = (rival(x) for rival in self.rivals)
            self.total += abs(a - z) ** power - abs(b - z) ** power
            self.evidence += (a - b) ** 2

    return Learner


def rounded_bound(rounded, cells, k, epsilon, delta):
    return cells * k * rounded(math.log(2 * cells * k / delta) / (2 * (epsilon / k) ** 2))


class EqualBounds(MODEL["Product"]):
    def __init__(self, makes, epsilon, delta):
        super().__init__(makes, epsilon, delta)
        self.bound = len(makes) * self.learners[0].bound


class TeachesOne(MODEL["Product"]):
    def observe(self, x, z):
        i = next(i for i, learner in enumerate(self.learners) if learner.predict(x) is kwik.BOTTOM)
        self.learners[i].observe(x, z[i])


def duel_until(enough, agreement=1):
    """It stops at a lead of `enough(delta)`, and ignores a gap of up to `agreement` times ε."""

    def make(first, second, epsilon, delta):
        learner = MODEL["QuickDuel"](first, second, agreement * epsilon, delta)
        learner.enough = enough(delta)
        return learner

    return make


class LikelihoodRatio:
    def __init__(self, first, second, epsilon, delta):
        self.rivals, self.delta, self.belief = (first, second), delta, np.ones(2)

    def predict(self, x):
        a, b = (rival(x) for rival in self.rivals)
        if a == b or self.belief.min() <= self.delta / 2:
            return (a, b)[self.belief.argmax()]
        return kwik.BOTTOM

    def observe(self, x, z):
        self.belief *= [rival(x) if z else 1 - rival(x) for rival in self.rivals]
        self.belief /= self.belief.max()


def saying(task, bottom):
    """The model answer, with something else in place of ⊥."""

    class Learner(MODEL[task]):
        def predict(self, x):
            y = super().predict(x)
            return bottom if y is kwik.BOTTOM else y

    return Learner


def unnamed_budget(makes, epsilon, delta):
    return [make(epsilon / len(makes), delta / len(makes)) for make in makes]


class NoBound(MODEL["Product"]):
    def __init__(self, makes, epsilon, delta):
        super().__init__(makes, epsilon, delta)
        del self.bound


def on_agreement(reply):
    class Learner(MODEL["QuickDuel"]):
        def predict(self, x):
            a, b = self.first(x), self.second(x)
            return reply(a, b) if a == b else super().predict(x)

    return Learner


WRONG = [
    ("nested_bound", partial(built_bound, alpha=1), "ε is split too"),
    ("nested_bound", lambda cells, k, e, d: cells * k * bounds.coin_samples(e / k, d / k), "split δ"),
    ("Product", product(alpha=lambda k, epsilon: k**-0.5), "all of the ε"),
    ("Product", product(split=False), "add up to δ"),
    ("Product", product(tell_all=True), "not asked for"),
    ("costly_rivals", lambda k: np.tile([[0], [1]], (k, 1, 2 * k - 1)), "⊥ to 1 of the 3 inputs"),
    ("costly_rivals", lambda k: np.add(rivals(k), 1), "hold the target"),
    ("QuickDuel", duel(lambda evidence, log: evidence >= 2 * log, power=1), "squared error"),
    ("QuickDuel", duel(lambda evidence, log: evidence > 0), "enough evidence"),
    ("QuickDuel", duel(lambda evidence, log: evidence >= 32 * log), "stop once"),
    ("Product", saying("Product", "⊥"), "the string '⊥'"),
    ("Product", saying("Product", None), "return `kwik.BOTTOM`"),
    ("Product", unnamed_budget, "by name: makes[0](epsilon="),
    ("Product", NoBound, "Set `self.bound`"),
    ("QuickDuel", saying("QuickDuel", "⊥"), "the string '⊥'"),
    ("QuickDuel", on_agreement(lambda a, b: a + b), "On day 0, both say 1.0, but you predict 2"),
    ("QuickDuel", on_agreement(lambda a, b: kwik.BOTTOM), "11 came on days when they agreed"),
]
RIGHT = [
    ("nested_bound", built_bound),
    ("Product", product()),
    ("Product", TeachesOne),
    ("QuickDuel", LikelihoodRatio),
    ("costly_rivals", rivals),
    ("QuickDuel", duel(lambda evidence, log: evidence >= 2 * log)),
    (
        "QuickDuel",
        duel_until(lambda delta: math.log(1 / delta) / 2),
    ),  # the least lead that Ville's inequality allows
]
NEAR = [
    ("nested_bound", partial(rounded_bound, round), "up, not down"),
    ("nested_bound", lambda *case: math.ceil(rounded_bound(float, *case)), "before you add"),
    ("Product", product(alpha=lambda k, epsilon: min(1, 1.05 / k)), "all of the ε"),
    ("Product", EqualBounds, "their sum"),
    ("costly_rivals", lambda k: np.minimum(rivals(k), 0.1 * 3 - 0.2), "more than ε"),
    ("QuickDuel", duel_until(lambda delta: math.log(2 / delta) / 4), "Such luck"),
    ("QuickDuel", duel_until(lambda delta: 1.5), "Such luck"),
    ("QuickDuel", duel_until(lambda delta: 3.3 * math.log(1 / delta)), "stop once"),
    ("QuickDuel", duel_until(lambda delta: math.log(2 / delta) / 2, agreement=2), "only 0.1 is allowed"),
    ("QuickDuel", duel_until(lambda delta: 0.4 * math.log(2 / delta)), "too often"),
    ("QuickDuel", duel_until(lambda delta: 0.45 * math.log(2 / delta)), "too often"),
    ("QuickDuel", duel(lambda evidence, log: evidence >= 1.2 * log), "too often"),
]
