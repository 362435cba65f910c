"""The buttons during a game, whichever game it is."""

from functools import partial

from companion.desk import Desk
from companion.eyes.sight import Sight
from companion.games.catalogue import GAMES
from companion.journal import Record
from companion.panels.brief import GRACE_S, Check, Countdown, Question
from companion.panels.menu import Menu
from companion.panels.options import options_item
from companion.panels.panel import Item, Panel
from companion.referee.match import OVERRULED, SEEN, UPHELD, Call, Event, Facts, Match, Task
from companion.referee.play import CLOSED
from companion.screens import preparation, sounds
from companion.screens.common import Moment
from companion.screens.troubles import NOT_SAVED, failure_view
from companion.screens.view import View
from firmware.buttons import Button
from vision.sheets.kit import Kit
from vision.table.problems import Problem


class GamePanel(Panel):
    """One is made for each game, and lasts while that game is on the screen."""

    def __init__(self, desk: Desk) -> None:
        self.play_id = desk.play.id
        self._desk = desk
        self._game = GAMES[desk.play.state.game]
        self._call: Call | None = None
        self._call_due_at = 0.0
        self._call_shown_at: float | None = None
        self._trouble: str | None = None  # with the last reading
        self._failed_check: str | None = None  # shown until a press or a good reading
        self._kit_on_offer: Kit | None = None
        self._has_offered_kit = False

    @property
    def _match(self) -> Match:
        assert self._desk.play.match is not None
        return self._desk.play.match

    @property
    def shown_call(self) -> Call | None:
        return self._call if self._call_shown_at is not None else None

    @property
    def task(self) -> Task | None:
        return self._match.watch

    def view(self) -> View:
        desk, match, say = self._desk, self._match, self._desk.say
        if self._failed_check and not self.shown_call:
            hints = {Button.OK: say("again"), Button.NO: say("no camera")}
            if match.check_is_optional:
                hints = {Button.OK: say("go on"), Button.NO: say("back")}
            return failure_view(self._failed_check, hints, say)
        record = desk.records.get(match.result.league, Record()) if match.result else Record()
        moment = Moment(say, self.shown_call, self._status, desk.settings.player_names, record)
        return self._game.view(match, moment)

    @property
    def _status(self) -> str | None:
        if not self._desk.is_saved:
            return NOT_SAVED
        if not (self._match.watch or self._match.check):
            return None
        # Hands over the table are play, not trouble.
        return self._desk.camera_trouble or (
            self._trouble if self._trouble != Problem.HAND else None
        )

    def tick(self, is_on_top: bool) -> None:
        call, now = self._match.call, self._desk.clock()
        is_new = call is not None and not call.continues(self._call)
        if is_new and call:
            self._call_due_at = now + call.patience_s
        if is_new or call is None or not is_on_top:
            self._call_shown_at = None
        self._call = call
        is_visible = is_on_top and not self._desk.writes_pending  # the screen waits for the disk
        if call and is_visible and self._call_shown_at is None and now >= self._call_due_at:
            self._call_shown_at = now
            self._desk.tune = sounds.CHIRP

    def see(self, sight: Sight) -> None:
        self._take_note(sight)
        if sight.facts is not None:
            self._desk.record(Event(SEEN, sight.facts))

    def press(self, button: Button) -> None:
        match = self._match
        cannot_check = self._failed_check or self._desk.camera_trouble
        self._failed_check = None
        if button is Button.MENU:
            self._desk.open(Menu(self._desk, lambda: self._game.title, self._menu_items))
        elif button is Button.UNDO:
            self._desk.undo()
        elif match.result:
            if button is Button.OK:
                self._desk.record(Event(CLOSED))
                self._offer_kit()
        elif match.call:
            self._rule_on(match.call, button)
        elif button is Button.NO:
            self._advance(match.on_no())
        elif match.check is None or (cannot_check and match.check_is_optional):
            self._go_on(None)
        else:
            self._desk.open(Check(self._desk, match.check, self._checked))

    def _rule_on(self, call: Call, button: Button) -> None:
        if self._call_shown_at is None:
            self._call_due_at = 0.0  # it was still waiting its turn: show it now
        elif button is Button.NO:
            self._advance((call.ruled(OVERRULED),))
        elif self._desk.clock() - self._call_shown_at >= GRACE_S:
            self._advance((call.ruled(UPHELD),))

    def _checked(self, sight: Sight) -> None:
        self._take_note(sight)
        if sight.trouble is None:
            self._go_on(sight.facts)
        else:
            self._failed_check = sight.trouble

    def _take_note(self, sight: Sight) -> None:
        self._trouble = sight.trouble
        if sight.trouble is None:
            self._failed_check = None
            self._desk.evidence = sight
            self._kit_on_offer = sight.kit_on_offer or self._kit_on_offer

    def _go_on(self, checked: Facts | None) -> None:
        match = self._match
        self._advance(match.on_ok(checked))
        if match.counts_down:
            self._desk.open(Countdown(self._desk))
        elif self._match.round != match.round:
            self._offer_kit()

    def _advance(self, events: tuple[Event, ...]) -> None:
        before = self._match
        self._desk.record(*events)
        if result := self._match.result:
            self._desk.tune = sounds.WON if result.won else sounds.LOST
        elif self._match.lives < before.lives:
            self._desk.tune = sounds.LIFE_LOST

    def _offer_kit(self) -> None:
        """Between turns, and once a game."""
        desk, kit = self._desk, self._kit_on_offer
        if kit and desk.kit is None and not self._has_offered_kit:
            self._has_offered_kit = True
            keep = partial(desk.keep_kit, kit)
            desk.open(Question(desk, preparation.keep_stamps_view, keep, is_unexpected=True))

    def _menu_items(self) -> list[Item]:
        desk, match, say = self._desk, self._match, self._desk.say
        if match.result:
            return [options_item(desk)]
        actions = [
            Item(self._game.action_label(match, action, say), partial(desk.record, action))
            for action in match.actions
        ]
        abandon = Item(say("Abandon the game"), partial(desk.record, Event(CLOSED)))
        return [*actions, options_item(desk), abandon]
