"""Examiners for the sheet on continuous models."""

import math
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator

from kwik_teach.course.trials import Trial, WrongAnswerError, apart, describe
from kwik_teach.kwik import BOTTOM

ROUNDS, ALLOWED = 2000, 1000


def normals_apart(answer: Any, rng: Generator) -> None:
    def distance(Delta: Any) -> float:
        return 2 * math.erf(Delta / math.sqrt(8))

    cases: list[Any] = [
        ([0], [1], [1]),
        ([0.5], [0.515], [0.03]),
        ([1, 2], [1, 2], [1, 3]),
        ([0], [-50], [1]),
    ]
    cases += [([0, 0], [3, -4], [5, 5]), ([0, 0], [0.1, -0.1], [1, 0.1])]
    for shift in [1, -2, 2], [0.5] * 9:
        cases.append((np.zeros(len(shift)), shift, np.ones(len(shift))))
        mu, sigmas = rng.uniform(0.5, 2, (2, len(shift))).round(1)
        cases.append((mu, mu + sigmas * shift, sigmas))  # the same distance, in other units
    for case in cases:
        mu, mu_hat, sigmas = np.array(case, float)
        gaps = np.abs(mu_hat - mu) / sigmas
        Delta = np.linalg.norm(gaps)
        slips = {
            "That is the total variation. The L1 distance is twice as large.": distance(Delta) / 2,
            "That is the lemma's upper bound, and not the exact distance.": math.sqrt(2 / math.pi) * Delta,
            "Measure each coordinate in its own standard deviations.": distance(np.linalg.norm(mu_hat - mu)),
            "The coordinates' errors combine by Pythagoras' theorem.": distance(gaps.sum()),
            "Divide by the standard deviations, not by the variances.": distance(
                np.linalg.norm(gaps / sigmas)
            ),
            "The two densities cross halfway between the means.": distance(2 * Delta),
        }
        Trial(answer, mu=mu, mu_hat=mu_hat, sigmas=sigmas).expect(distance(Delta), slips)


def typed_forecast(answer: Any, rng: Generator) -> None:
    cases = [
        {"states": x, "actions": actions, "next_states": (x + offsets).round(2), "m": m, "s": s, "a": a}
        for x, actions, offsets, s, a in _journeys(rng)
        for m in (1, 2, 3, 4)
    ]
    for case in sorted(cases, key=lambda case: len(_alike(case)) < case["m"]):  # the ⊥s come last
        trial, rows, m = Trial(answer, **case), _alike(case), case["m"]
        found = f"The steps with this type and action are in the rows {rows.tolist()}"
        edge = " A first coordinate of 0 is not positive." * (0 in [case["s"][0], *case["states"][:, 0]])
        if len(rows) < m:
            trial.require(trial.result is BOTTOM, f"{found}. That is fewer than m, so say ⊥.{edge}")
        else:
            trial.require(trial.result is not BOTTOM, f"{found}. That is enough for a prediction.{edge}")
            _judge_forecast(trial, rows)


def _alike(case: dict[str, Any]) -> np.ndarray:
    """The rows of the steps that have the type of s, and the action a."""
    return np.flatnonzero(((case["states"][:, 0] > 0) == (case["s"][0] > 0)) & (case["actions"] == case["a"]))


def _judge_forecast(trial: Trial, rows: np.ndarray) -> None:
    states, actions, next_states, m, s, a = trial.case.values()
    offsets = next_states - states
    ends, alike = s + offsets, (states[:, 0] > 0) == (s[0] > 0)
    slips = {
        "Average the offsets s' - s, not the next states.": next_states[rows[:m]],
        "A learner sees a step only after a ⊥, so only the first m count.": ends[rows],
        "A learner sees the first m steps, not the last m.": ends[rows[-m:]],
        "Use only the steps that began on the same type.": ends[actions == a][:m],
        "Use only the steps that took the same action.": ends[alike][:m],
        "That is the offset. Add it to s.": offsets[rows[:m]],
    }
    loose = ends[((states[:, 0] >= 0) == (s[0] >= 0)) & (actions == a)]
    if len(loose) >= m:
        slips["A first coordinate of 0 is not positive."] = loose[:m]
    trial.expect(ends[rows[:m]].mean(axis=0), {hint: points.mean(axis=0) for hint, points in slips.items()})


def _journeys(rng: Generator) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, int]]:
    """States, actions, offsets, s and a."""
    yield np.array([[1.0, 0], [2, 1]]), np.array([0, 0]), np.array([[1.0, 0], [0, 2]]), np.array([3.0, 1]), 0
    states = np.array([[-1.0, 1], [1, -1], [2, 1], [-2, -1], [1, 2], [-1, 0]])
    offsets = np.array([[2.0, 0], [-3, 1], [0, 2], [1, 1], [0.5, -1], [-1, 3]])
    for first, a in product([0.5, -0.5], [0, 1]):
        yield states, np.array([0, 1, 0, 1, 0, 0]), offsets, np.array([first, -1]), a
    border = np.array([[0.0, 1], [0.01, 0], [-0.01, 1], [1, 1]])
    for first in 1.0, -1.0, 0.0:
        yield border, np.full(4, 2), offsets[:4], np.array([first, 2]), 2
    yield states[[2] * 4], np.zeros(4, int), offsets[[0, 0, 1, 2]], states[2], 0  # a step is repeated
    yield states[:0], np.zeros(0, int), offsets[:0], np.array([1.0, 1]), 0
    for source in np.random.default_rng(0), rng:
        states, offsets = source.uniform(-1, 1, (2, 20, 2)).round(2)
        yield states, source.integers(2, size=20), offsets, source.uniform(-1, 1, 2).round(2), 1


