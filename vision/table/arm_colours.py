"""Tells two players' arms apart by their skin and sleeves, where their seats are too close to.

A cuff, a stripe or a shadow gives part of an arm several colours. So each part keeps a range, and
two arms differ only where their ranges lie well apart.
"""

from collections.abc import Sequence
from itertools import takewhile
from typing import TypeAlias

import numpy as np

from vision.types import Array

# For each part from the fingertips on: the low, then the high, of its brightness, redness and
# blueness, in hundredths of log brightness.
ArmColours: TypeAlias = tuple[tuple[int, ...], ...]

_PART_WIDTHS, _MOST_PARTS = 0.1, 5
_RANGE = (15, 85)  # percentiles
_FROM_BGR = np.array([[0, 0, 1], [1, -1, -1], [0, 1, 0]])
_WELL_APART = np.array([30, 8, 8])  # a lamp at one side changes brightness more than hue


def colours_along(levels: Array, from_tip: Array) -> ArmColours:
    """Of the parts that are wholly in view.

    For each of an arm's pixels, `levels` is its log colour less the table's usual one, so that a
    change of light cancels, and `from_tip` is its distance in widths of the picture.
    """
    colours, parts = 100 * levels @ _FROM_BGR, (from_tip / _PART_WIDTHS).astype(int)
    in_view = (colours[parts == part] for part in range(min(_MOST_PARTS, parts.max())))
    ranges = (np.percentile(each, _RANGE, axis=0) for each in takewhile(len, in_view))
    return tuple(tuple(map(round, each.ravel().tolist())) for each in ranges)


def joined(looks: Sequence[ArmColours]) -> ArmColours:
    """Several looks at one arm: each part's range takes in all of theirs."""
    parts = []
    for part in range(max(map(len, looks), default=0)):
        ranges = np.array([look[part] for look in looks if len(look) > part])
        parts.append((*ranges[:, :3].min(axis=0).tolist(), *ranges[:, 3:].max(axis=0).tolist()))
    return tuple(parts)


def differ(one: ArmColours, other: ArmColours) -> bool:
    """In two parts at least, since one may hold a piece or wear a watch."""
    gaps = (
        np.maximum(np.subtract(a[:3], b[3:]), np.subtract(b[:3], a[3:]))
        for a, b in zip(one, other, strict=False)
    )
    return sum(bool((gap > _WELL_APART).any()) for gap in gaps) >= 2
