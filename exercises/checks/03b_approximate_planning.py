"""Examiners for the sheet on abstraction and approximate planning."""

from typing import Any

import numpy as np
from numpy.random import Generator

from kwik_teach.course.trials import Trial, apart
from kwik_teach.mdp import FiniteMDP, abstract_mdp


def _patterned(n: int) -> np.ndarray:
    """Transitions for n states and two actions, in tenths. Each row is the same one, turned round."""
    row = np.bincount(np.arange(4) % n, [1, 2, 3, 4], n) / 10
    return np.array([[np.roll(row, s), np.roll(row, s // 2 + 1)] for s in range(n)])


def _random(n: int, rng: Generator) -> np.ndarray:
    return rng.multinomial(10, np.full(n, 1 / n), (n, 2)) / 10


def block_transitions(answer: Any, rng: Generator) -> None:
    abstractions: list[tuple[list[int], list[float]]] = [
        ([0, 0], [0.3, 0.7]),
        ([0, 1, 1], [1, 0.2, 0.8]),
        ([1, 0], [1, 1]),  # nothing is merged, but the order changes
        ([0, 0, 1], [0, 1, 1]),  # a state with no weight can still be entered
        ([1, 0, 1, 0], [0.4, 0.9, 0.6, 0.1]),
        ([2, 0, 1, 0, 2, 2], [0.5, 0.25, 1, 0.75, 0.2, 0.3]),
    ]
    cases = [(_patterned(len(blocks)), blocks, weights) for blocks, weights in abstractions]
    cases += [(_random(len(blocks), rng), blocks, weights) for blocks, weights in abstractions[-2:]]
    for T, blocks, weights in cases:
        phi, w, sizes = np.array(blocks), np.array(weights, float), np.bincount(blocks)
        mdp = FiniteMDP(T, np.zeros((len(T), 2)), 0.9)
        right, even = abstract_mdp(mdp, phi, w).transitions, abstract_mdp(mdp, phi).transitions
        slips = {
            "The states of a block do not count equally: use w.": even,
            "Add over the states of the next block; do not average over them.": right / sizes,
            "Average over the states of the first block, with the weights w.": even * sizes[:, None, None],
        }
        Trial(answer, T=T, phi=phi, w=w).expect(right, slips)


def least_squares_sweep(answer: Any, rng: Generator) -> None:
    def fit(rows: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return np.linalg.lstsq(rows, targets)[0]

    # The chapter's two states; then two actions, negative values, and points that are not all the states.
    cases: list[Any] = [
        (np.eye(2)[[[1], [1]]], [[0], [0]], 0.9, [[1], [2]], [1], [0, 1]),
        (_patterned(2), [[0, 1], [0.5, 0]], 0.8, [[2], [1]], [2], [0, 1]),
        (_patterned(3), [[0, 1], [0.5, 0], [1, 0]], 0.8, [[1], [2], [3]], [-2], [0, 2]),
        (_patterned(3), [[0, 1], [0.5, 0], [1, 0]], 0.5, [[1, 0], [1, 1], [1, 2]], [1, 3], [2, 1]),
        (
            _patterned(6),
            np.eye(2)[[0, 1, 1, 0, 0, 1]],
            0.8,
            np.vander(range(3, 9), 3),
            [1, -2, 3],
            [5, 0, 3, 2],
        ),
        (
            _random(4, rng),
            rng.random((4, 2)).round(1),
            0.8,
            [[1], [3], [2], [4]],
            rng.integers(1, 5, 1),
            [3, 0, 1],
        ),
    ]
    for T, rewards, gamma, features, weights, chosen in cases:
        R, Phi, w = (np.array(part, float) for part in (rewards, features, weights))
        points, future = np.array(chosen), T @ Phi @ w
        Q, rows = R + gamma * future, Phi[points]
        slips = {
            "Discount the value of the next state.": fit(rows, (R + future).max(axis=1)[points]),
            "A backup takes the best action, and not the mean over actions.": fit(
                rows, Q.mean(axis=1)[points]
            ),
            "Fit to the targets at the points only, and not at every state.": fit(Phi, Q.max(axis=1)),
        }
        trial = Trial(answer, T=T, R=R, gamma=gamma, Phi=Phi, w=w, points=points)
        trial.expect(fit(rows, Q.max(axis=1)[points]), slips)


def runaway_feature(answer: Any, rng: Generator) -> None:
    for gamma in 0.9, 0.8, 0.7, 0.6, 0.5, 0.3, 0.2, 0.17, 0.13, 0.1:
        trial = Trial(answer, gamma=gamma)
        try:
            n_states = len(trial.result)
        except TypeError:
            trial.fail("Return a list with the feature's value in each state.")
        phi = trial.result = trial.numbers((n_states,))  # feedback shortens a long array, but not a list
        trial.require(
            np.isfinite(phi).all() and phi.any(), "The feature must be finite, and not 0 everywhere."
        )
        phi = phi / abs(phi).max()
        factor = (gamma * phi[-1] * phi.sum() / (phi @ phi)).round(
            9
        )  # so that rounding cannot lift 1 above 1
        advice = (
            "How large should the last state's feature be, beside the others, and how many others are needed?"
        )
        if n_states <= 2 and 1.21 * gamma < 1:
            advice = "With one or two states that factor is below 1.21γ, so you must use more."
        trial.require(
            abs(factor) > 1,
            f"Each sweep multiplies w by {apart(factor, np.sign(factor))[0]}, so |w| does not grow. {advice}",
        )


def _disguised(n_blocks: int, rng: Generator) -> FiniteMDP:
    """A ring of blocks, of which one pays. Each has two states, which share out their moves differently."""
    phi = rng.permutation(np.repeat(np.arange(n_blocks), 2))
    T = np.zeros((len(phi), 2, len(phi)))
    for s, a in np.ndindex(T.shape[:2]):
        share = rng.integers(9) / 8
        T[s, a, phi == (phi[s] + a) % n_blocks] = share, 1 - share
    return FiniteMDP(T, np.outer(phi == 0, [1, 1]), 0.9)


def _lottery(first: list[int], second: list[int]) -> FiniteMDP:
    """From states 0 and 1, each action leads with so many eighths to state 2, which pays, and otherwise to state 3."""
    wins = np.array([first, second, [8, 8], [0, 0]]) / 8
    T = np.zeros((4, 2, 4))
    T[:, :, 2], T[:, :, 3] = wins, 1 - wins
    return FiniteMDP(T, [[0, 0], [0, 0], [1, 1], [0, 0]], 0.9)


def _ring(n: int, period: int) -> FiniteMDP:
    """Action 0 stays and action 1 moves on. One state in every `period` pays."""
    states = np.arange(n)
    return FiniteMDP(np.eye(n)[np.c_[states, (states + 1) % n]], np.outer(states % period == 0, [1, 1]), 0.9)


def coarsest_blocks(answer: Any, rng: Generator) -> None:
    # Each case is an MDP, and the fewest blocks that it needs.
    rewards = [[1, 0], [0, 1]], [[1, 0], [1, 0.25]], [[0, 1], [0.25, 1]]
    cases = [(FiniteMDP(np.full((2, 2, 2), 0.5), R, 0.9), 2) for R in rewards]
    cases += [(_ring(2, 1), 1), (_ring(4, 2), 2), (_ring(4, 4), 4), (_lottery([3, 4], [3, 4]), 3)]
    cases += [(_lottery([3, 4], other), 4) for other in ([4, 4], [3, 5], [4, 3])]
    cases += [(_ring(6, 3), 3), (_ring(24, 24), 24)]  # the last takes a round of splitting for each state
    cases += [(_disguised(n_blocks, rng), n_blocks) for n_blocks in (1, 2, 3, 6)]
    for mdp, fewest in cases:
        _check_blocks(Trial(answer, T=mdp.transitions.copy(), R=mdp.rewards.copy()), mdp, fewest)


def _check_blocks(trial: Trial, mdp: FiniteMDP, fewest: int) -> None:
    labels = trial.numbers((mdp.n_states,))
    trial.require(np.isfinite(labels).all(), "Each state needs a block number.")
    names, phi = np.unique(labels, return_inverse=True)
    entering = mdp.transitions @ np.eye(len(names))[phi]  # entering[s, a, block]
    pairs = np.argwhere(np.triu(phi[:, None] == phi, 1))
    for s, t in pairs:
        if (mdp.rewards[s] != mdp.rewards[t]).any():
            trial.fail(f"States {s} and {t} share a block, but they differ in some action's reward.")
    for s, t in pairs:
        for a, b in np.argwhere(entering[s] != entering[t]):
            trial.fail(
                f"States {s} and {t} share a block, but under action {a} they enter block {names[b]:g} with the "
                f"probabilities {entering[s, a, b]:g} and {entering[t, a, b]:g}. "
                "Do you compare these for every action, and repeat until no block splits?"
            )
    trial.require(
        len(names) == fewest,
        f"That is model-irrelevant, but it has {len(names)} blocks, and {fewest} will do. Split a block only when "
        "you must. What matters is the chance of entering whole blocks, not single states.",
    )


TASKS = [block_transitions, least_squares_sweep, runaway_feature, coarsest_blocks]
