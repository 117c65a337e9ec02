"""Examiners for the sheet on local planning."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from statistics import fmean
from typing import Any

import numpy as np
from numpy.random import Generator

from kwik_teach import bounds, planning
from kwik_teach.course.trials import Trial, apart
from kwik_teach.mdp import FiniteMDP

REWARDS = 0.2, 0.9, 0.1, 0.4, 0.7, 0.0, 0.3, 1.0, 0.6, 0.5, 0.8  # which a simulator pays in turn
MOST_SHOWN = 12  # the most samples that feedback lists


def samples_for_each(answer: Any, rng: Generator) -> None:
    cases = [(1, 1, 0.1, 0.05), (1000, 1, 0.1, 0.05), (10, 5, 0.5, 0.1), (3, 2, 0.2, 0.01), (1, 1, 0.9, 0.5)]
    for N, b, epsilon, delta in [
        *cases,
        (10**6, 0.5, 0.02, 0.001),
        (int(rng.integers(2, 1000)), 0.5, 0.1, 0.05),
    ]:
        right = bounds.hoeffding_samples(epsilon, delta / N, b)
        slips = {
            "Each average may fail only with probability δ/N.": bounds.hoeffding_samples(epsilon, delta, b),
            "An average can miss in two directions.": bounds.hoeffding_samples(
                epsilon, delta / N, b, sides=1
            ),
            "Hoeffding's inequality has the square of b.": bounds.hoeffding_samples(
                epsilon, delta / N, b**0.5
            ),
            "Round up, not down.": right - 1,  # in no case is the bound a whole number
        }
        Trial(answer, N=N, b=b, epsilon=epsilon, delta=delta).expect(right, slips)


class Simulator:
    """A generative model that logs its samples. Each reaches a new state, unless it is given a ring of states."""

    def __init__(self, rewards: Sequence[float], ring: int = 0) -> None:
        self.rewards, self.ring, self.calls = rewards, ring, 0
        self.log: dict[tuple[int, int], list[tuple[float, int]]] = defaultdict(list)

    def __repr__(self) -> str:
        about = (
            f"on a ring of {self.ring} state(s)" if self.ring else "whose every sample reaches a new state"
        )
        if not 0 < self.calls <= MOST_SHOWN:
            return f"a simulator {about}"
        lines = [
            f"  sample{pair} returned {drawn}" for pair, samples in self.log.items() for drawn in samples
        ]
        return "\n".join([f"a simulator {about}, where", *lines])

    def __deepcopy__(self, memo: Any) -> "Simulator":
        return self

    def __call__(self, state: int, action: int) -> tuple[float, int]:
        self.calls += 1
        if self.calls > 10_000:
            raise RuntimeError("more than 10,000 samples were drawn: does the recursion stop?")
        samples = self.log[state, action]
        successor = (state + (action + len(samples)) % 3) % self.ring if self.ring else self.calls
        samples.append((self.rewards[(self.calls - 1) % len(self.rewards)], successor))
        return samples[-1]

    def levels(self, state: int, n_actions: int, depth: int) -> Iterator[list[int]]:
        """The states that the samples reach at each level of the tree, except the bottom."""
        level = [state]
        for _ in range(depth):
            yield level
            level = sorted({t for s in level for a in range(n_actions) for _, t in self.log[s, a]})


def _check_tree(
    answer: Any, sample: Simulator, state: int, n_actions: int, gamma: float, depth: int, width: int
) -> None:
    """Each state above the bottom must try each action `width` times, and the value must be that of those samples."""
    trial = Trial(
        answer, sample=sample, state=state, n_actions=n_actions, gamma=gamma, depth=depth, width=width
    )
    levels = list(sample.levels(state, n_actions, depth))
    states = dict.fromkeys(s for level in levels for s in level)
    for s, a in product(states, range(n_actions)):
        drawn = len(sample.log[s, a])
        trial.require(
            drawn == width, f"In state {s}, it tried action {a} a total of {drawn} time(s), not {width}."
        )
    needed = len(states) * n_actions * width
    trial.require(
        sample.calls == needed,
        f"It drew {sample.calls} samples, but the tree needs only {needed}. "
        f"The states of the first {depth} level(s), and no others, should try each action.",
    )

    def value(discount: float = gamma, outcomes: Any = fmean, actions: Any = max) -> float:
        V: dict[int, float] = {}  # at the level below, which is 0 at the bottom
        for level in reversed(levels):
            returns = {
                pair: [r + discount * V.get(t, 0) for r, t in drawn] for pair, drawn in sample.log.items()
            }
            V = {s: actions([outcomes(returns[s, a]) for a in range(n_actions)]) for s in level}
        return V[state]

    slips = {
        "You cannot choose your luck: take the mean over an action's samples.": value(outcomes=max),
        "Divide the sum of an action's samples by their number.": value(outcomes=sum),
        "You can choose your action: take the maximum over actions.": value(actions=fmean),
        "Discount the value of the next state.": value(discount=1),
    }
    trial.expect(value(), slips)


def tree_value(answer: Any, rng: Generator) -> None:
    for n_actions, depth, width in (
        (1, 1, 1),
        (2, 1, 1),
        (2, 1, 3),
        (2, 2, 1),
        (2, 2, 2),
        (3, 2, 1),
        (3, 3, 2),
    ):
        _check_tree(answer, Simulator(REWARDS), 0, n_actions, 0.5 if width == 1 else 0.9, depth, width)
    _check_tree(answer, Simulator(rng.random(50).round(2).tolist()), 0, 2, 0.8, 3, 2)
    _check_fresh_samples(answer)


def _check_fresh_samples(answer: Any) -> None:
    """One state recurs at every node, every sample is the same, and the actions tie."""
    sample = Simulator([1.0], ring=1)
    trial = Trial(answer, sample=sample, state=0, n_actions=2, gamma=0.5, depth=2, width=2)
    trial.require(
        sample.calls == 4 + 4 * 4,
        f"It drew {sample.calls} samples, but the tree has 4 at the root and 4 at each of the root's 4 children. "
        "Every node draws its own, even if its state has been seen before.",
    )
    trial.expect(1.5)


def out_of_sight(answer: Any, rng: Generator) -> None:
    for depth in range(1, 9):
        trial = Trial(answer, depth=depth)
        successor, reward = _tables(trial)
        seen = np.zeros(reward.shape)
        for _ in range(depth):
            seen = reward + 0.9 * seen.max(axis=1)[successor]
        trial.require(
            np.ptp(seen[0]) > 1e-13 * seen[0].max(),  # a difference that is due to rounding is no preference
            f"In state 0 the tree's two estimates tie, at {seen[0, 0]:.4g}. It must strictly prefer one action.",
        )
        q = planning.policy_iteration(FiniteMDP(np.eye(len(reward))[successor], reward, 0.9)).q[0]
        loss = (q.max() - q[seen[0].argmax()]).round(9)
        trial.require(
            loss >= 1 - 1e-6,
            f"The tree picks action {seen[0].argmax()}, which loses {apart(loss, 1)[0]}. That is less than 1.",
        )


def _tables(trial: Trial) -> tuple[np.ndarray, np.ndarray]:
    successor, reward = trial.pair("Return two tables of the same shape, successor and reward.")
    trial.require(
        successor.shape == reward.shape and successor.shape[1:] == (2,) and 1 <= len(successor) <= 50,
        "Each table needs two columns, and a row for each of at most 50 states. "
        f"Yours have the shapes {successor.shape} and {reward.shape}.",
    )
    n = len(successor)
    for s, a in np.argwhere(~np.isin(successor, range(n))):
        trial.fail(
            f"A next state is a whole number from 0 to {n - 1}, but successor[{s}][{a}] is {successor[s, a]:g}."
        )
    for s, a in np.argwhere(~((reward >= 0) & (reward <= 1))):
        trial.fail(f"Rewards must lie in [0, 1], but reward[{s}][{a}] is {reward[s, a]}.")
    return successor.astype(int), reward


def shared_tree_value(answer: Any, rng: Generator) -> None:
    cases = [(1, 0, 2, 1, 1), (1, 0, 2, 2, 1), (1, 0, 2, 3, 2), (3, 0, 2, 3, 2), (3, 1, 3, 2, 1)]
    cases += [
        (20, 5, 2, 2, 4),
        (20, 0, 2, 5, 2),
    ]  # a next state is drawn twice; a state recurs at many levels
    for ring, state, n_actions, depth, width in cases:
        _check_tree(
            answer, Simulator(REWARDS, ring), state, n_actions, 0.5 if width == 1 else 0.9, depth, width
        )
    _check_tree(
        answer, Simulator([1.0, 0.0, 1.0], 1), 0, 2, 0.9, 2, 3
    )  # a whole sample recurs, and actions tie
    _check_tree(answer, Simulator(rng.random(50).round(2).tolist(), 5), 0, 2, 0.8, 4, 2)


TASKS = [samples_for_each, tree_value, out_of_sight, shared_tree_value]
