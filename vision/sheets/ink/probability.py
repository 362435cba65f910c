"""From the chance that each impression is real to what Umpi says of a sheet's count.

Every threshold on a probability stands here, for commands and games alike.
"""

from collections.abc import Sequence

import numpy as np

from vision.sheets.results import SheetFoul
from vision.types import Array

LIKELY = 0.5  # an impression is counted, and a count over the limit is asked about
VERY_LIKELY = 0.9  # a count over the limit is called
SURE = 0.75  # that a count which could be called is exact
# Wrong ink is an accusation. A drag and a pen are questions, but are put only where they are plain.
FLAGGED = {SheetFoul.WRONG_INK: 0.75, SheetFoul.SMEAR: 0.75, SheetFoul.FOREIGN_MARK: 0.6}

# The errors on one sheet have one cause, as when a blot that fits no stamp is filled with several.
# So all its odds may be too high or too low together: by each of these factors, with that chance.
_COMMON_ERRORS = {1 / 8: 0.15, 1: 0.7, 8: 0.15}


def count_distribution(probabilities: Sequence[float]) -> Array:
    """How likely it is that 0, 1, 2... of some impressions are real.

    It is a mixture of Poisson binomials, one for each of `_COMMON_ERRORS`.
    """
    mixture = np.zeros(len(probabilities) + 1)
    for factor, chance in _COMMON_ERRORS.items():
        distribution = np.array([chance])
        for each in probabilities:
            odds = np.array([1 - each, factor * each])
            distribution = np.convolve(distribution, odds / odds.sum())
        mixture += distribution
    return mixture


def count_reached(distribution: Array, probability: float) -> int:
    """The highest count that is reached with more than that probability."""
    return int(np.count_nonzero(distribution[::-1].cumsum() > probability)) - 1
