"""A first look at a picture: whether it can be judged, and where its paper lies."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from vision.problems import Problem
from vision.quality import picture_problem, thumbnail
from vision.sheets import quads
from vision.sheets.edges import EdgeMap
from vision.sheets.kit import Kit
from vision.sheets.paper import Paper, find_papers
from vision.sheets.scan import Scan
from vision.types import Array, Picture

_SMALLEST_PICTURE_PX = 64


@dataclass(frozen=True)
class Survey:
    picture: Picture
    kit: Kit | None
    papers: tuple[Paper, ...] = ()
    problem: Problem | None = None

    @classmethod
    def of(cls, picture: Picture, kit: Kit | None) -> Self:
        small = thumbnail(picture)
        if min(*picture.shape[:2], *small.shape[:2]) < _SMALLEST_PICTURE_PX:
            return cls(picture, kit, problem=Problem.TOO_FAR)
        if problem := picture_problem(small):
            return cls(picture, kit, problem=problem)
        edges = EdgeMap.of(small)
        papers = find_papers(edges, kit.aspect if kit else None, kit.framed if kit else None)
        return cls(picture, kit, tuple(papers))

    def corners(self, paper: Paper) -> Array:
        """In pixels of the picture."""
        zoom = max(self.picture.shape[:2]) / 548
        corners: Array = ((paper.corners + 0.5) * zoom - 0.5).astype(np.float32)
        return corners

    def aspect(self, paper: Paper) -> float:
        """Side 0 over side 1: the pad's own, if this paper could be from the pad."""
        height, width = self.picture.shape[:2]
        seen = float(quads.aspect(self.corners(paper), (width, height)))
        if self.kit and self.is_pad_shaped(paper):
            return self.kit.aspect if seen > 1 else 1 / self.kit.aspect
        return seen

    def is_pad_shaped(self, paper: Paper) -> bool:
        height, width = self.picture.shape[:2]
        stretch = abs(math.log(quads.aspect(self.corners(paper), (width, height))))
        return self.kit is None or abs(stretch - math.log(self.kit.aspect)) < 0.12

    def scan(self, paper: Paper) -> Scan:
        cover = [
            self.corners(other)
            for other in self.papers
            if other is not paper
            and _lies_on(other, paper)
            and quads.shared_area(other.corners, paper.corners) > 0
        ]
        return Scan.of(self.picture, self.corners(paper), self.aspect(paper), cover)


def _lies_on(upper: Paper, lower: Paper) -> bool:
    """The upper of two sheets shows all of its edge; a small card on a large sheet is on top."""
    ratio = float(quads.area(upper.corners) / quads.area(lower.corners))
    return ratio < 0.25 or (ratio < 4 and upper.score > lower.score)
