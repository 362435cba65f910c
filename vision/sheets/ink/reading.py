"""Reads the ink on the sheets of one picture, with a kit or without."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from vision.sheets.ink.blobs import BlobReading, Candidate, KnownStamps, read_with
from vision.sheets.ink.inks import USUAL_INKS, Palette
from vision.sheets.ink.measuring import Measurement, completed, read_freely, typical_shapes
from vision.sheets.ink.scan import Scan
from vision.sheets.ink.search import Effort
from vision.sheets.kit import COLOURED_PRINT, Kit
from vision.sheets.pad import printed_area
from vision.sheets.results import Stamp
from vision.types import Mask

TAUGHT_SLACK = 0.08  # ink spreads, and the paper's outline is a pixel or two out
_UNTAUGHT_SLACKS = (0.2, 0.1)  # each reading with the stamps measures them better for the next
CRISP_EDGE = 0.9  # see `edge_support`
_MOSTLY_EXPLAINED, _WELL_EXPLAINED, _ALL_EXPLAINED = 0.75, 0.9, 0.96  # shares of the ink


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
    def measurements(self) -> list[Measurement]:
        return [Measurement.of(each, self.scan.size) for each in self.candidates]

    @cached_property
    def explained(self) -> float:
        """The share of the sheet's ink that its candidates account for."""
        areas = [cv2.countNonZero(blob.mask) for blob in self.blobs]
        shares = [blob.explained for blob in self.blobs]
        return float(np.average(shares, weights=areas)) if areas else 1.0


def read_ink(
    scans: Sequence[Scan], kit: Kit | None, seen_before: Sequence[Measurement] = ()
) -> list[InkReading]:
    """Every sheet is fitted with four known stamps: the kit's, or else those that the ink shows."""
    if kit:
        return [_read_with_kit(scan, kit) for scan in scans]
    palette = Palette(USUAL_INKS)
    readings = [_read(scan, scan.blobs(), palette) for scan in scans]
    for slack in _UNTAUGHT_SLACKS:
        if seen := [*seen_before, *(each for ink in readings for each in ink.measurements)]:
            known = KnownStamps(completed(typical_shapes(seen)), palette, slack)
            readings = [_read_again(reading, known) for reading in readings]
    return readings


def _read_with_kit(scan: Scan, kit: Kit) -> InkReading:
    """The paper's size gives the stamps theirs. If they then fit badly, the ink is asked instead:
    this may be other paper than the pad's, or a wrong outline."""
    known = KnownStamps(kit.shapes, Palette(kit.inks), TAUGHT_SLACK)
    masks = _stamped_blobs(scan, kit)
    as_taught = _read(scan, masks, known)
    # One crisp impression proves the scale, unless it is a bar: two of those make a longer one.
    is_proven = any(
        each.edge > CRISP_EDGE and each.shape.stamp is not Stamp.RECTANGLE
        for each in as_taught.candidates
    )
    fits = as_taught.explained > (_MOSTLY_EXPLAINED if is_proven else _ALL_EXPLAINED)
    if scan.fits_pad and (fits or not as_taught.finished):
        return as_taught
    scales = [
        each.shape.size / kit.shapes[each.shape.stamp].size
        for each in _read(scan, masks, known.palette).measurements
        if each.trust > 0.2
    ]
    scale = float(np.median(scales)) if scales else 1.0
    if abs(scale - 1) < TAUGHT_SLACK / 2:
        return as_taught
    rescaled = _read(scan, masks, known.scaled(scale))
    is_better = _merit(rescaled) > _merit(as_taught) + 0.01
    return replace(rescaled, scale=scale) if is_better else as_taught


def _stamped_blobs(scan: Scan, kit: Kit) -> list[Mask]:
    """Leaves out a coloured logo, or whatever else is printed on the pad."""
    unprinted = 1 - printed_area(scan, kit, COLOURED_PRINT)
    return [m for m in scan.blobs() if cv2.countNonZero(m & unprinted) > 0.1 * cv2.countNonZero(m)]


def _read(scan: Scan, masks: Sequence[Mask], stamps: KnownStamps | Palette) -> InkReading:
    """With only a palette, shapes of any size are fitted."""
    effort = Effort()
    blobs = [
        read_freely(scan, mask, stamps, effort)
        if isinstance(stamps, Palette)
        else read_with(scan, mask, stamps, effort)
        for mask in masks
        if not effort.is_spent
    ]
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
