"""The buttons during a game, whichever game it is."""

from collections.abc import Callable
from functools import partial

from companion.app.kit_adviser import KitAdviser
from companion.app.state import AppState
from companion.engine.events import Closed, Event
from companion.engine.game import Correction, ViewContext
from companion.engine.group import names_of
from companion.engine.observer import PARTLY_HIDDEN, AnyReading, Task
from companion.engine.referee import AnyReferee, Call, Record
from companion.engine.refereeing import CallDropped, Level, LevelSet
from companion.engine.view import View
from companion.ui import sounds
from companion.ui.controls.controller import Controller, Item
from companion.ui.controls.dialogs import GRACE_S, Check, Countdown, Question
from companion.ui.controls.greeting import greet, greet_next_group
from companion.ui.controls.menu import Menu
from companion.ui.controls.options import options_item
from companion.ui.controls.teacher import Teacher
from companion.ui.screens import common
from companion.ui.screens.troubles import NOT_SAVED, explain, failure_view
from firmware.buttons import Button
from vision.table.problems import Problem


class GameController(Controller):
    """One is made for each game, and lasts while that game is on the screen."""

    def __init__(self, app: AppState) -> None:
        self.game_id = app.history.id
        self._app = app
        self._game = app.history.game
        self._teacher = Teacher(app)
        self._call: Call | None = None
        self._call_due_at = 0.0
        self._call_shown_at: float | None = None
        self._trouble: str | None = None  # with the last reading
        self._failed_check: str | None = None  # shown until a press or a good reading
        self._kit_adviser = KitAdviser(app)

    @property
    def _referee(self) -> AnyReferee:
        assert self._app.history.referee is not None
        return self._app.history.referee

    @property
    def shown_call(self) -> Call | None:
        return self._call if self._call_shown_at is not None else None

    @property
    def task(self) -> Task | None:
        return self._referee.watch

    def view(self) -> View:
        app, referee, say = self._app, self._referee, self._app.say
        if self._failed_check and not self.shown_call:
            hints = {Button.OK: say("again"), Button.NO: say("no camera")}
            if referee.check_is_optional:
                hints = {Button.OK: say("go on"), Button.NO: say("back")}
            return failure_view(explain(self._failed_check, say), hints)
        if lesson := self._teacher.view():
            return lesson
        result = app.history.result
        record = app.records.get(result.league, Record()) if result else Record()
        names = names_of(app.history.state.choices, app.settings.player_names)
        context = ViewContext(say, self.shown_call, self._status, names, record)
        view = self._game.view(referee, context)
        if result and not app.is_saved:
            return common.with_not_saved(view, say)
        has_pictures = result and app.page_menus.pictures(app)
        return common.with_pictures_offered(view, say) if has_pictures else view

    @property
    def _status(self) -> str | None:
        if not self._app.is_saved:
            return NOT_SAVED
        if not (self._referee.watch or self._referee.check):
            return None
        # A hand over the table is normal during play, so the status line does not mention it.
        return self._app.camera.trouble or (
            self._trouble if self._trouble != Problem.HAND else None
        )

    def tick(self, is_on_top: bool) -> None:
        level = Level(self._app.settings.refereeing)
        if level is not self._referee.refereeing.level and not self._referee.result:
            self._app.record(LevelSet(level))
        call, now = self._referee.call, self._app.clock()
        is_new = call is not None and not call.continues(self._call)
        if is_new and call:
            self._call_due_at = now + call.patience_s
        if is_new or call is None or not is_on_top:
            self._call_shown_at = None
        self._call = call
        is_visible = (
            is_on_top and not self._app.disk.writes_pending
        )  # no screen is drawn during a write
        if call and is_visible and self._call_shown_at is None and now >= self._call_due_at:
            self._call_shown_at = now
            self._app.speaker.tune = sounds.CHIRP

    def see(self, reading: AnyReading) -> None:
        self._take_note(reading)
        if reading.observation is not None:
            self._app.record(reading.observation)

    def press(self, button: Button) -> None:
        if self._teacher.take(button):
            return
        referee = self._referee
        cannot_check = self._failed_check or self._app.camera.trouble
        self._failed_check = None
        if button is Button.MENU:
            self._app.screens.open(Menu(self._app, lambda: self._game.title, self._menu_items))
        elif button is Button.UNDO:
            self._app.undo()
        elif referee.result:
            if button is Button.OK:
                self._app.record(Closed())
                self._kit_adviser.offer()
            else:
                greet_next_group(self._app)
        elif referee.call and (button is Button.NO or cannot_check or not self._is_holding_back):
            self._rule_on(referee.call, button)
        elif button is Button.NO:
            self._advance(referee.on_no())
        elif referee.check is None or (cannot_check and referee.check_is_optional):
            self._go_on(None)
        else:
            self._app.screens.open(Check(self._app, referee.check, self._checked))

    @property
    def _is_holding_back(self) -> bool:
        """Such a call may have been put right since the last reading, so OK looks again first."""
        return self._call is not None and self._app.clock() < self._call_due_at

    def _rule_on(self, call: Call, button: Button) -> None:
        if self._call_shown_at is None:
            self._call_due_at = 0.0  # it was still being held back: show it now
        elif button is Button.NO:
            self._overrule(call)
        elif self._app.clock() - self._call_shown_at >= GRACE_S:
            self._advance((call.upheld(),))

    def _overrule(self, call: Call) -> None:
        app, before = self._app, self._referee.refereeing
        self._advance((call.overruled(),))
        if kind := self._referee.refereeing.kind_to_offer(before):
            view = partial(common.drop_call_view, partial(self._game.call_name, kind))
            app.screens.open(Question(app, view, partial(app.record, CallDropped(kind))))

    def _checked(self, reading: AnyReading) -> None:
        if reading.trouble is None:
            self._take_note(reading)
            self._go_on(reading.observation)
        else:
            self.see(reading)
            self._failed_check = reading.trouble

    def _take_note(self, reading: AnyReading) -> None:
        self._trouble = reading.trouble
        is_hidden = reading.trouble in (Problem.HAND, PARTLY_HIDDEN)
        if is_hidden and self._call and self._call_shown_at is None:
            # The hand may be putting it right, so a call that is held back goes on waiting.
            self._call_due_at = self._app.clock() + self._call.patience_s
        if reading.trouble is None:
            self._failed_check = None
        if reading.trouble in (None, PARTLY_HIDDEN):
            self._app.evidence = reading
            self._kit_adviser.see(reading)

    def _go_on(self, checked: Event | None) -> None:
        referee = self._referee
        self._advance(referee.on_ok(checked))
        if call := self._referee.call:
            self._call, self._call_due_at = call, 0.0  # the players are waiting: show it now
        elif referee.counts_down:
            self._app.screens.open(Countdown(self._app))
        elif self._referee.round != referee.round:
            self._kit_adviser.offer()

    def _advance(self, events: tuple[Event, ...]) -> None:
        before = self._referee
        self._app.record(*events)
        if result := self._referee.result:
            self._app.speaker.tune = sounds.WON if result.won else sounds.LOST
        elif self._referee.lives < before.lives:
            self._app.speaker.tune = sounds.LIFE_LOST

    def _correct(self, correction: Correction) -> None:
        app = self._app
        items = [
            Item(label, partial(app.record, event)) for event, label in correction.labels.items()
        ]
        app.screens.open(Menu(app, lambda: correction.title, lambda: items, correction.current))

    def _menu_items(self) -> list[Item]:
        app, referee, say = self._app, self._referee, self._app.say
        shared = [*app.page_menus.table_screen(app), options_item(app)]
        if referee.result:
            pictures = app.page_menus.pictures(app)
            new_game = Item(say("New game"), partial(greet_next_group, app))
            return [*([pictures] if pictures else []), new_game, *shared]
        actions = [
            self._item(
                self._game.action_label(referee, action, say),
                partial(app.record, action),
                self._game.action_warning(action, say),
            )
            for action in referee.actions
        ]
        if correction := self._game.correction(referee, say):
            actions.append(Item(correction.title, partial(self._correct, correction)))
        leave = Item(say("Back to start screen"), partial(app.record, Closed()))
        teach = Item(say("Explain the game"), self._teacher.start_again)
        warning = say("This game will end, and you will start afresh.")
        new_game = self._item(say("New game"), partial(greet, app), warning)
        return [*actions, new_game, teach, *shared, leave]

    def _item(self, label: str, do: Callable[[], None], warning: str | None) -> Item:
        if warning is None:
            return Item(label, do)
        view = partial(common.warning_view, label, warning)
        return Item(label, lambda: self._app.screens.open(Question(self._app, view, do)))
