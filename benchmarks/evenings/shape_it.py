"""Players of Shape it."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from benchmarks.evenings.players import Players
from benchmarks.evenings.record import GameRecord, Outcome
from benchmarks.evenings.room import life_goes_on, random_room
from companion.engine.observer import PARTLY_HIDDEN
from companion.engine.referee import Call
from companion.engine.words import words_for
from companion.games.shape_it.moves import COVERED, FLIPPED, MISSING
from companion.games.shape_it.observations import GAME
from companion.games.shape_it.referee import (
    EXTRA_MOVE,
    LETTER,
    MOVE_TOO_MANY,
    PUT_BACK,
    ShapeItReferee,
)
from companion.games.shape_it.rules import PIECES
from companion.simulator.scenes.generate import moves
from companion.simulator.scenes.generate import surroundings as around
from companion.simulator.scenes.generate.cutouts import random_cutouts
from companion.simulator.scenes.geometry import polar, polygon
from companion.simulator.scenes.piece_labels import covers
from companion.simulator.scenes.pieces import LaidPiece
from companion.storage.paths import Paths
from companion.ui.screens.troubles import explain
from firmware.buttons import Button
from samples.games import deal_cards
from vision.table.problems import Problem

_PLAYERS = {2: 2, 3: 3, 4: 4, 5: 2, 6: 1, 7: 1}
_LANDINGS: dict[moves.Landing, float] = {"apart": 20, "beside": 35, "onto": 40, "pile": 5}
_FOULS = (FLIPPED, COVERED, MOVE_TOO_MANY, LETTER)
_MOVING_ODDS, _SAME_WORD_ODDS, _PICTURE_ODDS = 0.8, 0.7, 0.35
_TWO_AT_ONCE_ODDS, _SMALL_MOVE_ODDS, _ADJUSTING_ODDS = 0.2, 0.12, 0.12
_SAME_PIECE_ODDS = 0.1  # besides the times that it is chosen by chance
_JOG_ODDS, _JOG_MM, _JOG_DEGREES = 0.15, 4, 4  # a neighbour, brushed in passing
_HOLDING_ODDS, _HOLDING_S = 0.06, (1, 6)  # a piece, out of view, while its player thinks
_EARLY_HAND_ODDS = 0.2  # a hand is over the table before the round begins, and stays for a move
_RESTING_ODDS, _RESTING_S = 0.03, 20  # on the piece that it has just moved
_OUT_OF_VIEW_ODDS = 0.03
_HURRY_ODDS, _HURRY_S = 0.2, 0.4  # from the round's last move to OK
_PATIENCE_S = 13.0  # how long a foul is left for Umpi to call
_DOUBTS = {
    explain(trouble, words_for("en"))[0]
    for trouble in (Problem.LOST_TRACK, Problem.CAMERA_MOVED, PARTLY_HIDDEN)
}
_SET_UP_TRIES = 3
_SAME_PIECE_MM = 40  # between a call's mark and its piece, bumps included


@dataclass
class _Planted:
    kind: str
    piece: int
    before: list[LaidPiece]  # the table just before
    is_called: bool = False


class ShapeItPlayers(Players):
    def __init__(self, rng: Random, paths: Paths, record: GameRecord, pictures: Path) -> None:
        super().__init__(rng, random_room(rng), paths, record, pictures)
        self._count = around.pick(rng, _PLAYERS)
        self._cards_side = rng.choice((-1, 1))
        self._moved: list[int] = []  # this round
        self._order: list[int] = []  # in which the players move this round
        self._planted: _Planted | None = None
        self._out_of_view: LaidPiece | None = None  # where its player meant it to lie

    def play(self) -> None:
        self.start(GAME, self._count)
        self._set_up()
        fouls = self.rng.sample(_FOULS, len(_FOULS))
        while self.screen != "end":
            self._deal()
            fouls = fouls[1:] + fouls[:1]
            self._move_pieces(None if self.record.is_fair else fouls[0])
            self.doing = "OK ends the moving"
            self.press_on_to("guess")
            if self.record.is_fair:
                self._note_count()
            if self.rng.random() < _EARLY_HAND_ODDS:
                self.reach(self.rng.choice(self.scene.pieces).pose.point)
            self.press(Button.OK if self.rng.random() < _SAME_WORD_ODDS else Button.NO)

    def is_true(self, call: Call) -> bool:
        if call.kind == MISSING:
            return self._out_of_view is not None
        planted, kind = self._planted, MOVE_TOO_MANY if call.kind == EXTRA_MOVE else call.kind
        if planted is None or kind not in (planted.kind, PUT_BACK):
            return False
        if kind not in (FLIPPED, COVERED):
            return True
        piece = _find(planted.piece, self.scene.pieces)
        marked = polygon(self.scene.camera.to_mm([self.pixel_of(call)]))[0]
        return math.dist(marked, piece.pose.point) < _SAME_PIECE_MM

    def own_up(self, call: Call) -> bool:
        if call.kind == MISSING:
            return False
        assert self._planted is not None
        is_first, self._planted.is_called = not self._planted.is_called, True
        if is_first:
            self.note(Outcome.CALLED, self._planted.kind)
        return is_first

    def put_right(self, call: Call) -> None:
        """A token is spent, or the piece is put back, with or without upholding the call."""
        if self.rng.random() < 0.5:
            self.press(Button.OK)
            if call.kind == EXTRA_MOVE:
                self._planted = None
                return
        if call.kind == MISSING:
            self._slide_back_in()
        else:
            self._put_back()

    def _set_up(self) -> None:
        """The circle is laid again if Umpi does not find seven pieces. At last, they go without."""
        rng, scene = self.rng, self.scene
        cutouts, _ = random_cutouts(rng, scene.table)
        flipped = rng.random() < 0.5
        self.press(Button.OK)
        for _ in range(_SET_UP_TRIES):
            self.reach(scene.camera.aim.point)
            moves.opening_circle(rng, scene, cutouts, flipped)
            self.withdraw()
            self.press(Button.OK)
            if self.umpi.shown.view.headline == f"{PIECES} pieces":
                self.press(Button.OK)
                return
            if self.screen == "pieces-learnt":
                self.press(Button.NO)
        self.record.is_set_up = False
        self.press(Button.NO)

    def _deal(self) -> None:
        self.doing = "cards are dealt"
        is_early = self.is_reaching
        self.reach((self._cards_side * (self.scene.camera.view_mm[0] / 2 - 30), 0))
        deal_cards(self.rng, self.scene, self._cards_side)
        if not is_early:
            self.withdraw()
            self.think()

    def _move_pieces(self, foul: str | None) -> None:
        rng, self._moved = self.rng, []
        self._order = rng.sample(range(self._count), self._count)
        wanted = sum(rng.random() < _MOVING_ODDS for _ in range(self._count))
        if foul == LETTER or rng.random() < _PICTURE_ODDS:
            self._form_figure(lettered=foul == LETTER)
        if self.screen == "guess":
            return
        if foul in (FLIPPED, COVERED):
            wanted = min(wanted, self._count - 1)
        wanted = self._count if foul == MOVE_TOO_MANY else wanted
        for _ in range(2 * wanted):  # some moves turn out not to be possible
            if len(self._moved) >= wanted:
                break
            self._move_fairly(may_hurry=foul is None and len(self._moved) == wanted - 1)
        if foul not in (None, LETTER):
            self._cheat(str(foul))
        if self.is_reaching:
            self.withdraw()
            self.think()

    def _note_count(self) -> None:
        """As OK's check left it, which the screen has had no time to show."""
        referee = self.umpi.shown.history.referee
        assert isinstance(referee, ShapeItReferee)
        counted, made = referee.pieces.count, len(self._moved)
        self.record.counts_right.append(counted == made)
        if counted != made and self.record.is_set_up:
            self.note(Outcome.WRONG_COUNT, f"{counted}-for-{made}")

    def _move_fairly(self, may_hurry: bool) -> None:
        """One move, or two without a pause. It may be of the piece that was just moved."""
        rng = self.rng
        after, is_small = self.scene.copy(), rng.random() < _SMALL_MOVE_ODDS
        is_again = self._moved and rng.random() < _SAME_PIECE_ODDS
        spare = [p.id for p in after.pieces if p.id != self._moved[-1]] if is_again else []
        if is_small:
            moved = moves.adjust(rng, after, turn=rng.random() < 0.5)
        else:
            moved = moves.move(rng, after, around.pick(rng, _LANDINGS), spare)
        if moved is None:
            return
        self.doing = "a small move" if is_small else "a move"
        self._carry(_find(moved, after.pieces))
        if not is_small and rng.random() < _OUT_OF_VIEW_ODDS:
            self._push_out_of_view()
            return
        if rng.random() < _RESTING_ODDS:
            self.doing += ", under a resting hand"
            self.wait(_RESTING_S)
        elif len(self._moved) < self._count and rng.random() < _TWO_AT_ONCE_ODDS:
            self.doing = "two moves at once"
            after = self.scene.copy()
            if moves.move(rng, after, around.pick(rng, _LANDINGS), self._moved[-2:]) is not None:
                self._carry(after.pieces[-1])
        self.withdraw()
        if may_hurry and rng.random() < _HURRY_ODDS:
            self.wait(_HURRY_S)
            return
        self.think()
        while rng.random() < _ADJUSTING_ODDS:
            self._adjust(self.scene.pieces[-1])
        self.player = None
        life_goes_on(self)

    def _carry(self, piece: LaidPiece) -> None:
        """Picks the piece up from where it lies, and lays it as given."""
        rng, scene = self.rng, self.scene
        lifted = _find(piece.id, scene.pieces)
        self._take_turn()
        self.reach(lifted.pose.point)
        scene.pieces.remove(lifted)
        if rng.random() < _HOLDING_ODDS:
            self.doing += ", held out of view"
            self.withdraw()
            self.wait(rng.uniform(*_HOLDING_S))
        self.reach(piece.pose.point)
        if rng.random() < _JOG_ODDS:
            self.doing += ", jogging a neighbour"
            nearest = min(scene.pieces, key=lambda p: math.dist(p.pose.point, piece.pose.point))
            scene.slide(nearest, self._roughly(nearest, _JOG_MM, _JOG_DEGREES).pose)
        scene.lay(piece)
        self._moved.append(piece.id)

    def _take_turn(self) -> None:
        """The next player's hand comes as soon as any other has left."""
        if self.is_reaching:
            self.withdraw()
        self.player = self._order[len(self._moved) % self._count]

    def _push_out_of_view(self) -> None:
        """The piece just moved goes too far, and is slid back in when somebody notices."""
        self.doing = "a piece is pushed out of view"
        self._out_of_view = self.scene.pieces.pop()
        self.withdraw()
        deadline = self.umpi.now + _PATIENCE_S
        while self._out_of_view and self.umpi.now < deadline:
            self.think()
        if self._out_of_view:
            self._slide_back_in()
            self.think()

    def _slide_back_in(self) -> None:
        assert self._out_of_view is not None
        self.reach(self._out_of_view.pose.point)
        self.scene.lay(self._out_of_view)
        self.withdraw()
        self._out_of_view = None

    def _adjust(self, piece: LaidPiece) -> None:
        """Its player has second thoughts, which is still the same move."""
        self.doing = "a piece is adjusted"
        self.reach(piece.pose.point)
        self.scene.slide(piece, self._roughly(piece, 10, 30).pose)
        self.withdraw()
        self.think()

    def _form_figure(self, lettered: bool) -> None:
        """Piece by piece, if the round has moves enough and none has to be pulled from under."""
        for _ in range(5):
            after = self.scene.copy()
            name, ids = moves.form_figure(self.rng, after, lettered) or ("", [])
            laid = [_find(id_, after.pieces) for id_ in ids]
            if 0 < len(laid) <= self._count and self._can_lay_in_turn(laid):
                break
        else:
            return
        for piece in laid:
            self.doing, before = f"a move towards {name}", list(self.scene.pieces)
            self._carry(piece)
            if lettered and piece is laid[-1]:
                self._leave_letter(_Planted(LETTER, piece.id, before))
            else:
                self.withdraw()
                self.think()

    def _can_lay_in_turn(self, pieces: list[LaidPiece]) -> bool:
        trial = self.scene.copy()
        for piece in pieces:
            if covers(trial, _find(piece.id, trial.pieces)):
                return False
            trial.lay(piece)
        return True

    def _cheat(self, foul: str) -> None:
        rng, after, before = self.rng, self.scene.copy(), list(self.scene.pieces)
        piece = rng.choice(moves.free_pieces(after))
        culprit: int | None = piece.id
        if foul == FLIPPED:
            culprit = moves.flip(rng, after, piece)
        elif foul == COVERED:
            culprit = moves.move_covered(rng, after)
        elif len(self._moved) == self._count:
            culprit = moves.move(rng, after, around.pick(rng, _LANDINGS), spare=self._moved[:1])
        else:
            return
        if culprit is not None:
            self.doing = f"a foul: {foul}"
            self._take_turn()
            self.reach(_find(culprit, before).pose.point)
            self.scene.pieces = after.pieces
            self.reach(_find(culprit, after.pieces).pose.point)
            self._leave_foul(_Planted(foul, culprit, before))

    def _leave_letter(self, planted: _Planted) -> None:
        """The round ends on it, so Umpi has until the OK to ask."""
        self._planted = planted
        self.withdraw()
        self.think()
        if not planted.is_called:
            self.press(Button.OK)
            self.rule_on_calls()
        if not planted.is_called:
            self.note(Outcome.MISSED, LETTER)
        if self._planted:
            self._put_back()
            self.think()

    def _leave_foul(self, planted: _Planted) -> None:
        """If Umpi does not call it, the players at last see it themselves."""
        self._planted = planted
        self.withdraw()
        if planted.kind == MOVE_TOO_MANY and self.rng.random() < 2 * _HURRY_ODDS:
            self.doing += ", and OK at once"
            self.wait(_HURRY_S)
            self.press(Button.OK)
        deadline = self.umpi.now + _PATIENCE_S
        while self._planted and self.umpi.now < deadline:
            self.think()
        if not planted.is_called:
            view = self.umpi.shown.view
            is_doubted = view.name == "failure" or not _DOUBTS.isdisjoint(view.lines)
            spot = self.scene.camera.to_pixels([_find(planted.piece, self.scene.pieces).pose.point])
            self.note(
                Outcome.DOUBTED if is_doubted else Outcome.MISSED, planted.kind, polygon(spot)[0]
            )
        if self._planted:
            self._put_back()
            self.think()

    def _put_back(self) -> None:
        assert self._planted is not None
        self.doing = f"put back after: {self._planted.kind}"
        piece = _find(self._planted.piece, self._planted.before)
        self.reach(piece.pose.point)
        self.scene.pieces = self._planted.before
        self.scene.slide(piece, self._roughly(piece, 5, 8).pose)
        self.withdraw()
        self._planted = None

    def _roughly(self, piece: LaidPiece, most_mm: float, most_degrees: float) -> LaidPiece:
        rng = self.rng
        slide = polar(rng.uniform(0, most_mm), rng.uniform(0, 360))
        return replace(piece, pose=piece.pose.shifted(*slide, rng.uniform(-1, 1) * most_degrees))


def _find(id_: int, pieces: list[LaidPiece]) -> LaidPiece:
    return next(piece for piece in pieces if piece.id == id_)
