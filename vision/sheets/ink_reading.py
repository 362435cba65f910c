"""Reads the ink on the sheets of one picture, with a kit or without."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.sheets.blobs import Blob, Print, read_with
from vision.sheets.inks import USUAL_INKS, Palette
from vision.sheets.kit import COLOURED_PRINT, Kit
from vision.sheets.measuring import Sample, completed, read_freely, typical_shapes
from vision.sheets.pen import printed_area
from vision.sheets.results import Stamp
from vision.sheets.scan import Scan
from vision.sheets.search import Effort
from vision.sheets.shapes import Shape
from vision.types import Array

_TRIALS_A_SHEET = 70
_WELL_EXPLAINED = 0.88


@dataclass(frozen=True)
class InkReading:
    scan: Scan
    blobs: tuple[Blob, ...]
    finished: bool  # False where reading was cut short

    @property
    def prints(self) -> list[Print]:
        return [print_ for blob in self.blobs for print_ in blob.prints]

    @property
    def samples(self) -> list[Sample]:
        return [Sample.of(print_, self.scan.size) for print_ in self.prints]

    @property
    def explained(self) -> float:
        """The share of the sheet's ink that its impressions account for."""
        amounts = [float(self.scan.absorbed[b.mask > 0].max(axis=1).sum()) for b in self.blobs]
        shares = [blob.explained for blob in self.blobs]
        return float(np.average(shares, weights=amounts)) if sum(amounts) > 0 else 1.0


def read_taught(scan: Scan, kit: Kit) -> InkReading:
    palette = Palette(kit.inks)
    masks = _stamped_blobs(scan, kit)
    reading = _read(scan, masks, kit.shapes, palette)
    if reading.explained > 0.75 or not any(blob.may_hide_more for blob in reading.blobs):
        return reading
    # The stamps do not fit: this may be other paper than the pad's, or a poor guess at its edge.
    free = _read(scan, masks, None, palette)
    scales = [
        p.shape.size / scan.size / kit.shapes[p.shape.stamp].size for p in free.prints if p.certain
    ]
    if not scales:
        return reading
    shapes = {stamp: shape.scaled(float(np.median(scales))) for stamp, shape in kit.shapes.items()}
    rescaled = _read(scan, masks, shapes, palette)
    return rescaled if rescaled.explained > max(0.8, reading.explained + 0.1) else reading


def read_untaught(scans: Sequence[Scan], seen_before: Sequence[Sample] = ()) -> list[InkReading]:
    """Measures the stamps on all the sheets together, then reads the tangles again with them."""
    palette = Palette(USUAL_INKS)
    first = [_read(scan, scan.blobs(), None, palette) for scan in scans]
    seen = [sample for reading in first for sample in reading.samples]
    shapes = typical_shapes([*seen, *seen_before])
    return [_read_again(r, completed(shapes), palette) for r in first] if shapes else first


def _stamped_blobs(scan: Scan, kit: Kit) -> list[Array]:
    """Leaves out a coloured logo, or whatever else is printed on the pad."""
    unprinted = 1 - printed_area(scan, kit, COLOURED_PRINT)
    smallest = min(shape.area for shape in kit.shapes.values()) * scan.size**2
    return [mask for mask in scan.blobs() if cv2.countNonZero(mask & unprinted) > 0.03 * smallest]


def _read(
    scan: Scan, masks: Sequence[Array], shapes: Mapping[Stamp, Shape] | None, palette: Palette
) -> InkReading:
    effort = Effort(_TRIALS_A_SHEET)
    blobs = [_read_blob(scan, mask, shapes, palette, effort) for mask in masks if effort.trials > 0]
    return InkReading(scan, tuple(blobs), finished=effort.trials > 0)


def _read_blob(
    scan: Scan, mask: Array, shapes: Mapping[Stamp, Shape] | None, palette: Palette, effort: Effort
) -> Blob:
    if shapes is None:
        return read_freely(scan, mask, palette, effort)
    in_pixels = {stamp: shape.scaled(scan.size) for stamp, shape in shapes.items()}
    return read_with(scan, mask, in_pixels, palette, effort)


def _read_again(first: InkReading, shapes: Mapping[Stamp, Shape], palette: Palette) -> InkReading:
    effort = Effort(_TRIALS_A_SHEET)
    blobs = []
    for blob in first.blobs:
        plain = len(blob.prints) == 1 and blob.explained > _WELL_EXPLAINED
        if plain and blob.prints[0].shape.stamp is not Stamp.RECTANGLE:
            blobs.append(blob)
            continue
        again = _read_blob(first.scan, blob.mask, shapes, palette, effort)
        blobs.append(again if _merit(again) > _merit(blob) - 0.04 else blob)
    return InkReading(first.scan, tuple(blobs), first.finished)


def _merit(blob: Blob) -> float:
    return blob.explained - 0.02 * len(blob.prints)
