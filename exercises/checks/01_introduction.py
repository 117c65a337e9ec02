"""The examiners of sheet 1: plan a route, deduce a cost, trap least squares, and delay the KWIK agent."""

from typing import Any

import numpy as np
from numpy.random import Generator

from kwik_teach import agents, envs, kwik
from kwik_teach.course.trials import Trial, apart
from kwik_teach.studies.introduction.navigation import suboptimal_episodes, until_settled


def cost_to_finish(answer: Any, rng: Generator) -> None:
    chain = [(u, u + 1, 1) for u in range(11)]
    maps: list[list[Any]] = [
        [(0, 1, 3)],
        [(0, 1, 1), (1, 2, 5), (0, 2, 4)],  # the cheapest edge leads the wrong way
        [(0, 2, 4), (1, 2, 2), (0, 1, 1)],
        [(0, 2, 1), (0, 1, 0), (1, 2, 0)],  # free edges
        [(0, 2, 1), (0, 1, -5), (1, 2, 3)],  # these two trap a search from the sink
        [(0, 2, 2), (0, 1, -2), (1, 2, 3)],
        [(0, 2, 1), (0, 1, 3), (1, 2, -5)],  # and these two a search from the source
        [(0, 2, 2), (0, 1, 3), (1, 2, -2)],
        [(1, 3, 2.5), (0, 2, 0.5), (2, 3, 1000)],  # node 1 cannot be reached from node 0
        [(0, 1, 1), (1, 2, 2), (0, 2, 3)],  # two routes tie
        chain,  # one pass through the edges, in one of these orders, settles only one more node
        chain[::-1],
        *[_random_map(n, rng) for n in (4, 4, 5, 5, 6, 7, 8)],
    ]
    for edges in maps:
        n = max(v for _, v, _ in edges) + 1
        best, myopic, first = np.zeros((3, n))
        for u in reversed(range(n - 1)):
            out = [(cost, v) for tail, v, cost in edges if tail == u]
            best[u], (first[u], v) = min(cost + best[v] for cost, v in out), min(out)
            myopic[u] = first[u] + myopic[v]
        from_sink = _dijkstra(n - 1, [(v, u, cost) for u, v, cost in edges])
        unsettled = "A negative cost can improve a node that seemed settled."
        slips = {
            "That is the cost of always taking the cheapest edge, wherever it leads.": myopic,
            "That counts one edge only. Add the cost of finishing from its far end.": first,
            f"That is what Dijkstra's search from the sink finds. {unsettled}": np.array(
                [from_sink[u] for u in range(n)]
            ),
            f"That is what Dijkstra's search from each node finds. {unsettled}": np.array(
                [_dijkstra(u, edges)[n - 1] for u in range(n)]
            ),
        }
        Trial(answer, n_nodes=n, edges=edges).expect(best, slips)


def _random_map(n: int, rng: Generator) -> list[Any]:
    """Edges in a random order. No two cost the same, so "the cheapest edge" needs no rule for ties."""
    pairs = [(u, v) for u in range(n) for v in range(u + 1, n) if v == u + 1 or rng.random() < 0.5]
    costs = rng.permutation(range(-4, 26)).tolist()
    return [(*pairs[i], costs[i]) for i in rng.permutation(len(pairs))]


def _dijkstra(start: int, edges: list[Any]) -> dict[int, float]:
    """The cost at which Dijkstra's search settles each node. With negative costs, it may not be the least."""
    settled: dict[int, float] = {start: 0}
    while frontier := [(settled[u] + cost, v) for u, v, cost in edges if u in settled and v not in settled]:
        cost, v = min(frontier)
        settled[v] = cost
    return settled


