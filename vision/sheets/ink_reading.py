"""Reads the ink on the sheets of one picture, with a kit or without."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.sheets.blobs import MOST_IMPRESSIONS, Blob, Print, read_with
from vision.sheets.inks import USUAL_INKS, Palette
from vision.sheets.kit import Kit
from vision.sheets.measuring import completed, read_freely, typical_shapes
from vision.sheets.pen import has_pen_mark, printed_area
from vision.sheets.results import Impression, Sheet, SheetFoul, Stamp
from vision.sheets.scan import Scan, transform
from vision.sheets.search import Effort
from vision.sheets.shapes import Shape
from vision.types import Array, Outline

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


def read_untaught(scans: Sequence[Scan], seen_before: Sequence[tuple[Print, float]] = ()) -> list[InkReading]:
    """Measures the stamps on all the sheets together, then reads the tangles again with them."""
    palette = Palette(USUAL_INKS)
    first = [_read(scan, scan.blobs(), None, palette) for scan in scans]
    seen = [(p, reading.scan.size) for reading in first for p in reading.prints]
    shapes = typical_shapes([*seen, *seen_before])
    return [_read_again(r, completed(shapes), palette) for r in first] if shapes else first


def to_sheet(reading: InkReading, corners: Array, kit: Kit | None) -> Sheet:
    scan, prints = reading.scan, reading.prints[:MOST_IMPRESSIONS]
    too_many = len(prints) == MOST_IMPRESSIONS or not reading.finished
    least_count = sum(print_.certain for print_ in prints)
    hidden = too_many or any(blob.may_hide_more for blob in reading.blobs)
    fouls = {
        SheetFoul.WRONG_INK: any(print_.wrong_ink for print_ in prints),
        SheetFoul.SMEAR: any(blob.trails for blob in reading.blobs),
        SheetFoul.FOREIGN_MARK: has_pen_mark(scan, reading.blobs, kit),
    }
    return Sheet(
        corners=_outline(corners),
        impressions=tuple(_impression(scan, print_) for print_ in prints),
        least_count=least_count,
        sure=least_count == len(prints) and not hidden,
        inked_area=float(scan.inked.mean()) * cv2.contourArea(corners),
        fouls=tuple(foul for foul, seen in fouls.items() if seen),
        too_many=too_many,
    )


def _stamped_blobs(scan: Scan, kit: Kit) -> list[Array]:
    """Leaves out a coloured logo, or whatever else is printed on the pad."""
    unprinted = 1 - printed_area(scan, kit)
    smallest = min(shape.area for shape in kit.shapes.values()) * scan.size**2
    return [
        mask
        for mask in scan.blobs()
        if cv2.countNonZero(mask & unprinted) > 0.03 * smallest
    ]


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
        blobs.append(again if again.explained > blob.explained - 0.03 else blob)
    return InkReading(first.scan, tuple(blobs), first.finished)


def _impression(scan: Scan, print_: Print) -> Impression:
    x, y = transform(scan.to_picture, print_.centre[None])[0].tolist()
    outline = _outline(transform(scan.to_picture, print_.outline))
    return Impression(print_.shape.stamp, print_.ink, x, y, outline)


def _outline(points: Array) -> Outline:
    return tuple((x, y) for x, y in points.tolist())
