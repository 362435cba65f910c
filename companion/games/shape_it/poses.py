"""Where a piece lies, and how near that is to where it lay before."""

import math
from dataclasses import dataclass

from companion.engine.view import Spot
from companion.games.shape_it.observations import SeenPiece

# Each is a distance in sizes of the piece, and a turn in degrees.
BRUSHED = (0.25, 15)  # a knuckle, or a piece pushed alongside, shifts a neighbour by up to 5 mm
PUT_BACK = (0.4, 20)  # nobody puts a piece back exactly: this is a finger's width and a glance
FAR = (0.8, 40)


@dataclass(frozen=True)
class PiecePose:
    spot: Spot
    size: float
    angle: float
    symmetry: int
    flipped: bool

    @classmethod
    def of(cls, piece: SeenPiece) -> "PiecePose":
        return cls(piece.spot, piece.size, piece.angle, piece.symmetry, piece.flipped)

    def is_brushed_from(self, earlier: "PiecePose") -> bool:
        return self._is_within(earlier, *BRUSHED)

    def is_on_spot_of(self, earlier: "PiecePose") -> bool:
        return self._is_within(earlier, BRUSHED[0], 180)

    def is_back_at(self, earlier: "PiecePose") -> bool:
        return self._is_within(earlier, *PUT_BACK)

    def has_come_back(self, home: "PiecePose", away: "PiecePose") -> bool:
        """It need only lie near, and much nearer: nobody recalls just how a piece was turned."""
        is_nearer = 2 * math.dist(self.spot, home.spot) < math.dist(away.spot, home.spot)
        return self._is_within(home, FAR[0], 180) and is_nearer and away.is_far_from(home)

    def is_far_from(self, earlier: "PiecePose") -> bool:
        return not self._is_within(earlier, *FAR)

    def _is_within(self, earlier: "PiecePose", sizes: float, degrees: float) -> bool:
        period = 360 / self.symmetry if self.symmetry else 1
        turned = abs(math.remainder(self.angle - earlier.angle, period))
        return (
            self.flipped == earlier.flipped
            and math.dist(self.spot, earlier.spot) <= sizes * self.size
            and turned <= degrees
        )
