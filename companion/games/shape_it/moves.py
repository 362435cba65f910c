"""Counts one round's moves and keeps its fouls open. Accidents count for nothing."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from companion.engine.observer import Spot
from companion.games.shape_it.observations import PiecesSeen, SeenPiece

FLIPPED = "flipped"
MISSING = "missing"  # out of view. The rules allow it, so it is a move and a request, not a foul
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
    is_counted: bool = False  # its move is already among the round's
    is_dismissed: bool = False  # the players went on without a missing piece


@dataclass(frozen=True)
class Pieces:
    poses: Mapping[int, Pose] = field(default_factory=dict)  # of the pieces in view
    moves: tuple[Move, ...] = ()
    fouls: tuple[Foul, ...] = ()
    just_moved: frozenset[int] = frozenset()  # moving these again only adjusts them
    moves_added: int = 0  # by the players, who corrected the count

    @property
    def count(self) -> int:
        return self.moves_added + sum(move.counts for move in self.moves)

    @property
    def open_fouls(self) -> list[Foul]:
        return [foul for foul in self.fouls if not foul.is_dismissed]

    def moves_past(self, allowed: int) -> list[Move]:
        return [move for move in self.moves if move.counts][max(0, allowed - self.moves_added) :]

    def as_they_lie(self) -> "Pieces":
        return Pieces(self.poses)

    def with_count(self, count: int) -> "Pieces":
        """The latest moves stop counting, or moves that Umpi missed are added."""
        excess = self.moves_past(count)
        moves = tuple(replace(m, counts=False) if m in excess else m for m in self.moves)
        return replace(self, moves=moves, moves_added=count - sum(move.counts for move in moves))

    def forgive_moves_past(self, allowed: int) -> "Pieces":
        return self.with_count(min(self.count, allowed))

    def forgive_foul(self, piece: int) -> "Pieces":
        """The piece has moved all the same, so that counts."""
        pieces = replace(self, fouls=tuple(foul for foul in self.fouls if foul.piece != piece))
        for foul in self.fouls:
            if foul.piece == piece and foul.kind == MISSING:  # kept, so that its return is no move
                pieces = pieces._with(replace(foul, is_dismissed=True))
            elif foul.piece == piece and not foul.is_counted:
                pieces = pieces._move(piece, foul.before)
                pieces = replace(pieces, just_moved=frozenset({piece}))
        return pieces

    def see(self, seen: PiecesSeen, excused: Collection[int]) -> "Pieces":
        """The `excused` pieces can put things right, but add no move and no foul."""
        poses = {piece.id: Pose.of(piece) for piece in seen.pieces}
        reported = {foul.piece: foul.kind for foul in seen.fouls}
        under_a_foul = {foul.piece for foul in self.fouls}
        pieces = replace(self, poses=poses, fouls=())
        for foul in self.fouls:
            pieces = pieces._review(foul)
        newly_moved = set()
        stirred = {*seen.moved, *reported}
        for piece in sorted(stirred - under_a_foul - self._brushed(stirred, reported, poses)):
            before = self.poses.get(piece)
            if undone := pieces._move_put_back(piece):
                pieces = pieces._without(undone)
            elif piece in excused or before is None:
                continue
            elif self.open_fouls and piece in poses and poses[piece].is_back_at(before):
                continue  # lifted and relaid, to mend the foul
            elif piece in poses and _is_foul(reported.get(piece), poses[piece]):
                pieces = pieces._with(Foul(reported[piece], piece, before))
            elif piece not in poses or before.flipped == poses[piece].flipped:
                pieces = pieces._move(piece, before)
                newly_moved.add(piece)
        for piece in sorted(self.poses.keys() - poses.keys() - under_a_foul - set(excused)):
            pieces = pieces._with(Foul(MISSING, piece, self.poses[piece], is_counted=True))
        if newly_moved - self.just_moved:
            return replace(pieces, just_moved=frozenset(newly_moved))
        return pieces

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
        undone = self._move_put_back(foul.piece)
        is_back = pose is not None and pose.is_back_at(foul.before)
        if undone and (foul.is_counted or not is_back):
            return self._without(undone)
        if is_back:
            return self
        if pose is None:
            moved = self if foul.is_counted else self._move(foul.piece, foul.before)
            return moved._with(replace(foul, kind=MISSING, is_counted=True))
        if pose.flipped and not foul.before.flipped:
            return self._with(replace(foul, kind=FLIPPED, is_dismissed=False))
        if foul.kind == COVERED:
            return self._with(foul)
        moved = self if foul.is_counted else self._move(foul.piece, foul.before)
        return replace(moved, just_moved=moved.just_moved | {foul.piece})

    def _with(self, foul: Foul) -> "Pieces":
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


def _is_foul(kind: str | None, pose: Pose) -> bool:
    """Turning a piece back to the side that it began on is never a foul."""
    return kind is not None and (kind != FLIPPED or pose.flipped)
