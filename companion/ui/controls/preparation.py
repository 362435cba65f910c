"""The steps of the first start. The options lead to some of them again."""

from collections.abc import Callable, Sequence
from functools import partial

from companion.engine.observer import AnyReading, Reading, Task
from companion.engine.preparation import Aim, Meter, TableSeen, Teach
from companion.engine.view import View
from companion.engine.words import LANGUAGE_NAMES
from companion.ui import sounds
from companion.ui.controls.controller import App, Controller
from companion.ui.controls.dialogs import Check, Question
from companion.ui.screens import preparation
from companion.ui.screens.troubles import failure_view
from firmware.buttons import Button
from firmware.display.oled import OledDriver


class Step(Controller):
    """OK does it, NO skips it, and UNDO returns to the step before."""

    def __init__(self, app: App, leave: Callable[[int], None]) -> None:
        self._app = app
        self._leave = leave

    def press(self, button: Button) -> None:
        if button is Button.OK:
            self.confirm()
        elif button is Button.MENU:
            self.next_choice()
        else:
            self._leave(1 if button is Button.NO else -1)

    def confirm(self) -> None:
        self._leave(1)

    def next_choice(self) -> None:
        """What MENU does."""


def run_steps(
    app: App,
    steps: Sequence[type[Step]],
    then: Callable[[], None] | None = None,
    place: int = 0,
) -> None:
    def leave(direction: int) -> None:
        app.close(step)
        if place + direction >= len(steps):
            if then:
                then()
        elif len(steps) > 1:
            run_steps(app, steps, then, max(0, place + direction))

    step = steps[place](app, leave)
    app.open(step)


def run_first_start(app: App, then: Callable[[], None]) -> None:
    steps: list[type[Step]] = [LanguageStep, ScreenStep, ButtonsStep]
    steps += [AimStep, EmptyTableStep, TeachStep] if app.has_camera else []

    def finish() -> None:
        app.change_settings({"first_start_done": True})
        then()

    run_steps(app, steps, finish)


class LanguageStep(Step):
    def view(self) -> View:
        return preparation.language_view(self._app.say)

    def next_choice(self) -> None:
        language = _after(self._app.settings.language, list(LANGUAGE_NAMES))
        self._app.change_settings({"language": language})


class ScreenStep(Step):
    """MENU tries the next driver and beeps its number, for a screen that cannot be read.

    Only OK saves the driver on trial. Anything else, or waiting, brings back the saved one.
    """

    TRIAL_S = 15.0

    def __init__(self, app: App, leave: Callable[[int], None]) -> None:
        super().__init__(app, leave)
        self._saved = app.settings.display
        self._trial_ends_at = 0.0
        self._beep()

    def view(self) -> View:
        app = self._app
        return preparation.screen_view(app.settings.display, app.camera_trouble, app.say)

    def press(self, button: Button) -> None:
        if button in (Button.NO, Button.UNDO):
            self._try(self._saved)
        super().press(button)

    def confirm(self) -> None:
        if self._app.settings.display != self._saved:
            self._app.change_settings({"display": self._app.settings.display})
        super().confirm()

    def next_choice(self) -> None:
        self._try(_after(self._app.settings.display, [str(driver) for driver in OledDriver]))
        self._trial_ends_at = self._app.clock() + self.TRIAL_S
        self._beep()

    def tick(self, is_on_top: bool) -> None:
        if self._app.settings.display != self._saved and self._app.clock() > self._trial_ends_at:
            self._try(self._saved)
            self._beep()

    def _try(self, driver: str) -> None:
        self._app.settings = self._app.settings.changed({"display": driver})

    def _beep(self) -> None:
        driver = OledDriver(self._app.settings.display)
        self._app.tune = sounds.beeps(1 + list(OledDriver).index(driver))


class ButtonsStep(Step):
    """Each button's first press names it. Its second does what it does in any other step."""

    _pressed: tuple[Button, ...] = ()  # the latest last

    def view(self) -> View:
        return preparation.buttons_view(self._pressed, self._app.say)

    def press(self, button: Button) -> None:
        if button in self._pressed and button is not Button.MENU:
            super().press(button)
        else:
            self._pressed = (*(other for other in self._pressed if other is not button), button)
            self._app.tune = sounds.TICK


class AimStep(Step):
    _reading: AnyReading | None = None

    @property
    def task(self) -> Task:
        return Aim()

    def see(self, reading: AnyReading) -> None:
        self._reading = Reading(reading.observation, reading.trouble)  # without its picture

    def view(self) -> View:
        app, reading = self._app, self._reading or Reading()
        if app.camera_trouble:
            return failure_view(app.camera_trouble, {Button.NO: app.say("skip")}, app.say)
        if (progress := app.history.progress) and not progress.oled_shows_table:
            return preparation.blind_aim_view(reading.trouble, app.say)
        sheets = reading.observation.sheets if isinstance(reading.observation, TableSeen) else 0
        return preparation.aim_view(app.preview, reading.trouble, sheets, app.say)


class _PictureStep(Step):
    """OK takes a picture. If that fails the step says why, and OK tries again."""

    camera_task: Task
    _trouble: str | None = None

    def confirm(self) -> None:
        self._app.open(Check(self._app, self.camera_task, self._checked))

    def view(self) -> View:
        say = self._app.say
        if self._trouble is None:
            return self.instruction()
        return failure_view(self._trouble, {Button.OK: say("again"), Button.NO: say("skip")}, say)

    def instruction(self) -> View:
        raise NotImplementedError

    def _checked(self, reading: AnyReading) -> None:
        self._trouble = reading.trouble
        if reading.replaced_ink:
            view = partial(preparation.replaced_ink_view, reading.replaced_ink)
            self._app.open(Question(self._app, view, partial(self._finish, reading)))
        elif not reading.trouble:
            self._finish(reading)

    def _finish(self, reading: AnyReading) -> None:
        self._leave(1)
        if reading.kit_on_offer:
            self._app.keep_kit(reading.kit_on_offer)
            self._app.open(Question(self._app, preparation.stamps_learnt_view))


class EmptyTableStep(_PictureStep):
    camera_task = Meter()

    def instruction(self) -> View:
        return preparation.empty_table_view(self._app.say)


class TeachStep(_PictureStep):
    camera_task = Teach()

    def instruction(self) -> View:
        return preparation.teach_view(self._app.say)


def _after(current: str, values: list[str]) -> str:
    return values[(values.index(current) + 1) % len(values)]
