"""What Ink It asks of the camera, and what comes back. Lengths are in widths of the picture."""

from msgspec import Struct, field

from companion.engine.events import Observation
from companion.engine.observer import Spot, Task

GAME = "ink-it"


class SeenImpression(Struct, frozen=True, array_like=True, omit_defaults=True):
    stamp: str
    x: float
    y: float
    is_wrong_ink: bool = False
    outline: tuple[Spot, ...] = ()  # only on a sheet that may be called, for the OLED to draw


class SeenDrawing(Struct, frozen=True):
    """Enough of a sheet to know it again."""

    corners: tuple[Spot, ...]
    impressions: tuple[SeenImpression, ...] = field(name="marks")
    ink: float  # the inked area, as the side of a square


class SeenSheet(Struct, frozen=True):
    drawing: SeenDrawing
    least_count: int  # the count that can be called: there are very likely at least so many
    sure: bool
    fouls: tuple[str, ...]
    letter: bool  # it looks like a letter or a number
    left_over: bool  # all its ink already lay there when this turn began
    maybe_dragged: int = 0  # further impressions, unless they are the trail of a drag
    whole: bool = True  # none of it is out of view

    @property
    def count(self) -> int:
        return len(self.drawing.impressions)

    @property
    def is_blank(self) -> bool:
        return not self.count and not self.fouls

    @property
    def corners(self) -> tuple[Spot, ...]:
        return self.drawing.corners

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
