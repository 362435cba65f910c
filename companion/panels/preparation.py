"""The steps of the first start. The options lead to some of them again."""

from collections.abc import Callable, Sequence

from companion.desk import Desk
from companion.eyes.preparation import AIM, METER, TEACH
from companion.eyes.sight import Sight
from companion.games.catalogue import progress_of
from companion.panels.brief import Check, Question
from companion.panels.panel import Panel
from companion.referee.match import Task
from companion.screens import preparation, sounds
from companion.screens.troubles import failure_view
from companion.screens.view import View
from companion.screens.words import LANGUAGE_NAMES
from firmware.buttons import Button
from firmware.display.oled import OledDriver


class Step(Panel):
    """OK does it, NO skips it, and UNDO returns to the step before."""

    def __init__(self, desk: Desk, leave: Callable[[int], None]) -> None:
        self._desk = desk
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
    desk: Desk, steps: Sequence[type[Step]], then: Callable[[], None] | None = None, place: int = 0
) -> None:
    def leave(direction: int) -> None:
        desk.close(step)
        if place + direction >= len(steps):
            if then:
                then()
        elif len(steps) > 1:
            run_steps(desk, steps, then, max(0, place + direction))

    step = steps[place](desk, leave)
    desk.open(step)


def run_first_start(desk: Desk) -> None:
    steps: list[type[Step]] = [LanguageStep, ScreenStep]
    steps += [AimStep, EmptyTableStep, TeachStep] if desk.has_camera else []
    run_steps(desk, steps, lambda: desk.change_settings({"first_start_done": True}))


class LanguageStep(Step):
    def view(self) -> View:
        return preparation.language_view(self._desk.say)

    def next_choice(self) -> None:
        language = _after(self._desk.settings.language, list(LANGUAGE_NAMES))
        self._desk.change_settings({"language": language})


class ScreenStep(Step):
    """MENU tries the next driver and beeps its number, for a screen that cannot be read."""

    def __init__(self, desk: Desk, leave: Callable[[int], None]) -> None:
        super().__init__(desk, leave)
        self._beep()

    def view(self) -> View:
        desk = self._desk
        return preparation.screen_view(desk.settings.display, desk.camera_trouble, desk.say)

    def next_choice(self) -> None:
        driver = _after(self._desk.settings.display, [str(driver) for driver in OledDriver])
        self._desk.change_settings({"display": driver})
        self._beep()

    def _beep(self) -> None:
        driver = OledDriver(self._desk.settings.display)
        self._desk.tune = sounds.beeps(1 + list(OledDriver).index(driver))


class AimStep(Step):
    _sight: Sight | None = None

    @property
    def task(self) -> Task:
        return AIM

    def see(self, sight: Sight) -> None:
        self._sight = Sight(sight.facts, sight.trouble)  # without its picture

    def view(self) -> View:
        desk, sight = self._desk, self._sight or Sight()
        if desk.camera_trouble:
            return failure_view(desk.camera_trouble, {Button.NO: desk.say("skip")}, desk.say)
        if (progress := progress_of(desk.play)) and not progress.oled_shows_table:
            return preparation.blind_aim_view(sight.trouble, desk.say)
        sheets = sight.facts["sheets"] if sight.facts else 0
        return preparation.aim_view(desk.preview, sight.trouble, sheets, desk.say)


class _LookingStep(Step):
    """OK takes a picture. If that fails the step says why, and OK tries again."""

    look: Task
    _trouble: str | None = None

    def confirm(self) -> None:
        self._desk.open(Check(self._desk, self.look, self._checked))

    def view(self) -> View:
        say = self._desk.say
        if self._trouble is None:
            return self.instruction()
        return failure_view(self._trouble, {Button.OK: say("again"), Button.NO: say("skip")}, say)

    def instruction(self) -> View:
        raise NotImplementedError

    def _checked(self, sight: Sight) -> None:
        self._trouble = sight.trouble
        if sight.trouble:
            return
        self._leave(1)
        if sight.kit_on_offer:
            self._desk.keep_kit(sight.kit_on_offer)
            self._desk.open(Question(self._desk, preparation.stamps_learnt_view))


class EmptyTableStep(_LookingStep):
    look = METER

    def instruction(self) -> View:
        return preparation.empty_table_view(self._desk.say)


class TeachStep(_LookingStep):
    look = TEACH

    def instruction(self) -> View:
        return preparation.teach_view(self._desk.say)


def _after(current: str, values: list[str]) -> str:
    return values[(values.index(current) + 1) % len(values)]
