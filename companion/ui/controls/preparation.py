"""The steps of the first start. The options lead to some of them again."""

from collections.abc import Callable, Sequence
from functools import partial

from companion.engine.game import AnyGame, game_of, teachings
from companion.engine.observer import AnyReading, Reading, Task
from companion.engine.preparation import Aim, Meter, TableSeen, Teach
from companion.engine.view import View
from companion.engine.words import LANGUAGE_NAMES
from companion.ui import sounds
from companion.ui.controls.controller import App, Controller
from companion.ui.controls.dialogs import Check, Question
from companion.ui.screens import preparation
from companion.ui.screens.troubles import explain, failure_view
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


MakeStep = Callable[[App, Callable[[int], None]], Step]


def run_steps(
    app: App,
    steps: Sequence[MakeStep],
    then: Callable[[], None] | None = None,
    place: int = 0,
) -> None:
    def leave(direction: int) -> None:
        app.screens.close(step)
        if place + direction >= len(steps):
            if then:
                then()
        elif len(steps) > 1:
            run_steps(app, steps, then, max(0, place + direction))

    step = steps[place](app, leave)
    app.screens.open(step)


def run_first_start(app: App, then: Callable[[], None]) -> None:
    steps: list[MakeStep] = [LanguageStep, ScreenStep, ButtonsStep]
    if app.camera.is_fitted:
        taught = (game for game in app.history.games.values() if game.teaching)
        steps += [AimStep, EmptyTableStep, *map(teach_step, taught)]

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
        return preparation.screen_view(app.settings.display, app.camera.trouble, app.say)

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
        self._app.speaker.tune = sounds.beeps(1 + list(OledDriver).index(driver))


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
            self._app.speaker.tune = sounds.TICK


class AimStep(Step):
    _reading: AnyReading | None = None

    @property
    def task(self) -> Task:
        return Aim()

    def see(self, reading: AnyReading) -> None:
        self._reading = Reading(reading.observation, reading.trouble)  # without its picture

    def view(self) -> View:
        app, reading = self._app, self._reading or Reading()
        if app.camera.trouble:
            return failure_view(explain(app.camera.trouble, app.say), {Button.NO: app.say("skip")})
        if (progress := app.history.progress) and not progress.oled_shows_table:
            return preparation.blind_aim_view(reading.trouble, app.say)
        things = reading.observation.things if isinstance(reading.observation, TableSeen) else 0
        teaching = teachings(app.history.games).get(game_of(self.task, app.history.games))
        seen = teaching.things_label(things, app.say) if teaching and things else ""
        return preparation.aim_view(app.camera.preview, reading.trouble, seen, app.say)


class _PictureStep(Step):
    """OK takes a picture. If that fails the step says why, and OK tries again."""

    camera_task: Task
    _trouble: str | None = None

    def confirm(self) -> None:
        self._app.screens.open(Check(self._app, self.camera_task, self._checked))

    def view(self) -> View:
        say = self._app.say
        if self._trouble is None:
            return self.instruction()
        hints = {Button.OK: say("again"), Button.NO: say("skip")}
        return failure_view(self.explanation(self._trouble), hints)

    def explanation(self, trouble: str) -> tuple[str, str]:
        return explain(trouble, self._app.say)

    def instruction(self) -> View:
        raise NotImplementedError

    def _checked(self, reading: AnyReading) -> None:
        self._trouble = reading.trouble
        if not reading.trouble:
            self._leave(1)


class EmptyTableStep(_PictureStep):
    camera_task = Meter()

    def instruction(self) -> View:
        return preparation.empty_table_view(self._app.say)


class TeachStep(_PictureStep):
    def __init__(self, game: AnyGame, app: App, leave: Callable[[int], None]) -> None:
        super().__init__(app, leave)
        assert game.teaching is not None
        self.camera_task = Teach(game.name)
        self._game, self._teaching = game.name, game.teaching

    def instruction(self) -> View:
        return self._teaching.instruction(self._app.say)

    def explanation(self, trouble: str) -> tuple[str, str]:
        return self._teaching.explain(trouble, self._app.say) or super().explanation(trouble)

    def _checked(self, reading: AnyReading) -> None:
        self._trouble = reading.trouble
        if advice := reading.advice:
            keep = partial(self._keep, advice.kit)
            self._app.screens.open(Question(self._app, lambda say: advice.view(say, True), keep))
        elif not reading.trouble:
            self._keep(reading.kit)

    def _keep(self, kit: object) -> None:
        self._leave(1)
        self._app.keep_kit(self._game, kit)
        self._app.screens.open(Question(self._app, self._teaching.learnt))


def teach_step(game: AnyGame) -> MakeStep:
    return partial(TeachStep, game)


def _after(current: str, values: list[str]) -> str:
    return values[(values.index(current) + 1) % len(values)]
