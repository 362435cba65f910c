"""What lies on the virtual table, and all that a player can do to it."""

import math
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import StrEnum
from random import Random

from companion.games.shape_it.rules import PIECES
from companion.simulator.scenes.geometry import Point, Pose, polar
from companion.simulator.scenes.hands import Hand
from companion.simulator.scenes.inking import Impression
from companion.simulator.scenes.kit import InkName, StampName
from companion.simulator.scenes.light import Light
from companion.simulator.scenes.piece_labels import covers
from companion.simulator.scenes.pieces import Piece
from companion.simulator.scenes.scene import Scene
from companion.simulator.scenes.sheets import Sheet
from companion.simulator.virtual_table import box

MAX_IMPRESSIONS = 40  # on one sheet: where the reader stops counting
HAND = Hand(Pose(20, -45, -18), sleeve=(150, 90, 50))
BUMP = Pose(7, -5, 1.5)
_DIM = Light(brightness=0.45, warmth=0.15)
_DIM_NOISE = 4  # a camera turns its gain up in the dark
_SHEET_PITCH_MM = (118, 126)  # rows leave room for the sheets' numbers
_CIRCLE_RADII_MM = (175, 138)  # an oval, as the camera's view is
_PUT_BACK_MM, _PUT_BACK_DEGREES = 22, 20  # as near as the referee asks, for pieces of this size


class Switch(StrEnum):
    HAND = "hand"
    DIM = "dim"
    BUMP = "bump"


class EditError(Exception):
    """The edit does not fit the table as it is now. Nothing has changed."""


@dataclass(frozen=True)
class TableContents:
    """One moment of the table. A sheet's `subject` is its secret word."""

    sheets: tuple[Sheet, ...] = ()
    pieces: tuple[Piece, ...] = ()  # from the bottom of the pile to the top
    cards: tuple[str, ...] = ()  # beside the table, out of the camera's view
    by_others: frozenset[int] = frozenset()  # the sheets whose word the player is not told
    void: frozenset[int] = frozenset()  # the sheets on which a call was upheld
    guesses: tuple[tuple[int, str], ...] = ()  # the captain's: a sheet, and the word put by it
    off_table: tuple[Piece, ...] = ()  # each as it last lay
    chosen: tuple[int, ...] = tuple(range(PIECES))
    switches: frozenset[Switch] = frozenset()
    # The sheet of each impression that the player has made since the last press, in order.
    fresh_stamps: tuple[int, ...] = field(default=(), compare=False)

    def scene(self) -> Scene:
        is_dim, camera = Switch.DIM in self.switches, box.CAMERA
        camera = replace(camera, aim=BUMP) if Switch.BUMP in self.switches else camera
        return Scene(
            box.WOOD,
            _DIM if is_dim else Light(),
            replace(camera, noise=_DIM_NOISE) if is_dim else camera,
            list(self.sheets),
            list(self.pieces),
            hands=[HAND] if Switch.HAND in self.switches else [],
        )


