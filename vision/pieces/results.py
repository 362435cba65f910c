"""What a reading of pieces says. Coordinates are pixels of the picture that was read."""

from dataclasses import dataclass
from enum import StrEnum

from vision.table.problems import Problem
from vision.types import Outline, Point


class FoulKind(StrEnum):
    FLIPPED = "flipped"
    MISSING = "missing"
    COVERED = "covered"


@dataclass(frozen=True)
class PieceFoul:
    kind: FoulKind
    piece: int


@dataclass(frozen=True)
class Piece:
    id: int
    x: float  # the centroid, hidden part included
    y: float
    on_table: Point  # the centroid in the set-up picture's pixels: a bumped camera leaves it alone
    size: float  # square root of the area
    angle: float  # degrees clockwise since set-up
    symmetry: int  # how many turns of it look alike: 1 for most pieces, 0 for a plain disc
    flipped: bool
    under: tuple[int, ...]  # the pieces that lie on this one
    outline: Outline
    holes: tuple[Outline, ...] = ()


@dataclass(frozen=True)
class Layout:
    """With a `problem`, `pieces` repeats the last known state and nothing has moved."""

    pieces: tuple[Piece, ...] = ()
    moved: tuple[int, ...] = ()
    fouls: tuple[PieceFoul, ...] = ()
    problem: Problem | None = None
