"""Shows a game's lessons, each once, in front of the screen that they are about."""

from companion.engine import group
from companion.engine.events import Taught
from companion.engine.game import Lesson
from companion.engine.view import View
from companion.ui.controls.controller import App
from companion.ui.screens import greeting
from firmware.buttons import Button


class Teacher:
    def __init__(self, app: App) -> None:
        self._app = app
        state = app.history.state
        self._at_first = Taught(group.wants_lessons(state.game, state.choices, app.records), {})

    @property
    def _so_far(self) -> Taught:
        return self._app.history.state.lessons or self._at_first

    def start_again(self) -> None:
        self._app.record(Taught(True, {}))

    def view(self) -> View | None:
        """None when there is nothing to teach just now."""
        lesson = self._lesson()
        return greeting.lesson_view(lesson, self._app.say) if lesson else None

    def take(self, button: Button) -> bool:
        """Whether the press was the teacher's. If not, it is the game's."""
        presses, lesson = len(self._app.history.earlier), self._lesson()
        is_on, read = self._so_far.is_on, self._so_far.read
        if button is Button.UNDO and is_on and presses in read.values():
            earlier = [(name, then) for name, then in read.items() if then <= presses]
            self._app.record(Taught(True, dict(earlier[:-1])))
        elif lesson and button is Button.OK:
            self._app.record(Taught(True, {**read, lesson.name: presses}))
        elif lesson and button is Button.NO:
            self._app.record(Taught(False, read))
        else:
            return False
        return True

    def _lesson(self) -> Lesson | None:
        history = self._app.history
        referee = history.referee
        if not self._so_far.is_on or referee is None or referee.call or referee.result:
            return None
        lessons = history.game.lessons(referee, self._app.say)
        return next((lesson for lesson in lessons if lesson.name not in self._so_far.read), None)
