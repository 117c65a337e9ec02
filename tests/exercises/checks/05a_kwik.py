from answers import answers

from kwik_teach import kwik
from kwik_teach.kwik import BOTTOM

MODEL = answers("05a_kwik")


class Table:
    def __init__(self, *given):
        self.seen = {}

    def predict(self, x):
        return self.seen.get(x, BOTTOM)

    def observe(self, x, z):
        self.seen[x] = z


class OffByOne(MODEL["ThresholdLearner"]):
    def predict(self, x):
        return super().predict(x) if x != self.low else 0


class Monotone(Table):
    def predict(self, x):
        return next((z for v, z in self.seen.items() if (x >= v if z else x <= v)), BOTTOM)


class Envelope(Table):
    """Predicts the middle of all the outputs that are still possible."""

    def __init__(self, L, epsilon):
        self.L, self.epsilon, self.seen = L, epsilon, {}

    def predict(self, x):
        low = max((z - self.L * abs(x - v) for v, z in self.seen.items()), default=-1e9)
        high = min((z + self.L * abs(x - v) for v, z in self.seen.items()), default=1e9)
        return (low + high) / 2 if high - low <= 2 * self.epsilon else BOTTOM


class RawOutputs(MODEL["ParityLearner"]):
    def observe(self, x, z):
        rest, _ = MODEL["eliminate"](self.basis, x)
        self.basis[rest.bit_length()] = rest, z


class WholeSpan(Table):
    def observe(self, x, z):
        self.seen = self.seen or {0: 0}
        self.seen |= {v ^ x: y ^ z for v, y in self.seen.items()}

    def predict(self, x):
        return super().predict(x) if x else 0


class NeverAllZero(MODEL["ThresholdLearner"]):
    """It forgets that θ may be k."""

    def __init__(self, k):
        super().__init__(k - 1)


class Rechecks(MODEL["ThresholdLearner"]):
    def predict(self, x):
        return BOTTOM if x == self.high else super().predict(x)


class Cells(Table):
    def __init__(self, L, epsilon):
        self.width, self.seen = epsilon / L, {}

    def predict(self, x):
        return super().predict(x // self.width)

    def observe(self, x, z):
        super().observe(x // self.width, z)


class DropsZeros(MODEL["LipschitzLearner"]):
    def observe(self, x, z):
        if z:
            super().observe(x, z)


class AsksAboutZero(MODEL["ParityLearner"]):
    def predict(self, x):
        return super().predict(x) if x or self.basis else BOTTOM


def scaled(share):
    return lambda L, epsilon: MODEL["LipschitzLearner"](L, share * epsilon)


WRONG = [
    ("stubborn_game", lambda n: (2**n - 1, [[0, 1], [1]]), "whole numbers from 0"),
    ("stubborn_game", lambda n: (2**n - 1, []), "run out"),
    ("ThresholdLearner", Table, "one whole side"),
    ("ThresholdLearner", OffByOne, "θ ≥ x + 1"),
    ("stubborn_game", lambda n: (2**n - 1, range(2**n)), "order matters"),
    ("stubborn_game", lambda n: (0, range(2**n)), "target matters"),
    ("stubborn_game", lambda n: (2**n, [0]), "whole numbers from 0"),
    ("LipschitzLearner", lambda L, epsilon: MODEL["LipschitzLearner"](L, 2 * epsilon), "L·d"),
    ("LipschitzLearner", lambda L, epsilon: MODEL["LipschitzLearner"](L, epsilon / 2), "too often"),
    ("ParityLearner", Table, "follows from"),
    ("ParityLearner", RawOutputs, "combine their outputs"),
    ("ParityLearner", lambda n: kwik.Memorization(range(2**n)), "follows from"),
    ("stubborn_game", lambda n: (2**n - 1, range(2**n + 1)), "an input is 2"),
]


RIGHT = [
    ("ThresholdLearner", Monotone),
    ("stubborn_game", lambda n: (2**n - 1, reversed(range(2**n)))),
    ("LipschitzLearner", Envelope),
    ("LipschitzLearner", Cells),
    ("ParityLearner", WholeSpan),
]


NEAR = [
    ("ThresholdLearner", NeverAllZero, "predicts 1, truth 0"),
    ("ThresholdLearner", Rechecks, "the last ⊥ was not needed"),
    ("stubborn_game", lambda n: (2**n - 1, range(2**n - 1, 0, -1)[:31]), "33 hypotheses still fit"),
    ("LipschitzLearner", scaled(1.0001), "an error of 0.300003 exceeds 0.3"),
    ("LipschitzLearner", scaled(0.995), "too often"),
    ("LipschitzLearner", DropsZeros, "too often"),
    ("ParityLearner", AsksAboutZero, "or for none"),
]
