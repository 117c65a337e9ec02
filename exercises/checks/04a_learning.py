"""The examiners of sheet 4a."""

from typing import Any

import numpy as np
from numpy.random import Generator

from kwik_teach import agents
from kwik_teach.course.trials import Trial, apart
from kwik_teach.mdp import Task

GAMMA = 0.9


def _steps(n: int, length: int, rng: Generator) -> list[tuple[int, int, int, int, bool]]:
    """Random (s, a, r, s', terminal) among n states and two actions."""
    rows = rng.integers((n, 2, 5, n, 3), size=(length, 5)).tolist()
    return [(s, a, r, successor, end == 0) for s, a, r, successor, end in rows]


def _endless(steps: list[Any]) -> list[Any]:
    return [(*step[:-1], False) for step in steps]


class _OneClock(agents.QLearning):
    def rate(self, n: int) -> float:
        return 1 / self.updates.sum()


def _learned(kind: type[agents.QLearning], Q: np.ndarray, steps: list[Any], gamma: float) -> np.ndarray:
    agent = kind(Task(len(Q), Q.shape[1], gamma), 1, decay=1)
    agent.q[:] = Q
    for step in steps:
        agent.observe(*step)
    return agent.q


def averaged_q(answer: Any, rng: Generator) -> None:
    table = [[1, 2], [4, 3]]
    cases: list[tuple[Any, list[Any], float]] = [
        (table, [(0, 0, 1, 1, False)], GAMMA),
        (table, [(0, 1, 1, 1, True)], GAMMA),
        (table, [(0, 0, 1, 1, False), (0, 1, 1, 1, False)], 0.5),  # one state, but two pairs
        (table, [(0, 0, 1, 1, False), (1, 0, 0, 0, False)], 0.5),  # one action, but two pairs
        (
            table,
            [(1, 0, 1, 1, False), (1, 0, 0, 1, False), (1, 0, 0.5, 1, False)],
            0.5,
        ),  # one pair, three times
        (table, [(0, 0, 1, 1, True), (0, 0, 0, 1, True), (0, 0, 1, 0, False)], GAMMA),  # three episodes
        ([[0, 0, 0], [-3, -2, -1]], [(0, 2, -1, 1, False)], 0.5),
        (table, [], GAMMA),
        ([[1, 1], [3, 3]], [(0, 0, 1, 1, False)], 0.5),  # the next state's actions tie
        (table, [(1, 0, 3, 1, False)] * 3, 0.5),  # the very same step recurs
        *[(rng.integers(1, 9, (2, 2)), _steps(2, length, rng), GAMMA) for length in (4, 10, 40)],
    ]
    for start, steps, gamma in cases:
        Q = np.array(start, float)
        slips = {
            "A terminal step's target is its reward alone.": _learned(
                agents.QLearning, Q, _endless(steps), gamma
            ),
            "Count each pair's updates separately: n is not the time.": _learned(_OneClock, Q, steps, gamma),
        }
        Trial(answer, Q=Q, steps=steps, gamma=gamma).expect(
            _learned(agents.QLearning, Q, steps, gamma), slips
        )


def _counted(n: int, steps: list[Any], gamma: float) -> np.ndarray:
    agent = agents.CertaintyEquivalence(Task(n, 1, gamma))
    for s, r, successor, terminal in steps:
        agent.model.add(s, 0, r, successor, terminal)
    for s in range(n):
        agent.replanner.replan(agent.q, agent.model, s)
    return agent.q[:, 0]


def counted_values(answer: Any, rng: Generator) -> None:
    cases: list[tuple[int, list[Any], float]] = [
        (1, [(0, 1, 0, True)], GAMMA),
        (1, [(0, 4, 0, False)], GAMMA),  # sweeps are slowest on a loop, here with a large value
        (1, [(0, 0.1, 0, False)], GAMMA),  # and here with a small one
        (1, [(0, 1, 0, False), (0, 0, 0, True)], GAMMA),
        (2, [(0, 1, 1, False)], GAMMA),  # no step starts from state 1
        (2, [(0, 1, 1, True), (1, 2, 0, False)], 0.5),  # a terminal step names a state that has a value
        (2, [(0, 1, 1, False), (0, 1, 1, False), (0, 0, 0, False), (1, -3, 1, True)], 0.5),  # a step recurs
        (2, [(0, 1, 1, False), (0, 3, 1, False), (1, 1, 0, False)], 0.5),  # one move, with two rewards
        (3, [(2, 1, 1, False), (1, 0, 0, False), (0, 2, 2, False), (1, 3, 0, False)], 0.5),
    ]
    for n, length in (2, 6), (3, 8), (4, 30):
        cases.append((n, [(s, *rest) for s, _, *rest in _steps(n, length, rng)], 0.5))
    for n, steps, gamma in cases:
        trial = Trial(answer, n_states=n, steps=steps, gamma=gamma)
        trial.require(
            np.isfinite(trial.numbers((n,))).all(),
            "Every value should be finite. Did you divide by a count of 0?",
        )
        going_on = [step for step in steps if not step[-1]]
        slips = {
            "Nothing follows a terminal step, whatever its s_next says.": _counted(n, _endless(steps), gamma),
            "A terminal step still counts as a try, and still pays.": _counted(n, going_on, gamma),
        }
        trial.expect(_counted(n, steps, gamma), slips, tolerance=1e-4)


