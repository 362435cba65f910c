"""Compares two readings of sheets: where they lie, and which impressions they have in common.

Points are complex numbers, so that turning and scaling are one multiplication.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

import cv2
import numpy as np

from companion.games.ink_it.observations import SeenSheet

# Lengths are shares of a sheet's side, so 0.01 is about a millimetre.
_READ_TWICE_SIDES = 0.025  # between two readings of one impression
_SIMILAR_SIDES = 0.04  # the same, where the sheet is partly hidden or its edges are uncertain
_SAME_PLACE_SIDES = 0.15  # how far a bump or a sleeve shifts a sheet
_MOST_ZOOM = 0.15  # from one side of the view to the other, under a tilted camera
_NEW_INK = 1.04  # growth of the inked area: a small stamp added to five large ones
_SAME_INK = 0.12  # how far the inked area of one drawing varies with the light
_MOST_IMPRESSIONS_TRIED = 7  # bounds the search on a sheet full of ink
_UNIT_SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)], np.float32)

_Stamped = tuple[str, complex]  # an impression's stamp and centre


def lies_at(sheet: SeenSheet, earlier: SeenSheet) -> bool:
    return math.dist(sheet.centre, earlier.centre) < _SAME_PLACE_SIDES * _side(earlier)


def is_same_drawing(sheet: SeenSheet, earlier: SeenSheet) -> bool:
    """Whether every impression is where it was on the paper, more exactly than a hand can copy."""
    is_alike = sheet.count == earlier.count and sheet.is_blank == earlier.is_blank
    return is_alike and shared_on_paper(sheet, earlier, _READ_TWICE_SIDES) == sheet.count


def has_ink_added(sheet: SeenSheet, earlier: SeenSheet) -> bool:
    """More impressions in the same amount of ink would only be another way of counting it."""
    return (
        sheet.count > earlier.count > 0
        and _ink_growth(sheet, earlier) > _NEW_INK
        and shared_on_paper(sheet, earlier, _READ_TWICE_SIDES) == earlier.count
    )


def has_as_much_ink(sheet: SeenSheet, earlier: SeenSheet) -> bool:
    return abs(_ink_growth(sheet, earlier) - 1) < _SAME_INK


def shared_on_paper(sheet: SeenSheet, earlier: SeenSheet, sides: float = _SIMILAR_SIDES) -> int:
    """How many impressions are at the same spot on both papers, whichever way up they lie."""
    now, before = _on_paper(sheet), _on_paper(earlier)
    return max(_count_shared(now, before, 1j**quarters, 0, sides) for quarters in range(4))


def shared_anywhere(sheet: SeenSheet, earlier: SeenSheet) -> int:
    """The same without trusting the paper's edges, which on a pile are those of several sheets."""
    now, before = _in_view(sheet), _in_view(earlier)
    reach = _SIMILAR_SIDES * _side(earlier)
    counts = (_count_shared(now, before, *move, reach) for move in _alignments(now, before))
    return max([shared_on_paper(sheet, earlier), *counts])


def _side(sheet: SeenSheet) -> float:
    return sum(math.dist(corner, sheet.centre) for corner in sheet.corners) / math.sqrt(8)


def _ink_growth(sheet: SeenSheet, earlier: SeenSheet) -> float:
    """The ratio of the shares of the paper that bear ink."""
    now, before = (each.drawing.ink / _side(each) for each in (sheet, earlier))
    return (now / before) ** 2 if before else math.inf


def _in_view(sheet: SeenSheet) -> list[_Stamped]:
    return [(each.stamp, complex(each.x, each.y)) for each in sheet.drawing.impressions]


@lru_cache(maxsize=128)  # the sheets that a game remembers
def _on_paper(sheet: SeenSheet) -> list[_Stamped]:
    """With the perspective removed, on a square of side 1 around the origin."""
    matrix = cv2.getPerspectiveTransform(np.array(sheet.corners, np.float32), _UNIT_SQUARE)
    impressions = sheet.drawing.impressions
    projected = (matrix @ (each.x, each.y, 1) for each in impressions)
    return [
        (each.stamp, complex(x / w, y / w))
        for each, (x, y, w) in zip(impressions, projected, strict=True)
    ]


def _alignments(
    now: Sequence[_Stamped], before: Sequence[_Stamped]
) -> Iterator[tuple[complex, complex]]:
    """Each turn and shift that lays two earlier impressions on two of the same stamps."""
    pairs_now = list(itertools.permutations(now[:_MOST_IMPRESSIONS_TRIED], 2))
    for (stamp_a, a), (stamp_b, b) in itertools.combinations(before[:_MOST_IMPRESSIONS_TRIED], 2):
        for (stamp_c, c), (stamp_d, d) in pairs_now:
            is_alike = stamp_a == stamp_c and stamp_b == stamp_d
            if is_alike and abs(abs(d - c) - abs(b - a)) < _MOST_ZOOM * abs(b - a):
                turn = (d - c) / (b - a)
                yield turn, c - turn * a


def _count_shared(
    now: Sequence[_Stamped], before: Sequence[_Stamped], turn: complex, shift: complex, reach: float
) -> int:
    unmatched = list(now)
    for stamp, centre in before:
        moved = centre * turn + shift
        near = (each for each in unmatched if each[0] == stamp and abs(each[1] - moved) < reach)
        if twin := next(near, None):
            unmatched.remove(twin)
    return len(now) - len(unmatched)
