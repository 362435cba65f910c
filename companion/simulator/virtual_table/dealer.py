"""Does the chores that the screen asks for: fresh sheets, a cleared table, the opening circle.

The table follows the game, never the other way: the referee learns of it by the camera alone.
"""

import math

from companion.app.loop import Shown
from companion.games.ink_it.referee import InkItReferee
from companion.games.shape_it.referee import ShapeItReferee, Stage
from companion.simulator.virtual_table import box
from companion.simulator.virtual_table.table import TableContents, VirtualTable


class Dealer:
    def __init__(self, table: VirtualTable) -> None:
        self._table = table
        self._game_id = ""
        self._presses = 0
        self._step: object = None
        self._void: frozenset[int] = frozenset()  # the sheets that the referee last held void
        # For an undo to return to: how each step was left, and each round's word cards.
        self._left: dict[object, TableContents] = {}
        self._cards: dict[int, tuple[str, ...]] = {}

    def see(self, shown: Shown) -> None:
        history, referee = shown.history, shown.history.referee
        if referee is None:
            return
        if history.id != self._game_id:
            self._game_id, self._step, self._left, self._cards = history.id, None, {}, {}
        if len(history.earlier) != self._presses:
            self._presses = len(history.earlier)
            self._table.put(fresh_stamps=())
        if isinstance(referee, InkItReferee):
            if self._enters(referee.round):
                self._deal_sheets(referee)
            self._mark_void_sheets(referee)
        elif isinstance(referee, ShapeItReferee):
            self._lay_pieces(referee)
            self._deal_cards(referee.round)

    def _enters(self, step: object) -> bool:
        if step == self._step:
            return False
        self._left[self._step], self._step = self._table.contents, step
        return True

    def _deal_sheets(self, referee: InkItReferee) -> None:
        game = referee.game
        if left := self._left.get(self._step):
            self._table.restore(left)
        else:
            self._table.deal_sheets(game.sheets_expected, game.decoys, game.limit)
        self._void = self._void_sheets(referee)

    def _mark_void_sheets(self, referee: InkItReferee) -> None:
        """Only when the referee's mind changes: it learns of a new sheet a moment late."""
        void = self._void_sheets(referee)
        if void != self._void:
            self._table.put(void=(self._table.contents.void & void) | (void - self._void))
            self._void = void

    def _void_sheets(self, referee: InkItReferee) -> frozenset[int]:
        width_px, half_sheet_mm = box.CAMERA.size[0], min(box.KIT.paper.size_mm) / 2
        spots = [box.CAMERA.to_mm([(x * width_px, y * width_px)])[0] for x, y in referee.void_spots]
        return frozenset(
            place
            for place, sheet in enumerate(self._table.contents.sheets)
            if any(math.dist(spot, sheet.pose.point) < half_sheet_mm for spot in spots)
        )

    def _lay_pieces(self, referee: ShapeItReferee) -> None:
        table, came_from = self._table, self._step
        is_laying = referee.stage in (Stage.CLEAR_TABLE, Stage.LAY_CIRCLE)
        if self._enters(referee.stage if is_laying else Stage.WATCHED):
            left = self._left.get(self._step)
            if referee.stage is Stage.CLEAR_TABLE:
                table.clear()
            elif left and not is_laying and came_from is Stage.CLEAR_TABLE:
                table.restore(left)
            elif is_laying or came_from is not Stage.LAY_CIRCLE:
                table.lay_circle(table.contents.chosen)

    def _deal_cards(self, round_: int) -> None:
        if round_ not in self._cards:
            self._cards[round_] = box.deal_cards(self._table.rng)
        if self._table.contents.cards != self._cards[round_]:
            self._table.put(cards=self._cards[round_])
