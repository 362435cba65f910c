"""Plays a game for somebody to watch: with hands on the table and fingers on the buttons only."""

import threading
from collections.abc import Callable, Iterator
from contextlib import suppress

from companion.app.loop import Loop, Shown
from companion.games.ink_it.fouls import OVER_LIMIT
from companion.games.ink_it.referee import InkItReferee
from companion.games.shape_it.moves import FLIPPED
from companion.games.shape_it.referee import ShapeItReferee
from companion.simulator.scenes.geometry import Pose
from companion.simulator.virtual_table import box, spots
from companion.simulator.virtual_table.camera import TableCamera
from companion.simulator.virtual_table.contents import EditError
from companion.simulator.virtual_table.shaping import plan_moves
from companion.simulator.virtual_table.table import VirtualTable
from firmware.buttons import Button, Press

Script = Iterator[float]  # each value is a pause, in seconds

_GLANCE_S = 0.2
_STAMPING_S = 0.3
_READING_A_SCREEN_S = 1.6
_READING_A_CALL_S = 4.0
_MOST_WAIT_FOR_READING_S = 12.0
_ROUND_WITH_A_FOUL = 2
_ROUND_WITH_A_MISTAKE = 3
_ONE_STAMP_TOO_MANY = Pose(-33, -33)


class DemoPlayers:
    """They act on whichever screen is shown, so an unforeseen call cannot derail them."""

    def __init__(self, loop: Loop, table: VirtualTable, camera: TableCamera) -> None:
        self._loop = loop
        self._table = table
        self._camera = camera
        self._played_round = 0

    def play(self, game_id: str) -> Script:
        """Until that game is over."""
        while self._shown.history.id != game_id:  # it is shown only once it is on disk
            yield _GLANCE_S
        yield _READING_A_SCREEN_S
        while (referee := self._shown.history.referee) and not referee.result:
            if self._shown.history.id != game_id:
                return
            if not self._shown.game_has_screen:  # a countdown, or the visitor's own menu
                yield _GLANCE_S
            elif (
                self._shown.view.name in ("drawing", "moving")
                and referee.round != self._played_round
            ):
                self._played_round = referee.round
                if isinstance(referee, InkItReferee):
                    yield from self._draw(referee)
                elif isinstance(referee, ShapeItReferee):
                    yield from self._move(referee)
            else:
                yield from self._answer()

    @property
    def _shown(self) -> Shown:
        assert self._loop.shown is not None
        return self._loop.shown

    def _answer(self) -> Script:
        shown = self._shown
        referee, call = shown.history.referee, shown.call
        yield _READING_A_CALL_S if call else _READING_A_SCREEN_S
        if shown.serial != self._shown.serial or not shown.game_has_screen:
            return
        if call and call.kind == OVER_LIMIT and isinstance(referee, InkItReferee):
            yield from self._stamp_again(referee, shown.serial)
        elif call and call.kind == FLIPPED and self._table.contents.pieces[-1].flipped:
            yield from self._flip_top_piece()
        else:
            is_mistaken = referee is not None and referee.round == _ROUND_WITH_A_MISTAKE
            is_swapped = shown.view.name == "reveal" and shown.view.numeral in ("0", "1")
            says_no = call or (is_mistaken and (is_swapped or shown.view.name == "guess"))
            self._loop.press(Press(Button.NO if says_no else Button.OK), shown.serial)
            yield _GLANCE_S

    def _draw(self, referee: InkItReferee) -> Script:
        for seat in range(len(self._table.contents.sheets)):
            yield from self._stamp_word(seat, referee.game.limit)
        if referee.round == _ROUND_WITH_A_FOUL:
            self._table.stamp(0, "circle", _ONE_STAMP_TOO_MANY)
        yield from self._hands_off()

    def _stamp_word(self, seat: int, limit: int) -> Script:
        word = self._table.contents.sheets[seat].subject
        for stamp, pose in box.drawing_of(word, limit, self._table.rng):
            self._table.stamp(seat, stamp, pose)
            yield _STAMPING_S

    def _stamp_again(self, referee: InkItReferee, serial: int) -> Script:
        sheets, limit = self._table.contents.sheets, referee.game.limit
        over = [seat for seat, sheet in enumerate(sheets) if len(sheet.impressions) > limit]
        if not over:
            self._loop.press(Press(Button.NO), serial)
        for seat in over:
            self._table.renew_sheet(seat)
            yield from self._stamp_word(seat, limit)
        yield from self._hands_off()

    def _move(self, referee: ShapeItReferee) -> Script:
        yield _READING_A_SCREEN_S  # and the round's cards
        table, contents = self._table, self._table.contents
        plan = plan_moves(contents.scene(), contents.cards, referee.game.moves_allowed, table.rng)
        for seat, piece in enumerate(plan):
            bearing = spots.seat_bearing(seat, referee.game.players)
            table.move_piece(piece.id, piece.pose, piece.flipped, bearing)
            yield from self._hands_off()
        if referee.round == _ROUND_WITH_A_FOUL:
            yield from self._flip_top_piece()

    def _flip_top_piece(self) -> Script:
        top = self._table.contents.pieces[-1]
        self._table.move_piece(top.id, top.pose, not top.flipped)
        yield from self._hands_off()

    def _hands_off(self) -> Script:
        for _ in range(round(_MOST_WAIT_FOR_READING_S / _GLANCE_S)):
            yield _GLANCE_S
            reading = self._shown.evidence
            if reading and self._camera.scene_if_current(reading.picture):
                return


class ScriptRunner:
    """Runs one script at a time, on a thread."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._ended = threading.Event()
        self._ended.set()

    @property
    def is_running(self) -> bool:
        return not self._ended.is_set()

    def start(self, script: Script) -> None:
        self.stop()
        self._ended = threading.Event()
        threading.Thread(target=self._run, args=(script, self._ended), daemon=True).start()
        self._on_change()

    def stop(self) -> None:
        self._ended.set()
        self._on_change()

    def _run(self, script: Script, ended: threading.Event) -> None:
        try:
            with suppress(EditError, IndexError):  # an undo took the things from under its hands
                for pause_s in script:
                    if ended.wait(pause_s):
                        break
        finally:
            ended.set()
            self._on_change()