def _settled(
    T: np.ndarray, R: np.ndarray, gamma: float, epsilon: float, greedy: np.ndarray | None = None
) -> np.ndarray:
    """The table that equals Sarsa's mean targets. `greedy` fixes the actions that count as greedy."""
    Q, uniform = np.zeros(R.shape), np.full(R.shape[1], 1 / R.shape[1])
    for _ in range(int(np.log(1e-13) / np.log(gamma))):
        chosen = Q.max(axis=1) if greedy is None else Q[np.arange(len(Q)), greedy]
        Q = R + gamma * T @ ((1 - epsilon) * chosen + epsilon * (Q @ uniform))
    return Q


def sarsa_table(answer: Any, rng: Generator) -> None:
    one_state = np.ones((1, 2, 1))
    # State 1 pays best, but a random move there ends in state 2, which never pays. State 0 offers a safe choice.
    cliff = np.eye(3)[[[0, 1], [1, 2], [2, 2]]], np.array([[0.6, 0.6], [1, 0], [0, 0]])
    # State 3 should make for state 0 only once the choice there has been mended, so one repair is not enough.
    approach = np.eye(4)[[[0, 1], [1, 2], [2, 2], [3, 0]]], np.array([[0.6, 0.6], [1, 0], [0, 0], [0.3, 0.2]])
    cases = [(one_state, np.array([[1.0, 0]]), GAMMA, epsilon) for epsilon in (0.2, 0.0, 1.0)]
    cases += [
        (one_state, np.array([[0.1, 0]]), GAMMA, 0.1),  # the largest discount again, with small values
        (np.ones((1, 3, 1)), np.array([[0, 0.2, 1]]), 0.5, 0.3),
        (one_state, np.array([[1.0, 1]]), 0.5, 0.2),  # all the actions tie
        (np.ones((1, 3, 1)), np.array([[1.0, 0, 1]]), 0.5, 0.3),  # the best two do
        (
            np.ones((1, 3, 1)),
            np.array([[-1.0, -2, -2]]),
            0.5,
            0.3,
        ),  # the worst two do, and every value is negative
        (*cliff, GAMMA, 0.5),
        (*approach, GAMMA, 0.5),
    ]
    for n in 2, 4:
        T = rng.multinomial(10, np.full(n, 1 / n), (n, 3)) / 10
        cases.append((T, rng.random((n, 3)).round(2), 0.5, 0.3))
    for T, R, gamma, epsilon in cases:
        Q_star, n_actions = _settled(T, R, gamma, 0), R.shape[1]
        slips = {
            "That is Q*. Sarsa's target allows for the random moves.": Q_star,
            "The greedy action must be greedy for Sarsa's own table, and not for Q*.": (
                _settled(T, R, gamma, epsilon, Q_star.argmax(axis=1))
            ),
            "The random choice is among all the actions, including the greedy one.": (
                _settled(T, R, gamma, epsilon * n_actions / (n_actions - 1))
            ),
        }
        Trial(answer, T=T, R=R, gamma=gamma, epsilon=epsilon).expect(
            _settled(T, R, gamma, epsilon), slips, 1e-4
        )


def small_cliff(answer: Any, rng: Generator) -> None:
    for epsilon in [0.5, 1.0, 0.1, 0.01, 0.001]:
        trial = Trial(answer, epsilon=epsilon)
        T, R = _small_mdp(trial)
        optimal, sarsa = _settled(T, R, GAMMA, 0)[0], _settled(T, R, GAMMA, epsilon)[0]
        gaps = np.array([optimal[0] - optimal[1], sarsa[0] - sarsa[1]]).round(11)
        shown = [apart(gap + 0.0, np.copysign(1e-9, gap))[0] for gap in gaps]  # adding 0.0 turns -0 into 0
        trial.require(
            gaps.min() < -1e-9 and gaps.max() > 1e-9,
            f"In state 0, the value of action 0 minus that of action 1 is {shown[0]} in Q*, and {shown[1]} in Sarsa's "
            "table. One of these must be positive and the other negative, each by more than 1e-09.",
        )


def _small_mdp(trial: Trial) -> tuple[np.ndarray, np.ndarray]:
    T, R = trial.pair("Return two arrays, (T, R).")
    trial.require(
        T.shape == (3, 2, 3), f"The first array is T, so its shape must be (3, 2, 3), and not {T.shape}."
    )
    trial.require(
        R.shape == (3, 2), f"The second array is R, so its shape must be (3, 2), and not {R.shape}."
    )
    for s, a in np.argwhere(~((T.min(axis=2) >= 0) & np.isclose(T.sum(axis=2), 1))):
        trial.fail(f"T[{s}, {a}] is {T[s, a]}. It must be a distribution: no entry negative, and a sum of 1.")
    for s, a in np.argwhere(~((R >= 0) & (R <= 1))):
        trial.fail(f"The rewards must lie in [0, 1], but R[{s}, {a}] is {R[s, a]}.")
    return T, R


TASKS = [averaged_q, counted_values, sarsa_table, small_cliff]
