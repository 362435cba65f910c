"""Asks a new group which game, how many they are, whether they know it, and how hard."""

from collections.abc import Callable
from functools import partial

from companion.engine import group
from companion.engine.events import Chose, Closed
from companion.engine.game import USUAL_PLAYERS, AnyGame, players_label
from companion.engine.view import View
from companion.ui.controls.controller import App, Controller, Item
from companion.ui.controls.menu import Menu
from companion.ui.controls.next_game import NextGame
from companion.ui.screens import greeting
from firmware.buttons import Button


def greet(app: App) -> None:
    """Nothing changes before the third answer, so NO returns to the table as it was."""
    games = app.history.games.values()
    items = [Item(game.title, partial(_ask_players, app, game)) for game in games]
    app.screens.open(_Choice(app, "which-game", app.say("Hello! Which game?"), items))


def greet_next_group(app: App) -> None:
    """The last group's game is closed for good, whatever the newcomers press."""
    state = app.history.state
    if state.referee and (state.group or group.FIRST_GROUP) == group.group_of(state.choices):
        app.record(Closed(), group.unnamed_group(state.choices))
    greet(app)


def _ask_players(app: App, game: AnyGame, players: int = USUAL_PLAYERS) -> None:
    items = [
        Item(
            players_label(count, app.say),
            partial(app.screens.open, _PlayedBefore(app, game, count)),
        )
        for count in game.players
    ]
    question, selected = app.say("How many are you?"), game.players.index(players)
    app.screens.open(_Choice(app, "how-many", question, items, selected, partial(greet, app)))


class _Choice(Menu):
    keeps_camera_beneath = False  # a stranger's game is not refereed meanwhile

    def __init__(
        self,
        app: App,
        name: str,
        question: str,
        items: list[Item],
        selected: int = 0,
        go_back: Callable[[], None] = lambda: None,
    ) -> None:
        super().__init__(app, lambda: question, lambda: items, selected)
        self._name = name
        self._go_back = go_back

    def view(self) -> View:
        return greeting.choice_view(self._name, super().view(), self._app.say)

    def press(self, button: Button) -> None:
        super().press(button)
        if button is Button.NO:
            self._go_back()


class _PlayedBefore(Controller):
    def __init__(self, app: App, game: AnyGame, players: int) -> None:
        self._app = app
        self._game = game
        self._players = players

    def view(self) -> View:
        return greeting.played_before_view(self._game.title, self._app.say)

    def press(self, button: Button) -> None:
        app = self._app
        if button is Button.MENU:
            return
        app.screens.close(self)
        if button is Button.UNDO:
            _ask_players(app, self._game, self._players)
            return
        app.record(Closed(), group.new_group(self._game.name, self._players, button is Button.OK))
        _ask_difficulty(app)


def _ask_difficulty(app: App) -> None:
    """The game suggests a level for this group. Left as it is, it may rise in their next game."""
    offered = NextGame(app)
    options = (
        each for each in offered.game.options(app.say) if each.key == offered.game.difficulty
    )
    if (option := next(options, None)) is None:
        _ask_names(app)
        return
    suggested = getattr(offered.setup, option.key)

    def choose(value: str | int) -> None:
        if value != suggested:
            app.record(Chose({option.key: value}))
        _ask_names(app)

    items = [Item(label, partial(choose, value)) for value, label in option.labels.items()]
    selected = list(option.labels).index(suggested)
    app.screens.open(_Choice(app, "how-hard", app.say("How hard?"), items, selected))


def _ask_names(app: App) -> None:
    if app.settings.player_names:
        app.screens.open(_SameNames(app))
    else:
        _begin(app)


class _SameNames(Controller):
    """The names that a phone saved may be the last group's."""

    def __init__(self, app: App) -> None:
        self._app = app

    def view(self) -> View:
        return greeting.names_view(self._app.settings.player_names, self._app.say)

    def press(self, button: Button) -> None:
        if button is Button.NO:
            self._app.record(group.declining(self._app.settings.player_names))
        if button in (Button.OK, Button.NO):
            self._app.screens.close(self)
            _begin(self._app)


def _begin(app: App) -> None:
    """At once, unless the owner has set house rules, which the start screen then shows."""
    next_game = NextGame(app)
    if not next_game.house_rules:
        next_game.start()
