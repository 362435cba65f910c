"""One sheet of paper: how old it is, its fouls, and what the players have decided about them."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from companion.games.ink_it.drawings import is_same_drawing
from companion.games.ink_it.observations import SeenSheet
from vision.sheets.results import SheetFoul

OVER_LIMIT = "over-limit"
LETTER = "letter"


class Age(StrEnum):
    NEW = "new"  # drawn in this turn
    PROBABLY_NEW = "probably-new"  # it counts, but its calls ask first whether it is new
    PROBABLY_OLD = "probably-old"  # it does not count, unless the players say so
    OLD = "old"  # from an earlier turn, or void


@dataclass(frozen=True)
class TrackedSheet:
    seen: SeenSheet  # its latest reading
    age: Age
    place: int | None  # its index in the latest observation, or None if it was not in view
    was_cleared_away: bool = False  # the table has since been seen without it or any other old one
    void_for: str | None = None  # the foul that was upheld, if the sheet is to be stamped again
    settled: Mapping[str, int] = field(default_factory=dict)  # by foul: the extent already ruled on

    @property
    def is_new(self) -> bool:
        return self.age in (Age.NEW, Age.PROBABLY_NEW)

    @property
    def is_checked(self) -> bool:
        """Whether the camera is sure of its count, or the players have had a look for a call."""
        return self.seen.sure or bool(self.settled)

    @property
    def proven_count(self) -> int:
        is_undragged = SheetFoul.SMEAR in self.settled
        return self.seen.least_count + is_undragged * self.seen.maybe_dragged

    def open_fouls(self, limit: int) -> list[str]:
        """The gravest first."""
        seen = self.seen
        fouls = [OVER_LIMIT] if self.proven_count > limit else []
        if seen.least_count <= limit < seen.least_count + seen.maybe_dragged:
            fouls.append(SheetFoul.SMEAR)  # it is one foul or the other, and the players know which
        fouls += [*seen.fouls, LETTER] if seen.letter else seen.fouls
        return [str(foul) for foul in fouls if self._extent(foul) > self.settled.get(foul, 0)]

    def settle(self, foul: str) -> "TrackedSheet":
        """That foul is not called again unless it grows."""
        return replace(self, settled={**self.settled, foul: self._extent(foul)})

    def pay_for(self, foul: str) -> "TrackedSheet":
        """By the house rule, a foul costs one life a sheet however it grows."""
        return replace(self, settled={**self.settled, foul: sys.maxsize})

    def is_mended_in(self, sheet: SeenSheet) -> bool:
        """Whether this sheet is void and `sheet` clearly lacks its foul, so must be another."""
        if self.void_for is None or not sheet.whole:
            return False
        if not sheet.sure and is_same_drawing(sheet, self.seen):
            return False
        if self.void_for == OVER_LIMIT:
            return sheet.count < self.seen.least_count
        return not sheet.letter if self.void_for == LETTER else self.void_for not in sheet.fouls

    def _extent(self, foul: str) -> int:
        """How many impressions the foul involves. A smear or a pen mark counts once a sheet."""
        impressions = self.seen.drawing.impressions
        if foul == SheetFoul.WRONG_INK:
            return max(1, sum(each.is_wrong_ink for each in impressions))
        if foul == OVER_LIMIT:
            return max(self.proven_count, len(impressions))
        return len(impressions) if foul == LETTER else 1
