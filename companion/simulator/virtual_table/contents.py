"""What lies on the virtual table, and beside it, at one moment."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

from companion.games.shape_it.rules import PIECES
from companion.simulator.scenes.geometry import Pose
from companion.simulator.scenes.hands import Hand
from companion.simulator.scenes.light import Light
from companion.simulator.scenes.pieces import LaidPiece
from companion.simulator.scenes.scene import Scene
from companion.simulator.scenes.sheets import PaperSheet
from companion.simulator.virtual_table import box

HAND = Hand(Pose(20, -45, -18), sleeve=(150, 90, 50))
BUMP = Pose(7, -5, 1.5)
_DIM = Light(brightness=0.45, warmth=0.15)
_DIM_NOISE = 4  # a camera turns its gain up in the dark


class Switch(StrEnum):
    HAND = "hand"
    DIM = "dim"
    BUMP = "bump"
    LEAVE_SHEETS = "leave-sheets"  # a turn's sheets stay on the table for the next


class EditError(Exception):
    """The edit does not fit the table as it is now. Nothing has changed.

    One that a player can meet has a `cause` of its own, by which the page finds its translation.
    """

    def __init__(self, advice: str, cause: str = "edit") -> None:
        super().__init__(advice)
        self.cause = cause


class Whereabouts(StrEnum):
    ON_TABLE = "on-table"
    LIFTED = "lifted"  # by the player
    CLEARED = "cleared"  # to make way for a new sheet


@dataclass(frozen=True, kw_only=True)
class TableSheet(PaperSheet):
    """One piece of paper. Its `subject` is its secret word; off the table, `pose` is its last."""

    id: int
    turn: int
    seat: int
    is_old: bool = False  # its turn is over, or its seat has taken a new sheet
    by_others: bool = False  # the player is not told its word
    whereabouts: Whereabouts = Whereabouts.ON_TABLE
    overlapped: frozenset[int] = frozenset()  # the ids of the sheets that it met as it was lifted

    @property
    def is_on_table(self) -> bool:
        return self.whereabouts is Whereabouts.ON_TABLE

    @property
    def is_mine(self) -> bool:
        """The player stamped it, and so knows its word."""
        return bool(self.impressions) and not self.by_others


Sheets = tuple[TableSheet, ...]  # from the bottom of the pile to the top


@dataclass(frozen=True)
class UndoStep:
    edit: str  # as the page names it
    sheets_before: Sheets


@dataclass(frozen=True)
class TableContents:
    all_sheets: Sheets = ()  # old and lifted ones too
    pieces: tuple[LaidPiece, ...] = ()  # from the bottom of the pile to the top
    cards: tuple[str, ...] = ()  # beside the table, out of the camera's view
    void: frozenset[int] = frozenset()  # the ids of the sheets on which a call was upheld
    guesses: tuple[tuple[int, str], ...] = ()  # the captain's: a seat, and the word put by it
    off_table: tuple[LaidPiece, ...] = ()  # each as it last lay
    chosen: tuple[int, ...] = tuple(range(PIECES))
    switches: frozenset[Switch] = frozenset()
    # What the player has done to the sheets since the last press, in order.
    undo_steps: tuple[UndoStep, ...] = field(default=(), compare=False)

    @property
    def sheets(self) -> list[TableSheet]:
        """This turn's, one for each seat, in the seats' order."""
        return sorted((s for s in self.all_sheets if not s.is_old), key=lambda sheet: sheet.seat)

    def scene(self) -> Scene:
        is_dim, camera = Switch.DIM in self.switches, box.CAMERA
        camera = replace(camera, aim=BUMP) if Switch.BUMP in self.switches else camera
        return Scene(
            box.WOOD,
            _DIM if is_dim else Light(),
            replace(camera, noise=_DIM_NOISE) if is_dim else camera,
            [sheet for sheet in self.all_sheets if sheet.is_on_table],
            list(self.pieces),
            hands=[HAND] if Switch.HAND in self.switches else [],
        )
