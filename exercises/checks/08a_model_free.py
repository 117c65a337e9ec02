"""Examiners for sheet 8a: known pairs, the optimist's drift, Delayed Q-learning, and a treacherous oracle."""

import itertools
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import sparse, stats

from kwik_teach import agents, planning
from kwik_teach.course.trials import Trial, apart
from kwik_teach.mdp import FiniteMDP, Task
from kwik_teach.simulate import run
from kwik_teach.studies.model_free.learning_flags import HastyQ, TirelessQ


def justified_pairs(answer: Any, rng: Generator) -> None:
    """All the numbers are quarters. So nothing is rounded, and an entry can be exactly η above its backup."""
    _compare_pairs(answer, np.ones((1, 4, 1)), [[0, 0.5, 1, 0.25]], 0.5, [[1.5, 1.25, 0.5, 1.25]], 0.25)
    _compare_pairs(answer, np.ones((1, 3, 1)), [[0, 0.25, 1]], 0.75, [[4, 3.75, 1]], 0.5)
    fixed = np.random.default_rng(2009)
    for n, source in [*itertools.product([2] * 10 + [3, 4, 5] * 5, [fixed]), (3, rng), (5, rng)]:
        T = source.multinomial(4, np.ones(n) / n, (n, 2)) / 4
        R, Q = source.integers(5, size=(n, 2)) / 4, source.integers(17, size=(n, 2)) / 4
        _compare_pairs(answer, T, R, 0.75, Q, int(source.integers(1, 3)) / 4)


def _compare_pairs(answer: Any, T: np.ndarray, R: Any, gamma: float, Q: Any, eta: float) -> None:
    R, Q = np.array(R, float), np.array(Q, float)
    fall = Q - R - gamma * T @ Q.max(axis=1)
    slips = {
        "The test is one-sided: a value that is too low is known.": abs(fall) <= eta,
        "That asks whether the backup would raise the value. Ask whether it would lower it.": -fall <= eta,
        "An entry that is exactly eta above its backup is known.": fall < eta,
    }
    Trial(answer, T=T, R=R, gamma=gamma, Q=Q, eta=eta).expect(fall <= eta, slips)


def mean_lowest_share(answer: Any, rng: Generator) -> None:
    for m, batches in [(2, 2), (1, 1), (1, 2), (5, 3), (100, 1), (100, 1000), (100, 10**6)]:
        at_least = stats.binom.sf(np.arange(m), m, 0.5) ** batches
        slips = {
            "Each batch has mean 1/2, but the lowest of several does not.": 0.5,
            "That is a number of heads. Return a share.": at_least.sum(),
            "That is the mean of the highest share. Return the mean of the lowest.": 1 - at_least.mean(),
            "Your sum leaves out its first term, which is Pr(N > 0).": at_least[1:].sum() / m,
        }
        Trial(answer, m=m, batches=batches).expect(at_least.mean(), slips)


def delayed_values(answer: Any, rng: Generator) -> None:
    """A wrong flag shows only after a rare order of steps. So nearly all the cases are the same for every seed."""
    scripts: list[tuple[int, list[int], list[float]]] = [  # m, the actions, and their rewards
        (1, [], []),
        (1, [0, 0], [1, 0.75]),  # a fall of exactly ε₁
        (2, [0, 0, 0, 0], [1, 1, 1, 0.5]),  # and another
        (1, [0, 0, 0], [1, 1, 0]),  # a flag goes down
        (1, [0, 0, 1, 0], [1, 1, 0, 0]),  # and comes up again
        (2, [0, 0, 0, 1, 1, 0, 0, 0], [1, 1, 1, 0, 0, 1, 0, 0]),  # Q moves during a batch that fails
        (2, [0, 0, 1, 1, 0, 0, 0, 0], [1, 1, 0, 0, 1, 1, 0, 0]),  # and just before one
    ]
    for m, actions, rewards in scripts:
        steps = [(0, a, float(r), 0, True) for a, r in zip(actions, rewards, strict=True)]
        _compare_tables(answer, steps, (1, 2), 0.5, m, 0.25)
    fixed = np.random.default_rng(2009)
    for length, m, _ in itertools.product((6, 12, 30, 60), (1, 2, 3), range(8)):
        _compare_tables(answer, _random_steps(length, 2, fixed), (2, 2), 0.5, m, 0.31)
    for source in (fixed, fixed, fixed, rng):  # no average of these targets falls by exactly 0.31 or 0.13
        _compare_tables(answer, _random_steps(60, 3, source), (3, 2), 0.75, 2, 0.13)


