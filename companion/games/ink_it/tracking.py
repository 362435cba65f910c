"""Follows each sheet from one observation to the next, and so decides which sheets are old.

Players draw the same simple pictures again and again, so a drawing's likeness to an earlier one
does not make it old. A sheet is old because it has stayed on the table since an earlier turn.
Where Umpi has lost sight of one and cannot tell, its age says "probably", and it asks the players.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from companion.games.ink_it import drawings
from companion.games.ink_it.observations import SeenSheet, SheetsSeen
from companion.games.ink_it.sheets import Age, TrackedSheet

_MOST_OUT_OF_VIEW = 50  # sheets remembered: a long game's, with some of them seen in two places
_SHARED_IF_MISREAD = 0.6  # of the impressions. Unrelated drawings often share two of four


@dataclass(frozen=True)
class SheetTracker:
    sheets: tuple[TrackedSheet, ...] = ()  # those in view first, in the observation's order
    unseen_limit: int = 0  # the highest limit of the turns that ended since the last observation

    @property
    def in_view(self) -> list[TrackedSheet]:
        return [sheet for sheet in self.sheets if sheet.place is not None]

    def inked(self, *ages: Age) -> list[TrackedSheet]:
        """In view."""
        return [sheet for sheet in self.in_view if sheet.age in ages and not sheet.seen.is_blank]

    def with_sheets(self, changed: Iterable[TrackedSheet]) -> "SheetTracker":
        """Each of `changed` replaces the sheet in view at its place."""
        by_place = {sheet.place: sheet for sheet in changed}
        return replace(self, sheets=tuple(by_place.get(s.place, s) for s in self.sheets))

    def end_turn(self, unseen_limit: int = 0) -> "SheetTracker":
        """Every drawing is now old. Give the turn's limit if its last sheets were not seen."""
        sheets = (
            sheet if sheet.seen.is_blank else TrackedSheet(sheet.seen, Age.OLD, sheet.place)
            for sheet in self.sheets
            if not sheet.was_cleared_away
        )
        cleared = (sheet for sheet in self.sheets if sheet.was_cleared_away)
        return SheetTracker((*sheets, *cleared), max(self.unseen_limit, unseen_limit))

    def see(self, seen: SheetsSeen, is_drawing: bool) -> "SheetTracker":
        matches = _match(seen, self.sheets)
        missing = [sheet for n, sheet in enumerate(self.sheets) if n not in matches.values()]
        in_view = []
        for place, sheet in enumerate(seen.sheets):
            if place in matches:
                tracked = _continued(self.sheets[matches[place]], sheet, is_drawing)
            else:
                tracked = TrackedSheet(sheet, self._age_of(sheet, missing, seen, is_drawing), None)
            in_view.append(replace(tracked, place=place, was_cleared_away=False))
        # In discovery, cards can hide the sheets. A phone's photo may show only part of the table.
        is_cleared = is_drawing and not seen.is_upload and all(sheet.is_new for sheet in in_view)
        out_of_view = [
            replace(sheet, place=None, was_cleared_away=not sheet.is_new and is_cleared)
            if not sheet.was_cleared_away
            else sheet
            for sheet in missing
            if not sheet.seen.is_blank
        ]
        sheets = (*in_view, *out_of_view[:_MOST_OUT_OF_VIEW])
        return SheetTracker(sheets, self.unseen_limit if seen.is_upload else 0)

    def _age_of(
        self, sheet: SeenSheet, missing: Sequence[TrackedSheet], seen: SheetsSeen, is_drawing: bool
    ) -> Age:
        """Of a sheet that continues none of those known."""
        if sheet.is_blank:
            return Age.NEW
        if not is_drawing:
            return Age.PROBABLY_OLD
        if seen.is_upload:  # a phone's photo is taken to show this turn's sheets
            return Age.NEW
        old = [each for each in missing if not each.is_new and not each.is_mended_in(sheet)]
        if _may_be_moved_or_misread(sheet, old):
            return Age.PROBABLY_OLD
        if any(drawings.is_same_drawing(sheet, each.seen) for each in old):
            return Age.PROBABLY_NEW
        is_from_unseen_turn = self.unseen_limit and sheet.least_count <= self.unseen_limit
        return Age.PROBABLY_OLD if sheet.left_over or is_from_unseen_turn else Age.NEW


