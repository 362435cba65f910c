"""Ink It's set-up, and the events that its presses cause."""

from msgspec import Struct

from companion.engine.events import Event
from companion.games.ink_it.observations import SeenDrawing, SheetsSeen


class InkItSetup(Struct, frozen=True):
    players: int
    decoys: int = 0
    extra_life: bool = False
    foul_costs_life: bool = False
    old_drawings: tuple[SeenDrawing, ...] = ()  # left on the table by the game before


class DrawingDone(Event, frozen=True):
    KIND = "drawing-done"
    checked: bool  # the camera read the table for this press


class Paired(Event, frozen=True):
    KIND = "paired"


class PairingError(Event, frozen=True):
    """One word was paired with the wrong drawing."""

    KIND = "error"


class Revealed(Event, frozen=True):
    KIND = "revealed"


EVENT_TYPES = (SheetsSeen, DrawingDone, Paired, PairingError, Revealed)
