"""Shape it's set-up, and the events that its presses cause."""

from msgspec import Struct

from companion.engine.events import Event
from companion.engine.refereeing import REFEREEING_EVENTS
from companion.games.shape_it.observations import Cleared, Learnt, PiecesSeen
from companion.games.shape_it.rules import Mode


class ShapeItSetup(Struct, frozen=True):
    players: int
    mode: Mode
    camera: bool
    name: str  # tells this game's learnt pieces from another's


class Confirmed(Event, frozen=True):
    KIND = "confirmed"


class LayAgain(Event, frozen=True):
    """The pieces that Umpi showed were not the right ones."""

    KIND = "lay-again"


class NoCamera(Event, frozen=True):
    KIND = "no-camera"


class SetUpAgain(Event, frozen=True):
    KIND = "set-up-again"


class MovesSet(Event, frozen=True):
    """The players corrected this round's count."""

    KIND = "moves-set"
    count: int


class FigureJudged(Event, frozen=True):
    """The OK that was to end the moving found a faint letter, which is now asked about."""

    KIND = "figure-judged"


class MovingDone(Event, frozen=True):
    KIND = "moving-done"


class SameWord(Event, frozen=True):
    KIND = "same-word"


class DifferentWords(Event, frozen=True):
    KIND = "different-words"


class SpendSilence(Event, frozen=True):
    KIND = "spend-silence"


class SpendExtraMove(Event, frozen=True):
    KIND = "spend-extra-move"


EVENT_TYPES = (
    PiecesSeen,
    Cleared,
    Learnt,
    Confirmed,
    LayAgain,
    NoCamera,
    MovesSet,
    SetUpAgain,
    FigureJudged,
    MovingDone,
    SameWord,
    DifferentWords,
    SpendSilence,
    SpendExtraMove,
    *REFEREEING_EVENTS,
)
