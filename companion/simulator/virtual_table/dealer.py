"""Does the chores that the screen asks for: fresh sheets, a cleared table, the opening circle.

The table follows the game, never the other way: the referee learns of it by the camera alone.
"""

from companion.app.loop import Shown
from companion.engine.view import Spot
from companion.games.ink_it.referee import InkItReferee
from companion.games.shape_it.referee import ShapeItReferee, Stage
from companion.simulator.scenes.geometry import depth_inside
from companion.simulator.virtual_table import box
from companion.simulator.virtual_table.contents import TableContents
from companion.simulator.virtual_table.table import VirtualTable


class Dealer:
    def __init__(self, table: VirtualTable) -> None:
        self._table = table
        self._game_id = ""
        self._presses = 0
        self._step: object = None
        self._void_spots: list[Spot] = []  # as the referee last gave them
        self._upheld_at: dict[int, int] = {}  # by sheet id: the press that made it void
        # For an undo to return to: how each step was left, and each round's word cards.
        self._left: dict[object, TableContents] = {}
        self._cards: dict[int, tuple[str, ...]] = {}

    def see(self, shown: Shown) -> None:
        history, referee = shown.history, shown.history.referee
        if referee is None:
            return
        if history.id != self._game_id:
            self._game_id, self._step, self._left, self._cards = history.id, None, {}, {}
            self._table.clear()
        presses_before, self._presses = self._presses, len(history.earlier)
        if self._presses != presses_before:
            self._table.put(undo_steps=())
        if isinstance(referee, InkItReferee):
            self._deal_sheets(referee)
            self._mark_void_sheets(referee, is_pressed=self._presses > presses_before)
        elif isinstance(referee, ShapeItReferee):
            self._lay_pieces(referee)
            self._deal_cards(referee.round)

    def _enters(self, step: object) -> bool:
        if step == self._step:
            return False
        self._left[self._step], self._step = self._table.contents, step
        return True

    def _deal_sheets(self, referee: InkItReferee) -> None:
        game, came_from = referee.game, self._step
        if not self._enters(game.turn):
            return
        left = self._left.get(game.turn)
        if left is None:
            self._table.deal_sheets(game.sheets_expected, game.decoys, game.limit, game.turn)
        elif isinstance(came_from, int) and came_from < game.turn:
            self._table.begin_turn(game.turn, left)  # the earlier sheets may have changed since
        else:
            self._table.restore(left)

    def _mark_void_sheets(self, referee: InkItReferee, is_pressed: bool) -> None:
        """A sheet is void, wherever it goes, from the press that upholds its call to its undo."""
        upheld_at = {sheet: at for sheet, at in self._upheld_at.items() if at <= self._presses}
        if is_pressed and len(referee.void_spots) > len(self._void_spots):
            for spot in set(referee.void_spots) - set(self._void_spots):
                if (sheet_id := self._drawing_at(spot)) is not None:
                    upheld_at.setdefault(sheet_id, self._presses)
        self._upheld_at, self._void_spots = upheld_at, list(referee.void_spots)
        if self._table.contents.void != set(upheld_at):
            self._table.put(void=frozenset(upheld_at))

    def _drawing_at(self, spot: Spot) -> int | None:
        """The id of the topmost inked sheet there."""
        width_px = box.CAMERA.size[0]
        x, y = box.CAMERA.to_mm([(spot[0] * width_px, spot[1] * width_px)])[0].tolist()
        for sheet in reversed(self._table.contents.all_sheets):
            if sheet.is_on_table and sheet.impressions and depth_inside(sheet.corners, (x, y)) > 0:
                return sheet.id
        return None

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
