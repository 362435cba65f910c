"""Reads the successive still frames of a fixed camera, and only the sheets that have changed."""

from collections import deque
from collections.abc import Sequence
from copy import copy
from dataclasses import replace

from vision.masks import area_of, grown
from vision.sheets.arrivals import SHEET_SHADOW_PX, Arrivals, bare_table
from vision.sheets.changes import lies_at, miniature_of
from vision.sheets.drift import FollowedKit
from vision.sheets.glance import Glance
from vision.sheets.ink.judge import Judgement
from vision.sheets.ink.measuring import Measurement
from vision.sheets.ink.verdict import to_sheet
from vision.sheets.kit import Kit, Pad
from vision.sheets.known import KnownSheet
from vision.sheets.learning import kit_from, pad_of
from vision.sheets.paper.found import Paper
from vision.sheets.reader import is_too_far, read_papers
from vision.sheets.results import Sheet, SheetsReading, Stamp
from vision.sheets.survey import Survey, UnfitPictureError
from vision.table.empty import EmptyTable
from vision.table.hands import find_hands
from vision.table.problems import Problem
from vision.types import Picture, Quad

_OUTLINES_KEPT = 8
_SAMPLES_KEPT = 8  # of each stamp
_SAMPLES_TO_SETTLE = 3
_HIDDEN = 0.1  # the share of a sheet's place that is under a hand


class LiveSheetReader:
    def __init__(self, kit: Kit | None) -> None:
        self._taught = FollowedKit(kit) if kit else None
        self._known: list[KnownSheet] = []
        self._table: EmptyTable | None = None  # as it has shown between the sheets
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
            alike = [known for known in self._known if known.looks_unchanged(survey)]
            # A blank sheet's place on a white table looks the same without it, and a sheet that
            # was poorly read may have a poor outline. So those must be found again.
            unmoved = [known.paper for known in alike if known.sheet.count and known.sheet.sure]
            others = [known.paper for known in self._known if known.paper not in unmoved]
            arrivals = Arrivals(survey, self._table or bare_table(survey, []), self._outlines)
            survey = arrivals.surveyed(kit.pad.aspect if kit else None, unmoved, others)
            before, self._known = self._known, self._read_changed(survey, alike, kit)
        except UnfitPictureError as error:
            return SheetsReading(problem=error.problem)
        papers = [known.paper for known in self._known]
        self._table = arrivals.table_after(papers) if self._table else bare_table(survey, papers)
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
        self, survey: Survey, alike: Sequence[KnownSheet], kit: Kit | None
    ) -> list[KnownSheet]:
        papers = list(survey.papers)
        for earlier in self._known:
            papers = earlier.restored_to(papers, survey)
        kept = [known for known in alike if not known.is_stale and known.is_among(papers)]
        fresh = [p for p in papers if not any(lies_at(p, known.paper) for known in kept)]
        # What is still there in the next frame may be a card, or the place that one has left.
        found = [paper for paper in fresh if paper in survey.papers]
        self._has_waited = not self._has_waited and self._hand_hides_a_sheet(survey, kept, found)
        if self._has_waited:
            raise UnfitPictureError(Problem.HAND)
        inks = read_papers(survey.picture, fresh, kit, self._all_samples())
        known = kept + [self._judged(survey, paper, ink, kit) for paper, ink in inks.items()]
        if is_too_far([each.sheet for each in known], kit):
            raise UnfitPictureError(Problem.TOO_FAR)
        return known

    def _hand_hides_a_sheet(
        self, survey: Survey, kept: Sequence[KnownSheet], fresh: Sequence[Paper]
    ) -> bool:
        """Against the empty table a hand shows even where it hides all of a sheet."""
        in_view = [known.paper for known in kept] + [paper for paper in fresh if paper.fits_pad]
        earlier = [known.paper for known in self._known if known not in kept]
        at_risk = [old for old in (*earlier, *fresh) if not any(lies_at(p, old) for p in in_view)]
        if self._table is None or not at_risk:
            return False
        no_hand = grown(survey.mask_of(survey.papers) | ~self._table.seen, SHEET_SHADOW_PX)
        hands = find_hands(self._table, survey.small, no_hand)
        if hands is None:
            return False
        # The table under a sheet may never have shown, so look at what covers the place's rim.
        hands = grown(hands, 3 * SHEET_SHADOW_PX, square=True)
        places = (survey.mask_of([paper]) for paper in at_risk)
        return any(area_of(hands & place) > _HIDDEN * area_of(place) for place in places)

    def _judged(
        self, survey: Survey, paper: Paper, judged: Judgement, kit: Kit | None
    ) -> KnownSheet:
        sheet = to_sheet(paper, judged, kit)
        now = KnownSheet(paper, sheet, miniature_of(survey, paper), Glance.of(judged.reading.scan))
        for known in self._known:
            if same := known.under_things(now, survey) or known.with_same_ink(now, survey):
                return same
        if not kit and paper.fits_pad and sheet.sure and not sheet.fouls:
            self._take_samples(judged)
        if self._taught:
            self._taught = self._taught.after(judged, sheet)
        return now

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
