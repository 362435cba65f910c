"""What Umpi has to say about the stamps. It says it between turns, and once a game."""

from functools import partial

from companion.app.state import AppState
from companion.engine.observer import AnyReading
from companion.ui.controls.dialogs import Question
from companion.ui.controls.lock import is_locked
from companion.ui.controls.preparation import TeachStep, run_steps
from companion.ui.screens import preparation
from vision.sheets.kit import Kit
from vision.sheets.results import Ink


class KitAdvice:
    def __init__(self, app: AppState) -> None:
        self._app = app
        self._worked_out: Kit | None = None
        self._drifted: tuple[Ink, ...] = ()
        self._has_spoken = False

    def see(self, reading: AnyReading) -> None:
        self._worked_out = reading.kit_on_offer or self._worked_out
        self._drifted = reading.drifted_inks

    def offer(self) -> None:
        """To keep the stamps that were worked out, or to teach them again if an ink has changed."""
        app = self._app
        if self._has_spoken:
            return
        if self._worked_out and app.kit is None:
            keep = partial(app.keep_kit, self._worked_out)
            question = Question(app, preparation.keep_stamps_view, keep, is_unexpected=True)
        elif self._drifted:
            may_teach = not is_locked(app)
            view = partial(preparation.drifted_ink_view, self._drifted[0], may_teach)
            teach = partial(run_steps, app, [TeachStep]) if may_teach else None
            question = Question(app, view, teach, is_unexpected=True)
        else:
            return
        self._has_spoken = True
        app.open(question)
