"""What Shape it asks of the camera, and what comes back. Lengths are in widths of the picture."""

from msgspec import Struct

from companion.engine.events import Event, Observation
from companion.engine.observer import Task
from companion.engine.view import Spot
from vision.table.arm_colours import ArmColours

GAME = "shape-it"

Edge = tuple[tuple[int, int], ...]  # a polygon, in pixels of the set-up's picture
PieceOutline = tuple[Edge, ...]  # the outer edge, then any holes


class SeenPiece(Struct, frozen=True):
    id: int
    spot: Spot
    size: float  # the square root of its area
    angle: float  # degrees clockwise since the set-up
    symmetry: int  # how many turns of it look alike: 1 for most pieces, 0 for a plain disc
    flipped: bool


class SeenFoul(Struct, frozen=True):
    kind: str
    piece: int


class PiecesSeen(Observation, frozen=True):
    """`moved` and `fouls` are changes since the observation before."""

    set_up: str  # the name under which these pieces were learnt
    lost: bool = False  # the tracker cannot tell where they are, so the rest is empty
    counts_in_round: int | None = None  # None if its moves cannot be charged to any round
    height: float = 0.75
    pieces: tuple[SeenPiece, ...] = ()  # those in view, and hidden ones as they were last seen
    moved: tuple[int, ...] = ()
    moved_earlier: tuple[int, ...] = ()  # of `moved`: those that lay so when the round began
    fouls: tuple[SeenFoul, ...] = ()
    letters: tuple[tuple[int, ...], ...] = ()  # for each, the pieces that plainly form it
    faint_letters: tuple[tuple[int, ...], ...] = ()  # those that are asked about only at OK
    hidden: tuple[int, ...] = ()
    bearings: tuple[tuple[int, float], ...] = ()  # a piece, and the side that it was reached from
    arms: tuple[tuple[int, ArmColours], ...] = ()  # a piece, and the arm that did so


class Cleared(Event, frozen=True):
    """The camera has seen the empty table. A press asked for it, so UNDO takes it back."""

    KIND = "cleared"


class Learnt(Event, frozen=True):
    """The camera has learnt the pieces. A press asked for it, so UNDO takes it back."""

    KIND = "learnt"
    set_up: str
    height: float
    pieces: tuple[SeenPiece, ...]
    outlines: tuple[PieceOutline, ...]
    has_odd_outline: bool = False  # one may be two pieces, or only a part of one


class SeeEmptyTable(Task, frozen=True):
    OBSERVER = GAME
    JOB = "empty"
    ANSWER = Cleared
    METERS_FIRST = True


class LearnPieces(Task, frozen=True):
    OBSERVER = GAME
    JOB = "circle"
    ANSWER = Learnt

    set_up: str


class FollowPieces(Task, frozen=True):
    OBSERVER = GAME
    JOB = "follow"
    ANSWER = PiecesSeen

    set_up: str
    counts_in_round: int | None
    is_at_limit: bool = False  # one more move would be called


ShapeItTask = SeeEmptyTable | LearnPieces | FollowPieces
ShapeItSeen = Cleared | Learnt | PiecesSeen
