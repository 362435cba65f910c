"""What comes back from a look at the table."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from companion.engine.referee import Facts, Spot, Task
from vision.sheets.kit import Kit
from vision.types import Picture, Point

_PLACES = 4  # decimals of the picture's width: finer than a pixel


class Failure(StrEnum):
    """Troubles that are neither the picture's nor the camera's."""

    SLOW = "slow"
    CRASHED = "crashed"


@dataclass(frozen=True)
class ReadOptions:
    """What the eyes need to know of the settings. The loop hands a copy to each look."""

    kit: Kit | None = None
    letters: str = "normal"


@dataclass(frozen=True, eq=False)
class Reading:
    facts: Facts | None = None  # for the referee
    trouble: str | None = None  # a Problem, CameraTrouble, LearnFailure or Failure
    result: object = None  # vision's own result, as evidence
    picture: Picture | None = None
    kit_on_offer: Kit | None = None  # stamps that were worked out without teaching


class Observer(Protocol):
    """One game's use of vision. It runs beside the loop, one look at a time."""

    def look(self, picture: Picture, task: Task, options: ReadOptions) -> Reading: ...


def in_widths(pixels: float, picture: Picture) -> float:
    return round(float(pixels) / int(picture.shape[1]), _PLACES)


def spot_of(point: Point, picture: Picture) -> Spot:
    return in_widths(point[0], picture), in_widths(point[1], picture)
