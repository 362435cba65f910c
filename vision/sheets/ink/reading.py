"""Reads the ink on the sheets of one picture, with a kit or without."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.sheets.ink.blobs import CRISP_EDGE, Blob, KnownStamps, Print, read_with
from vision.sheets.ink.inks import USUAL_INKS, Palette
from vision.sheets.ink.measuring import Sample, completed, read_freely, typical_shapes
from vision.sheets.ink.pen import printed_area
from vision.sheets.ink.scan import Scan
from vision.sheets.ink.search import Effort, overlap
from vision.sheets.ink.shapes import Shape
from vision.sheets.kit import COLOURED_PRINT, Kit
from vision.sheets.results import Stamp
from vision.types import Array

_TAUGHT_SLACK = 0.08  # ink spreads, and the paper's outline is a pixel or two out
_PILED = 0.2  # share of an impression under another of its ink
_UNTAUGHT_SLACKS = (0.2, 0.1)  # each reading with the stamps measures them better for the next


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
    def merit(self) -> float:
        """To choose between readings: each impression, and each foul, must earn its place."""
        unlawful = sum(not sample.lawful for sample in self.samples)
        return self.explained - 0.01 * len(self.prints) - 0.04 * unlawful

    @property
    def explained(self) -> float:
        """The share of the sheet's ink that its impressions account for."""
        amounts = [float(self.scan.absorbed[b.mask > 0].max(axis=1).sum()) for b in self.blobs]
        shares = [blob.explained for blob in self.blobs]
        return float(np.average(shares, weights=amounts)) if sum(amounts) > 0 else 1.0


def read_taught(scan: Scan, kit: Kit) -> InkReading:
    known = KnownStamps(kit.shapes, Palette(kit.inks), _TAUGHT_SLACK)
    masks = _stamped_blobs(scan, kit)
    reading = _read(scan, masks, known)
    for _ in range(2):  # an outline that is out by a frame's margin scales all the stamps alike
        stretch = _common_stretch(reading, known)
        if not reading.finished or abs(stretch - 1) < 0.65 * _TAUGHT_SLACK:
            break
        known = known.scaled(stretch**1.4)  # the slack has hidden some of it
        reading = max(reading, _read(scan, masks, known), key=lambda each: each.merit)
    if not reading.finished or not _stamps_do_not_fit(reading):
        return reading
    # This may be other paper than the pad's, or a poor guess at its edge: ask the ink its size.
    scales = [
        sample.shape.size / kit.shapes[sample.shape.stamp].size
        for sample in _measure(scan, masks, known.palette).samples
        if sample.lawful and sample.trust > 0.2
    ]
    scale = float(np.median(scales)) if scales else 1.0
    if abs(scale - 1) < _TAUGHT_SLACK:
        return reading
    rescaled = _read(scan, masks, replace(known, shapes=kit.shapes).scaled(scale))
    return rescaled if rescaled.merit > max(0.75, reading.merit + 0.03) else reading


def read_untaught(scans: Sequence[Scan], seen_before: Sequence[Sample] = ()) -> list[InkReading]:
    """Measures the stamps on all the sheets together, then reads the tangles again with them."""
    palette = Palette(USUAL_INKS)
    readings = [_measure(scan, scan.blobs(), palette) for scan in scans]
    for slack in _UNTAUGHT_SLACKS:
        samples = [*seen_before, *(sample for each in readings for sample in each.samples)]
        if not samples:
            return readings
        known = KnownStamps(completed(typical_shapes(samples)), palette, slack)
        readings = [_read_again(reading, known) for reading in readings]
    measured = typical_shapes([sample for sample in samples if sample.is_model])
    return [_with_doubts(reading, measured) for reading in readings]


def _common_stretch(reading: InkReading, known: KnownStamps) -> float:
    """How much larger than their stamps the impressions are, on the whole."""
    ratios = [s.shape.size / known.shapes[s.shape.stamp].size for s in reading.samples if s.lawful]
    return float(np.median(ratios)) if ratios else 1.0


def _stamps_do_not_fit(reading: InkReading) -> bool:
    """Bold ink is left over, or it took several impressions to fill what may be one."""
    if reading.explained < 0.85 and any(blob.may_hide_more for blob in reading.blobs):
        return True
    odd = sum(p.edge < CRISP_EDGE or p.wrong_ink or not p.certain for p in reading.prints)
    return odd > max(1, 0.4 * len(reading.prints))


def _stamped_blobs(scan: Scan, kit: Kit) -> list[Array]:
    """Leaves out a coloured logo, or whatever else is printed on the pad."""
    unprinted = 1 - printed_area(scan, kit, COLOURED_PRINT)
    least_px = 0.03 * min(shape.area for shape in kit.shapes.values()) * scan.size**2
    return [mask for mask in scan.blobs() if cv2.countNonZero(mask & unprinted) > least_px]


def _read(scan: Scan, masks: Sequence[Array], known: KnownStamps) -> InkReading:
    effort = Effort()
    blobs = [read_with(scan, mask, known, effort) for mask in masks if not effort.is_spent]
    return InkReading(scan, tuple(blobs), finished=not effort.is_spent)


def _measure(scan: Scan, masks: Sequence[Array], palette: Palette) -> InkReading:
    effort = Effort()
    blobs = [read_freely(scan, mask, palette, effort) for mask in masks if not effort.is_spent]
    return InkReading(scan, tuple(blobs), finished=not effort.is_spent)


def _read_again(first: InkReading, known: KnownStamps) -> InkReading:
    effort = Effort()

    def better(blob: Blob) -> Blob:
        plain = len(blob.prints) == 1 and blob.prints[0].edge > CRISP_EDGE and blob.explained > 0.88
        # Two bars end to end look like one, so a bar is always held against the others.
        if effort.is_spent or (plain and blob.prints[0].shape.stamp is not Stamp.RECTANGLE):
            return blob
        again = read_with(first.scan, blob.mask, known, effort)
        return again if _merit(again) > _merit(blob) - 0.03 else blob

    return replace(first, blobs=tuple(map(better, first.blobs))) if first.finished else first


def _merit(blob: Blob) -> float:
    """Each impression has to explain a fiftieth of the ink."""
    return blob.explained - 0.02 * len(blob.prints)


def _with_doubts(reading: InkReading, measured: Mapping[Stamp, Shape]) -> InkReading:
    """Until a stamp has been seen on its own, what looks like two of it may be one larger one."""

    def is_measured(print_: Print) -> bool:
        shape, model = print_.shape.scaled(1 / reading.scan.size), measured.get(print_.shape.stamp)
        return model is not None and abs(shape.width / model.width - 1) < _TAUGHT_SLACK

    def is_safe(print_: Print, blob: Blob) -> bool:
        earlier = [p for p in blob.prints[: blob.prints.index(print_)] if p.ink is print_.ink]
        if any(overlap(other.outline, print_.outline) > _PILED for other in earlier):
            return False
        plain = not earlier and print_.whole and print_.edge > CRISP_EDGE
        may_be_a_row = print_.wrong_ink and print_.shape.stamp is Stamp.RECTANGLE  # of squares
        return is_measured(print_) or (plain and not may_be_a_row)

    def doubted(blob: Blob) -> Blob:
        prints = (
            print_ if is_safe(print_, blob) else replace(print_, certain=False, wrong_ink=False)
            for print_ in blob.prints
        )
        return replace(blob, prints=tuple(prints))

    return replace(reading, blobs=tuple(map(doubted, reading.blobs)))