class VirtualTable:
    """Safe from any thread. Edits only change the model: drawing it is the camera's work."""

    def __init__(self, rng: Random) -> None:
        self.contents = TableContents()
        self.on_change: Callable[[], None] = lambda: None
        self.rng = rng
        self._lock = threading.RLock()
        # By piece: how it lay when it was last pulled from under others, and those others.
        self._pulled: dict[int, tuple[Piece, list[Piece]]] = {}

    def put(self, **changes: object) -> None:
        with self._lock:
            self.contents = replace(self.contents, **changes)  # type: ignore[arg-type]
        self.on_change()

    def restore(self, contents: TableContents) -> None:
        """The switches and the choice of pieces stay as they are."""
        with self._lock:
            now = self.contents
            self.contents = replace(
                contents, chosen=now.chosen, switches=now.switches, fresh_stamps=()
            )
            self._pulled = {}
        self.on_change()

    def clear(self) -> None:
        self.restore(TableContents())

    def deal_sheets(self, count: int, decoys: int, limit: int) -> None:
        words = box.deal(self.rng, count + decoys, limit)
        sheets = tuple(
            Sheet(box.KIT, self._askew(place), subject=word)
            for place, word in zip(_places(count), words, strict=False)
        )
        cards = tuple(self.rng.sample(words, len(words)))
        self.restore(TableContents(sheets=sheets, cards=cards))

    def stamp(
        self,
        place: int,
        stamp: StampName,
        pose: Pose,
        ink: InkName | None = None,
        drag: Point = (0, 0),
    ) -> None:
        """`pose` is on the sheet. With no `ink`, the stamp takes its own."""
        with self._sheet(place) as sheet:
            if len(sheet.impressions) >= MAX_IMPRESSIONS:
                raise EditError(f"A sheet holds {MAX_IMPRESSIONS} impressions. Take a new one.")
            pressed = Impression(stamp, pose, ink, drag=drag, seed=self.rng.randrange(2**20))
            self._lay_sheet(place, sheet.stamped(pressed))
            if place not in self.contents.by_others:
                self.put(fresh_stamps=(*self.contents.fresh_stamps, place))

    def take_back_stamp(self) -> None:
        with self._lock:
            if not self.contents.fresh_stamps:
                raise EditError("There is no stamp to take back.")
            *earlier, place = self.contents.fresh_stamps
            sheet = self.contents.sheets[place]
            self._lay_sheet(place, replace(sheet, impressions=sheet.impressions[:-1]))
            self.put(fresh_stamps=tuple(earlier))

    def renew_sheet(self, place: int) -> None:
        with self._sheet(place) as sheet:
            self._lay_sheet(place, replace(sheet, impressions=()))
            self.put(
                by_others=self.contents.by_others - {place},
                void=self.contents.void - {place},
                fresh_stamps=tuple(on for on in self.contents.fresh_stamps if on != place),
            )

    def let_others_stamp(self, limit: int, own: int | None = None) -> None:
        """They fill each blank sheet but the player's `own`, and redo their void ones."""
        with self._lock:
            redone = self.contents.void & self.contents.by_others
            for place, sheet in enumerate(self.contents.sheets):
                if place in redone or (place != own and not sheet.impressions):
                    self.renew_sheet(place)
                    self.put(by_others=self.contents.by_others | {place})
                    for stamp, pose in box.drawing_of(sheet.subject, limit, self.rng):
                        self.stamp(place, stamp, pose)

    def pair(self, place: int, word: str | None) -> None:
        """There is one card of each word, so it leaves any other sheet that it was by."""
        with self._sheet(place):
            if word is not None and word not in self.contents.cards:
                raise EditError("That word is not among the cards.")
            others = [(p, w) for p, w in self.contents.guesses if p != place and w != word]
            self.put(guesses=(*others, (place, word)) if word else tuple(others))

    def lay_circle(self, chosen: Sequence[int]) -> None:
        """Fewer than seven are laid too: Umpi will say how many it sees."""
        in_the_box = range(len(box.cutouts()))
        if len(set(chosen)) < len(chosen) or len(chosen) > PIECES or set(chosen) - {*in_the_box}:
            raise EditError(f"Choose up to {PIECES} different pieces, 0 to {in_the_box[-1]}.")
        pieces = []
        for place, number in enumerate(chosen):
            x, y = polar(1, 360 * place / PIECES - 90)
            pose = Pose(x * _CIRCLE_RADII_MM[0], y * _CIRCLE_RADII_MM[1] + 4)
            pieces.append(Piece(number, box.cutouts()[number], pose))
        with self._lock:
            self.restore(TableContents(pieces=tuple(pieces), cards=self.contents.cards))
            self.put(chosen=tuple(chosen))

    def move_piece(self, number: int, pose: Pose, flipped: bool) -> None:
        """Let go beyond the camera's view, it leaves the table."""
        with self._lock:
            lying = next((piece for piece in self.contents.pieces if piece.id == number), None)
            if lying is None:
                raise EditError("That piece is not on the table.")
            self._note_what_covers(lying)
            others = tuple(piece for piece in self.contents.pieces if piece is not lying)
            if box.CAMERA.sees([pose.point]):
                self.put(pieces=self._stacked(replace(lying, pose=pose, flipped=flipped), others))
            else:
                self.put(pieces=others, off_table=(*self.contents.off_table, lying))

    def bring_back(self, number: int) -> None:
        with self._lock:
            away = self.contents.off_table
            piece = next((piece for piece in away if piece.id == number), None)
            if piece is None:
                raise EditError("That piece has not left the table.")
            rest = tuple(other for other in away if other is not piece)
            self.put(pieces=self._stacked(piece, self.contents.pieces), off_table=rest)

    def switch(self, switch: Switch, is_on: bool) -> None:
        with self._lock:
            switches = self.contents.switches
            self.put(switches=switches | {switch} if is_on else switches - {switch})

    @contextmanager
    def _sheet(self, place: int) -> Iterator[Sheet]:
        with self._lock:
            if place not in range(len(self.contents.sheets)):
                raise EditError("That sheet is not on the table.")
            yield self.contents.sheets[place]

    def _lay_sheet(self, place: int, sheet: Sheet) -> None:
        sheets = self.contents.sheets
        self.put(sheets=(*sheets[:place], sheet, *sheets[place + 1 :]))

    def _note_what_covers(self, lying: Piece) -> None:
        pulled = self._pulled.get(lying.id)
        if pulled and _is_near(lying, pulled[0]):
            return  # it is being inched out, and belongs where it lay at first
        if on_top := covers(self.contents.scene(), lying):
            self._pulled[lying.id] = lying, [p for p in self.contents.pieces if p.id in on_top]

    def _stacked(self, piece: Piece, others: tuple[Piece, ...]) -> tuple[Piece, ...]:
        """It lands on top, unless it is put back under the pieces that it was pulled from."""
        before, on_top = self._pulled.get(piece.id, (piece, []))
        depths = [n for n, other in enumerate(others) if other in on_top]
        depth = depths[0] if depths and _is_near(piece, before) else len(others)
        return (*others[:depth], piece, *others[depth:])

    def _askew(self, place: Point) -> Pose:
        return Pose(*place).shifted(*(self.rng.uniform(-2.5, 2.5) for _ in range(3)))


def _is_near(piece: Piece, before: Piece) -> bool:
    turn = abs(math.remainder(piece.pose.angle - before.pose.angle, 360))
    shift = math.dist(piece.pose.point, before.pose.point)
    return piece.flipped == before.flipped and shift <= _PUT_BACK_MM and turn <= _PUT_BACK_DEGREES


def _places(count: int) -> list[Point]:
    """One or two centred rows."""
    rows = [count] if count <= 3 else [math.ceil(count / 2), count // 2]
    across, down = _SHEET_PITCH_MM
    return [
        (across * (column - (length - 1) / 2), down * (row - (len(rows) - 1) / 2))
        for row, length in enumerate(rows)
        for column in range(length)
    ]
