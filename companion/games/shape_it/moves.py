"""Counts one round's moves and keeps its fouls open, reading the table kindly."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from companion.engine.observer import Spot
from companion.games.shape_it.observations import PiecesSeen, SeenPiece

FLIPPED = "flipped"
MISSING = "missing"
COVERED = "covered"

# Nobody puts a piece back exactly: this is about a finger's width and a glance.
PUT_BACK_SIZES = 0.4
PUT_BACK_DEGREES = 20.0
# A knuckle, or a piece pushed alongside, shifts a neighbour by up to about 5 mm.
BRUSHED_SIZES = 0.25
BRUSHED_DEGREES = 15.0


@dataclass(frozen=True)
class Pose:
    spot: Spot
    size: float
    angle: float
    symmetry: int
    flipped: bool

    @classmethod
    def of(cls, piece: SeenPiece) -> "Pose":
        return cls(piece.spot, piece.size, piece.angle, piece.symmetry, piece.flipped)

    def is_back_at(self, earlier: "Pose") -> bool:
        return self.is_near(earlier, PUT_BACK_SIZES, PUT_BACK_DEGREES)

    def is_near(self, earlier: "Pose", sizes: float, degrees: float) -> bool:
        period = 360 / self.symmetry if self.symmetry else 1
        turned = abs(math.remainder(self.angle - earlier.angle, period))
        return (
            self.flipped == earlier.flipped
            and math.dist(self.spot, earlier.spot) <= sizes * self.size
            and turned <= degrees
        )


@dataclass(frozen=True)
class Move:
    piece: int
    before: Pose
    counts: bool = True


@dataclass(frozen=True)
class Foul:
    kind: str
    piece: int
    before: Pose


@dataclass(frozen=True)
class Pieces:
    poses: Mapping[int, Pose] = field(default_factory=dict)  # of the pieces in view
    moves: tuple[Move, ...] = ()
    fouls: tuple[Foul, ...] = ()
    just_moved: frozenset[int] = frozenset()  # moving these again only adjusts them

    @property
    def counted_moves(self) -> list[Move]:
        return [move for move in self.moves if move.counts]

    def as_they_lie(self) -> "Pieces":
        return Pieces(self.poses)

    def forgive_moves_past(self, allowed: int) -> "Pieces":
        excess = self.counted_moves[allowed:]
        moves = [replace(m, counts=False) if m in excess else m for m in self.moves]
        return replace(self, moves=tuple(moves))

    def forgive_foul(self, piece: int) -> "Pieces":
        fouls = tuple(foul for foul in self.fouls if foul.piece != piece)
        return replace(self, fouls=fouls)

    def see(self, seen: PiecesSeen, blameless: bool) -> "Pieces":
        """A `blameless` reading can put things right, but adds no move and no foul."""
        poses = {piece.id: Pose.of(piece) for piece in seen.pieces}
        reported = {foul.piece: foul.kind for foul in seen.fouls}
        under_a_foul = {foul.piece for foul in self.fouls}
        pieces = replace(self, poses=poses, fouls=())
        for foul in self.fouls:
            pieces = pieces._review(foul)
        for piece in self._moved_unreported(seen, poses) - under_a_foul:
            if undone := pieces._move_put_back(piece):
                pieces = pieces._without(undone)
        newly_moved = set()
        stirred = {*seen.moved, *reported}
        for piece in sorted(stirred - under_a_foul - self._brushed(stirred, reported, poses)):
            before = self.poses.get(piece)
            if undone := pieces._move_put_back(piece):
                pieces = pieces._without(undone)
            elif blameless or before is None:
                continue
            elif self.fouls and piece in poses and poses[piece].is_back_at(before):
                continue  # lifted and relaid, to mend the foul
            elif _is_foul(reported.get(piece), poses.get(piece)):
                pieces = replace(
                    pieces, fouls=(*pieces.fouls, Foul(reported[piece], piece, before))
                )
            elif piece in poses and before.flipped == poses[piece].flipped:
                pieces = pieces._move(piece, before)
                newly_moved.add(piece)
        if newly_moved - self.just_moved:
            return replace(pieces, just_moved=frozenset(newly_moved))
        return pieces

    def _moved_unreported(self, seen: PiecesSeen, poses: Mapping[int, Pose]) -> set[int]:
        """The reading that reported these was dropped. They can still have been put back."""
        known = poses.keys() & self.poses.keys() - set(seen.moved)
        return {piece for piece in known if not poses[piece].is_back_at(self.poses[piece])}

    def _brushed(
        self, stirred: set[int], reported: Mapping[int, str], poses: Mapping[int, Pose]
    ) -> set[int]:
        """A slight shift is an accident if another piece really moved, or lay on this one."""
        slight = {
            piece
            for piece in stirred & poses.keys() & self.poses.keys()
            if poses[piece].is_near(self.poses[piece], BRUSHED_SIZES, BRUSHED_DEGREES)
        }
        return {piece for piece in slight if stirred - slight or reported.get(piece) == COVERED}

    def _review(self, foul: Foul) -> "Pieces":
        """Keeps a foul open, drops it, or turns it into the fair move that it has become."""
        pose = self.poses.get(foul.piece)
        if pose is not None and pose.is_back_at(foul.before):
            return self
        if undone := self._move_put_back(foul.piece):
            return self._without(undone)
        if pose is None:
            foul = replace(foul, kind=MISSING)
        elif pose.flipped and not foul.before.flipped:
            foul = replace(foul, kind=FLIPPED)
        elif foul.kind != COVERED:
            moved = self._move(foul.piece, foul.before)
            return replace(moved, just_moved=moved.just_moved | {foul.piece})
        return replace(self, fouls=(*self.fouls, foul))

    def _move(self, piece: int, before: Pose) -> "Pieces":
        if piece in self.just_moved:
            return self
        return replace(self, moves=(*self.moves, Move(piece, before)))

    def _move_put_back(self, piece: int) -> Move | None:
        latest = next((move for move in reversed(self.moves) if move.piece == piece), None)
        pose = self.poses.get(piece)
        return latest if latest and pose and pose.is_back_at(latest.before) else None

    def _without(self, undone: Move) -> "Pieces":
        moves = tuple(move for move in self.moves if move is not undone)
        still_fresh = self.just_moved - {undone.piece} or {move.piece for move in moves[-1:]}
        return replace(self, moves=moves, just_moved=frozenset(still_fresh))


def _is_foul(kind: str | None, pose: Pose | None) -> bool:
    """Turning a piece back to the side that it began on is never a foul."""
    return kind is not None and (kind != FLIPPED or (pose is not None and pose.flipped))
