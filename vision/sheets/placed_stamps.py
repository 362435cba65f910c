"""Finds one drawing's impressions in another, by their stamps and places alone."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from vision.types import Homography

_MOST_ZOOM = 0.15  # perspective changes a drawing's size by less, across the table
_SAME_PLACE = 0.25  # in sizes of the stamp
_ANCHORS = 4  # pairs of impressions to try, since one of a pair may be hidden or misread
_ALL_MUST_MATCH = 3  # of more impressions than this, one may be misread


class PlacedStamp(NamedTuple):
    """An impression, in the picture's pixels."""

    stamp: str
    x: float
    y: float
    size: float  # the root of its area

    @property
    def place(self) -> complex:
        return complex(self.x, self.y)


def least_to_match(impressions: int) -> int:
    return max(2, impressions - (impressions > _ALL_MUST_MATCH))


def share_a_place(one: Sequence[PlacedStamp], other: Sequence[PlacedStamp]) -> bool:
    return any(abs(a.place - b.place) < _SAME_PLACE * a.size for a in one for b in other)


def motions_between(
    one: Sequence[PlacedStamp], other: Sequence[PlacedStamp]
) -> Iterator[Homography]:
    """Each turn and shift that lays the first on the second. A lone stamp has none."""
    least = least_to_match(min(len(one), len(other)))
    if (Counter(m.stamp for m in one) & Counter(m.stamp for m in other)).total() < least:
        return
    anchors = sorted(combinations(one, 2), key=lambda pair: -abs(pair[0].place - pair[1].place))
    found = set()
    for a, b in anchors[:_ANCHORS]:
        for c, d in permutations(other, 2):
            if (a.stamp, b.stamp) != (c.stamp, d.stamp) or a.place == b.place:
                continue
            turn = (d.place - c.place) / (b.place - a.place)
            shift = c.place - turn * a.place
            if abs(abs(turn) - 1) > _MOST_ZOOM:
                continue
            pairs = frozenset(
                (mark, twin)
                for mark in one
                for twin in other
                if mark.stamp == twin.stamp
                and abs(turn * mark.place + shift - twin.place) < _SAME_PLACE * mark.size
            )
            if len({twin for _, twin in pairs}) >= least and pairs not in found:
                found.add(pairs)
                yield np.array(
                    [
                        [turn.real, -turn.imag, shift.real],
                        [turn.imag, turn.real, shift.imag],
                        [0, 0, 1],
                    ]
                )
