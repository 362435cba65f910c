"""Reads the successive still frames of a fixed camera, and only the sheets that have changed."""

from collections import deque
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.masks import area_of, grown
from vision.sheets.changes import (
    ink_of,
    is_same_ink,
    look_alike,
    miniature_of,
    quarter_turns_between,
)
from vision.sheets.drift import FollowedKit
from vision.sheets.fingerprint import Likeness, recognise
from vision.sheets.ink.judge import Judgement
from vision.sheets.ink.measuring import Measurement
from vision.sheets.ink.verdict import to_sheet
from vision.sheets.kit import Kit, Pad
from vision.sheets.learning import kit_from, pad_of
from vision.sheets.paper.found import Paper
from vision.sheets.paper.rectangles import size_of
from vision.sheets.reader import is_too_far, read_papers
from vision.sheets.results import Sheet, SheetFoul, SheetsReading, Stamp
from vision.sheets.survey import Survey, UnfitPictureError
from vision.table.empty import EmptyTable
from vision.table.hands import find_hands
from vision.table.problems import Problem
from vision.types import Colours, Picture, Quad

_OUTLINES_KEPT = 8
_SAMPLES_KEPT = 8  # of each stamp
_SAMPLES_TO_SETTLE = 3
_SAME_SHEET = 0.6  # the share of a paper's area that lies on another's place
_HIDDEN = 0.1  # the share of a sheet's place that is under a hand
_SHEET_SHADOW_PX = 4  # of the thumbnail


@dataclass(frozen=True, eq=False)
class _KnownSheet:
    """A sheet as it was last read."""

    paper: Paper
    sheet: Sheet
    miniature: Colours
    ink: Colours
    is_stale: bool = False


