"""A first look at a picture: whether it can be judged, and where its sheets lie."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.masks import area_of, filled
from vision.sheets.kit import Kit
from vision.sheets.paper.finder import INPUT_AREA_PX, find_papers
from vision.sheets.paper.found import Paper
from vision.table.problems import Problem
from vision.table.quality import glare_mask, picture_problem, thumbnail
from vision.types import Mask, Picture

_SMALLEST_PICTURE_PX = 64
_LEAST_GLARE = 0.04  # of a sheet
_SHEET_OF_GLARE = 0.006  # of the picture: the smallest likely sheet
_OVEREXPOSED = 222  # of 255, in every channel


class UnfitPictureError(Exception):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.advice)
        self.problem = problem


@dataclass(frozen=True)
class Survey:
    picture: Picture
    small: Picture  # its thumbnail
    papers: tuple[Paper, ...]

    @classmethod
    def of(cls, picture: Picture, kit: Kit | None) -> "Survey":
        """Raises UnfitPictureError for a poor picture, or where a hand or glare hides a sheet."""
        return cls.of_quality(picture).with_papers(kit)

    @classmethod
    def of_quality(cls, picture: Picture) -> "Survey":
        """With no papers yet."""
        small = thumbnail(picture)
        if min(*picture.shape[:2], *small.shape[:2]) < _SMALLEST_PICTURE_PX:
            raise UnfitPictureError(Problem.TOO_FAR)
        if problem := picture_problem(small):
            raise UnfitPictureError(problem)
        return cls(picture, small, ())

    def with_papers(self, kit: Kit | None, area_px: float = INPUT_AREA_PX) -> "Survey":
        """See `find_papers`."""
        found = find_papers(self.picture, kit.pad.aspect if kit else None, area_px=area_px)
        return self.having(found.papers, found.hand_hides_one)

    def having(self, papers: Sequence[Paper], hand_hides_one: bool) -> "Survey":
        """Raises UnfitPictureError where a hand or glare hides a sheet."""
        survey = Survey(self.picture, self.small, tuple(papers))
        if survey._glare_hides_paper():
            raise UnfitPictureError(Problem.GLARE)
        if hand_hides_one:
            raise UnfitPictureError(Problem.HAND)
        return survey

    def mask_of(self, papers: Sequence[Paper]) -> Mask:
        """True where those papers lie in the thumbnail."""
        mask = np.zeros(self.small.shape[:2], np.uint8)
        for paper in papers:
            mask |= filled(paper.corners * len(self.small) / len(self.picture), mask.shape)
        return mask.view(bool)

    def _glare_hides_paper(self) -> bool:
        glare = glare_mask(self.small)
        if not glare.any():
            return False
        for paper in self.papers:
            inside = self.mask_of([paper])
            burnt, rest = area_of(inside & glare), self.small[inside & ~glare].min(axis=1)
            # Paper that is nearly white all over is only overexposed: its ink is still there.
            is_local = burnt > len(rest) or np.median(rest) < _OVEREXPOSED if burnt else False
            if burnt > _LEAST_GLARE * area_of(inside) and is_local:
                return True
        # Away from the picture's rim, a burnt patch as large as a sheet may well be one.
        glare &= ~self.mask_of(self.papers)
        return area_of(glare[8:-8, 8:-8]) == area_of(glare) > _SHEET_OF_GLARE * glare.size
