"""What Ink It asks of the camera, and what comes back. Lengths are in widths of the picture."""

from enum import StrEnum

from msgspec import Struct, field

from companion.engine.events import Observation
from companion.engine.observer import Task
from companion.engine.view import Spot

GAME = "ink-it"


class Showing(StrEnum):
    WHOLE = "whole"
    CUT = "cut"  # by the picture's edge
    COVERED = "covered"  # something lies on it that could hide an impression


class SeenImpression(Struct, frozen=True, array_like=True, omit_defaults=True):
    stamp: str
    x: float
    y: float
    is_wrong_ink: bool = False
    outline: tuple[Spot, ...] = ()  # only on a sheet that may be asked about, for the OLED to draw


class SeenSheet(Struct, frozen=True):
    number: int | None  # the same for as long as it is that piece of paper; None if it is blank
    corners: tuple[Spot, ...]
    impressions: tuple[SeenImpression, ...]
    least_count: int  # it very likely has at least so many
    likely_count: int  # it more likely than not has at least so many
    fouls: tuple[str, ...] = ()
    letter: bool = False  # it looks like a letter or a number
    showing: Showing = Showing.WHOLE
    may_be_old: bool = False  # it has a new number, but may have been stamped in an earlier turn

    @property
    def count(self) -> int:
        return len(self.impressions)

    @property
    def centre(self) -> Spot:
        xs, ys = zip(*self.corners, strict=True)
        return sum(xs) / len(xs), sum(ys) / len(ys)


class SheetsSeen(Observation, frozen=True):
    turn: int
    is_upload: bool = field(name="handed_in")
    height: float
    sheets: tuple[SeenSheet, ...]


class ReadSheets(Task, frozen=True):
    OBSERVER = GAME
    JOB = "sheets"
    ANSWER = SheetsSeen

    turn: int
    drawing: bool  # the turn is in its drawing phase
