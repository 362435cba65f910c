"""The shape of a panel."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

from companion.engine.observer import Reading
from companion.engine.referee import Task
from companion.engine.view import View
from firmware.buttons import Button


class Controller(ABC):
    keeps_camera_beneath = False  # the panel beneath goes on watching the table
    is_urgent = False  # a press is waiting for its task

    @abstractmethod
    def view(self) -> View: ...

    @abstractmethod
    def press(self, button: Button) -> None: ...

    @property
    def task(self) -> Task | None:
        return None

    def see(self, reading: Reading) -> None:  # noqa: B027
        """Gets the answers to `task`."""

    def tick(self, is_on_top: bool) -> None:  # noqa: B027
        """Called before each screen is drawn, and ten times a second."""


@dataclass(frozen=True)
class Item:
    """A line of a menu."""

    label: str
    pick: Callable[[], None]
    keeps_menu_open: bool = False
