"""What an exercise's examiner is written with: one trial of an answer, and the ways that it can be wrong."""

import contextlib
import copy
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from typing import Any, NamedTuple, NoReturn

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from kwik_teach.course.limits import LimitReached
from kwik_teach.course.tracing import explain
from kwik_teach.mdp import FiniteMDP

Examiner = Callable[[Any, np.random.Generator], None]

DECIMALS, MOST_DIGITS = 4, 17  # that an array is usually shown with, and that tell any two floats apart
LONGEST_LIST = 1500  # characters that are shown


class WrongAnswerError(Exception):
    """The answer is wrong, for the reason given, in words meant for the student."""

    suspects: Sequence[str] = ()  # the hints of the slips that would give this result on this one case


class Part(NamedTuple):
    """A share of a homework task's points, which an answer earns by passing one examiner.

    Args:
        task: the name that the student defines.
        points: what the part is worth.
        examine: its examiner.
        about: a few words for the student's letter, on what the part tests.
    """

    task: str
    points: float
    examine: Examiner
    about: str = ""


class Trial:
    """One call of an answer. The keywords name its arguments in feedback; they are passed in order, as copies."""

    def __init__(self, answer: Callable[..., Any], /, **case: Any) -> None:
        self.answer, self.case = answer, case
        try:
            self.result = answer(*copy.deepcopy(list(case.values())))
        except NotImplementedError:
            raise
        except LimitReached as stop:
            stop.add_note(self._given())
            raise
        except Exception as error:
            raise WrongAnswerError(f"{self._given()}your code {explain(error)}") from None
        if self.result is None:
            self.fail(
                "That is what a function gives if it ends without reaching a `return`. Is a `return` missing?"
            )

    def fail(self, reason: str) -> NoReturn:
        """Reject the answer, showing the case and what it returned."""
        raise self._rejection(reason, DECIMALS)

    def require(self, condition: Any, reason: str) -> None:
        """Reject the answer unless the condition holds."""
        if not condition:
            self.fail(reason)

    def numbers(self, shape: tuple[int, ...] = ()) -> np.ndarray:
        """The result as floats of this shape, whether it came as a list, an array or a number of any type."""
        try:
            values = np.asarray(self.result, float)
        except (TypeError, ValueError, OverflowError):
            self.fail("That is not a number or an array of numbers.")
        wanted = f"It should have shape {shape}" if shape else "It should be one number"
        self.require(values.shape == shape, f"{wanted}, but it has shape {values.shape}.")
        return values

    def pair(self, reason: str) -> tuple[np.ndarray, np.ndarray]:
        """The result as two arrays of floats, of any shapes. Anything else is rejected, for this reason."""
        try:
            first, second = (np.array(part, float) for part in self.result)
        except (TypeError, ValueError, OverflowError):
            self.fail(reason)
        return first, second

    def expect(
        self, right: ArrayLike, slips: Mapping[str, ArrayLike] | None = None, tolerance: float = 1e-6
    ) -> None:
        """Require the right numbers. `slips` maps a hint to the numbers that its misconception would give.

        The student gets a hint only if the examiner's cases, taken together, single it out. See `hints.py`.
        """
        comparison = Comparison(self, self.numbers(np.shape(right)), right, slips or {}, tolerance)
        if (collected := _collected.get()) is not None:
            collected.append(comparison)
        elif not comparison.matches(right):
            error = self._rejection(*comparison.difference())
            error.suspects = [hint for hint, slip in comparison.slips.items() if comparison.matches(slip)]
            raise error

    def _rejection(self, reason: str, decimals: int) -> WrongAnswerError:
        return WrongAnswerError(
            f"{self._given()}your function returned{_block(self.result, decimals)}{reason}"
        )

    def _given(self) -> str:
        shown, exact = (
            "\n".join(_named(name, describe(value, decimals)) for name, value in self.case.items())
            for decimals in (DECIMALS, 10)
        )
        return "Given" + " (rounded here)" * (shown != exact) + _block(shown) if self.case else ""


