"""How a game uses the camera: its referee sets tasks, and its observer reads pictures for them."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar

from msgspec import Struct

from companion.engine.events import Event
from companion.engine.frame import Frame
from companion.engine.view import Spot, View
from companion.engine.words import Words
from vision.table.reaches import Reach
from vision.types import Outline, Picture, Point

# The trouble of a reading that is good as far as it goes: something hides a part of the game.
PARTLY_HIDDEN = "partly-hidden"

_DECIMALS = 4  # of a length in widths: finer than a pixel


class Task(Struct, frozen=True):
    """Something for the camera to read. Its fields are what the observer needs to know."""

    OBSERVER: ClassVar[str]  # the name of the game whose observer reads it
    JOB: ClassVar[str]  # its name in a kept frame's notes
    ANSWER: ClassVar[type[Event]]  # the type of observation that it gives
    METERS_FIRST: ClassVar[bool] = False  # the camera sets its focus and exposure afresh first


TaskT_contra = TypeVar("TaskT_contra", bound=Task, contravariant=True)
SeenT_co = TypeVar("SeenT_co", bound=Event, covariant=True)


@dataclass(frozen=True)
class ReadOptions:
    """What an observer needs to know besides its task."""

    kit: Any = None  # of the task's game, if it has been taught: see `Teaching`
    letters: str = "normal"  # the setting of that name
    is_upload: bool = False  # the picture comes from a phone, not from the fixed camera
    round_start: Picture | None = None  # the camera's preview at the moment this round began
    game_id: str = ""
    reaches: tuple[Reach, ...] = ()  # the arms seen since the last reading that was accepted
    is_urgent: bool = False  # a press is waiting for this reading


@dataclass(frozen=True, eq=False)
class ReadRequest:
    """The loop asks for one task to be read, and makes a new request when anything changes.

    Each reading carries the request that it was made for. If that is no longer the current
    request, the reading is dropped. Requests are therefore compared by identity.
    """

    task: Task
    options: ReadOptions


class Failure(StrEnum):
    """Why a reading failed, when the cause is in Umpi itself, not the picture or the camera."""

    SLOW = "slow"
    CRASHED = "crashed"


@dataclass(frozen=True)
class KitAdvice:
    """A question about the kit. OK keeps `kit` or, with none, teaches the game again."""

    view: Callable[[Words, bool], View]  # it is told whether these players may teach
    kit: object = None


@dataclass(frozen=True, eq=False)
class Reading(Generic[SeenT_co]):
    """Everything that came of reading one picture. Only the observation is journalled."""

    observation: SeenT_co | None = None
    trouble: str | None = None  # a Problem, CameraTrouble, Failure, or one of the game's own
    result: object = None  # vision's own result, in pixels, from which evidence is drawn
    frame: Frame | None = None
    outlines: tuple[Outline, ...] | None = None  # of the game's things, in pixels, if sought
    kit: object = None  # that teaching has learnt
    advice: KitAdvice | None = None
    # It found something to call, and wants a second picture first. The game does not get it.
    is_provisional: bool = False
    may_pass: bool = False  # what it found could go with no stir on the table, so it is read again

    @property
    def picture(self) -> Picture | None:
        """It may have to be decoded, so never ask on the loop's thread."""
        return self.frame.unpack() if self.frame else None


AnyReading = Reading[Event]


class Observer(Protocol[TaskT_contra, SeenT_co]):
    """Turns pictures into one game's observations. It runs on the vision thread."""

    def read(
        self, picture: Picture, task: TaskT_contra, options: ReadOptions
    ) -> tuple[Reading[SeenT_co], Self]:
        """Gives the reading, and the observer that remembers it. It must not change itself.

        The loop may drop the reading. It then keeps this observer, so that the next reading
        reports again whatever the dropped one had noticed.
        """

    def save(self) -> None:
        """Writes what must outlast a restart. It is called once the loop has taken the reading."""


def in_widths(pixels: float, picture: Picture) -> float:
    return round(float(pixels) / int(picture.shape[1]), _DECIMALS)


def spot_of(point: Point, picture: Picture) -> Spot:
    return in_widths(point[0], picture), in_widths(point[1], picture)
