"""All that a player can do to the virtual table."""

import itertools
import math
import threading
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from random import Random

from companion.games.shape_it.rules import PIECES
from companion.simulator.scenes.geometry import Point, Pose, polar
from companion.simulator.scenes.inking import Pressing
from companion.simulator.scenes.kit import InkName, StampName
from companion.simulator.scenes.piece_labels import covers
from companion.simulator.scenes.pieces import LaidPiece
from companion.simulator.scenes.scene import Scene
from companion.simulator.virtual_table import box, handling, spots
from companion.simulator.virtual_table.contents import (
    HAND,
    EditError,
    Switch,
    TableContents,
    TableSheet,
    UndoStep,
)

MAX_IMPRESSIONS = 40  # on one sheet: where the reader stops counting
MAX_UNDO_STEPS = 500  # more than it takes to fill every sheet
_COPY_SLIP = 0.5  # millimetres each way, and degrees: too little to see
_CIRCLE_RADII_MM = (175, 138)  # an oval, as the camera's view is
_PUT_BACK_MM, _PUT_BACK_DEGREES = 22, 20  # as near as the referee asks, for pieces of this size


class VirtualTable:
    """Safe from any thread. Edits only change the model: drawing it is the camera's work."""

    def __init__(self, rng: Random) -> None:
        self.contents = TableContents()
        self.on_change: Callable[[], None] = lambda: None
        self.rng = rng
        self._gestures = deque[Scene](maxlen=4)  # an arm at work, for the camera to film in turn
        self._lock = threading.RLock()
        self._sheet_ids = itertools.count()
        # By piece: how it lay when it was last pulled from under others, and those others.
        self._pulled: dict[int, tuple[LaidPiece, list[LaidPiece]]] = {}

    def put(self, **changes: object) -> None:
        with self._lock:
            self.contents = replace(self.contents, **changes)  # type: ignore[arg-type]
        self.on_change()

    def restore(self, contents: TableContents) -> None:
        """The switches and the choice of pieces stay as they are."""
        with self._lock:
            now = self.contents
            self.contents = replace(
                contents, chosen=now.chosen, switches=now.switches, undo_steps=()
            )
            self._pulled = {}
        self.on_change()

    def clear(self) -> None:
        self.restore(TableContents())

    def deal_sheets(self, count: int, decoys: int, limit: int, turn: int = 1) -> None:
        words = box.deal(self.rng, count + decoys, limit)
        poses = [spots.askew(spot, self.rng) for spot in spots.usual_spots(count)]
        sheets = tuple(
            TableSheet(box.KIT, pose, subject=word, id=next(self._sheet_ids), turn=turn, seat=seat)
            for seat, (pose, word) in enumerate(zip(poses, words, strict=False))
        )
        cards = tuple(self.rng.sample(words, len(words)))
        self.begin_turn(turn, TableContents(all_sheets=sheets, cards=cards))

    def begin_turn(self, turn: int, dealt: TableContents) -> None:
        """That turn's sheets and cards come from `dealt`; the sheets now in hand become old."""
        with self._lock:
            earlier = tuple(sheet for sheet in self.contents.all_sheets if sheet.turn != turn)
            new = tuple(sheet for sheet in dealt.all_sheets if sheet.turn == turn)
            leaves_old = Switch.LEAVE_SHEETS in self.contents.switches
            sheets = handling.begin_turn(earlier, new, leaves_old, self.rng)
            self.restore(replace(dealt, all_sheets=sheets))

    def stamp(
        self,
        seat: int,
        stamp: StampName,
        pose: Pose,
        ink: InkName | None = None,
        drag: Point = (0, 0),
    ) -> None:
        """`pose` is on the sheet. With no `ink`, the stamp takes its own."""
        with self._undoable("stamp"):
            self._add_ink(self._sheet_of(seat), [Pressing(stamp, pose, ink, drag=drag)])

    def copy_sheet(self, sheet_id: int, seat: int) -> None:
        """Stamps its drawing again on the seat's blank sheet, as a careful hand would."""
        with self._undoable("copy"):
            model, blank = handling.find(self.contents.all_sheets, sheet_id), self._sheet_of(seat)
            if blank.impressions or not model.impressions:
                raise EditError("A copy is made from a drawing, onto a blank sheet.")
            copies = []
            for each in model.impressions:
                slip = (self.rng.uniform(-_COPY_SLIP, _COPY_SLIP) for _ in range(3))
                copies.append(replace(each, pose=each.pose.shifted(*slip)))
            self._add_ink(blank, copies)

    def renew_sheet(self, seat: int) -> None:
        with self._undoable("renew"):
            self._renew(seat)

    def let_others_stamp(self, limit: int, own: int | None = None) -> None:
        """They fill each blank sheet but the player's `own`, and redo their void ones."""
        with self._undoable("others"):
            for seat, sheet in enumerate(self.contents.sheets):
                if sheet.by_others and sheet.id in self.contents.void:
                    self._renew(seat)
                elif seat == own or sheet.impressions:
                    continue
                drawing = [Pressing(*at) for at in box.drawing_of(sheet.subject, limit, self.rng)]
                self._add_ink(replace(self._sheet_of(seat), by_others=True), drawing)

    def move_sheet(self, sheet_id: int, pose: Pose) -> None:
        with self._undoable("move-sheet"):
            self.put(all_sheets=handling.move(self.contents.all_sheets, sheet_id, pose))

    def lift_sheets(self, ids: Collection[int]) -> None:
        with self._undoable("lift"):
            self.put(all_sheets=handling.lift(self.contents.all_sheets, set(ids)))

    def put_back_sheets(self, ids: Collection[int]) -> None:
        with self._undoable("put-back"):
            self.put(all_sheets=handling.put_back(self.contents.all_sheets, set(ids), self.rng))

    def undo(self) -> None:
        """Takes back the last thing that the player did to the sheets."""
        with self._lock:
            if not self.contents.undo_steps:
                raise EditError("There is nothing to take back on the table.")
            *earlier, last = self.contents.undo_steps
            self.put(all_sheets=last.sheets_before, undo_steps=tuple(earlier))

    def pair(self, seat: int, word: str | None) -> None:
        """There is one card of each word, and it stays by its sheet until it is taken away."""
        with self._lock:
            self._sheet_of(seat)
            now = self.contents
            if word is not None and word not in now.cards:
                raise EditError("That word is not among the cards.")
            # Void sheets, and the player's own, have no list from which to take a card away.
            listed = {s.seat for s in now.sheets if s.id not in now.void and not s.is_mine}
            others = [(by, card) for by, card in now.guesses if by in listed - {seat}]
            if word in dict(others).values():
                raise EditError("That word is by another sheet. Take it away first.", "word-taken")
            self.put(guesses=(*others, (seat, word)) if word else tuple(others))

    def lay_circle(self, chosen: Sequence[int]) -> None:
        """Fewer than seven are laid too: Umpi will say how many it sees."""
        in_the_box = range(len(box.cutouts()))
        if len(set(chosen)) < len(chosen) or len(chosen) > PIECES or set(chosen) - {*in_the_box}:
            raise EditError(f"Choose up to {PIECES} different pieces, 0 to {in_the_box[-1]}.")
        pieces = []
        for place, number in enumerate(chosen):
            x, y = polar(1, 360 * place / PIECES - 90)
            pose = Pose(x * _CIRCLE_RADII_MM[0], y * _CIRCLE_RADII_MM[1] + 4)
            pieces.append(LaidPiece(number, box.cutouts()[number], pose))
        with self._lock:
            self.restore(TableContents(pieces=tuple(pieces), cards=self.contents.cards))
            self.put(chosen=tuple(chosen))

    def move_piece(self, number: int, pose: Pose, flipped: bool, seat: float = 180) -> None:
        """Let go beyond the camera's view, it leaves the table. See `Hand.reaching` for `seat`."""
        with self._lock:
            lying = next((piece for piece in self.contents.pieces if piece.id == number), None)
            if lying is None:
                raise EditError("That piece is not on the table.")
            self._note_what_covers(lying)
            before = self.contents.scene()
            others = tuple(piece for piece in self.contents.pieces if piece is not lying)
            if box.CAMERA.sees([pose.point]):
                self.put(pieces=self._stacked(replace(lying, pose=pose, flipped=flipped), others))
            else:
                self.put(pieces=others, off_table=(*self.contents.off_table, lying))
            for scene, spot in ((before, lying.pose), (self.contents.scene(), pose)):
                arm = HAND.reaching(spot.point, seat)
                self._gestures.append(replace(scene, hands=[*scene.hands, arm]))

    def film(self) -> Scene | TableContents:
        """The next moment of a gesture, or else the table at rest."""
        with self._lock:
            return self._gestures.popleft() if self._gestures else self.contents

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
    def _undoable(self, edit: str) -> Iterator[None]:
        """What is done to the sheets inside is one step for `undo`, or nothing if it fails."""
        with self._lock:
            before = self.contents
            try:
                yield
            except EditError:
                self.contents = before
                raise
            if self.contents.all_sheets != before.all_sheets:
                steps = (*before.undo_steps, UndoStep(edit, before.all_sheets))
                self.put(undo_steps=steps[-MAX_UNDO_STEPS:])

    def _sheet_of(self, seat: int) -> TableSheet:
        sheets = self.contents.sheets
        if seat not in range(len(sheets)):
            raise EditError(f"There is no seat {seat}: the table has {len(sheets)}, from 0.")
        return sheets[seat]

    def _add_ink(self, sheet: TableSheet, impressions: Sequence[Pressing]) -> None:
        """Each gets a seed of its own: no two presses of a stamp leave the same grain."""
        if len(sheet.impressions) + len(impressions) > MAX_IMPRESSIONS:
            raise EditError(f"A sheet holds {MAX_IMPRESSIONS} impressions. Take a new one.")
        pressed = (replace(each, seed=self.rng.randrange(2**20)) for each in impressions)
        inked = replace(sheet, impressions=(*sheet.impressions, *pressed))
        self.put(all_sheets=handling.updated(self.contents.all_sheets, inked))

    def _renew(self, seat: int) -> None:
        sheets, new_id = self.contents.all_sheets, next(self._sheet_ids)
        self.put(all_sheets=handling.renew(sheets, self._sheet_of(seat), new_id, self.rng))

    def _note_what_covers(self, lying: LaidPiece) -> None:
        pulled = self._pulled.get(lying.id)
        if pulled and _is_near(lying, pulled[0]):
            return  # it is being inched out, and belongs where it lay at first
        if on_top := covers(self.contents.scene(), lying):
            self._pulled[lying.id] = lying, [p for p in self.contents.pieces if p.id in on_top]

    def _stacked(self, piece: LaidPiece, others: tuple[LaidPiece, ...]) -> tuple[LaidPiece, ...]:
        """It lands on top, unless it is put back under the pieces that it was pulled from."""
        before, on_top = self._pulled.get(piece.id, (piece, []))
        depths = [n for n, other in enumerate(others) if other in on_top]
        depth = depths[0] if depths and _is_near(piece, before) else len(others)
        return (*others[:depth], piece, *others[depth:])


def _is_near(piece: LaidPiece, before: LaidPiece) -> bool:
    turn = abs(math.remainder(piece.pose.angle - before.pose.angle, 360))
    shift = math.dist(piece.pose.point, before.pose.point)
    return piece.flipped == before.flipped and shift <= _PUT_BACK_MM and turn <= _PUT_BACK_DEGREES
