"""The owner's lock on the options. Its code is a few presses of the four buttons."""

from collections.abc import Callable
from functools import partial

from companion.engine.view import View
from companion.storage.settings import LOCK_CODE_PRESSES, NO_LOCK
from companion.ui.controls.controller import App, Controller, Item
from companion.ui.controls.dialogs import Question
from companion.ui.screens import lock
from firmware.buttons import Button

GIVE_UP_S = 10.0  # every button is a digit, so waiting is the way out
FREE_TRIES = 3
WAIT_S = 60.0  # after each further wrong code: guessing then takes about eight hours


def lock_item(app: App) -> Item:
    """Locks the options or, if they are locked, removes the lock."""
    if app.house.is_locked:
        remove = partial(app.change_settings, {"lock_code": NO_LOCK})
        return Item(app.say("Remove the lock"), remove)

    def ask_again(first: int) -> None:
        app.screens.open(_CodeEntry(app, app.say("The same code again"), partial(compare, first)))

    def compare(first: int, second: int) -> None:
        if first == second:
            app.change_settings({"lock_code": first})
        app.screens.open(Question(app, lock.locked_view if first == second else lock.differ_view))

    title = app.say("Choose a code")
    return Item(
        app.say("Lock the options"), lambda: app.screens.open(_CodeEntry(app, title, ask_again))
    )


def unlock_item(app: App, then: Callable[[], None]) -> Item:
    """The right code opens the options once, only where it was given, and the lock stays."""

    def ask() -> None:
        wrong_at = app.lock.wrong_codes_at
        if len(wrong_at) >= FREE_TRIES and app.clock() < wrong_at[-1] + WAIT_S:
            app.screens.open(Question(app, lock.wait_view))
        else:
            app.screens.open(_CodeEntry(app, app.say("The owner’s code"), check))

    def check(code: int) -> None:
        if code == app.settings.lock_code:
            app.lock.wrong_codes_at.clear()
            app.lock.unlocked_by, app.lock.depth = app.lock.presser, len(app.screens.controllers)
            then()
        else:
            app.lock.wrong_codes_at = [*app.lock.wrong_codes_at, app.clock()][-FREE_TRIES:]
            app.screens.open(Question(app, lock.wrong_view))

    return Item(app.say("Unlock"), ask)


class _CodeEntry(Controller):
    """Each button is a digit: its place on the console, from 1 on the left."""

    keeps_camera_beneath = True

    def __init__(self, app: App, title: str, then: Callable[[int], None]) -> None:
        self._app = app
        self._title = title
        self._then = then
        self._digits = ""
        self._typist = app.lock.presser
        self._gives_up_at = app.clock() + GIVE_UP_S

    def view(self) -> View:
        return lock.code_view(self._title, len(self._digits), LOCK_CODE_PRESSES, self._app.say)

    def press(self, button: Button) -> None:
        if self._app.lock.presser != self._typist:
            return
        self._digits += str(1 + list(Button).index(button))
        self._gives_up_at = self._app.clock() + GIVE_UP_S
        if len(self._digits) == LOCK_CODE_PRESSES:
            self._app.screens.close(self)
            self._then(int(self._digits))

    def tick(self, is_on_top: bool) -> None:
        if self._app.clock() > self._gives_up_at:
            self._app.screens.close(self)
