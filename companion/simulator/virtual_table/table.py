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
    chosen: tuple[int, ...] = tuple(range(PIECES))
    switches: frozenset[Switch] = frozenset()
    edits: int = field(default=0, compare=False)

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

    def put(self, **changes: object) -> None:
        with self._lock:
            self.contents = replace(self.contents, edits=self.contents.edits + 1, **changes)  # type: ignore[arg-type]
        self.on_change()

    def deal_sheets(self, count: int, decoys: int, limit: int) -> None:
        words = box.deal(self.rng, count + decoys, limit)
        sheets = tuple(
            Sheet(box.KIT, self._askew(place), subject=word)
            for place, word in zip(_places(count), words, strict=False)
        )
        cards = tuple(self.rng.sample(words, len(words)))
        self.put(sheets=sheets, pieces=(), cards=cards, by_others=frozenset())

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

    def renew_sheet(self, place: int) -> None:
        with self._sheet(place) as sheet:
            self._lay_sheet(place, replace(sheet, impressions=()))
            self.put(by_others=self.contents.by_others - {place})

    def let_others_stamp(self, limit: int) -> None:
        with self._lock:
            for place, sheet in enumerate(self.contents.sheets):
                if not sheet.impressions:
                    self.put(by_others=self.contents.by_others | {place})
                    for stamp, pose in box.drawing_of(sheet.subject, limit, self.rng):
                        self.stamp(place, stamp, pose)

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
        self.put(sheets=(), pieces=tuple(pieces), chosen=tuple(chosen))

    def move_piece(self, number: int, pose: Pose, flipped: bool) -> None:
        """It is picked up, so it lands on top."""
        with self._lock:
            others = [piece for piece in self.contents.pieces if piece.id != number]
            if len(others) == len(self.contents.pieces):
                raise EditError("That piece is not on the table.")
            self.put(pieces=(*others, Piece(number, box.cutouts()[number], pose, flipped)))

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

    def _askew(self, place: Point) -> Pose:
        return Pose(*place).shifted(*(self.rng.uniform(-2.5, 2.5) for _ in range(3)))


def _places(count: int) -> list[Point]:
    """One or two centred rows."""
    rows = [count] if count <= 3 else [math.ceil(count / 2), count // 2]
    across, down = _SHEET_PITCH_MM
    return [
        (across * (column - (length - 1) / 2), down * (row - (len(rows) - 1) / 2))
        for row, length in enumerate(rows)
        for column in range(length)
    ]
