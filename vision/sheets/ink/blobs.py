"""Reads one blob of ink into candidate impressions."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from vision.sheets.ink.fit import Fit, edge_support, worth
from vision.sheets.ink.impression import ANGLE, FittedImpression
from vision.sheets.ink.inks import INK_OF, Palette, degrees_between
from vision.sheets.ink.patch import Patch
from vision.sheets.ink.proposals import Stamps
from vision.sheets.ink.scan import Scan
from vision.sheets.ink.search import Effort, explain
from vision.sheets.ink.shapes import Shape
from vision.sheets.results import Ink, Stamp
from vision.types import Array, Mask, Points

_STAMP_PX, _LINE_PX = 22, 2.2  # the sizes at which stamps are fitted; at 14, overlaps are lost
_LARGEST_STAMP_PX = 60
_ALONE = 0.75  # see `Candidate.clear`


@dataclass(frozen=True)
class KnownStamps:
    shapes: Mapping[Stamp, Shape]  # in shares of the paper's size
    palette: Palette
    slack: float  # by what log ratio an impression's size may differ from its stamp's

    def scaled(self, factor: float) -> Self:
        shapes = {stamp: shape.scaled(factor) for stamp, shape in self.shapes.items()}
        return replace(self, shapes=shapes)


@dataclass(frozen=True, eq=False)
class Candidate:
    """An impression that the fit has found and that may not be real, in pixels of the scan."""

    shape: Shape
    centre: Array  # x and y
    angle: float  # in radians
    outline: Points
    colour: Array  # an absorbance
    nearest_ink: Ink
    off_hue: float  # log of how much farther its hue is from its own ink's than from any other's
    edge: float  # see `edge_support`
    worth: float  # how many times its price it gains
    clear: float  # the share of it that is on paper in view, and clear of all other ink

    @classmethod
    def of(cls, fit: Fit, impression: FittedImpression, palette: Palette) -> Self:
        patch, own_ink = fit.patch, INK_OF[impression.stamp]
        degrees = {ink: degrees_between(impression.colour, palette.colours[ink]) for ink in Ink}
        clear = impression.cover @ ((fit.light / impression.light).min(axis=0) > 0.8)
        return cls(
            impression.shape.scaled(patch.step),
            patch.to_scan(impression.centre),
            float(impression.values[ANGLE]),
            patch.to_scan(impression.outline),
            impression.colour,
            nearest_ink=palette.name(impression.colour, rather=own_ink),
            off_hue=math.log((degrees.pop(own_ink) + 5) / (min(degrees.values()) + 5)),
            edge=edge_support(fit, impression),
            worth=worth(fit, impression),
            clear=float(clear) / impression.shape.inked_area,
        )

    @property
    def has_own_ink(self) -> bool:
        return self.nearest_ink is INK_OF[self.shape.stamp]

    @property
    def is_alone(self) -> bool:
        """Then it is fit to measure its stamp and its ink by."""
        return self.clear > _ALONE


@dataclass(frozen=True)
class BlobReading:
    mask: Mask  # uint8, the size of the scan
    candidates: tuple[Candidate, ...] = ()
    explained: float = 0.0  # the share of the ink that they account for
    patch: Patch | None = None  # None if nothing was fitted
    residual: Array | None = None  # see `Fit`


def read_with(scan: Scan, mask: Mask, known: KnownStamps, effort: Effort) -> BlobReading:
    shapes = [shape.scaled(scan.size) for shape in known.shapes.values()]
    largest = max(shape.size for shape in shapes)
    thinnest = min(shape.stroke or shape.height / 1.6 for shape in shapes)
    step = min(largest / _STAMP_PX, thinnest / _LINE_PX)
    step = round(max(1.0, step, largest / _LARGEST_STAMP_PX), 1)
    faces = tuple(_rounded(shape.scaled(1 / step)) for shape in shapes)
    stamps = Stamps(dict.fromkeys(Ink, faces), known.palette, known.slack)
    return read_blob(mask, Patch.of(scan, mask, step), stamps, effort)


def read_blob(mask: Mask, patch: Patch, stamps: Stamps, effort: Effort) -> BlobReading:
    fit = explain(patch, stamps, effort)
    candidates = tuple(Candidate.of(fit, each, stamps.palette) for each in fit.impressions)
    explained = 1 - fit.cost / float(np.maximum(Fit(patch).cost, 1e-6))
    return BlobReading(mask, candidates, explained, patch, fit.residual)


def _rounded(shape: Shape) -> Shape:
    """So that sheets of nearly one size share their templates."""
    return Shape(shape.stamp, *(round(s, 1) for s in (shape.width, shape.height, shape.stroke)))
