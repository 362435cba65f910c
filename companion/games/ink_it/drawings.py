"""Knows a drawing again after it was moved, turned, half covered or misread.

Places are complex numbers, so that turning and scaling are one multiplication.
"""

import itertools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from companion.games.ink_it.observations import SeenDrawing

_SAME_MARK_SIDES = 0.04  # 4 mm on a 10 cm sheet: perspective, but not a second attempt by hand
_VERY_SAME_MARK_SIDES = 0.018  # one impression, read twice
_SAME_SPOT_SIDES = 0.025  # the same, with the error of the paper's outline
_SAME_SPOT_ON_A_PILE_SIDES = 0.07
_MOST_ZOOM = 0.15  # from one side of the view to the other, under a tilted camera
_SAME_PLACE_SIDES = 0.15
_NEW_INK = 1.04  # growth of the inked area: a small stamp added to five large ones
_SAME_INK = 0.12  # how far the inked area of one drawing wanders with light and place
_SAME_PAPER = 0.12  # a greater difference of side means that an edge was hidden or guessed
_UNMISTAKABLE_MARKS = 4  # so many in one arrangement are the same drawing, wherever the edges
_MOST_MARKS_TRIED = 7  # bounds the search on a sheet full of ink

Mark = tuple[str, complex]


@dataclass(frozen=True)
class Drawing:
    corners: tuple[complex, ...]
    marks: tuple[Mark, ...]
    ink: float  # the inked area, as the side of a square

    @classmethod
    def of(cls, seen: SeenDrawing) -> "Drawing":
        corners = tuple(complex(x, y) for x, y in seen.corners)
        marks = tuple((each.stamp, complex(each.x, each.y)) for each in seen.impressions)
        return cls(corners, marks, seen.ink)

    @property
    def centre(self) -> complex:
        return sum(self.corners) / len(self.corners)

    @property
    def stamps(self) -> set[str]:
        return {stamp for stamp, _ in self.marks}

    @property
    def side(self) -> float:
        return sum(abs(corner - self.centre) for corner in self.corners) / 8**0.5

    def may_be_a_recount_of(self, other: "Drawing") -> bool:
        """As much ink of the same stamps in the same place, wherever the marks were put in it."""
        is_as_much = abs(_growth(other, self) - 1) < _SAME_INK
        return self.lies_at(other) and self.stamps == other.stamps and is_as_much

    def lies_at(self, other: "Drawing") -> bool:
        return abs(self.centre - other.centre) < _SAME_PLACE_SIDES * other.side


@dataclass(frozen=True)
class Likeness:
    known: int
    has_new_ink: bool


def recognise(
    seen: Sequence[Drawing], known: Sequence[Drawing], gone: Collection[Drawing] = ()
) -> dict[int, Likeness]:
    """Maps places in `seen` to the known drawings that they are, each used once.

    One that is `gone` from the table must come back exactly: late in a game, with one or two
    impressions to a sheet, some new drawing is always roughly like one of the twenty before.
    """
    candidates = []
    for (place, new), (number, old) in itertools.product(enumerate(seen), enumerate(known)):
        shared = _shared_marks(old, new)
        if _is_very_same(old, new, shared, is_gone=old in gone):
            shared = len(new.marks)
        elif old in gone:
            continue
        has_new_ink = _compare(old, new, shared)
        if has_new_ink is not None:
            unshared = len(old.marks) + len(new.marks) - 2 * shared
            rank = (has_new_ink, unshared, abs(new.centre - old.centre), -number)
            candidates.append((rank, place, Likeness(number, has_new_ink)))
    found: dict[int, Likeness] = {}
    for _, place, likeness in sorted(candidates, key=lambda candidate: candidate[0]):
        if place not in found and all(likeness.known != other.known for other in found.values()):
            found[place] = likeness
    return found


def _is_very_same(old: Drawing, new: Drawing, shared: int, is_gone: bool) -> bool:
    """By the marks alone, since on a pile the paper's edges are those of several sheets."""
    count = len(new.marks)
    if is_gone and not _is_placed_alike(old, new):
        return False
    is_whole = sorted(stamp for stamp, _ in old.marks) == sorted(stamp for stamp, _ in new.marks)
    if count < 2:
        return is_whole and shared == count and new.lies_at(old)
    if count == 2 and not (is_whole and (shared == 2 or not is_gone)):
        return False  # two marks fit any two that are as far apart
    if not is_whole and shared < count:
        return False
    moves = _moves_by_marks(old, new)
    return any(_count_shared(old, new, *move, _VERY_SAME_MARK_SIDES) == count for move in moves)