class LiveSheetReader:
    def __init__(self, kit: Kit | None) -> None:
        self._taught = FollowedKit(kit) if kit else None
        self._known: list[_KnownSheet] = []
        self._table: EmptyTable | None = None  # each part as it last showed between the sheets
        self._frame_shape: tuple[int, ...] = ()
        self._outlines: list[Quad] = []  # of the latest sheets that were read for sure
        self._samples = {stamp: deque[Measurement](maxlen=_SAMPLES_KEPT) for stamp in Stamp}
        self._pad: Pad | None = None
        self._has_waited = False  # for a hand to leave

    def read(self, picture: Picture) -> SheetsReading:
        """A frame with a problem changes nothing that is remembered of the sheets or the table."""
        if picture.shape != self._frame_shape:
            self._known, self._table, self._outlines = [], None, []
            self._frame_shape = picture.shape
        kit = self._taught.kit if self._taught else self._settled_kit()
        try:
            survey = Survey.of_quality(picture)
            alike = [known for known in self._known if _looks_unchanged(known, survey)]
            # A blank sheet's place on a white table looks the same without it, and a sheet that
            # was poorly read may have a poor outline. So those must be found again.
            unmoved = [known.paper for known in alike if known.sheet.count and known.sheet.sure]
            survey = survey.with_papers(kit, self._outlines, unmoved)
            before, self._known = self._known, self._read_changed(survey, alike, kit)
        except UnfitPictureError as error:
            return SheetsReading(problem=error.problem)
        self._table = self._table_after(survey)
        sure = (each for each in self._known if each not in before and each.sheet.sure)
        self._outlines = [*self._outlines, *(each.paper.corners for each in sure)][-_OUTLINES_KEPT:]
        drifted = self._taught.drifted if self._taught else ()
        return SheetsReading(tuple(each.sheet for each in self._known), drifted=drifted)

    def fork(self) -> "LiveSheetReader":
        """A reader that goes on from here and leaves this one as it is."""
        twin = copy(self)
        twin._samples = {stamp: samples.copy() for stamp, samples in self._samples.items()}
        return twin

    def read_again(self, sheet: Sheet) -> None:
        """It will be read afresh in the next frame, even if it looks unchanged."""
        self._known = [
            replace(known, is_stale=True) if known.sheet is sheet else known
            for known in self._known
        ]

    def worked_out_kit(self) -> Kit | None:
        """With no kit taught, the stamps as they have been seen, once each has been seen well."""
        if self._pad is None or not all(self._samples.values()):
            return None
        return kit_from(self._pad, self._all_samples())

    def _read_changed(
        self, survey: Survey, alike: Sequence[_KnownSheet], kit: Kit | None
    ) -> list[_KnownSheet]:
        kept = [known for known in alike if not known.is_stale and _is_found(known, survey)]
        fresh = [p for p in survey.papers if not any(_lies_at(p, known.paper) for known in kept)]
        # What is still there in the next frame may be a card, or the place that one has left.
        self._has_waited = not self._has_waited and self._hand_hides_a_sheet(survey, kept, fresh)
        if self._has_waited:
            raise UnfitPictureError(Problem.HAND)
        inks = read_papers(survey.picture, fresh, kit, self._all_samples())
        known = kept + [self._judged(survey, paper, ink, kit) for paper, ink in inks.items()]
        if is_too_far([each.sheet for each in known], kit):
            raise UnfitPictureError(Problem.TOO_FAR)
        return known

    def _hand_hides_a_sheet(
        self, survey: Survey, kept: Sequence[_KnownSheet], fresh: Sequence[Paper]
    ) -> bool:
        """Against the empty table a hand shows even where it hides all of a sheet."""
        in_view = [known.paper for known in kept] + [paper for paper in fresh if paper.fits_pad]
        earlier = [known.paper for known in self._known if known not in kept]
        at_risk = [old for old in (*earlier, *fresh) if not any(_lies_at(p, old) for p in in_view)]
        if self._table is None or not at_risk:
            return False
        no_hand = grown(survey.mask_of(survey.papers) | ~self._table.seen, _SHEET_SHADOW_PX)
        hands = find_hands(self._table, survey.small, no_hand)
        if hands is None:
            return False
        # The table under a sheet may never have shown, so look at what covers the place's rim.
        hands = grown(hands, 3 * _SHEET_SHADOW_PX, square=True)
        places = (survey.mask_of([paper]) for paper in at_risk)
        return any(area_of(hands & place) > _HIDDEN * area_of(place) for place in places)

    def _table_after(self, survey: Survey) -> EmptyTable:
        papers = survey.mask_of([known.paper for known in self._known])
        covered = grown(papers, _SHEET_SHADOW_PX, square=True)
        if self._table is None:
            return EmptyTable(survey.small.copy(), ~covered)
        picture = cv2.copyTo(self._table.picture, covered.view(np.uint8), survey.small.copy())
        return EmptyTable(picture, self._table.seen | ~covered)

    def _judged(
        self, survey: Survey, paper: Paper, judged: Judgement, kit: Kit | None
    ) -> _KnownSheet:
        sheet, ink = to_sheet(paper, judged, kit), ink_of(judged.reading.scan)
        earlier = next((k for k in self._known if _has_stayed(k, survey, paper, sheet, ink)), None)
        if earlier is None:
            if not kit and paper.fits_pad and sheet.sure and not sheet.fouls:
                self._take_samples(judged)
            if self._taught:
                self._taught = self._taught.after(judged, sheet)
        elif earlier.sheet.sure and not (earlier.is_stale or earlier.sheet.fouls):
            # Only the light has changed, unless there is a pen's line: that is too thin to tell.
            pen = tuple(foul for foul in sheet.fouls if foul is SheetFoul.FOREIGN_MARK)
            sheet = replace(earlier.sheet, corners=sheet.corners, fouls=pen, covered=sheet.covered)
        elif sheet.fingerprint:
            sheet = replace(sheet, fingerprint=earlier.sheet.fingerprint or sheet.fingerprint)
        return _KnownSheet(paper, sheet, miniature_of(survey, paper), ink)

    def _take_samples(self, judged: Judgement) -> None:
        for impression in judged.impressions:
            sample = Measurement.of(impression, judged.reading.scan.size)
            if sample.is_model:
                self._samples[sample.shape.stamp].append(sample)
                self._pad = self._pad or pad_of(judged)

    def _all_samples(self) -> list[Measurement]:
        return [sample for samples in self._samples.values() for sample in samples]

    def _settled_kit(self) -> Kit | None:
        """Reading with a kit is quicker and surer, so the worked-out one is used once firm."""
        settled = all(len(samples) >= _SAMPLES_TO_SETTLE for samples in self._samples.values())
        return self.worked_out_kit() if settled else None


def _looks_unchanged(known: _KnownSheet, survey: Survey) -> bool:
    return look_alike(miniature_of(survey, known.paper), known.miniature)


def _is_found(known: _KnownSheet, survey: Survey) -> bool:
    return known.paper in survey.papers or any(
        quarter_turns_between(paper, known.paper) is not None for paper in survey.papers
    )


def _has_stayed(
    known: _KnownSheet, survey: Survey, paper: Paper, sheet: Sheet, ink: Colours
) -> bool:
    """Whether a sheet that has been read again is that one, in its place and with the same ink."""
    if (turns := quarter_turns_between(paper, known.paper)) is None:
        return False
    if _looks_unchanged(known, survey):
        return True
    now, before = sheet.fingerprint, known.sheet.fingerprint
    if now is None or before is None:
        return False
    if is_same_ink(ink, known.ink, turns):
        return recognise(now, {0: before})[1] is not Likeness.DIFFERENT  # or it is a careful copy
    # A shadow's edge across an impression changes how dark it seems, but not its grain.
    reads_otherwise = sheet.likely_count != known.sheet.count or bool(sheet.fouls)
    return not reads_otherwise and recognise(now, {0: before})[1] is Likeness.SAME


def _lies_at(paper: Paper, other: Paper) -> bool:
    shared, _ = cv2.intersectConvexConvex(paper.corners, other.corners)
    return shared > _SAME_SHEET * size_of(paper.corners) ** 2
