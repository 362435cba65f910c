"""A sheet as it was last read, and how much of that still holds in the next frame."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2

from vision.sheets.changes import (
    found_by_its_ink,
    lies_at,
    look_alike,
    miniature_of,
    quarter_turns_between,
)
from vision.sheets.fingerprint import Likeness, recognise
from vision.sheets.glance import Glance
from vision.sheets.paper.found import Paper
from vision.sheets.paper.rectangles import size_of
from vision.sheets.results import Sheet, SheetFoul
from vision.sheets.survey import Survey
from vision.types import Colours

# Of the earlier outline's size. A poor outline is mostly too small: it follows a frame or a stripe.
_LEAST_SIZE, _MOST_SIZE = 0.97, 1.16


@dataclass(frozen=True, eq=False)
class KnownSheet:
    paper: Paper
    sheet: Sheet
    miniature: Colours
    glance: Glance  # from before anything was put on it
    is_stale: bool = False

    def looks_unchanged(self, survey: Survey) -> bool:
        return look_alike(miniature_of(survey, self.paper), self.miniature)

    def is_among(self, papers: Sequence[Paper]) -> bool:
        return self.paper in papers or any(
            quarter_turns_between(paper, self.paper) is not None for paper in papers
        )

    def restored_to(self, papers: list[Paper], survey: Survey) -> list[Paper]:
        """Sun or a card can hide a sheet's edges. But its ink still shows where they are."""
        if not (self.paper.fits_pad and self.sheet.count) or self.is_among(papers):
            return papers
        rivals = [each for each in papers if lies_at(each, self.paper) or self._has_ink_on(each)]
        if any(map(self._could_be, rivals)):
            return papers
        if (slid := found_by_its_ink(survey, self.paper, self.miniature)) is None:
            return papers
        others = [each for each in papers if each not in rivals]
        hidden = [*(part for each in rivals for part in each.hidden), *(p.corners for p in others)]
        return [*others, replace(slid, hidden=tuple(hidden), doubtful=True)]

    def under_things(self, now: "KnownSheet", survey: Survey) -> "KnownSheet | None":
        """If `now` is this sheet with things put on it, the reading without them stands."""
        if self.is_stale or not lies_at(now.paper, self.paper):
            return None
        if not now.glance.has_only_gained_things(self.glance):
            return None
        sheet = self.sheet
        if now.sheet.covered or now.sheet.count != sheet.count:
            sheet = replace(sheet, covered=True, sure=False, count_probability=0)
        return replace(self, sheet=sheet, miniature=miniature_of(survey, self.paper))

    def with_same_ink(self, now: "KnownSheet", survey: Survey) -> "KnownSheet | None":
        """If `now` is this sheet with nothing added, a sure reading stands."""
        if not self._has_stayed(now, survey):
            return None
        before, sheet = self.sheet, now.sheet
        if before.sure and not (self.is_stale or before.fouls):
            # Only the light has changed, unless there is a pen's line: that is too thin to tell.
            pen = tuple(foul for foul in sheet.fouls if foul is SheetFoul.FOREIGN_MARK)
            sheet = replace(before, corners=sheet.corners, fouls=pen, covered=sheet.covered)
        elif sheet.fingerprint:
            sheet = replace(sheet, fingerprint=before.fingerprint or sheet.fingerprint)
        return replace(now, sheet=sheet)

    def _has_stayed(self, now: "KnownSheet", survey: Survey) -> bool:
        if (turns := quarter_turns_between(now.paper, self.paper)) is None:
            return False
        if self.looks_unchanged(survey):
            return True
        after, before = now.sheet.fingerprint, self.sheet.fingerprint
        if after is None or before is None:
            return False
        if now.glance.has_ink_of(self.glance, turns):
            return recognise(after, {0: before})[1] is not Likeness.DIFFERENT  # or a careful copy
        # A shadow's edge across an impression changes how dark it seems, but not its grain.
        reads_otherwise = now.sheet.likely_count != self.sheet.count or bool(now.sheet.fouls)
        return not reads_otherwise and recognise(after, {0: before})[1] is Likeness.SAME

    def _has_ink_on(self, paper: Paper) -> bool:
        centres = ((each.x, each.y) for each in self.sheet.impressions)
        return any(cv2.pointPolygonTest(paper.corners, each, False) > 0 for each in centres)

    def _could_be(self, paper: Paper) -> bool:
        size = size_of(paper.corners) / size_of(self.paper.corners)
        return paper.fits_pad and not paper.doubtful and _LEAST_SIZE < size < _MOST_SIZE
