"""The model of one table. Its parts are frozen: to edit one, put a changed copy in its place."""

from dataclasses import dataclass, field, replace

from companion.simulator.scenes.camera import CameraModel
from companion.simulator.scenes.canvas import Thing
from companion.simulator.scenes.geometry import Point, Pose, depth_inside
from companion.simulator.scenes.hands import Hand
from companion.simulator.scenes.light import Light
from companion.simulator.scenes.pieces import LaidPiece
from companion.simulator.scenes.props import Prop
from companion.simulator.scenes.sheets import PaperSheet
from companion.simulator.scenes.table import Table


@dataclass
class Scene:
    """Each list runs from the bottom of the pile to the top."""

    table: Table = field(default_factory=Table)
    light: Light = field(default_factory=Light)
    camera: CameraModel = field(default_factory=CameraModel)
    sheets: list[PaperSheet] = field(default_factory=list)
    pieces: list[LaidPiece] = field(default_factory=list)
    props: list[Prop] = field(default_factory=list)
    hands: list[Hand] = field(default_factory=list)

    @property
    def things(self) -> list[Thing]:
        return [*self.sheets, *self.pieces, *self.props, *self.hands]

    def copy(self) -> "Scene":
        return replace(
            self,
            sheets=list(self.sheets),
            pieces=list(self.pieces),
            props=list(self.props),
            hands=list(self.hands),
        )

    def sheet_at(self, point: Point) -> PaperSheet | None:
        return next((s for s in self.sheets[::-1] if depth_inside(s.corners, point) >= 0), None)

    def piece_at(self, point: Point) -> LaidPiece | None:
        return next((piece for piece in self.pieces[::-1] if piece.contains(point)), None)

    def lay(self, piece: LaidPiece) -> None:
        """Put a piece on top of all the others, taking it from wherever it lay."""
        self.pieces = [*(other for other in self.pieces if other.id != piece.id), piece]

    def slide(self, piece: LaidPiece, pose: Pose) -> None:
        """Move a piece without lifting it: it keeps its place in the pile."""
        self.pieces = [replace(p, pose=pose) if p.id == piece.id else p for p in self.pieces]