def deduced_cost(answer: Any, rng: Generator) -> None:
    cases: list[tuple[Any, Any, Any]] = [  # X, edges inside the span of its rows, and edges outside it
        ([[1, 0]], [[1, 0], [3, 0], [0, 0]], [[0, 1], [1, 1]]),
        ([[2, 2]], [[1, 1]], [[1, 0], [3, 2]]),
        ([[1, 1], [1, 0]], [[0, 1], [2, 3]], []),  # a difference of two rows
        ([[1, 2], [2, 4]], [[3, 6]], [[2, 1]]),  # as many rows as features, but not independent
        ([[0, 0]], [[0, 0]], [[1, 0]]),
        ([[5, 4]], [[5, 4]], [[4, 3]]),  # outside the span, but close to it
        ([[1, 1, 0], [1, 1, 0], [0, 1, 1]], [[1, 2, 1]], [[1, 0, 1], [0, 0, 1]]),
        ([[1, 1, 0], [0, 1, 1], [1, 2, 1], [2, 2, 0]], [[2, 3, 1]], [[1, 1, 1]]),  # more rows than features
    ]
    basis = np.array([[2, 0, 1, 1, 2], [1, 1, 0, 2, 0], [0, 2, 1, 0, 1], [1, 0, 0, 1, 3], [0, 1, 2, 1, 1]])
    for rank in range(1, 6):
        rows = basis[:rank]
        for X in rows, np.vstack([rows, rows.sum(axis=0)]):
            cases.append((X, [rows[0], rows.sum(axis=0) + rows[-1]], basis[rank:] + rows[0]))
    for X, inside, outside in cases:
        n = len(X[0])
        for w in np.arange(n) / 2, rng.integers(1, 6, n):  # with the first, some edges are free
            _check_deductions(answer, np.array(X, float), w, inside, outside)


def _check_deductions(answer: Any, X: np.ndarray, w: np.ndarray, inside: Any, outside: Any) -> None:
    for x in np.array(inside, float):
        trial = _deduction(answer, X, w, x)
        trial.require(
            trial.result is not kwik.BOTTOM,
            "But x is a combination of the rows of X, so the equations determine its cost.",
        )
        trial.expect(x @ w)
    for x in np.array(outside, float):
        trial = _deduction(answer, X, w, x)
        trial.require(
            trial.result is kwik.BOTTOM,
            "But x is outside the span of the rows of X, so any cost would be a guess. Return BOTTOM.",
        )


def _deduction(answer: Any, X: np.ndarray, w: np.ndarray, x: np.ndarray) -> Trial:
    trial = Trial(answer, X=X, y=X @ w, x=x)
    trial.require(
        not isinstance(trial.result, str), "That is a string. Return a number, or BOTTOM with no quotes."
    )
    return trial


def least_squares_trap(answer: Any, rng: Generator) -> None:
    for ratio in 2, 3, 10, 100, 1000:
        trial = Trial(answer, ratio=ratio)
        town = _parallel_roads(trial)
        least = town.costs.min()
        trial.require(least > 0, f"Every road must cost more than 0, but road {town.costs.argmin()} is free.")
        paid = until_settled(agents.LeastSquaresNavigator(town.map), town)[-1].cost
        trial.require(
            paid > least, "Least squares ends on the cheapest road. How can you make that road look dear?"
        )
        times, wanted = apart(paid / least, ratio, 4)
        trial.require(
            paid >= ratio * least * (1 - 1e-9),
            f"Least squares is stuck, but it pays only {times} times the least cost, and you need {wanted}.",
        )


def longest_delay(answer: Any, rng: Generator) -> None:
    for n in 2, 3, 4, 5, 6, 9:
        trial = Trial(answer, n=n)
        town = _parallel_roads(trial)
        trial.require(len(town.weights) == n, f"There must be exactly {n} features.")
        wasted = suboptimal_episodes(agents.KWIKNavigator(town.map), town)
        trial.require(
            wasted == n,
            f"The number of suboptimal episodes is {wasted}, not {n}. "
            f"The agent must try {n} dearer roads, with independent features, and learn from each of them.",
        )


def _parallel_roads(trial: Trial) -> envs.Navigation:
    """The town of an answer (features, weights), in which each road runs straight from S to T."""
    try:
        features, weights = (np.array(part, float) for part in map(list, trial.result))
    except (TypeError, ValueError, OverflowError):
        trial.fail(
            "It should be a pair (features, weights): a matrix with one row for each road, and a vector."
        )
    trial.require(
        features.ndim == 2 and features.size,
        f"The features come first, as a matrix with one row for each road. Yours have shape {features.shape}.",
    )
    trial.require(
        weights.shape == features.shape[1:],
        f"With one weight for each feature, their shape should be {features.shape[1:]}, and not {weights.shape}.",
    )
    for name, array in ("features", features), ("weights", weights):
        for place in np.argwhere(~(np.isfinite(array) & (array >= 0))).tolist():
            trial.fail(
                f"Every entry must be finite, and none negative, but {name}{place} is {array[tuple(place)]}."
            )
    return envs.Navigation(weights, [("S", "T", x) for x in features])


TASKS = [cost_to_finish, deduced_cost, least_squares_trap, longest_delay]