def _random_steps(length: int, n_states: int, rng: Generator) -> list[Any]:
    draws = rng.integers((n_states, 2, 5, n_states, 8), size=(length, 5)).tolist()
    return [(s, a, quarters / 4, successor, end == 0) for s, a, quarters, successor, end in draws]


def _compare_tables(
    answer: Any, steps: list[Any], shape: tuple[int, int], gamma: float, m: int, epsilon1: float
) -> None:
    def learned(make: Any = agents.DelayedQ, seen: list[Any] = steps, fall: float = epsilon1) -> np.ndarray:
        agent = make(Task(*shape, gamma), m, fall)
        for step in seen:
            agent.observe(*step)
        return agent.q

    slips = {
        "Nothing follows a terminal step.": learned(seen=[(*step[:4], False) for step in steps]),
        "A failure lowers the flag only if Q stood still during the batch.": learned(HastyQ),
        "A pair whose flag is down ignores its visits.": learned(TirelessQ),
        "An average that is exactly epsilon1 lower does replace the entry.": learned(fall=epsilon1 + 1e-9),
    }
    Trial(answer, steps=steps, shape=shape, gamma=gamma, m=m, epsilon1=epsilon1).expect(learned(), slips)


def treacherous_model(answer: Any, rng: Generator) -> None:
    for error, gamma in [(0.1, 0.5), (0.2, 0.9), (0.01, 0.9)]:
        trial = Trial(answer, error=error, gamma=gamma)
        mdp, model = _truth_and_model(trial, gamma)
        gaps = abs(mdp.rewards - model.rewards)
        for s, a in np.argwhere(gaps > error + 1e-9):
            shown, _ = apart(gaps[s, a], error)
            trial.fail(f"The model's reward R[{s}, {a}] is off by more than `error`: it is off by {shown}.")
        learned = run(agents.ModifiedRTDP(mdp.task, model, error / 100), mdp, 5000).agent
        loss = mdp.start @ (planning.solve(mdp).values - planning.evaluate(mdp, learned.policy()))
        multiple, _ = apart(abs(round(loss * (1 - gamma) / error, 6)), 1.9)
        trial.require(
            loss >= 1.9 * error / (1 - gamma) - 1e-6,
            f"The agent's last policy loses only {multiple} times error / (1 - γ), and must lose 1.9 times that. "
            "Remember that the model may err on two actions at once, and that a tie between them is not enough.",
        )


def _truth_and_model(trial: Trial, gamma: float) -> tuple[FiniteMDP, FiniteMDP]:
    pair = trial.result
    two = isinstance(pair, tuple | list) and [isinstance(x, FiniteMDP) for x in pair] == [True, True]
    trial.require(two, "Return two FiniteMDPs: the truth, and then the model.")
    mdp, model = pair
    trial.require(mdp.gamma == model.gamma == gamma, "Both must have the given gamma.")
    trial.require(mdp.n_states <= 5, "Use at most five states.")
    trial.require(mdp.T.shape == model.T.shape, "Both must have the same states and actions.")
    for s, a in np.argwhere(~(mdp.allowed & model.allowed)):
        trial.fail(
            f"Every action must be available in every state, but action {a} is forbidden in state {s}."
        )
    for s, a in np.argwhere((mdp.rewards < 0) | (mdp.rewards > 1)):
        trial.fail(
            f"The true rewards must lie in [0, 1], but R[{s}, {a}] is {apart(mdp.rewards[s, a], 1)[0]}."
        )
    low, high = mdp.task.reward_range
    trial.require(
        (low, high) == (0, 1), f"The range of the true rewards must be [0, 1], not [{low}, {high}]."
    )
    for row in (sparse.csr_array(mdp.T) != sparse.csr_array(model.T)).nonzero()[0]:
        s, a = divmod(row, mdp.n_actions)
        trial.fail(f"Use the same transitions in both. They differ at state {s} and action {a}.")
    return mdp, model


TASKS = [justified_pairs, mean_lowest_share, delayed_values, treacherous_model]
