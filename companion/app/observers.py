"""Gives each task to the observer of its game."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from companion.engine.events import Event
from companion.engine.game import Catalogue, game_of, teachings
from companion.engine.observer import AnyReading, Observer, Reading, ReadOptions, Task
from companion.engine.preparation import PreparationTask, TableSeen, Teach
from vision.table.quality import picture_problem
from vision.types import Picture


@dataclass(frozen=True)
class Observers:
    """An `Observer` for any task. It keeps only the last game's, since each holds pictures."""

    games: Catalogue
    folder: Path
    game: str = ""
    current: Observer[Any, Event] | None = None

    def read(self, picture: Picture, task: Task, options: ReadOptions) -> tuple[AnyReading, Self]:
        if isinstance(task, PreparationTask):
            return self._prepare(picture, task, options), self
        observer = self.ready_for(task).current or self.games[task.OBSERVER].observer(self.folder)
        reading, observer = observer.read(picture, task, options)
        return reading, replace(self, game=task.OBSERVER, current=observer)

    def ready_for(self, task: Task) -> Self:
        """Without another game's observer, which has saved all that it needs."""
        is_kept = isinstance(task, PreparationTask) or self.game in ("", task.OBSERVER)
        return self if is_kept else replace(self, game="", current=None)

    def _prepare(self, picture: Picture, task: PreparationTask, options: ReadOptions) -> AnyReading:
        teaching = teachings(self.games).get(game_of(task, self.games))
        if teaching is None:
            problem = picture_problem(picture)
            return Reading(None if problem else TableSeen(), problem)
        return (
            teaching.learn(picture)
            if isinstance(task, Teach)
            else teaching.survey(picture, options.kit)
        )

    def save(self) -> None:
        if self.current:
            self.current.save()
