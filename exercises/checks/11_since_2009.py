"""Examiners for the sheet on the field since 2009."""

import math
from functools import cache
from typing import Any

import numpy as np
from numpy.random import Generator

from kwik_teach import kwik
from kwik_teach.course.trials import Trial, WrongAnswerError, apart
from kwik_teach.studies.kwik.version_spaces import optimal_bound
from kwik_teach.studies.since_2009.trade_offs import eluder_dimension


def independent_inputs(answer: Any, rng: Generator) -> None:
    cases: list[tuple[Any, list[int]]] = [
        ([[0, 1]], []),
        ([[0, 0], [0, 1]], []),
        ([[0, 0], [1, 1]], [0]),
        ([[0, 0], [1, 0], [1, 1]], [0]),
        ([[0, 1], [0, 2], [1, 0]], [0]),
        ([[0, 0, 0], [0, 1, 1], [1, 0, 1]], [0, 1]),
        ([[0, 0, 0], [1, 0, 0], [2, 0, 0], [1, 0, 1], [2, 1, 0]], [0]),
        ([[0, 0], [1, 0], [0, 1]], [0]),  # the pair are not neighbours
        ([[1, 0], [2, 1]], [0]),  # two outputs differ, and neither is 0
        ([[0, 1, 0], [1, 0, 1]], [0, 1]),  # the outputs that were seen are the same, but in another order
        ([[0, 1], [0, 1], [1, 0]], [0]),  # a hypothesis is listed twice
        ([[0, 0], [0, 1], [1, 1]], [0, 0]),  # or an input is
    ]
    fixed = np.random.default_rng(2009)
    for n, source in [(n, fixed) for n in (1, 2, 2, 3, 5) * 4] + [(2, rng), (3, rng)]:
        cases.append((source.integers(3, size=(6, 5)), source.permutation(5)[:n].tolist()))
    for rows, seen in cases:
        table = np.array(rows)
        Trial(answer, table=table, seen=seen).expect(*_independence(table, seen))


def _independence(table: np.ndarray, seen: list[int]) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """The right answer, and what each misconception would give."""
    differ = table[:, None] != table
    agreed = ~differ[:, :, seen].any(axis=2)
    disputed = differ.any(axis=(0, 1))
    disputed[seen] = False
    from_the_first = differ[0, agreed[0]].any(axis=0)
    return differ[agreed].any(axis=0), {
        "The two hypotheses must agree on all the inputs seen.": disputed,
        "Any two hypotheses may be the pair. The first row need not be one of them.": from_the_first,
    }


def guess_or_pass(answer: Any, rng: Generator) -> None:
    for N in (4, 16, 63, 80):  # fixed, so that every seed gives the same verdict
        if (bottoms := _worst_game(answer, N)) > 2 * math.sqrt(N):
            _, allowed = apart(bottoms, 2 * math.sqrt(N))
            raise WrongAnswerError(
                f"With N = {N} an adversary can draw {bottoms} ⊥s, and 2√N is only {allowed}. "
                + _advice(answer, N)
            )


def _advice(answer: Any, N: int) -> str:
    for zeros, minority in (1, 0), (N - 1, 1):
        guess = Trial(answer, zeros=zeros, ones=N - zeros, N=N, mistakes=0).result
        if guess is not kwik.BOTTOM and guess == minority:
            return (
                f"With zeros = {zeros} and ones = {N - zeros} you guess {minority}. "
                "If that is your mistake, how many hypotheses survive it?"
            )
    return (
        "Before the mistake, a ⊥ might remove just the minority. After it, a ⊥ might remove just one. "
        "So how small should the minority be when you guess?"
    )


def _worst_game(answer: Any, N: int) -> int:
    @cache
    def bottoms(alive: int, mistakes: int) -> int:
        options = [0]
        for zeros in range(alive + 1):
            votes = zeros, alive - zeros
            trial = Trial(answer, zeros=zeros, ones=votes[1], N=N, mistakes=mistakes)
            guess = trial.result
            if 0 in votes:
                output = int(zeros == 0)
                trial.require(
                    np.array_equal(guess, output), f"The survivors all say {output}, so predict {output}."
                )
            elif guess is kwik.BOTTOM:
                options += [1 + bottoms(count, mistakes) for count in votes]
            else:
                trial.require(trial.numbers() in (0, 1), "Return 0, 1 or kwik.BOTTOM.")
                trial.require(not mistakes, "The survivors disagree, so that could be a second mistake.")
                options += [bottoms(votes[int(guess)], 0), bottoms(votes[1 - int(guess)], 1)]
        return max(options)

    return bottoms(N, 0)


def sampling_misses(answer: Any, rng: Generator) -> None:
    priors = [[0.7, 0.3], [1.0], [0.5, 0.5], [0.2, 0.5, 0.3], [0.98, 0.01, 0.01], [0.9998, 0.0001, 0.0001]]
    for n, source in [(6, rng), (40, np.random.default_rng(2009))]:
        priors.append(((1 + source.multinomial(1000 - n, source.dirichlet(np.ones(n)))) / 1000).tolist())
    for prior in map(np.array, priors):
        right = (np.outer(prior, prior) / np.add.outer(prior, prior)).sum() - 0.5  # less the terms with i = j
        likeliest_first = np.sort(prior)[::-1] @ np.arange(len(prior))
        slips = {
            "Count only the empty doors, and not the one with the prize.": right + 1,
            "That is 1/2 too much. Did your sum pair each door with itself?": right + 0.5,
            "That is half of the answer. Either door of a pair may be the one with the prize.": right / 2,
            "That is the cost of taking the likeliest door first. Sampling picks at random.": likeliest_first,
        }
        Trial(answer, prior=prior).expect(right, slips)


def eluding_class(answer: Any, rng: Generator) -> None:
    trial = Trial(answer)
    try:
        rows = len(trial.result)
    except TypeError:
        trial.fail("It should be a table, with a row for each hypothesis.")
    trial.require(1 <= rows <= 32, f"It should have from 1 to 32 rows, but it has {rows}.")
    table = trial.numbers((rows, 8))
    for h, x in np.argwhere(~np.isin(table, (0, 1))):
        trial.fail(f"Every output should be 0 or 1, but table[{h}, {x}] is {apart(table[h, x], 1)[0]}.")
    dimension = eluder_dimension(table)
    trial.require(dimension == 8, f"Its eluder dimension is only {dimension}, and it must be 8.")
    bound = optimal_bound(table)
    trial.require(
        bound <= 6,
        f"Its eluder dimension is 8, but an adversary can force {bound} ⊥s, and only 6 are allowed.",
    )


TASKS = [independent_inputs, guess_or_pass, sampling_misses, eluding_class]