class Comparison(NamedTuple):
    """What one call of `Trial.expect` was given, and the numbers that the answer returned."""

    trial: Trial
    values: np.ndarray
    right: ArrayLike
    slips: Mapping[str, ArrayLike]
    tolerance: float

    def matches(self, other: ArrayLike) -> bool:
        return np.shape(other) == self.values.shape and bool(self._close(other).all())

    def _close(self, other: ArrayLike) -> np.ndarray:
        return np.isclose(self.values, np.asarray(other, float), self.tolerance, self.tolerance)

    def difference(self) -> tuple[str, int]:
        """How the values are wrong, and the number of decimals that it takes to see that."""
        right, wrong = np.asarray(self.right, float), ~self._close(self.right)
        place = tuple(np.argwhere(wrong)[0].tolist())
        yours, ours = float(self.values[place]), float(right[place])
        decimals = next(
            (d for d in range(DECIMALS, MOST_DIGITS) if _look_different(yours, ours, d)), MOST_DIGITS
        )
        reason = f"but the right answer is{_block(self.right, decimals)}"
        if right.size > 1:
            shown, due = apart(yours, ours, 5)
            reason += (
                f"The first entry that is wrong is {list(place)}: you have {shown}, and it should be {due}.\n"
            )
        if np.isclose(self.values, right, 1e-3, 0).all():
            error, allowed = apart(abs(yours - ours), self.tolerance * (1 + abs(ours)), 2)
            rule = f"{self.tolerance:g} × (1 + {abs(ours):.3g}) = {allowed}"
            reason += f"That is close, but it is out by {error}. The check allows {rule}.\n"
        return reason, decimals


_collected: ContextVar[list[Comparison] | None] = ContextVar("comparisons", default=None)


@contextlib.contextmanager
def collecting() -> Iterator[list[Comparison]]:
    """Inside the block, `expect` rejects no numbers. It adds to this list, and the examiner goes on."""
    collected: list[Comparison] = []
    token = _collected.set(collected)
    try:
        yield collected
    finally:
        _collected.reset(token)


def apart(first: float, second: float, digits: int = 3) -> tuple[str, str]:
    """Two numbers as text, with at least so many digits, and with enough to show any difference between them."""
    for d in range(digits, MOST_DIGITS + 1):
        if f"{first:.{d}g}" != f"{second:.{d}g}":
            digits = d
            break
    return f"{first:.{digits}g}", f"{second:.{digits}g}"


def not_a_prediction(prediction: Any, error: float) -> str:
    """What to tell a learner whose prediction, with this error from the referee, is no number. Otherwise nothing."""
    if prediction is None:
        return "Is a `return` missing? To say ⊥, return `kwik.BOTTOM`."
    if isinstance(prediction, str):
        return "Return a number or, to say ⊥, `kwik.BOTTOM`."
    return "A prediction must be one finite number, or `kwik.BOTTOM`." if np.isinf(error) else ""


def describe(value: Any, decimals: int = DECIMALS) -> str:
    """A value as a student should see it: rounded, and with a small MDP spelled out."""
    if isinstance(value, FiniteMDP) and value.n_states <= 6:
        return "\n  ".join([repr(value), *_spelled_out(value, decimals)])
    if isinstance(value, float):
        return f"{value:.{decimals + 2}g}"
    is_a_list = type(value) in (tuple, list)
    if is_a_list and any(isinstance(part, FiniteMDP) or getattr(part, "ndim", 0) > 1 for part in value):
        return "\nand\n".join(describe(part, decimals) for part in value)
    with np.printoptions(precision=decimals, suppress=True, threshold=100, legacy="1.25"):
        text = str(value)
    return f"{text[:LONGEST_LIST]} ..." if is_a_list and len(text) > LONGEST_LIST else text


def _spelled_out(mdp: FiniteMDP, decimals: int) -> Iterator[str]:
    T = (mdp.T.toarray() if sparse.issparse(mdp.T) else mdp.T).reshape(*mdp.rewards.shape, -1)
    for s, a in np.ndindex(mdp.rewards.shape):
        if not mdp.is_terminal[s]:
            pays, moves = f"{mdp.rewards[s, a]:.{decimals}g}", describe(T[s, a], decimals)
            yield f"state {s}, action {a}: pays {pays}, moves by {moves}"
    yield from (f"state {s} is terminal" for s in mdp.terminal)
    if mdp.start[0] != 1:
        yield f"the first state is drawn from {describe(mdp.start, decimals)}"


def _look_different(first: float, second: float, decimals: int) -> bool:
    """Whether they do when shown alone, and in an array, which may or may not have powers of ten."""
    forms = f".{decimals + 2}g", f".{decimals}f", f".{decimals}e"
    return all(format(first, form) != format(second, form) for form in forms)


def _named(name: str, text: str) -> str:
    """`name = text`, with the rows of an array lined up."""
    return f"{name} = " + text.replace("\n\n", "\n").replace("\n", "\n" + " " * (len(name) + 3))


def _block(value: Any, decimals: int = DECIMALS) -> str:
    return f"\n{textwrap.indent(describe(value, decimals), '    ')}\n"