def flattering_values(answer: Any, rng: Generator) -> None:
    fixed = np.random.default_rng(0)  # so that every seed gives the same verdict
    for d, shift, sigma_hat in [(1, 1, 1), (1, 0, 2), (1, 0, 0.5), (2, 0, 2), (2, -1, 0.7), (5, 0.5, 1.5)]:
        mu = np.ones(d)
        points = (mu + 1.5 * fixed.standard_normal((200, d))).round(2)
        truth, model = ((points - mu) ** 2).sum(axis=1), ((points - mu - shift) ** 2).sum(axis=1)
        log_ratio = (truth - model / sigma_hat**2) / 2 - d * math.log(sigma_hat)
        clear = np.abs(log_ratio) > 1e-6  # where the densities tie, any value is best
        for size, unit in [(6, 1.0), (200, 1.0), (200, 0.5)]:  # a change of units leaves the ratio alone
            case: dict[str, Any] = {"mu": mu, "sigma": 1, "mu_hat": mu + shift, "sigma_hat": sigma_hat}
            scaled = {name: unit * value for name, value in case.items()}
            trial = Trial(answer, **scaled, points=unit * points[clear][:size])
            _judge_values(trial, log_ratio[clear][:size])


def _judge_values(trial: Trial, log_ratio: np.ndarray) -> None:
    values, best = trial.numbers(log_ratio.shape), log_ratio > 0
    for i in np.flatnonzero(~((values >= 0) & (values <= 1))):
        trial.fail(f"Every value must lie between 0 and 1, but that of row {i} is {apart(values[i], 1)[0]}.")
    trial.require(not np.allclose(values, ~best), "That makes the model as pessimistic as it can be.")
    for i in np.flatnonzero(~np.isclose(values, best, atol=1e-6))[:1]:
        ratio, _ = apart(math.exp(log_ratio[i]), 1)
        trial.fail(
            f"At {describe(trial.case['points'][i])}, which is row {i}, the model's density is {ratio} times the "
            f"true one. So a {'higher' if best[i] else 'lower'} value there would widen the gap."
        )


def PolishedLearner(answer: Any, rng: Generator) -> None:
    _bad_luck(answer)
    fixed = np.random.default_rng(0)  # so that every seed gives the same verdict
    for n, sigma in [(1, 0.1), (1, 1e-4), (2, 0.1), (2, 1e-2), (2, 1e-4)]:
        w = np.array([-1.0] if n == 1 else [0.6, -0.8])
        learner, bottoms, setting = answer(n, sigma, 1e-7), 0, f"With n = {n} and sigma = {sigma:g}"
        for t, phi in enumerate(_inputs(n), 1):
            y = learner.predict(phi.copy())
            if y is BOTTOM:
                bottoms += 1
                learner.observe(phi.copy(), float(w @ phi + sigma * fixed.standard_normal()))
            elif reason := _fault(y, w @ phi, sigma):
                raise WrongAnswerError(
                    f"{setting}, you have said ⊥ in {bottoms} of the first {t - 1} rounds. Then, for "
                    f"phi = {describe(phi)}, you predict {describe(y)}. {reason}"
                )
            if bottoms > ALLOWED:
                raise WrongAnswerError(f"{setting}, you have said ⊥ more than {ALLOWED} times by round {t}.")


def _bad_luck(answer: Any) -> None:
    """The mean of 26 observations is 1.001σ too high with a probability above δ. That of 28 is, too high or too low."""
    for length, signs in [(26, [1]), (26, [-1]), (28, [1, -1])]:
        faults = [_streak(answer, sign * 1.001, length) for sign in signs]
        if all(faults):
            either = ", in one direction or the other," if len(signs) > 1 else ""
            raise WrongAnswerError(
                "\n".join(faults)
                + f"\nThe mean of up to {length} observations is that unlucky{either} with a probability above delta."
            )


def _streak(answer: Any, noise: float, length: int) -> str:
    """What goes wrong, if anything, when each of a few observations is out by so many σ."""
    w, sigma = 0.5, 1e-4
    learner, z = answer(1, sigma, 1e-7), w + noise * sigma
    for seen in range(length + 1):
        y = learner.predict(np.ones(1))
        if y is BOTTOM:
            learner.observe(np.ones(1), z)
        elif reason := _fault(y, w, sigma):
            fault = (
                f"With n = 1 and sigma = {sigma:g}, phi is always [1.] and every observation is {z:.7g}. "
                f"After {seen} of them you predict {describe(y, 5)}. {reason}"
            )
            if not seen or _fault(y, z, sigma):  # luck is not to blame
                raise WrongAnswerError(fault)
            return fault
    return ""


def _fault(y: Any, truth: float, sigma: float) -> str:
    if y is None:
        return "To say ⊥, return `kwik.BOTTOM`, not None. If you did not mean ⊥, is a `return` missing?"
    try:
        error = abs(np.asarray(y, float).item() - truth)
    except (TypeError, ValueError, OverflowError):
        return "A prediction must be one number, or kwik.BOTTOM."
    if error <= sigma:
        return ""
    return f"That is not within sigma of the truth, {truth:.6g}: it is out by {apart(error, sigma)[0]}."


def _inputs(n: int) -> Iterator[np.ndarray]:
    """One direction for a long time, and then all of them. The last few inputs shrink to 0."""
    for t in range(ROUNDS):
        angle = 0 if t < ROUNDS // 2 else 2.4 * t
        yield np.array([math.cos(angle), math.sin(angle)][:n]) * min(1, (ROUNDS - 1 - t) / 10)


TASKS = [normals_apart, typed_forecast, flattering_values, PolishedLearner]
