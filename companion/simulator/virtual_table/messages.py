"""What the page may send to the virtual table. Lengths are in millimetres."""

from typing import Annotated

from msgspec import Meta, Struct

from companion.engine.game import USUAL_PLAYERS
from companion.simulator.scenes.kit import InkName, StampName
from companion.simulator.virtual_table.contents import Switch

MAX_DRAG_MM = 40
MAX_SHEETS_AT_ONCE = 40  # more than a table has, old ones included

_Drag = Annotated[float, Meta(ge=-MAX_DRAG_MM, le=MAX_DRAG_MM)]
_Reach = Annotated[float, Meta(ge=-400, le=400)]
_Pose = tuple[_Reach, _Reach, _Reach]  # x, y and degrees
_SheetIds = Annotated[tuple[int, ...], Meta(min_length=1, max_length=MAX_SHEETS_AT_ONCE)]
_Players = Annotated[int, Meta(ge=2, le=16)]  # a game for fewer takes as many as it can


class _Edit(Struct, frozen=True, tag_field="do"):
    pass


class StampSheet(_Edit, frozen=True, tag="stamp"):
    seat: int
    stamp: StampName
    pose: _Pose
    drag: tuple[_Drag, _Drag]
    ink: InkName | None = None


class CopySheet(_Edit, frozen=True, tag="copy"):
    sheet: int  # its id
    seat: int


class MoveSheet(_Edit, frozen=True, tag="move-sheet"):
    sheet: int  # its id
    pose: _Pose


class LiftSheets(_Edit, frozen=True, tag="lift"):
    sheets: _SheetIds


class PutBackSheets(_Edit, frozen=True, tag="put-back"):
    sheets: _SheetIds


class UndoEdit(_Edit, frozen=True, tag="undo"):
    pass


class RenewSheet(_Edit, frozen=True, tag="renew"):
    seat: int


class LetOthersStamp(_Edit, frozen=True, tag="others"):
    seat: int  # the player's own, which they leave alone


class PairWord(_Edit, frozen=True, tag="pair"):
    seat: int
    word: str | None


class ChoosePieces(_Edit, frozen=True, tag="choose"):
    pieces: tuple[int, ...]


class MovePiece(_Edit, frozen=True, tag="move"):
    piece: int
    pose: _Pose
    flipped: bool
    seat: Annotated[int, Meta(ge=0, le=15)] = 0  # of the player who moves it


class BringBack(_Edit, frozen=True, tag="bring-back"):
    piece: int


class FlipSwitch(_Edit, frozen=True, tag="switch"):
    switch: Switch
    on: bool


class StopWatching(_Edit, frozen=True, tag="stop"):
    pass


Edit = (
    StampSheet
    | CopySheet
    | MoveSheet
    | LiftSheets
    | PutBackSheets
    | UndoEdit
    | RenewSheet
    | LetOthersStamp
    | PairWord
    | ChoosePieces
    | MovePiece
    | BringBack
    | FlipSwitch
    | StopWatching
)


class ChoosePlayers(Struct, frozen=True):
    players: _Players


class NewGame(Struct, frozen=True):
    game: str | None = None  # with none, the game in hand is left for the start screen
    players: _Players = USUAL_PLAYERS
    watch: bool = False
    teach: bool = False
