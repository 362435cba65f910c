"""Reads one blob of ink into candidate impressions, each with the evidence for it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from vision.sheets.ink.evidence import evidence_for
from vision.sheets.ink.fit import Fit, edge_support
from vision.sheets.ink.geometry import look_up
from vision.sheets.ink.impression import FittedImpression
from vision.sheets.ink.inks import INK_OF, Palette
from vision.sheets.ink.patch import Patch
from vision.sheets.ink.probability import (
    GLIMPSED,
    LOOKALIKE,
    NEAR_TIE,
    ImpressionEvidence,
    Question,
    SlideEvidence,
    probability,
)
from vision.sheets.ink.proposals import Stamps
from vision.sheets.ink.scan import Scan
from vision.sheets.ink.search import Effort, explain
from vision.sheets.ink.shapes import Shape
from vision.sheets.ink.slides import Contest, trail_seen
from vision.sheets.results import Ink, Stamp
from vision.types import Array, Mask, Points

_STAMP_PX, _LINE_PX = 22, 2.2  # the sizes at which stamps are fitted; at 14, overlaps are lost
_LARGEST_STAMP_PX = 60
_DOUBTED = 0.3  # see `Scan.doubted`
_GLIMPSE = 0.25  # the share of an impression that is on paper in view
_PLAINLY_NEARER = 1.5  # times, in hue
_MUCH_DARKER = 0.3  # than modelled, as a share of the light that should be left


@dataclass(frozen=True)
class KnownStamps:
    shapes: Mapping[Stamp, Shape]  # in shares of the paper's size
    palette: Palette
    slack: float  # by what log ratio an impression's size may differ from its stamp's
    measured: Collection[Stamp]  # those whose size is no guess

    def scaled(self, factor: float) -> Self:
        shapes = {stamp: shape.scaled(factor) for stamp, shape in self.shapes.items()}
        return replace(self, shapes=shapes)


@dataclass(frozen=True, eq=False)
class Candidate:
    """An impression that the fit has found and that may not be real, in pixels of the scan."""

    shape: Shape
    centre: Array  # x and y
    outline: Points
    colour: Array  # an absorbance
    nearest_ink: Ink
    edge: float  # see `edge_support`
    slide_px: float  # 0 if it did not slide
    evidence: ImpressionEvidence
    most_probability: float  # 1, `LOOKALIKE` or `GLIMPSED`

    @cached_property
    def probability(self) -> float:
        is_near_tie = self.evidence.slide_advantage > NEAR_TIE
        most = min(self.most_probability, LOOKALIKE if is_near_tie else 1)
        return min(probability(Question.REAL, self.evidence), most)

    @cached_property
    def wrong_ink_probability(self) -> float:
        if self.has_own_ink:
            return 0.0
        return min(self.probability, probability(Question.WRONG_INK, self.evidence))

    @property
    def has_own_ink(self) -> bool:
        return self.nearest_ink is INK_OF[self.shape.stamp]

    @property
    def ink(self) -> Ink:
        """Its stamp's own, unless it is more likely another, or stands alone and plainly is."""
        is_plain = self.evidence.from_own_ink > _PLAINLY_NEARER * self.evidence.from_other_inks
        is_other = self.wrong_ink_probability > self.probability / 2 or (is_plain and self.is_alone)
        return self.nearest_ink if is_other else INK_OF[self.shape.stamp]

    @property
    def is_alone(self) -> bool:
        """Whole, unslid and clear of the others: fit to measure its stamp and its ink by."""
        return self.evidence.visible * self.evidence.clear > 0.75 and not self.slide_px


@dataclass(frozen=True)
class TriedSlide:
    """What is kept of a `Contest`, won or lost."""

    advantage: float
    rivals: tuple[Points, ...]  # outlines, in the scan, of the impressions that it would replace
    evidence: SlideEvidence | None
    length_px: float  # in the scan
    seen: float  # see `trail_seen`

    @classmethod
    def of(cls, contest: Contest) -> Self:
        slid = contest.fit.impressions[-1]
        rivals = tuple(slid.patch.to_scan(each.outline) for each in contest.replaced)
        return cls(contest.advantage, rivals, contest.evidence, slid.slide_px, trail_seen(slid))


@dataclass(frozen=True)
class BlobReading:
    mask: Mask  # uint8, the size of the scan
    candidates: tuple[Candidate, ...] = ()
    explained: float = 0.0  # the share of the ink that they account for
    left_over_px: float = 0.0  # the area, in the scan, that is much darker than they make it
    slides: tuple[TriedSlide, ...] = ()


def read_with(scan: Scan, mask: Mask, known: KnownStamps, effort: Effort) -> BlobReading:
    shapes = [shape.scaled(scan.size) for shape in known.shapes.values()]
    largest = max(shape.size for shape in shapes)
    thinnest = min(shape.stroke or shape.height / 1.6 for shape in shapes)
    step = min(largest / _STAMP_PX, thinnest / _LINE_PX)
    step = round(max(1.0, step, largest / _LARGEST_STAMP_PX), 1)
    faces = tuple(_rounded(shape.scaled(1 / step)) for shape in shapes)
    stamps = Stamps(dict.fromkeys(Ink, faces), known.palette, known.slack)
    return read_blob(mask, Patch.of(scan, mask, step), stamps, effort, known.measured)


def read_blob(
    mask: Mask, patch: Patch, stamps: Stamps, effort: Effort, measured: Collection[Stamp] = ()
) -> BlobReading:
    fit, contests = explain(patch, stamps, effort)
    candidates = tuple(
        Candidate(
            shape=each.shape.scaled(patch.step),
            centre=patch.to_scan(each.centre),
            outline=patch.to_scan(each.outline),
            colour=each.colour,
            nearest_ink=stamps.palette.name(each.colour, rather=INK_OF[each.stamp]),
            edge=edge_support(fit, each),
            slide_px=each.slide_px,
            evidence=evidence_for(
                fit, each, contests, stamps.palette, size_is_known=each.stamp in measured
            ),
            most_probability=_most_probability(patch, each),
        )
        for each in fit.impressions
    )
    darker = cv2.blur(patch.image((fit.residual / (fit.light + 0.15)).max(axis=0)), (3, 3))
    return BlobReading(
        mask,
        candidates,
        explained=1 - fit.cost / max(Fit(patch).cost, 1e-6),
        left_over_px=np.count_nonzero(darker > _MUCH_DARKER * patch.scan.boldest) * patch.step**2,
        slides=tuple(map(TriedSlide.of, contests)),
    )


def _most_probability(patch: Patch, impression: FittedImpression) -> float:
    """Less than 1 where the ink cannot be told from the table, or from a thing."""
    if impression.area < _GLIMPSE * impression.shape.inked_area:
        return GLIMPSED
    points = patch.to_scan(patch.points.T[impression.cover > 0.3]) / 2
    may_be_a_thing = points.size and look_up(patch.scan.doubted, points).mean() > _DOUBTED
    return LOOKALIKE if may_be_a_thing else 1.0


def _rounded(shape: Shape) -> Shape:
    """So that sheets of nearly one size share their templates."""
    return Shape(shape.stamp, *(round(s, 1) for s in (shape.width, shape.height, shape.stroke)))
