"""The game that the group's choices so far would start."""

from msgspec import Struct

from companion.engine import group
from companion.engine.events import Start
from companion.engine.game import SetupContext
from companion.ui.controls.controller import App


class NextGame:
    def __init__(self, app: App) -> None:
        self._app = app
        games, state = app.history.games, app.history.state
        self.game = games[str(state.choices.get("game", next(iter(games))))]
        rules = self.game.house_rules
        options = [option for option in self.game.options(app.say) if option.key in rules]
        choices = {key: app.settings.house_rules[key] for key in rules} | state.choices
        is_known = group.knows(self.game.name, state.choices, app.records)
        context = SetupContext(choices, is_known, app.camera.is_fitted)
        self.setup: Struct = self.game.setup(context)
        self.house_rules = [option.labels[True] for option in options if choices[option.key]]

    def start(self, is_on_record: bool = True) -> None:
        choices = self._app.history.state.choices
        players = group.group_of(choices) if is_on_record else group.new_name()
        self._app.start(Start(self.game.name, self.setup, choices, players))
