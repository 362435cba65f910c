"""Reads the successive still frames of a fixed camera, and only what has changed in them."""

from collections import deque
from collections.abc import Collection
from copy import copy
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.sheets import quads
from vision.sheets.changes import Changes, glimpse_of
from vision.sheets.colour import chroma, length
from vision.sheets.distance import is_too_far
from vision.sheets.edges import EdgeMap
from vision.sheets.following import Past, follow_papers, is_newly_covered
from vision.sheets.ink.measuring import Sample
from vision.sheets.ink.reading import InkReading
from vision.sheets.ink.scan import Scan
from vision.sheets.ink.verdict import to_sheet
from vision.sheets.kit import Kit, Pad
from vision.sheets.learning import kit_from, pad_of
from vision.sheets.old_paper import TRUSTED_SCORE, Paper, usual_size
from vision.sheets.rating import outlined
from vision.sheets.reader import read_papers
from vision.sheets.results import Sheet, SheetsReading, Stamp
from vision.sheets.survey import Survey, UnfitPictureError
from vision.table.problems import Problem
from vision.table.stillness import Glimpse
from vision.types import Array, Picture

_LOOK_PX = 96
_CHANGED_PX = 6  # of a look: a short stroke of a pen
_COLOUR_CHANGE, _LINE_CHANGE = 0.07, 0.06  # log units, above the noise
_NEW_INK = 0.12  # absorbance: the faintest second impression on bare paper is twice this
_NEW_INK_PX = 25  # of a scan at half size
_SAMPLES_KEPT = 8  # of each stamp
_SAMPLES_TO_SETTLE = 3


@dataclass(frozen=True, eq=False)
class _Known:
    """A sheet as it was last seen."""

    paper: Paper
    sheet: Sheet
    outline_seen: float
    look: Array  # cheap to take again and compare
    ink: Array  # dearer, but the same under any light


class LiveSheetReader:
    def __init__(self, kit: Kit | None) -> None:
        self._kit = kit
        self._known: list[_Known] = []
        self._frame_shape: tuple[int, ...] = ()
        self._glimpse: Glimpse | None = None
        self._paper_size: float | None = None
        self._samples = {stamp: deque[Sample](maxlen=_SAMPLES_KEPT) for stamp in Stamp}
        self._pad: Pad | None = None

    def read(self, picture: Picture) -> SheetsReading:
        """A frame with a problem changes nothing that is remembered."""
        try:
            survey = Survey.begin(picture, self._kit or self._settled_kit())
            glimpse = glimpse_of(survey.small)
            known = self._read(survey, glimpse)
        except UnfitPictureError as error:
            return SheetsReading(problem=error.problem)
        self._known, self._frame_shape, self._glimpse = known, picture.shape, glimpse
        self._paper_size = usual_size([each.paper for each in known]) or self._paper_size
        return SheetsReading(tuple(each.sheet for each in known))

    def fork(self) -> "LiveSheetReader":
        """A reader that goes on from here and leaves this one as it is."""
        twin = copy(self)
        twin._samples = {stamp: samples.copy() for stamp, samples in self._samples.items()}
        return twin

    def forget(self, sheets: Collection[Sheet]) -> None:
        """These sheets will be read afresh in the next frame, even if they look unchanged."""
        self._known = [known for known in self._known if known.sheet not in sheets]

    def worked_out_kit(self) -> Kit | None:
        """With no kit taught, the stamps as they have been seen, once each has been seen well."""
        if self._pad is None or not all(self._samples.values()):
            return None
        return kit_from(self._pad, self._all_samples())

    def _read(self, survey: Survey, glimpse: Glimpse) -> list[_Known]:
        before = self._known if survey.picture.shape == self._frame_shape else []
        kept = [known for known in before if _looks_unchanged(survey.edges, known)]
        past = Past(
            kept=[known.paper for known in kept],
            disturbed=[known.paper for known in before if known not in kept],
            changes=Changes(glimpse, self._glimpse) if self._glimpse else None,
            paper_size=self._paper_size,
        )
        survey = follow_papers(survey, past)

        fresh = survey.papers[len(kept) :]
        for paper, ink in read_papers(survey, fresh, self._all_samples()).items():
            known = self._remember(survey, paper, ink, before)
            kept.append(_without_blame(known) if is_newly_covered(paper, past) else known)
        if is_too_far(survey.picture, [known.sheet for known in kept], survey.kit):
            raise UnfitPictureError(Problem.TOO_FAR)
        return kept

    def _remember(
        self, survey: Survey, paper: Paper, ink: InkReading, before: list[_Known]
    ) -> _Known:
        sheet = to_sheet(survey.found(paper), ink, survey.kit)
        same = next((known for known in before if _has_the_same_ink(known, paper, ink.scan)), None)
        if same and same.sheet.sure:  # only the light has changed, so the confident reading stands
            sheet = replace(same.sheet, corners=sheet.corners)
        elif not survey.kit and paper.score > TRUSTED_SCORE and sheet.sure and not sheet.fouls:
            self._take_samples(ink)
        seen = _outline_seen(survey.edges, paper)
        return _Known(paper, sheet, seen, _look(survey.edges, paper), _halved(ink.scan))

    def _take_samples(self, ink: InkReading) -> None:
        for sample in ink.samples:
            if sample.is_model:
                self._samples[sample.shape.stamp].append(sample)
                self._pad = self._pad or pad_of(ink)

    def _all_samples(self) -> list[Sample]:
        return [sample for samples in self._samples.values() for sample in samples]

    def _settled_kit(self) -> Kit | None:
        """Reading with a kit is quicker and surer, so the worked-out one is used once firm."""
        settled = all(len(samples) >= _SAMPLES_TO_SETTLE for samples in self._samples.values())
        return self.worked_out_kit() if settled else None


