"""Tells old sheets from new ones by what was on the table before."""

from collections.abc import Sequence

import cv2
import numpy as np

from companion.games.ink_it.drawings import Drawing, Likeness, recognise
from vision.sheets.results import Sheet
from vision.table.stillness import Glimpse
from vision.types import Outline, Picture

_WIDTH_PX = 320  # about 2 mm a pixel, which still shows the line of an outline stamp
_UNDISTURBED_SHARE = 0.0001  # of the view: eight pixels, a quarter of the smallest stamp
_MOST_CHANGED = 0.15  # of an impression's area: a new outline stamp changes twice that


class OldSheets:
    """It lives as long as the eye. After a restart, only the drawings' marks tell."""

    def __init__(self) -> None:
        self._gone: set[Drawing] = set()
        self._retired: set[Drawing] = set()
        self._last_seen: dict[Drawing, Drawing | None] = {}  # each with the known one that it was
        self._turn_drawn: int | None = None
        self._discovery: tuple[int, Glimpse] | None = None  # a turn, and its table as it was left
        self._is_disturbed = False

    def recognise(
        self, seen: Sequence[Drawing], known: Sequence[Drawing], is_drawing: bool
    ) -> tuple[dict[int, Likeness], list[int]]:
        """Also lists the strangers that came just as earlier turns' sheets were tidied away.

        A missing drawing is taken to be cleared away, except in discovery, when cards hide some.
        """
        found = recognise(seen, known, self._gone)
        self._add_recounted(found, seen, known)
        missing = set(known) - {known[likeness.known] for likeness in found.values()}
        was_tidied = is_drawing and bool((missing - self._gone) & self._retired)
        strangers = [
            place
            for place, drawing in enumerate(seen)
            if place not in found and not any(drawing.lies_at(other) for other in self._last_seen)
        ]
        self._gone = missing if is_drawing else self._gone & missing
        self._last_seen = {
            drawing: known[found[place].known] if place in found else None
            for place, drawing in enumerate(seen)
        }
        if not is_drawing:
            self._retired = set(known)
        return found, strangers if was_tidied else []

    def _add_recounted(
        self, found: dict[int, Likeness], seen: Sequence[Drawing], known: Sequence[Drawing]
    ) -> None:
        """A tangle on an old sheet may be read another way after a bump, or in another light."""
        for last, original in self._last_seen.items():
            if original not in self._retired or original not in known:
                continue
            number = known.index(original)
            if all(likeness.known != number for likeness in found.values()):
                recounts = (
                    p for p, drawing in enumerate(seen) if drawing.may_be_a_recount_of(last)
                )
                if (place := next((p for p in recounts if p not in found), None)) is not None:
                    found[place] = Likeness(number, has_new_ink=False)

    def is_as_left(self, turn: int, picture: Picture) -> bool:
        """Whether the table has lain untouched from the last turn's discovery until now."""
        if self._is_disturbed or self._discovery is None or self._discovery[0] != turn - 1:
            return False
        share = _glimpse(picture).changed_share(self._discovery[1])
        self._is_disturbed = share > _UNDISTURBED_SHARE
        return not self._is_disturbed

    def see_drawing(self, turn: int) -> None:
        self._turn_drawn = turn

    def see_discovery(self, turn: int, picture: Picture) -> None:
        """Unless UNDO came back to it from the next turn, whose sheets may be lying there."""
        if self._turn_drawn in (None, turn):
            self._discovery, self._is_disturbed = (turn, _glimpse(picture)), False

    def left_over(self, sheets: Sequence[Sheet], turn: int, picture: Picture) -> list[bool]:
        """For each sheet, whether all its ink already lay there before this turn began."""
        if self._discovery is None or self._discovery[0] != turn - 1 or not sheets:
            return [False] * len(sheets)
        changed = _glimpse(picture).changed(self._discovery[1])
        scale = _WIDTH_PX / picture.shape[1]

        def is_unchanged(outline: Outline) -> bool:
            inside = np.zeros_like(changed)
            cv2.fillPoly(inside, [np.rint(np.multiply(outline, scale)).astype(np.int32)], (1,))
            return cv2.mean(changed, inside)[0] < _MOST_CHANGED * 255

        return [
            bool(sheet.count) and all(is_unchanged(mark.outline) for mark in sheet.impressions)
            for sheet in sheets
        ]


def _glimpse(picture: Picture) -> Glimpse:
    return Glimpse(picture, _WIDTH_PX)
