"""Examiners for the sheet on factored models."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from kwik_teach.course.trials import Trial, WrongAnswerError, apart, describe
from kwik_teach.kwik import BOTTOM


def factored_bound(answer: Any, rng: Generator) -> None:
    cases: list[tuple[list[int], list[list[int]]]] = [
        ([2, 3], [[0], [1]]),
        ([2, 3], [[1], []]),
        ([3], [[]]),
        ([2, 3], [[1], [1]]),
        ([2, 2, 5], [[], [], [0, 1]]),
        ([2, 3, 4], [[0, 1, 2], [0], [0, 2]]),
    ]
    for n in (3, 4, 6):
        parents = [sorted(rng.permutation(n)[: rng.integers(n + 1)].tolist()) for _ in range(n)]
        cases.append((rng.permutation(range(2, n + 2)).tolist(), parents))
    for (sizes, parents), (n_actions, m) in itertools.product(cases, [(2, 7), (3, 1)]):
        rows, each = [math.prod(sizes[j] for j in P) for P in parents], m * n_actions
        slips = {
            "One roll of a die teaches all of its faces.": each * np.dot(rows, sizes),
            "The dice need not be rolled together, so the theorem adds their bounds.": each * max(rows),
            "That is flat Rmax's bound.": each * math.prod(sizes),
            "Each action has rows of its own.": m * sum(rows),
            "A variable with no parents still has a row.": each * sum(r for r in rows if r > 1),
        }
        trial = Trial(answer, sizes=sizes, parents=parents, n_actions=n_actions, m=m)
        trial.expect(each * sum(rows), slips, tolerance=1e-12)


def count_known_states(answer: Any, rng: Generator) -> None:
    for parents, visited, m in _histories():
        rolls = _rolls(parents, visited)
        right = (rolls >= m).all(axis=1).sum()
        slips = {
            "That is flat Rmax's count. A row can be filled in other states.": sum(
                visited.count(s) >= m for s in set(visited)
            ),
            "One unfinished row is enough for a ⊥.": (rolls >= m).any(axis=1).sum(),
            "A row needs m rolls, and not just one.": (rolls >= 1).all(axis=1).sum(),
            "A row with exactly m rolls is ready.": (rolls > m).all(axis=1).sum(),
            "A second visit to a state rolls its dice again.": (_rolls(parents, [*{*visited}]) >= m)
            .all(axis=1)
            .sum(),
        }
        Trial(answer, parents=parents, visited=visited, m=m).expect(right, slips)


def _histories() -> Iterator[tuple[list[list[int]], list[tuple[int, ...]], int]]:
    """Parents, visited states and m, smallest first. They are always the same, so that the verdict is too."""
    yield [[0]], [], 1
    for visited, m in [
        ([(0, 0), (1, 1)], 1),
        ([(0, 1)], 1),
        ([(0, 0), (0, 1), (1, 0)], 2),
        ([(1, 0), (1, 0), (1, 0)], 2),
    ]:
        yield [[0], [1]], [*visited], m
    yield [[], []], [(0, 1)], 1
    yield [[1], [1]], [(0, 1)], 1
    rng = np.random.default_rng(0)
    for n, m in itertools.product((3, 4, 6), (1, 2, 3)):
        for steps in (2 * m, 4 * m, 8 * m):
            parents = [sorted(rng.permutation(n)[: rng.integers(4)].tolist()) for _ in range(n)]
            yield parents, list(map(tuple, rng.integers(2, size=(steps, n)).tolist())), m


def _rolls(parents: list[list[int]], visited: list[tuple[int, ...]]) -> np.ndarray:
    """By [state, variable]: how many of the visits match the state on that variable's parents."""
    n = len(parents)
    same = np.array(list(np.ndindex((2,) * n)))[:, None] == np.reshape(visited, (-1, n))
    return np.transpose([same[:, :, P].all(axis=2).sum(axis=1) for P in parents])


def _floats(value: Any) -> np.ndarray:
    """The value as an array of numbers, which is empty if it is no such thing."""
    try:
        return np.asarray(value, float)
    except (TypeError, ValueError, OverflowError):
        return np.empty(0)


def hidden_dependence(answer: Any, rng: Generator) -> None:
    for n in (2, 3, 4, 5, 6):
        trial = Trial(answer, n=n)
        P, Q = _two_arrays(trial, (2,) * n)
        _judge_distribution(trial, "first", P)
        _judge_distribution(trial, "second", Q)
        distance = abs(P - Q).sum()
        trial.require(
            np.isclose(distance, 2),
            f"Their L1 distance is {apart(distance, 2)[0]}. For it to be 2, no outcome may be possible in both.",
        )
        for bit in range(n):
            trial.require(
                np.allclose(P.sum(bit), Q.sum(bit)),
                f"With bit {bit} hidden, the other bits still have different distributions under the two.",
            )


