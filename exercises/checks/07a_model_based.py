"""Examiners for sheet 7a: Rmax's model, the chance of escape, a learner that generalises, and a bad decision."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import sparse

from kwik_teach import kwik, planning
from kwik_teach.course.trials import Trial, apart
from kwik_teach.mdp import FiniteMDP


def paradise_q(answer: Any, rng: Generator) -> None:
    for counts, R, m, gamma in _experience(rng):
        tries, stay = counts.sum(axis=2), np.eye(len(counts))[:, None]
        T = np.where(tries[:, :, None] > 0, counts / np.maximum(tries, 1)[:, :, None], stay)
        counted, known = FiniteMDP(T, R, gamma), tries >= m
        slips = {
            "A pair tried exactly m times is known.": _plan(counted, tries > m, 1),
            "A pair tried more than m times is known too.": _plan(counted, tries == m, 1),
            "An unknown pair is worth V_max in all, not at each step.": _plan(
                counted, known, 1 / (1 - gamma)
            ),
            "An unknown pair pays 1, whatever its entry in `rewards` is.": _plan(counted, known, R),
        }
        Trial(answer, counts=counts, rewards=R, m=m, gamma=gamma).expect(
            _plan(counted, known, 1), slips, 1e-4
        )


def _experience(rng: Generator) -> Iterator[tuple[np.ndarray, np.ndarray, int, float]]:
    """Counts, rewards, m and γ. An iteration takes longest on the small cases, so chance never decides."""
    small: list[Any] = [
        ([[[2], [1]]], [[0.2, 0.6]], 2, 0.5),
        ([[[1], [0]]], [[0.5, 0.3]], 1, 0.9),
        ([[[0], [0]]], [[0.0, 0.5]], 1, 0.9),
        ([[[2], [3]]], [[1.0, 0.0]], 2, 0.9),
        ([[[2], [3]]], [[0.0, 0.0]], 2, 0.9),
        ([[[2, 0], [0, 2]], [[0, 2], [0, 3]]], [[0.5, 0.0], [0.6, 0.1]], 2, 0.9),
        ([[[1, 0], [1, 3], [2, 0]], [[1, 1], [0, 2], [0, 5]]], [[0.1, 0.4, 0.3], [0.0, 0.2, 0.7]], 2, 0.8),
    ]
    for counts, rewards, m, gamma in small:
        yield np.array(counts), np.array(rewards), m, gamma
    fixed = np.random.default_rng(0)
    for n, m, gamma, source in [(2, 3, 0.9, fixed), (3, 2, 0.9, fixed), (4, 3, 0.8, fixed), (3, 2, 0.5, rng)]:
        tries = np.resize([m, m - 1, m + 2, m, 0], (n, 2))
        yield (
            source.multinomial(tries, np.full(n, 1 / n)),
            source.uniform(0.1, 0.9, (n, 2)).round(1),
            m,
            gamma,
        )


def _plan(counted: FiniteMDP, known: np.ndarray, pay: Any) -> np.ndarray:
    """The optimal Q if each unknown pair stays put, and pays this."""
    T = np.where(known[:, :, None], counted.transitions, np.eye(len(known))[:, None])
    return planning.policy_iteration(FiniteMDP(T, np.where(known, counted.rewards, pay), counted.gamma)).q


def escape_chances(answer: Any, rng: Generator) -> None:
    for T, known, steps in _escapes(rng):
        at_the_end = 1.0 * ~known
        for _ in range(steps):
            at_the_end = (T @ at_the_end).max(axis=1)
        slips = {
            "That allows one step too few.": _escape(T, known, steps - 1),
            "That allows one step too many.": _escape(T, known, steps + 1),
            "An escape counts even if the agent then comes back.": at_the_end,
            "Take the best action, not a random one.": _escape(T.mean(axis=1, keepdims=True), known, steps),
        }
        Trial(answer, T=T, known=known, steps=steps).expect(_escape(T, known, steps), slips)


def _escape(T: np.ndarray, known: np.ndarray, steps: int) -> np.ndarray:
    chance = 1.0 * ~known
    for _ in range(steps):
        chance = np.where(known, (T @ chance).max(axis=1), 1)
    return chance


def _escapes(rng: Generator) -> Iterator[tuple[np.ndarray, np.ndarray, int]]:
    door = np.array([[[1, 0], [0.5, 0.5]], [[1, 0], [0.8, 0.2]]])
    for flags, steps in [([1, 0], 1), ([1, 0], 2), ([1, 0], 0), ([1, 0], 6), ([1, 1], 2), ([0, 0], 2)]:
        yield door, np.array(flags, bool), steps
    corridor = np.eye(4)[[[0, 1], [0, 2], [1, 3], [2, 2]]]
    for steps in 2, 3:  # the far end is just out of reach, and just in
        yield corridor, np.arange(4) < 3, steps
        yield corridor[::-1, :, ::-1].copy(), np.arange(4) > 0, steps
    fork = np.eye(3)[[[0, 1, 0], [1, 1, 0], [2, 2, 2]]]  # the best action depends on the time left
    fork[0, 2], fork[1, 0] = [0.7, 0, 0.3], [0.1, 0, 0.9]
    for steps in 1, 2, 3:
        yield fork, np.arange(3) < 2, steps
    fixed = np.random.default_rng(0)
    for n, steps, source in [(4, 3, fixed), (5, 6, fixed), (4, 3, rng)]:
        T = source.multinomial(10, source.dirichlet(np.ones(n), (n, 2))) / 10
        yield T, source.permutation(np.arange(n) >= n // 2), steps


def WindLearner(answer: Any, rng: Generator) -> None:
    def predicted(n: int, m: int, observed: list, x: tuple[int, int]) -> Any:
        learner = answer(n, m)
        for pair, next_state in observed:
            if learner.predict(pair) is kwik.BOTTOM:
                learner.observe(pair, next_state)
        return learner.predict(x)

    cases: list[Any] = [
        (3, 0, [1], [1]),
        (3, 0, [2], [1]),
        (3, 1, [0, 2], [0, 2]),
        (4, 0, [1, 1, 3], [3, 3, 2]),
    ]
    cases += [(5, 2, [4, 0, 2, 2], [1, 4, 0, 1]), (7, 0, *rng.integers(7, size=(2, 5)).tolist())]
    for n, a, states, offsets in cases:
        m, other = len(states), int(a == 0)
        steps = [((s, a), (s + d) % n) for s, d in zip(states, offsets, strict=True)]
        for observed, x, reason in [
            (steps[:-1], (0, a), "The action has been seen fewer than m times, so say ⊥."),
            (steps, (0, other), "Each action has its own offsets, and this one has not been seen, so say ⊥."),
        ]:
            trial = Trial(predicted, n=n, m=m, observed=observed, x=x)
            trial.require(trial.result is kwik.BOTTOM, reason)
        others = [((s, other), (s + offsets[0] + 1) % n) for s in states]  # the other action's wind differs
        in_turn = [step for both in zip(others, steps, strict=True) for step in both]
        for observed in steps, others + steps, in_turn:
            for s in range(n):
                _judge_wind(Trial(predicted, n=n, m=m, observed=observed, x=(s, a)), steps, offsets)


def _judge_wind(trial: Trial, steps: list, offsets: list[int]) -> None:
    n, m, (s, _) = trial.case["n"], trial.case["m"], trial.case["x"]
    if trial.result is kwik.BOTTOM:
        here, elsewhere = (trial.answer(3, 1, [((1, 0), 2)], (state, 0)) for state in (1, 0))
        unshared = here is not kwik.BOTTOM and elsewhere is kwik.BOTTOM
        hint = " Its offsets are the same everywhere, so share them among the states." * unshared
        trial.fail(f"The action has been seen m times, so it is time to predict.{hint}")
    p = np.bincount(offsets, minlength=n) / m
    slips = {
        "Those are offsets. Predict the next state.": p,
        "The offset d leads to s + d, and you have shifted the other way.": np.roll(p, -s),
        "An offset is the next state minus the state, not the reverse.": np.roll(p[::-1], s + 1),
        "Those are counts. Divide them by m.": m * np.roll(p, s),
        "Those are the next states that were seen. Learn the offsets.": np.eye(n)[[z for _, z in steps]].mean(
            axis=0
        ),
    }
    trial.expect(np.roll(p, s), slips)


def misleading_model(answer: Any, rng: Generator) -> None:
    for gamma, epsilon_T in [(0.9, 0.05), (0.9, 0.002), (0.9, 0.001), (0.99, 0.005), (0.99, 0.001)]:
        trial = Trial(answer, gamma=gamma, epsilon_T=epsilon_T)
        truth, model = _close_pair(trial, gamma, epsilon_T)
        q = planning.policy_iteration(model).q
        tied = q >= q.max(axis=1, keepdims=True) - 1e-9
        luckiest = FiniteMDP(truth.transitions, np.where(tied, truth.rewards, -2 / (1 - gamma)), gamma)
        loss = planning.policy_iteration(truth).values[0] - planning.policy_iteration(luckiest).values[0]
        needed = gamma * epsilon_T / (4 * (1 - gamma) ** 2)
        lost, due = apart(loss if loss > 1e-9 else 0, needed)
        advice = (
            "Does the model's error act at every step after the choice, and does it use all of epsilon_T?"
            if loss > 1e-9
            else "Is there a choice that the model strictly gets wrong? A tie is not enough."
        )
        trial.require(
            loss >= needed - 1e-9,
            f"One optimal policy of the model loses {lost} in the truth, but each must lose at least {due}. {advice}",
        )


def _close_pair(trial: Trial, gamma: float, epsilon_T: float) -> Any:
    pair = trial.result
    two = isinstance(pair, tuple | list) and len(pair) == 2 and all(isinstance(M, FiniteMDP) for M in pair)
    trial.require(two, "Return two FiniteMDPs: the truth, then the model.")
    truth, model = pair
    trial.require(truth.gamma == model.gamma == gamma, "Both MDPs must have the γ that you were given.")
    trial.require(truth.n_states <= 5, "Use at most five states.")
    _judge_rewards(trial, truth, model)
    distances = abs(sparse.csr_array(truth.T) - sparse.csr_array(model.T)).sum(axis=1)
    (s, a), (shown, allowed) = divmod(distances.argmax(), truth.n_actions), apart(distances.max(), epsilon_T)
    trial.require(
        distances.max() <= epsilon_T + 1e-9,
        f"At state {s} and action {a} the transitions are {shown} apart, and only {allowed} is allowed. "
        "Remember that moving a probability p adds 2p to the distance.",
    )
    return truth, model


def _judge_rewards(trial: Trial, truth: FiniteMDP, model: FiniteMDP) -> None:
    R = truth.rewards
    trial.require(R.shape == model.rewards.shape, "Both MDPs must have the same states and actions.")
    for s, a in np.argwhere(truth.allowed != model.allowed):
        trial.fail(
            f"In state {s}, only one of the two MDPs allows action {a}. They must have the same actions."
        )
    for s, a in np.argwhere(~np.isclose(R, model.rewards, 0, 1e-9)):
        real, modelled = apart(R[s, a], model.rewards[s, a])
        trial.fail(
            f"The rewards must be the same, but R[{s}, {a}] is {real} in the truth and {modelled} in the model."
        )
    for s, a in np.argwhere(truth.allowed & ((R < 0) | (R > 1 + 1e-9))):
        trial.fail(f"Every reward must lie in [0, 1], but R[{s}, {a}] is {apart(R[s, a], 1)[0]}.")


TASKS = [paradise_q, escape_chances, WindLearner, misleading_model]
