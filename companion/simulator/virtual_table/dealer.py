"""Does the chores that the screen asks for: fresh sheets, a cleared table, the opening circle.

The table follows the game, never the other way: the referee learns of it by the camera alone.
"""

from companion.loop import Shown
from companion.referee.ink_it import InkItMatch
from companion.referee.shape_it import ShapeItMatch, Stage
from companion.simulator.virtual_table import box
from companion.simulator.virtual_table.table import Things, VirtualTable


class Dealer:
    def __init__(self, table: VirtualTable) -> None:
        self._table = table
        self._game_id = ""
        self._step: object = None
        self._round = 0
        self._left: dict[object, Things] = {}  # how each step was left, for an undo to return to

    def see(self, shown: Shown) -> None:
        match = shown.play.match
        if match is None:
            return
        if shown.play.id != self._game_id:
            self._game_id, self._step, self._round, self._left = shown.play.id, None, 0, {}
        if isinstance(match, InkItMatch) and self._enters(match.round):
            self._deal_sheets(match)
        elif isinstance(match, ShapeItMatch):
            self._lay_pieces(match)

    def _enters(self, step: object) -> bool:
        if step == self._step:
            return False
        self._left[self._step], self._step = self._table.things, step
        return True

    def _deal_sheets(self, match: InkItMatch) -> None:
        if left := self._left.get(self._step):
            self._table.put(sheets=left.sheets, cards=left.cards, by_others=left.by_others)
        else:
            self._table.deal_sheets(match.game.sheets_expected, match.game.decoys, match.game.limit)

    def _lay_pieces(self, match: ShapeItMatch) -> None:
        table, came_from = self._table, self._step
        is_laying = match.stage in (Stage.CLEAR_TABLE, Stage.LAY_CIRCLE)
        if self._enters(match.stage if is_laying else Stage.WATCHED):
            left = self._left.get(self._step)
            if match.stage is Stage.CLEAR_TABLE:
                table.put(sheets=(), pieces=())
            elif left and not is_laying and came_from is Stage.CLEAR_TABLE:
                table.put(pieces=left.pieces)
            elif is_laying or came_from is not Stage.LAY_CIRCLE:
                table.lay_circle(table.things.chosen)
        if match.round != self._round:
            self._round = match.round
            table.put(cards=box.deal_cards(table.rng))