def _two_arrays(trial: Trial, shape: tuple[int, ...]) -> np.ndarray:
    both = _floats(trial.result)
    found = ""
    if both.shape == shape and isinstance(trial.result, np.ndarray):
        found = " That is only one."
    elif both.ndim > 1 and len(both) == 2 and both.shape[1:] != shape:
        found = f" Yours have shape {both.shape[1:]}."
    trial.require(both.shape == (2, *shape), f"Return two arrays of numbers, each of shape {shape}.{found}")
    return both


def _judge_distribution(trial: Trial, name: str, P: np.ndarray) -> None:
    for bits in np.argwhere(~(P >= 0)).tolist():
        trial.fail(f"Entry {bits} of the {name} array is {P[tuple(bits)]:.3g}, which is not a probability.")
    trial.require(
        np.isclose(P.sum(), 1), f"The {name} distribution sums to {apart(P.sum(), 1)[0]}, not to 1."
    )


def RingLearner(answer: Any, rng: Generator) -> None:
    _turn_the_ring(answer(1))
    fixed = np.random.default_rng(0)  # these games come first, so that the seed does not decide the verdict
    for n, m in [(3, 1), (3, 2), (4, 1), (4, 3), (5, 2), (7, 5), (30, 1), (30, 8)]:
        _play_ring(answer(m), n, m, fixed)
    _play_ring(answer(2), 4, 2, rng)


def _turn_the_ring(learner: Any) -> None:
    """Catch a learner that knows a ring, but not the same ring turned by one place. Other faults show in the games."""
    x, turned = (0, 0, 1), (0, 1, 0)
    if learner.predict(x) is not BOTTOM:
        return
    learner.observe(x, x)
    if learner.predict(x) is not BOTTOM and learner.predict(turned) is BOTTOM:
        raise WrongAnswerError(
            f"With m = 1, after observe({x}, {x}), you predict at {x} but say ⊥ at {turned}. "
            "Those two rings have the same three neighbourhoods. Do you pool the outcomes of all the machines?"
        )


def _play_ring(learner: Any, n: int, m: int, rng: Generator) -> None:
    seen, calls = defaultdict[tuple[int, ...], list[int]](list), list[str]()
    for _ in range(10 * m + 20):
        x, z = map(tuple, rng.integers(2, size=(2, n)).tolist())
        cells = [(x[i - 1], x[i], x[(i + 1) % n]) for i in range(n)]
        if reason := _fault(y := learner.predict(x), cells, seen, m):
            lines = "\n    ".join([*calls, f"predict({x}) returned {describe(y)}"])
            raise WrongAnswerError(
                f"With m = {m}, these are your observations and your last answer:\n    {lines}\n{reason}"
            )
        if y is BOTTOM:
            learner.observe(x, z)
            calls.append(f"observe({x}, {z})")
            for cell, z_i in zip(cells, z, strict=True):
                seen[cell].append(z_i)


def _fault(y: Any, cells: list[Any], seen: dict[Any, list[int]], m: int) -> str:
    if y is None:
        return "To say ⊥, return `kwik.BOTTOM`, not None. If you did not mean ⊥, is a `return` missing?"
    if short := [cell for cell in cells if len(seen[cell]) < m]:
        count = len(seen[short[0]])
        return (
            ""
            if y is BOTTOM
            else f"The neighbourhood {short[0]} has had {count} of its m outcomes, so say ⊥."
        )
    if y is BOTTOM:
        rarest = min(cells, key=lambda cell: len(seen[cell]))
        return (
            "But each neighbourhood in that input has had at least m outcomes, so it is time to predict. "
            f"The one with the fewest is {rarest}, which has had {len(seen[rarest])}."
        )
    chances, right = _floats(y), [sum(seen[cell][:m]) / m for cell in cells]
    if chances.shape != (len(cells),):
        return f"A prediction must be a list or an array of {len(cells)} numbers."
    for i in np.flatnonzero(~np.isclose(chances, right)):
        yours, due = apart(chances[i], right[i])
        return (
            f"Bit {i} has the neighbourhood {cells[i]}, whose first m outcomes were {seen[cells[i]][:m]}. "
            f"So its chance should be {due}, not {yours}."
        )
    return ""


TASKS = [factored_bound, count_known_states, hidden_dependence, RingLearner]
