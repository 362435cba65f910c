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
# So all its odds may be too high or too low together: by this factor, with these chances.
_COMMON_ERROR, _CHANCES = 8, (0.15, 0.7, 0.15)  # too high, right, too low
# With no kit the stamps are a guess. This widens that factor, and divides the odds of wrong ink.
UNTAUGHT_DOUBT = 12


def count_distribution(probabilities: Sequence[float], doubt: float = 1) -> Array:
    """How likely it is that 0, 1, 2... impressions are real: a mixture of Poisson binomials."""
    mixture, error = np.zeros(len(probabilities) + 1), _COMMON_ERROR * doubt
    for factor, chance in zip((1 / error, 1, error), _CHANCES, strict=True):
        distribution = np.array([chance])
        for each in probabilities:
            odds = np.array([1 - each, factor * each])
            distribution = np.convolve(distribution, odds / odds.sum())
        mixture += distribution
    return mixture


def count_reached(distribution: Array, probability: float) -> int:
    """The highest count that is reached with more than that probability."""
    return int(np.count_nonzero(distribution[::-1].cumsum() > probability)) - 1