def _is_placed_alike(old: Drawing, new: Drawing) -> bool:
    """On the paper. The more marks agree, the more a pile's edges are allowed to mislead."""
    count = len(new.marks)
    if count >= _UNMISTAKABLE_MARKS and abs(new.side / old.side - 1) > _SAME_PAPER:
        return True
    reach = _SAME_SPOT_SIDES if count < _UNMISTAKABLE_MARKS else _SAME_SPOT_ON_A_PILE_SIDES
    return any(_count_shared(old, new, *move, reach) == count for move in _moves_by_paper(old, new))


def _growth(old: Drawing, new: Drawing) -> float:
    """Of the inked area. Where the paper has grown or shrunk too, that may be perspective."""
    if not old.ink:
        return 1.0
    growth, zoom = new.ink / old.ink, new.side / old.side
    zooms = (1, zoom) if abs(zoom - 1) < _MOST_ZOOM else (1,)
    return min(((growth / each) ** 2 for each in zooms), key=lambda ratio: abs(ratio - 1))


def _compare(old: Drawing, new: Drawing, shared: int) -> bool | None:
    """Whether `new` is `old` with more ink, or None if it is another drawing."""
    growth, is_in_place = _growth(old, new), new.lies_at(old)
    if not old.marks or not new.marks:  # pen marks alone
        return None if old.marks or new.marks else False
    if shared == len(new.marks):  # all of it, or the part that still shows
        return False if shared >= min(2, len(old.marks)) else None
    if shared == len(old.marks) and growth > _NEW_INK and (is_in_place or shared > 1):
        return True
    is_mostly_shared = shared >= len(old.marks) / 2 and (
        is_in_place or (shared > 1 and old.stamps == new.stamps)
    )
    if is_mostly_shared and abs(growth - 1) < _SAME_INK:
        return False  # the same ink, counted another way
    return True if is_in_place and shared >= max(2, len(old.marks) - 1) and growth > 1 else None


def _shared_marks(old: Drawing, new: Drawing) -> int:
    if not old.stamps & new.stamps:
        return 0
    by_paper = max(_count_shared(old, new, *move) for move in _moves_by_paper(old, new))
    fewest = 2 if abs(new.side / old.side - 1) > _SAME_PAPER else _UNMISTAKABLE_MARKS
    possible = min(len(old.marks), len(new.marks))
    if by_paper == possible or possible < fewest:
        return by_paper
    by_marks = max((_count_shared(old, new, *m) for m in _moves_by_marks(old, new)), default=0)
    return max(by_paper, by_marks if by_marks >= fewest else 0)


def _moves_by_paper(old: Drawing, new: Drawing) -> Iterator[tuple[complex, complex]]:
    """The turns and shifts that could lay the old paper on the new: none, or one for each side."""
    yield 1, 0
    spokes = [corner - old.centre for corner in old.corners]
    for first in range(len(new.corners)):
        corners = new.corners[first:] + new.corners[:first]
        turn = sum(
            (corner - new.centre) * spoke.conjugate()
            for corner, spoke in zip(corners, spokes, strict=True)
        ) / sum(abs(spoke) ** 2 for spoke in spokes)
        yield turn, new.centre - turn * old.centre


def _moves_by_marks(old: Drawing, new: Drawing) -> Iterator[tuple[complex, complex]]:
    """The turns and shifts that lay two old marks on two new ones of the same stamps."""
    new_pairs = list(itertools.permutations(new.marks[:_MOST_MARKS_TRIED], 2))
    for (stamp_a, a), (stamp_b, b) in itertools.combinations(old.marks[:_MOST_MARKS_TRIED], 2):
        for (stamp_c, c), (stamp_d, d) in new_pairs:
            is_alike = stamp_a == stamp_c and stamp_b == stamp_d
            if is_alike and abs(abs(d - c) - abs(b - a)) < _MOST_ZOOM * abs(b - a):
                turn = (d - c) / (b - a)
                yield turn, c - turn * a


def _count_shared(
    old: Drawing, new: Drawing, turn: complex, shift: complex, sides: float = _SAME_MARK_SIDES
) -> int:
    reach = sides * old.side
    spare = list(new.marks)
    for stamp, place in old.marks:
        moved = place * turn + shift
        twin = next((m for m in spare if m[0] == stamp and abs(m[1] - moved) < reach), None)
        if twin:
            spare.remove(twin)
    return len(new.marks) - len(spare)
