"""Does the chores that the screen asks for: fresh sheets, a cleared table, the opening circle.

The table follows the game, never the other way: the referee learns of it by the camera alone.
"""

from companion.app.loop import Shown
from companion.games.ink_it.referee import InkItReferee
from companion.games.shape_it.referee import ShapeItReferee, Stage
from companion.simulator.virtual_table import box
from companion.simulator.virtual_table.table import TableContents, VirtualTable


class Dealer:
    def __init__(self, table: VirtualTable) -> None:
        self._table = table
        self._game_id = ""
        self._step: object = None
        self._round = 0
        self._left: dict[
            object, TableContents
        ] = {}  # how each step was left, for an undo to return to

    def see(self, shown: Shown) -> None:
        referee = shown.history.referee
        if referee is None:
            return
        if shown.history.id != self._game_id:
            self._game_id, self._step, self._round, self._left = shown.history.id, None, 0, {}
        if isinstance(referee, InkItReferee) and self._enters(referee.round):
            self._deal_sheets(referee)
        elif isinstance(referee, ShapeItReferee):
            self._lay_pieces(referee)

    def _enters(self, step: object) -> bool:
        if step == self._step:
            return False
        self._left[self._step], self._step = self._table.contents, step
        return True

    def _deal_sheets(self, referee: InkItReferee) -> None:
        if left := self._left.get(self._step):
            self._table.put(sheets=left.sheets, cards=left.cards, by_others=left.by_others)
        else:
            self._table.deal_sheets(
                referee.game.sheets_expected, referee.game.decoys, referee.game.limit
            )

    def _lay_pieces(self, referee: ShapeItReferee) -> None:
        table, came_from = self._table, self._step
        is_laying = referee.stage in (Stage.CLEAR_TABLE, Stage.LAY_CIRCLE)
        if self._enters(referee.stage if is_laying else Stage.WATCHED):
            left = self._left.get(self._step)
            if referee.stage is Stage.CLEAR_TABLE:
                table.put(sheets=(), pieces=())
            elif left and not is_laying and came_from is Stage.CLEAR_TABLE:
                table.put(pieces=left.pieces)
            elif is_laying or came_from is not Stage.LAY_CIRCLE:
                table.lay_circle(table.contents.chosen)
        if referee.round != self._round:
            self._round = referee.round
            table.put(cards=box.deal_cards(table.rng))
