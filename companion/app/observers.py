"""Gives each task to the observer of its game."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from companion.app.preparation import read_for_preparation
from companion.engine.events import Event
from companion.engine.game import Catalogue
from companion.engine.observer import AnyReading, Observer, ReadOptions, Task
from companion.engine.preparation import PreparationTask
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
            return read_for_preparation(picture, task, options), self
        observer = self.current
        if observer is None or self.game != task.OBSERVER:
            observer = self.games[task.OBSERVER].observer(self.folder)
        reading, observer = observer.read(picture, task, options)
        return reading, replace(self, game=task.OBSERVER, current=observer)

    def save(self) -> None:
        if self.current:
            self.current.save()
