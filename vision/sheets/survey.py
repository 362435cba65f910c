"""A first look at a picture: whether it can be judged, and where its paper lies."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from vision.sheets import quads
from vision.sheets.edges import EdgeMap
from vision.sheets.hands import Hand, find_hand
from vision.sheets.ink.scan import Scan
from vision.sheets.kit import Kit, Pad
from vision.sheets.masks import filled
from vision.sheets.old_paper import SMALLEST_SHEET_PX, TRUSTED_SCORE, Paper, find_papers, usual_size
from vision.sheets.paper import found
from vision.table.problems import Problem
from vision.table.quality import glare_mask, picture_problem, thumbnail
from vision.types import Array, Picture

_SMALLEST_PICTURE_PX = 64
_LEAST_GLARE = 0.04  # of a sheet
_ASPECT_TOLERANCE = 0.12  # log ratio


class UnfitPictureError(Exception):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.advice)
        self.problem = problem


@dataclass(frozen=True)
class Survey:
    picture: Picture
    small: Picture
    edges: EdgeMap
    kit: Kit | None
    papers: tuple[Paper, ...] = ()
    hand: Hand | None = None

    @classmethod
    def begin(cls, picture: Picture, kit: Kit | None) -> Self:
        """Raises UnfitPictureError for a picture that is dark, blurred or tiny."""
        small = thumbnail(picture)
        if min(*picture.shape[:2], *small.shape[:2]) < _SMALLEST_PICTURE_PX:
            raise UnfitPictureError(Problem.TOO_FAR)
        if problem := picture_problem(small):
            raise UnfitPictureError(problem)
        return cls(picture, small, EdgeMap.of(small), kit)

    def searched(self, known: Sequence[Paper] = (), hints: Sequence[Array] = ()) -> Self:
        """With its papers, those already `known` first. Raises where glare hides one."""
        survey = self.holding(find_papers(self.edges, self.pad, known, hints))
        return replace(survey, hand=find_hand(self.edges, survey.papers))

    def holding(self, papers: Sequence[Paper]) -> Self:
        """With just these papers. Raises where glare hides one."""
        if _glare_hides_paper(self.small, papers):
            raise UnfitPictureError(Problem.GLARE)
        return replace(self, papers=tuple(papers))

    @property
    def pad(self) -> Pad | None:
        return self.kit.pad if self.kit else None

    @classmethod
    def of(cls, picture: Picture, kit: Kit | None) -> Self:
        """The whole survey of a photo, which any hand in it spoils."""
        survey = cls.begin(picture, kit).searched()
        if survey.hand:
            raise UnfitPictureError(Problem.HAND)
        return survey

    def corners(self, paper: Paper) -> Array:
        """In pixels of the picture."""
        zoom = max(self.picture.shape[:2]) / max(self.edges.size)
        corners: Array = ((paper.corners + 0.5) * zoom - 0.5).astype(np.float32)
        return corners

    def is_pad_shaped(self, paper: Paper) -> bool:
        stretch = abs(math.log(quads.aspect(paper.corners, self.edges.size)))
        return not self.kit or abs(stretch - math.log(self.kit.pad.aspect)) < _ASPECT_TOLERANCE

    def is_usual(self, paper: Paper) -> bool:
        """Whether it has the pad's shape, and the size of the clearest papers in view."""
        usual = usual_size(self.papers) or paper.size
        largest = max(p.size for p in self.papers if p.score > TRUSTED_SCORE or p is paper)
        sized = max(0.75 * usual, 0.5 * largest, SMALLEST_SHEET_PX) < paper.size < 1.35 * usual
        return sized and self.is_pad_shaped(paper)

    def scan(self, paper: Paper) -> Scan:
        return Scan.of(self.picture, self.found(paper))

    def found(self, paper: Paper) -> found.Paper:
        aspect = float(quads.aspect(paper.corners, self.edges.size))
        if self.kit and self.is_pad_shaped(paper):
            aspect = self.kit.pad.aspect ** (1 if aspect > 1 else -1)
        cover = [self.corners(other) for other in self.papers if _lies_on(other, paper)]
        fits = paper.score >= TRUSTED_SCORE and self.is_pad_shaped(paper)
        return found.Paper(self.corners(paper), aspect, tuple(cover), fits_pad=fits)


def _glare_hides_paper(small: Picture, papers: Sequence[Paper]) -> bool:
    glare = glare_mask(small)
    if not glare.any():
        return False
    for paper in papers:
        inside = filled(paper.corners, glare.shape) > 0
        burnt, rest = (inside & glare).sum(), small[inside & ~glare].min(axis=1)
        # Paper that is nearly white all over is overexposed, and its ink is still there to read.
        if burnt > _LEAST_GLARE * inside.sum() and (burnt > len(rest) or np.median(rest) < 238):
            return True
        glare &= ~inside
    # Away from the picture's rim, a burnt patch as large as a sheet may well be one.
    return bool(glare[8:-8, 8:-8].sum() == glare.sum() > SMALLEST_SHEET_PX**2)


def _lies_on(upper: Paper, lower: Paper) -> bool:
    """The upper of two sheets shows all of its edge; a small card on a large sheet is on top."""
    if upper is lower or not quads.shared_area(upper.corners, lower.corners):
        return False
    if not upper.score or not lower.score:  # a mere guess gives way to any real outline
        return upper.score > lower.score
    ratio = upper.size / lower.size
    return ratio < 0.5 or (ratio < 2 and upper.score > lower.score)
