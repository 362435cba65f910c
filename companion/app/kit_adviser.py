"""Passes on what a game has to say about its kit: between rounds, and once a game."""

from collections.abc import Callable
from functools import partial

from companion.app.state import AppState
from companion.engine.observer import AnyReading, KitAdvice
from companion.ui.access import Right, may
from companion.ui.controls.dialogs import Question
from companion.ui.controls.preparation import run_steps, teach_step


class KitAdviser:
    def __init__(self, app: AppState) -> None:
        self._app = app
        self._game = app.history.game
        self._advice: KitAdvice | None = None
        self._has_spoken = False

    def see(self, reading: AnyReading) -> None:
        has_kit_on_offer = self._advice and self._advice.kit
        self._advice = reading.advice or (self._advice if has_kit_on_offer else None)

    def offer(self) -> None:
        app, advice, game = self._app, self._advice, self._game
        if self._has_spoken or advice is None or (advice.kit and game.name in app.kits):
            return
        may_teach = may(app.lock.presser, Right.MANAGE, app.house)
        on_ok: Callable[[], None] | None
        if advice.kit:
            on_ok = partial(app.keep_kit, game.name, advice.kit)
        else:
            on_ok = partial(run_steps, app, [teach_step(game)]) if may_teach else None
        self._has_spoken = True
        question = Question(app, lambda say: advice.view(say, may_teach), on_ok, is_unexpected=True)
        app.screens.open(question)
