"""A list: MENU steps down it, UNDO steps back up, OK picks and NO closes."""

from collections.abc import Callable

from companion.engine.view import View
from companion.ui.controls.controller import App, Controller, Item
from firmware.buttons import Button


class Menu(Controller):
    keeps_camera_beneath = True

    def __init__(
        self,
        app: App,
        title: Callable[[], str],
        items: Callable[[], list[Item]],
        selected: int = 0,
    ) -> None:
        """Title and items are asked for afresh each time, since a pick can change them."""
        self._app = app
        self._title = title
        self._items = items
        self._selected = selected

    def view(self) -> View:
        say, items = self._app.say, self._items()
        return View(
            "menu",
            self._title(),
            items=tuple(item.label for item in items),
            selected=self._selected % len(items),
            hints={Button.OK: say("pick"), Button.NO: "×", Button.MENU: "↓"},
            repeats=(Button.MENU, Button.UNDO),
        )

    def select(self, place: int) -> bool:
        """As a finger does on the page. False if there is no such line."""
        is_listed = place in range(len(self._items()))
        self._selected = place if is_listed else self._selected
        return is_listed

    def press(self, button: Button) -> None:
        if button in (Button.MENU, Button.UNDO):
            self._selected += 1 if button is Button.MENU else -1
            return
        items = self._items()
        item = items[self._selected % len(items)]
        if button is Button.NO or not item.keeps_menu_open:
            self._app.screens.close(self)
        if button is Button.OK:
            item.pick()
