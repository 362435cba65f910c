"""Counts one round's moves by who made them, and keeps its fouls open. Accidents do not count."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from itertools import permutations, product

from companion.games.shape_it.observations import PiecesSeen
from companion.games.shape_it.poses import PiecePose
from vision.table.arm_colours import differ
from vision.table.reaches import Side, degrees_apart

FLIPPED = "flipped"
MISSING = "missing"  # out of view. The rules allow it, so it is a move and a request, not a foul
COVERED = "covered"

# Between two arms' bearings. A player's two shoulders are about 35 degrees apart.
SURELY_SAME_SIDE, MAYBE_SAME_SIDE = 20, 40
NEAR_SIDE = 70  # a small change from so near is likelier its player's other hand than a neighbour's
SAME_HAND = 12  # so near, no difference in colour is taken for another player


@dataclass(frozen=True)
class Move:
    piece: int
    before: PiecePose
    side: Side | None
    step: int  # moves that were first seen together have the same one
    counts: bool = True
    shares_arm: bool = False  # with another move, so one of the two had an arm that went unseen


@dataclass(frozen=True)
class Foul:
    kind: str
    piece: int
    before: PiecePose
    side: Side | None = None
    is_counted: bool = False  # its move is already among the round's
    is_dismissed: bool = False  # the players went on without a missing piece


@dataclass(frozen=True)
class Pieces:
    poses: Mapping[int, PiecePose] = field(default_factory=dict)  # of all but those out of view
    # Where each lay after its last change. Steps too small to be moves add up against this.
    settled: Mapping[int, PiecePose] = field(default_factory=dict)
    hidden: frozenset[int] = frozenset()
    long_hidden: frozenset[int] = frozenset()  # since an earlier round, which has their moves
    moves: tuple[Move, ...] = ()
    fouls: tuple[Foul, ...] = ()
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
        return Pieces(self.poses, self.poses, self.hidden, self.hidden)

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
            elif foul.piece == piece:
                pieces = pieces._counted(foul, self._next_step)
        return pieces

    def see(self, seen: PiecesSeen, excused: Collection[int], is_called: bool) -> "Pieces":
        """The `excused` pieces can put things right, but add no move and no foul.

        While something `is_called`, anybody may put a piece back.
        """
        poses, hidden = (
            {piece.id: PiecePose.of(piece) for piece in seen.pieces},
            frozenset(seen.hidden),
        )
        reported, sides = {foul.piece: foul.kind for foul in seen.fouls}, _sides_in(seen)
        # Small steps add up to a move, unless they come with another piece's, which jogged them.
        settled = {
            n: pose if seen.moved else self.settled.get(n, pose) for n, pose in poses.items()
        }
        crept = {n for n, pose in poses.items() if not pose.is_back_at(settled[n])}
        stirred, step = {*seen.moved, *reported, *crept}, self._next_step
        under_a_foul = {foul.piece for foul in self.fouls}
        settled |= {n: poses[n] for n in stirred & poses.keys()}
        pieces = replace(
            self,
            poses=poses,
            settled=settled,
            hidden=hidden,
            long_hidden=self.long_hidden & hidden,
            fouls=(),
        )
        if is_called:
            pieces = replace(pieces, poses=poses | self._homes_reached(poses))
        for foul in self.fouls:
            pieces = pieces._review(foul, step, sides.get(foul.piece))
        changed = stirred - under_a_foul - self._brushed(stirred, seen, poses)
        arms = {piece: sides[piece] for piece in changed & set(seen.moved) & sides.keys()}
        shared = {a for a, b in permutations(arms, 2) if _apart(arms[a], arms[b]) <= SAME_HAND}
        for piece in sorted(changed):
            before, pose, side = self.settled.get(piece), poses.get(piece), sides.get(piece)
            if before is None:
                continue
            change = Move(piece, before, side, step, shares_arm=piece in shared)
            undone = pieces._move_put_back(piece)
            if undone and (is_called or pieces._takes_back(change, undone)):
                pieces = pieces._without(undone)
            elif piece in excused or (self.open_fouls and pose and pose.is_back_at(before)):
                continue  # the second is a piece that was lifted and relaid to mend a foul
            elif pose and piece in reported and (reported[piece] != FLIPPED or pose.flipped):
                pieces = pieces._with(Foul(reported[piece], piece, before, side))
            elif piece not in self.long_hidden and (not pose or before.flipped == pose.flipped):
                pieces = pieces._changed(change)
        for piece in sorted(self.poses.keys() - poses.keys() - under_a_foul - set(excused)):
            foul = Foul(MISSING, piece, self.poses[piece], sides.get(piece), is_counted=True)
            pieces = pieces._with(foul)
        return replace(pieces, poses=poses)

    def _homes_reached(self, poses: Mapping[int, PiecePose]) -> dict[int, PiecePose]:
        """For each piece that has been carried back, however roughly, where it lay before."""
        changes: list[Move | Foul] = [*self.moves, *self.fouls]
        homes = {change.piece: change.before for change in changes}
        return {
            piece: homes[piece]
            for piece in homes.keys() & poses.keys() & self.poses.keys()
            if poses[piece].has_come_back(homes[piece], self.poses[piece])
        }

    def _changed(self, change: Move) -> "Pieces":
        """A change is a move, unless the same side makes it to the piece that it has just moved."""
        if (own := self._just_moved(change)) is None:
            return replace(self, moves=(*self.moves, change))
        adjusted = replace(own, side=change.side) if own.side is None else own
        return replace(self, moves=tuple(adjusted if m is own else m for m in self.moves))

    def _just_moved(self, change: Move) -> Move | None:
        """That piece's last move, if it may be this side's latest."""
        move = next((m for m in reversed(self.moves) if m.piece == change.piece), None)
        if move is None:
            return None
        surely_own = (m for m in self.moves if _apart(m.side, change.side) <= SURELY_SAME_SIDE)
        latest = max((m.step for m in surely_own if m.step < change.step), default=0)
        pose, apart = self.poses.get(change.piece), _apart(move.side, change.side)
        may_be_own = apart <= MAYBE_SAME_SIDE
        if pose and not pose.is_far_from(change.before):
            # Two arms that were seen at once may have been taken for one, or for each other.
            may_be_own = apart <= NEAR_SIDE or move.shares_arm or move.step == latest
        return move if may_be_own and move.step >= latest else None

    def _takes_back(self, change: Move, move: Move) -> bool:
        """By its own player, and from so far off that this is not one more small step."""
        return move is self._just_moved(change) and change.before.is_far_from(move.before)

    @property
    def _next_step(self) -> int:
        return 1 + max((move.step for move in self.moves), default=0)

    def _brushed(
        self, stirred: set[int], seen: PiecesSeen, poses: Mapping[int, PiecePose]
    ) -> set[int]:
        """A slight shift is an accident if that side moved another piece, or one lay on it.

        So is any turn on the spot by the very same arm: a print that repeats can pass for turned.
        """
        known = stirred & poses.keys() & self.settled.keys()
        slight = {piece for piece in known if poses[piece].is_brushed_from(self.settled[piece])}
        turned = {piece for piece in known if poses[piece].is_on_spot_of(self.settled[piece])}
        sides = _sides_in(seen)
        jogged = {
            piece
            for piece, other in product(slight, stirred - slight)
            if _apart(sides.get(piece), sides.get(other)) <= NEAR_SIDE
        }
        carriers = {sides[piece] for piece in (stirred - turned) & sides.keys()}
        jogged |= {piece for piece in turned if sides.get(piece) in carriers}
        return jogged | (slight & {foul.piece for foul in seen.fouls if foul.kind == COVERED})

    def _review(self, foul: Foul, step: int, side: Side | None) -> "Pieces":
        """Keeps a foul open, drops it, or turns it into the fair move that it has become."""
        pose = self.poses.get(foul.piece)
        undone = self._move_put_back(foul.piece)
        is_back = pose is not None and pose.is_back_at(foul.before)
        if undone and (foul.is_counted or not is_back):
            return self._without(undone)
        if is_back:
            return self
        if pose is None:
            return self._counted(foul, step)._with(replace(foul, kind=MISSING, is_counted=True))
        if pose.flipped and not foul.before.flipped:
            return self._with(replace(foul, kind=FLIPPED, is_dismissed=False))
        if foul.kind == MISSING and side and not foul.side and not foul.is_dismissed:
            return self._changed(Move(foul.piece, foul.before, side, step))  # now it is clear whose
        return self._with(foul) if foul.kind == COVERED else self._counted(foul, step)

    def _counted(self, foul: Foul, step: int) -> "Pieces":
        move = Move(foul.piece, foul.before, foul.side, step)
        return self if foul.is_counted else self._changed(move)

    def _with(self, foul: Foul) -> "Pieces":
        return replace(self, fouls=(*self.fouls, foul))

    def _move_put_back(self, piece: int) -> Move | None:
        latest = next((move for move in reversed(self.moves) if move.piece == piece), None)
        pose = self.poses.get(piece)
        return latest if latest and pose and pose.is_back_at(latest.before) else None

    def _without(self, undone: Move) -> "Pieces":
        return replace(self, moves=tuple(move for move in self.moves if move is not undone))


def _sides_in(seen: PiecesSeen) -> dict[int, Side]:
    arms = dict(seen.arms)
    return {piece: Side(bearing, arms.get(piece, ())) for piece, bearing in seen.bearings}


def _apart(one: Side | None, other: Side | None) -> float:
    """A side that was not clear may be any. In single photos none is, and all count as one."""
    if one is None or other is None:
        return 0 if one is other else MAYBE_SAME_SIDE
    degrees = degrees_apart(one.bearing, other.bearing)
    return 180 if degrees > SAME_HAND and differ(one.colours, other.colours) else degrees
