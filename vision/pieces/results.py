"""What a reading of pieces says. Coordinates are pixels of the picture that was read."""

from dataclasses import dataclass, field
from enum import StrEnum

from vision.table.problems import Problem
from vision.types import Outline, Picture, Point


class FoulKind(StrEnum):
    FLIPPED = "flipped"
    MISSING = "missing"
    COVERED = "covered"


class SetUpWarning(StrEnum):
    """Why the learnt pieces may be wrong. The values are public: they appear in the JSON."""

    TOO_FEW = "too-few"
    TOO_MANY = "too-many"
    ODD_OUTLINE = "odd-outline"

    @property
    def advice(self) -> str:
        return _ADVICE[self]


_ADVICE = {
    SetUpWarning.TOO_FEW: "Fewer than seven pieces were found. Lay them apart, in full view.",
    SetUpWarning.TOO_MANY: "More than seven pieces were found. Move other things off the circle.",
    SetUpWarning.ODD_OUTLINE: (
        "One outline looks wrong. Lay the pieces apart, out of any glare, and show the empty table."
    ),
}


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
    # Listed where they were last seen. A move or a flip is reported when the piece shows again.
    hidden: tuple[int, ...] = ()
    # Wholly or largely outside the picture, for as long as that lasts.
    out_of_view: tuple[int, ...] = ()
    has_hand: bool = False  # it kept still, and the picture was read around it
    # Where the picture shows a hand or lacks a piece: a small one of the pieces, from memory.
    recalled: Picture | None = field(default=None, compare=False, repr=False)
