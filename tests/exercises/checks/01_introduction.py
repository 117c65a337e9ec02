import numpy as np

from kwik_teach import kwik


def walk(n, edges, u, steps):
    """The cost of taking the cheapest edge, this many times."""
    if u == n - 1 or not steps:
        return 0
    cost, v = min((cost, v) for tail, v, cost in edges if tail == u)
    return cost + walk(n, edges, v, steps - 1)


def relaxed(n, edges, passes=None):
    J = [np.inf] * (n - 1) + [0]
    for u, v, cost in edges * (passes or n):
        J[u] = min(J[u], cost + J[v])
    return J


def dijkstra(n, edges):
    J, frontier = {}, [(0, n - 1)]
    while len(J) < n:
        cost, v = min(entry for entry in frontier if entry[1] not in J)
        J[v] = cost
        frontier += [(cost + c, u) for u, head, c in edges if head == v]
    return [J[u] for u in range(n)]


def by_rank(X, y, x):
    if np.linalg.matrix_rank(np.vstack([X, x])) > np.linalg.matrix_rank(X):
        return kwik.BOTTOM
    return x @ np.linalg.pinv(X, 1e-10) @ y


def memorised(X, y, x):
    return next((cost for row, cost in zip(X, y, strict=True) if (row == x).all()), kwik.BOTTOM)


def by_projection(tolerance):
    def answer(X, y, x):
        a = x @ np.linalg.pinv(X)
        return a @ y if np.linalg.norm(a @ X - x) < tolerance else kwik.BOTTOM

    return answer


def by_counting_rows(X, y, x):
    return x @ np.linalg.pinv(X) @ y if len(X) >= len(x) else by_rank(X, y, x)


def decoys(n, size):
    """The best road has this much of the free feature. It is tried as soon as that wins a tie."""
    return [*np.tril(np.ones((n, n))), size * np.eye(n)[-1]], np.eye(n)[0]


def one_edge_for_each_pair(n, edges):
    return relaxed(n, list({(u, v): (u, v, cost) for u, v, cost in edges}.values()))


WRONG = [
    (
        "cost_to_finish",
        lambda n, edges: [walk(n, edges, u, n) for u in range(n)],
        "always taking the cheapest",
    ),
    ("cost_to_finish", lambda n, edges: [walk(n, edges, u, 1) for u in range(n)], "one edge only"),
    ("cost_to_finish", dijkstra, "Dijkstra"),
    ("deduced_cost", lambda X, y, x: x @ np.linalg.pinv(X) @ y, "a guess"),
    ("deduced_cost", memorised, "combination of the rows"),
    ("least_squares_trap", lambda ratio: (np.eye(2), [ratio, 1]), "ends on the cheapest"),
    ("least_squares_trap", lambda ratio: ([[1, 1], [3, 0]], [1, ratio + 1]), "pays only"),
    ("least_squares_trap", lambda ratio: ([[1, 1], [3, 0]], [0, 1]), "more than 0"),
    ("longest_delay", lambda n: (np.eye(n), np.arange(n)[::-1]), "is 1, not 2"),
    ("longest_delay", lambda n: (np.eye(n + 1), np.arange(n + 1)[::-1]), "exactly 2 features"),
    ("longest_delay", lambda n: (np.eye(n), -np.ones(n)), "negative"),
    ("least_squares_trap", lambda ratio: ([1, 3 * ratio], [[1, 1], [3, 0]]), "The features come first"),
    ("longest_delay", lambda n: (np.ones((n + 1, n)), np.ones(n + 1)), "one weight for each feature"),
    ("deduced_cost", lambda X, y, x: "⊥", "That is a string"),
]
RIGHT = [
    ("cost_to_finish", one_edge_for_each_pair),
    ("cost_to_finish", relaxed),
    ("deduced_cost", by_rank),
    ("least_squares_trap", lambda ratio: (np.array([[0, 0, 4], [1, 1, 1]]), (4 * ratio, 0, 1))),
    ("longest_delay", lambda n: ([*(np.eye(n) + np.eye(n)[0]), 5 * np.eye(n)[-1]], np.eye(n)[0])),
    ("deduced_cost", by_projection(1e-8)),
    ("longest_delay", lambda n: decoys(n, n + 1)),
]


NEAR = [
    ("cost_to_finish", lambda n, edges: relaxed(n, edges, passes=5), "right answer"),
    ("cost_to_finish", lambda n, edges: np.array(relaxed(n, edges), int), "2.5"),
    ("deduced_cost", by_projection(0.2), "outside the span"),
    ("deduced_cost", by_counting_rows, "outside the span"),
    ("deduced_cost", lambda X, y, x: by_rank(X, y, x) if x.any() else kwik.BOTTOM, "combination of the rows"),
    ("least_squares_trap", lambda ratio: ([[1, 1], [3, 0]], [1, 2000]), "pays only 667 times"),
    ("least_squares_trap", lambda ratio: ([[1, 1], [3, 0]], [1, 3 * ratio - 1.0001]), "only 1.99997 times"),
    ("longest_delay", lambda n: decoys(n, 7), "is 7, not 9"),
]
