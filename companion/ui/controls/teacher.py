"""Shows a game's lessons, each once, in front of the screen that they are about."""

from companion.engine import group
from companion.engine.game import Lesson
from companion.engine.view import View
from companion.ui.controls.controller import App
from companion.ui.screens import greeting
from firmware.buttons import Button


class Teacher:
    """Lessons change nothing in the game, so they are not journalled."""

    def __init__(self, app: App) -> None:
        self._app = app
        state = app.history.state
        self._is_teaching = group.wants_lessons(state.game, state.choices, app.records)
        self._read: dict[str, int] = {}  # in order, by name: the game's presses when it was read

    def start_again(self) -> None:
        self._is_teaching, self._read = True, {}

    def view(self) -> View | None:
        """None when there is nothing to teach just now."""
        lesson = self._lesson()
        return greeting.lesson_view(lesson, self._app.say) if lesson else None

    def take(self, button: Button) -> bool:
        """Whether the press was the teacher's. If not, it is the game's."""
        presses, lesson = len(self._app.history.earlier), self._lesson()
        if button is Button.UNDO and self._is_teaching and presses in self._read.values():
            self._read = {name: then for name, then in self._read.items() if then <= presses}
            self._read.popitem()
        elif lesson and button is Button.OK:
            self._read[lesson.name] = presses
        elif lesson and button is Button.NO:
            self._is_teaching = False
        else:
            return False
        return True

    def _lesson(self) -> Lesson | None:
        history = self._app.history
        referee = history.referee
        if not self._is_teaching or referee is None or referee.call or referee.result:
            return None
        lessons = history.game.lessons(referee, self._app.say)
        return next((lesson for lesson in lessons if lesson.name not in self._read), None)
