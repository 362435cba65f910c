"""Reads the ink on the sheets of one picture, with a kit or without."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from vision.sheets.ink.blobs import BlobReading, Candidate, KnownStamps, read_with
from vision.sheets.ink.inks import USUAL_INKS, Palette
from vision.sheets.ink.measuring import Measurement, completed, read_freely, typical_shapes
from vision.sheets.ink.printing import printed_area
from vision.sheets.ink.probability import COUNTED
from vision.sheets.ink.scan import Scan
from vision.sheets.ink.search import Effort
from vision.sheets.kit import COLOURED_PRINT, Kit
from vision.sheets.results import Stamp
from vision.types import Mask

TAUGHT_SLACK = 0.08  # ink spreads, and the paper's outline is a pixel or two out
_UNTAUGHT_SLACKS = (0.2, 0.1)  # each reading with the stamps measures them better for the next
CRISP_EDGE = 0.9  # see `edge_support`
_WELL_EXPLAINED, _ALL_EXPLAINED = 0.9, 0.975  # shares of the ink


@dataclass(frozen=True)
class InkReading:
    scan: Scan
    blobs: tuple[BlobReading, ...]
    finished: bool  # False where reading was cut short
    scale: float = 1.0  # the stamps' size, over what the kit says for paper of this size

    @property
    def candidates(self) -> list[Candidate]:
        return [candidate for blob in self.blobs for candidate in blob.candidates]

    @property
    def impressions(self) -> list[Candidate]:
        """The candidates that are counted."""
        return [each for each in self.candidates if each.probability > COUNTED]

    @property
    def measurements(self) -> list[Measurement]:
        return [Measurement.of(each, self.scan.size) for each in self.candidates]

    @cached_property
    def explained(self) -> float:
        """The share of the sheet's ink that its candidates account for."""
        areas = [cv2.countNonZero(blob.mask) for blob in self.blobs]
        shares = [blob.explained for blob in self.blobs]
        return float(np.average(shares, weights=areas)) if areas else 1.0


def read_taught(scan: Scan, kit: Kit) -> InkReading:
    """The paper's size gives the stamps theirs. If they then fit badly, the ink is asked instead:
    this may be other paper than the pad's, or a wrong outline."""
    known = KnownStamps(kit.shapes, Palette(kit.inks), TAUGHT_SLACK, measured=tuple(Stamp))
    masks = _stamped_blobs(scan, kit)
    as_taught = _read(scan, masks, known)
    crisp = sum(each.edge > CRISP_EDGE for each in as_taught.candidates)
    are_crisp = crisp >= 0.6 * len(as_taught.candidates)
    fits = as_taught.explained > (_WELL_EXPLAINED if are_crisp else _ALL_EXPLAINED)
    if scan.fits_pad and (fits or not as_taught.finished):
        return as_taught
    scales = [
        each.shape.size / kit.shapes[each.shape.stamp].size
        for each in _measure(scan, masks, known.palette).measurements
        if each.trust > 0.2
    ]
    scale = float(np.median(scales)) if scales else 1.0
    if abs(scale - 1) < TAUGHT_SLACK / 2:
        return as_taught
    rescaled = _read(scan, masks, replace(known.scaled(scale), measured=()))
    is_better = _merit(rescaled) > _merit(as_taught) + 0.01
    return replace(rescaled, scale=scale) if is_better else as_taught


def read_untaught(
    scans: Sequence[Scan], seen_before: Sequence[Measurement] = ()
) -> list[InkReading]:
    """Measures the stamps on all the sheets together, then reads the tangles again with them."""
    palette = Palette(USUAL_INKS)
    readings = [_measure(scan, scan.blobs(), palette) for scan in scans]
    for slack in _UNTAUGHT_SLACKS:
        seen = [*seen_before, *(each for reading in readings for each in reading.measurements)]
        if not seen:
            break
        measured = {each.shape.stamp for each in seen if each.is_model}
        known = KnownStamps(completed(typical_shapes(seen)), palette, slack, measured)
        readings = [_read_again(reading, known) for reading in readings]
    return readings


def _stamped_blobs(scan: Scan, kit: Kit) -> list[Mask]:
    """Leaves out a coloured logo, or whatever else is printed on the pad."""
    unprinted = 1 - printed_area(scan, kit, COLOURED_PRINT)
    return [m for m in scan.blobs() if cv2.countNonZero(m & unprinted) > 0.1 * cv2.countNonZero(m)]


def _read(scan: Scan, masks: Sequence[Mask], known: KnownStamps) -> InkReading:
    effort = Effort()
    blobs = [read_with(scan, mask, known, effort) for mask in masks if not effort.is_spent]
    return InkReading(scan, tuple(blobs), finished=not effort.is_spent)


def _measure(scan: Scan, masks: Sequence[Mask], palette: Palette) -> InkReading:
    effort = Effort()
    blobs = [read_freely(scan, mask, palette, effort) for mask in masks if not effort.is_spent]
    return InkReading(scan, tuple(blobs), finished=not effort.is_spent)


def _read_again(first: InkReading, known: KnownStamps) -> InkReading:
    effort = Effort()

    def better(blob: BlobReading) -> BlobReading:
        if effort.is_spent or _is_one_plain_shape(blob):
            return blob
        again = read_with(first.scan, blob.mask, known, effort)
        return again if _merit(again) > _merit(blob) - 0.03 else blob

    return replace(first, blobs=tuple(map(better, first.blobs))) if first.finished else first


def _is_one_plain_shape(blob: BlobReading) -> bool:
    """Two bars end to end look like one, so a bar is always held against the others."""
    if len(blob.candidates) != 1 or blob.explained < _WELL_EXPLAINED:
        return False
    (only,) = blob.candidates
    return only.edge > CRISP_EDGE and only.shape.stamp is not Stamp.RECTANGLE


def _merit(reading: InkReading | BlobReading) -> float:
    """To choose between readings. Each candidate has to explain a fiftieth of the ink, and one in
    another stamp's ink twice that."""
    return reading.explained - sum(0.02 if c.has_own_ink else 0.04 for c in reading.candidates)
