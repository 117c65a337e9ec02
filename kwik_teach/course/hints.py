"""Choose the hint for a wrong answer. One case proves little, since different slips often give the same number."""

from collections.abc import Sequence

import numpy as np

from kwik_teach.course.trials import Comparison

SEVERAL = 2  # the fewest wrong results that a slip must explain


def singled_out(suspects: Sequence[str], comparisons: Sequence[Comparison]) -> str:
    """The one hint whose slip explains the answer's results, or nothing if there are none or several."""
    left = [hint for hint in suspects if _explains(hint, [c for c in comparisons if hint in c.slips])]
    return left[0] if len(left) == 1 else ""


def _explains(hint: str, comparisons: list[Comparison]) -> bool:
    """The slip gives every wrong result, and the answer goes wrong in at least half of the cases where it would."""
    wrong = [c for c in comparisons if not c.matches(c.right)]
    telling = [c for c in comparisons if not np.array_equal(c.slips[hint], c.right)]
    avoided = [c for c in telling if not c.matches(c.slips[hint])]
    return all(c.matches(c.slips[hint]) for c in wrong) and len(wrong) >= max(SEVERAL, len(avoided))