def _match(seen: SheetsSeen, known: Sequence[TrackedSheet]) -> dict[int, int]:
    """For each place in `seen` that continues a known sheet, that sheet's index. Nearest first."""
    pairs = sorted(
        (math.dist(sheet.centre, each.seen.centre), each.place is None, place, number)
        for place, sheet in enumerate(seen.sheets)
        for number, each in enumerate(known)
    )
    # A sheet that was in view a moment ago comes before one that was last seen at the same spot.
    pairs.sort(key=lambda pair: pair[1])
    matches: dict[int, int] = {}
    for _, _, place, number in pairs:
        is_free = place not in matches and number not in matches.values()
        if is_free and _continues(seen.sheets[place], known[number], seen.is_upload):
            matches[place] = number
    return matches


def _continues(sheet: SeenSheet, known: TrackedSheet, is_upload: bool) -> bool:
    """Whether `sheet` is surely that piece of paper."""
    before = known.seen
    is_in_place = not is_upload and drawings.lies_at(sheet, before)
    if before.is_blank:
        return is_in_place and before.sure
    if sheet.is_blank or known.is_mended_in(sheet):
        return False
    if known.is_new:  # a mistake here can only lose or keep an overrule, so it takes less
        is_misread = is_in_place and known.place is not None and not (sheet.sure and before.sure)
        fewest = 1 if is_in_place else min(2, sheet.count)
        return is_misread or drawings.shared_on_paper(sheet, before) >= max(
            fewest, before.count - is_in_place
        )
    if known.was_cleared_away or not (is_in_place or (is_upload and known.void_for)):
        return False
    return drawings.is_same_drawing(sheet, before) or drawings.has_ink_added(sheet, before)


def _continued(known: TrackedSheet, sheet: SeenSheet, is_drawing: bool) -> TrackedSheet:
    before = known.seen
    if before.is_blank and not sheet.is_blank and not is_drawing:
        return TrackedSheet(sheet, Age.PROBABLY_OLD, None)
    is_clear = sheet.sure and before.sure and not sheet.left_over
    is_reused = is_drawing and known.age is Age.OLD and not known.void_for and is_clear
    if is_reused and drawings.has_ink_added(sheet, before):
        return TrackedSheet(sheet, Age.PROBABLY_NEW, None)
    return replace(known, seen=sheet)


def _may_be_moved_or_misread(sheet: SeenSheet, missing: Sequence[TrackedSheet]) -> bool:
    """Whether it may be one of these old sheets, which are no longer seen as they were."""
    was_tidied = any(each.place is not None for each in missing)
    for each in missing:
        before = each.seen
        has_just_left = was_tidied and not each.was_cleared_away
        was_just_here = each.place is not None and drawings.lies_at(sheet, before)
        if (
            (has_just_left and (not sheet.whole or _resembles(sheet, before)))
            or (was_just_here and _may_be_recount(sheet, before))
            or _may_be_top_of_pile(sheet, before)
        ):
            return True
    return False


def _may_be_top_of_pile(sheet: SeenSheet, before: SeenSheet) -> bool:
    """A pile is seldom read cleanly, and may be found in one picture and not in the next."""
    if not sheet.whole:
        return drawings.lies_at(sheet, before) or _resembles(sheet, before)
    return not sheet.sure and drawings.is_same_drawing(sheet, before)


def _may_be_recount(sheet: SeenSheet, before: SeenSheet) -> bool:
    """A tangle of impressions can be read another way after a bump, or in another light."""
    shared = drawings.shared_on_paper(sheet, before)
    has_as_much_ink = drawings.has_as_much_ink(sheet, before)
    is_mostly_shared = shared >= max(sheet.count, before.count) / 2
    if sheet.sure and before.sure:
        return is_mostly_shared and has_as_much_ink
    return is_mostly_shared or (shared > 0 and has_as_much_ink)


def _resembles(sheet: SeenSheet, before: SeenSheet) -> bool:
    """Any two impressions fit any two others that are as far apart, so two prove little."""
    if not sheet.sure:
        most = max(sheet.count, before.count)
        return drawings.shared_anywhere(sheet, before) >= _SHARED_IF_MISREAD * most
    if sheet.count == before.count or sheet.count > 2:
        return drawings.shared_anywhere(sheet, before) == sheet.count
    return False