def _without_blame(known: _Known) -> _Known:
    """What lies on a sheet passes for pen, smears and more impressions."""
    if not known.sheet.fouls:
        return known
    sheet = replace(known.sheet, fouls=(), least_count=0, maybe_dragged=0, sure=False)
    return replace(known, sheet=sheet)


def _outline_seen(edges: EdgeMap, paper: Paper) -> float:
    return float(outlined(edges, paper.corners[None]).mean())


def _look(edges: EdgeMap, paper: Paper) -> Array:
    box = quads.UNIT_SQUARE * (_LOOK_PX + 3) - 2  # the very rim flickers with the least shake
    to_look = cv2.getPerspectiveTransform(paper.corners.astype(np.float32), box)
    return cv2.warpPerspective(
        edges.colour, to_look, (_LOOK_PX,) * 2, None, borderMode=cv2.BORDER_REPLICATE
    )


def _looks_unchanged(edges: EdgeMap, known: _Known) -> bool:
    """A lamp or a flicker band changes brightness smoothly, and colour all over; ink does not."""
    if _outline_seen(edges, known.paper) < 0.6 * known.outline_seen:
        return False
    change = cv2.GaussianBlur(_look(edges, known.paper) - known.look, (3, 3), 0.8)
    tints = chroma(cv2.blur(change, (3, 3)))
    recoloured = length(tints - np.median(tints[::3, ::3], axis=(0, 1)))
    lined = abs(change[..., 1] - cv2.blur(change[..., 1], (7, 7)))
    changed = recoloured > _COLOUR_CHANGE + 3 * np.median(recoloured[::3, ::3])
    changed |= lined > _LINE_CHANGE + 4 * np.median(lined[::3, ::3])
    return bool(changed.sum() < _CHANGED_PX)


def _halved(scan: Scan) -> Array:
    return cv2.pyrDown(scan.absorbed * scan.on_paper[..., None])


def _has_the_same_ink(known: _Known, paper: Paper, scan: Scan) -> bool:
    """Whether this is that sheet, where it lay, with nothing added."""
    gaps = [
        length(np.roll(paper.corners, -turn, axis=0) - known.paper.corners) for turn in range(4)
    ]
    turn = int(np.argmin([gap.max() for gap in gaps]))
    if gaps[turn].max() > 0.03 * paper.size:
        return False
    ink = cv2.resize(np.rot90(_halved(scan), turn), known.ink.shape[1::-1])
    square = np.ones((3, 3), np.uint8)  # allows for a pixel's error in either outline
    added, lost = ink - cv2.dilate(known.ink, square), known.ink - cv2.dilate(ink, square)
    return bool((np.maximum(added, lost).max(axis=2) > _NEW_INK).sum() < _NEW_INK_PX)
