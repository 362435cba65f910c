"""Ink It's set-up, and the events that its presses cause."""

from msgspec import Struct

from companion.engine.events import Event
from companion.engine.refereeing import REFEREEING_EVENTS
from companion.games.ink_it.observations import SheetsSeen


class InkItSetup(Struct, frozen=True):
    players: int
    decoys: int = 0
    extra_life: bool = False
    foul_costs_life: bool = False


class ReviewBegun(Event, frozen=True):
    """OK was pressed to end the drawing, but Umpi has something to ask or to say first."""

    KIND = "review-begun"


class ReviewLeft(Event, frozen=True):
    """The players went back to drawing."""

    KIND = "review-left"


class CountedAsNew(Event, frozen=True):
    """The players said that the sheets which Umpi asked about are this turn's."""

    KIND = "counted-as-new"


class CountedAsOld(Event, frozen=True):
    KIND = "counted-as-old"


class TurnSet(Event, frozen=True):
    """The table has played on without Umpi."""

    KIND = "turn-set"
    turn: int


class DrawingDone(Event, frozen=True):
    KIND = "drawing-done"


class Paired(Event, frozen=True):
    KIND = "paired"


class PairingError(Event, frozen=True):
    """One word was paired with the wrong drawing."""

    KIND = "error"


class Revealed(Event, frozen=True):
    KIND = "revealed"


EVENT_TYPES = (
    SheetsSeen,
    ReviewBegun,
    ReviewLeft,
    CountedAsNew,
    CountedAsOld,
    TurnSet,
    DrawingDone,
    Paired,
    PairingError,
    Revealed,
    *REFEREEING_EVENTS,
)
