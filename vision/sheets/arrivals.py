"""What has come on to the table, seen against the bare table under a fixed camera.

A new sheet is sought only around it. And white paper hardly shows on a white table, least of all in
stripes of sun, but it shows plainly once the table's own picture is divided out.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.images import enlarged, halved, median, strongest_channel
from vision.masks import Box, area_of, grown, opened, shrunk
from vision.sheets.paper.finder import CLOSE_AREA_PX, INPUT_AREA_PX, FoundPapers, find_papers
from vision.sheets.paper.found import Paper
from vision.sheets.paper.rectangles import side_lengths
from vision.sheets.survey import Survey
from vision.table.colour import log_picture
from vision.table.empty import EmptyTable
from vision.types import Colours, Mask, Picture, Quad

SHEET_SHADOW_PX = 4  # of the thumbnail
# At half the thumbnail's size: the smallest sheet's side, and how far an outline may be out.
_SHEET_PX, _RIM_PX = 25, 4
# Differences of log brightness.
_FAINT, _CHANGED, _BRIGHTER, _MOST_FLICKER = 0.05, 0.12, 0.18, 0.25
_EMPHASIS = 0.1  # added to a faint difference
_RELIT = 0.15  # of the bare table. Where more has changed, the light has, or the camera has moved
_PALE = 0.7  # the lit parts of a white table, as a share of the picture's highlights
_UNIT_GAIN = 80  # of 255


def bare_table(survey: Survey, papers: Sequence[Paper]) -> EmptyTable:
    """As it shows between those papers."""
    covered = grown(survey.mask_of(papers), SHEET_SHADOW_PX, square=True)
    return EmptyTable(survey.small.copy(), ~covered)


class Arrivals:
    """One frame against the table. Its masks are at half the thumbnail's size."""

    def __init__(self, survey: Survey, table: EmptyTable, earlier: Sequence[Quad]) -> None:
        """`earlier` are outlines that sheets of the pad have had."""
        self._survey, self._table, self._earlier = survey, table, earlier
        change = log_picture(halved(survey.small)) - log_picture(halved(table.picture))
        self._light = _light_in(change)
        change = cv2.blur(change - self._light, (2, 2))
        self._brighter, differs = strongest_channel(change), strongest_channel(abs(change))
        self._unseen = ~table.seen[::2, ::2]
        self._new = opened(differs > _CHANGED, 1) & ~self._unseen

    def surveyed(
        self, pad_aspect: float | None, unmoved: Sequence[Paper], others: Sequence[Paper]
    ) -> Survey:
        """With the `unmoved` papers and all that are found. `others` lay there a moment ago."""
        papers, hand_hides_one = list(unmoved), False

        def found_in(picture: Picture, wanted: Mask, area_px: float) -> FoundPapers:
            known, box = [each.corners for each in papers], self._around(wanted)
            found = find_papers(picture, pad_aspect, self._earlier, known, area_px, box)
            # The box may cut through a sheet that is not wanted.
            whole = tuple(p for p in found.papers if (self._places_of([p]) & wanted).any())
            return FoundPapers(whole, found.hand_hides_one)

        new = self._new & self._beside(papers)
        if new.any() and self._is_as_pale_as_the_table(new):
            found = found_in(self._evened(), new, CLOSE_AREA_PX)
            papers += [each for each in found.papers if each.fits_pad and self._was_bare(each)]
        wanted = new | self._unseen | shrunk(self._places_of(others), _RIM_PX)
        # With nothing new, it is time to look for any sheet that was missed.
        wanted = wanted & self._beside(papers) if new.any() else np.ones_like(new)
        if wanted.any():
            found = found_in(self._survey.picture, wanted, INPUT_AREA_PX)
            papers, hand_hides_one = [*papers, *found.papers], found.hand_hides_one
        return self._survey.having(papers, hand_hides_one)

    def table_after(self, papers: Sequence[Paper]) -> EmptyTable:
        """With all that has come or gone beside those papers. A faint change is left out, since it
        may be a blank sheet. In a new light, what the table was like under them is forgotten."""
        now, before = bare_table(self._survey, papers), self._table
        changed = self._new & now.seen[::2, ::2]
        if area_of(changed) > _RELIT * area_of(now.seen[::2, ::2]):
            return now
        near_changes = enlarged(grown(changed, _RIM_PX, square=True).view(np.uint8), now.seen)
        stale = now.seen & (near_changes.view(bool) | ~before.seen)
        relit = _times(now.picture, -self._light)
        picture = cv2.copyTo(relit, stale.view(np.uint8), before.picture.copy())
        return EmptyTable(picture, before.seen | now.seen)

    def _places_of(self, papers: Sequence[Paper]) -> Mask:
        return np.ascontiguousarray(self._survey.mask_of(papers)[::2, ::2])

    def _beside(self, papers: Sequence[Paper]) -> Mask:
        return ~grown(self._places_of(papers), SHEET_SHADOW_PX // 2, square=True)

    def _was_bare(self, paper: Paper) -> bool:
        return not (shrunk(self._places_of([paper]), _RIM_PX) & self._unseen).any()

    def _around(self, wanted: Mask) -> Box:
        """Only a sheet's ink may show, so the box of the picture has room for a sheet all round."""
        size = self._survey.picture.shape
        reach = max((side_lengths(each).max() for each in self._earlier), default=max(size))
        box = np.multiply(cv2.boundingRect(wanted.astype(np.uint8)), size[0] / len(wanted))
        rows, columns = (
            slice(round(max(0, start - reach)), round(start + length + reach))
            for start, length in (box[1::2], box[::2])
        )
        return rows, columns

    def _is_as_pale_as_the_table(self, new: Mask) -> bool:
        """Not so on a dark table, nor on a cloth whose print has been covered."""
        blues = self._survey.small[::4, ::4, 0]
        lit_table = np.quantile(blues * self._table.seen[::4, ::4], 0.85)
        brighter = np.clip(self._brighter, 0, 2 * _BRIGHTER) * new
        covers_print = cv2.blur(brighter, (_SHEET_PX, _SHEET_PX)).max() > _BRIGHTER
        return bool(lit_table > _PALE * np.quantile(blues, 0.995) and not covers_print)

    def _evened(self) -> Picture:
        """As if the table were of one colour, and paper differed more from it."""
        small = log_picture(self._survey.small)
        bare = log_picture(self._table.picture) + enlarged(self._light, small)
        bare = cv2.copyTo(small, (~self._table.seen).view(np.uint8), bare)  # to blank it out
        gains = _EMPHASIS * np.tanh((small - bare) / _FAINT) - bare
        return _times(self._survey.picture, gains + np.percentile(bare[::8, ::8], 70, axis=(0, 1)))


def _light_in(change: Colours) -> Colours:
    """Height x 1 x 3. A lamp changes all the picture, and its flicker whole rows."""
    columns = change[:, ::6].swapaxes(0, 1)
    lamp = median(columns[:, ::6].reshape(-1, 3))
    flicker = columns - lamp
    return np.asarray(lamp + median(flicker * (abs(flicker) < _MOST_FLICKER)))[:, None]


def _times(picture: Picture, log_gains: Colours) -> Picture:
    """The gains may be of any size. They are enlarged as bytes, to save time and memory."""
    gains = enlarged(cv2.convertScaleAbs(np.exp(log_gains), alpha=_UNIT_GAIN), picture)
    return cv2.multiply(picture, gains, gains, scale=1 / _UNIT_GAIN)
