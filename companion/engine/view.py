"""A screen as data. The OLED draws it, and the page shows the same words as real text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from firmware.buttons import Button

Spot = tuple[float, float]  # x and y in the camera's view, both in widths of the picture
Polygon = Sequence[Sequence[float]]


@dataclass(frozen=True)
class TableMap:
    """The camera's view, with a spot or some sheets marked. Lengths are in widths of that view.

    The stand, and the console beside it, are beyond the view's bottom edge.
    """

    height: float
    spot: Spot | None
    sheets: tuple[Polygon, ...] = ()
    marked: tuple[Polygon, ...] = ()  # they are filled, in place of the spot


@dataclass(frozen=True)
class SheetEvidence:
    """A sheet's impressions, enlarged. Its map is drawn too, if the headline leaves room."""

    map: TableMap
    outlines: tuple[Polygon, ...]  # in widths of the camera's view
    is_numbered: bool = False
    filled: tuple[int, ...] = ()  # the indices of those that are at fault


@dataclass(frozen=True)
class PlacedPiece:
    spot: Spot
    edges: Sequence[Polygon]  # its outer edge, then its holes, around the origin, in any unit


@dataclass(frozen=True)
class PieceEvidence:
    """A map with one piece, enlarged: filled where it lies, and hollow where it belongs."""

    map: TableMap
    now: PlacedPiece | None
    home: PlacedPiece | None


@dataclass(frozen=True)
class Shapes:
    """Side by side, under the headline. Each is an outer edge, then its holes."""

    shapes: Sequence[Sequence[Polygon]]


@dataclass(frozen=True)
class Bitmap:
    """Shown at the screen's full height, left of the words. A byte a pixel, 255 for lit."""

    width: int
    height: int
    pixels: bytes


@dataclass(frozen=True)
class Lives:
    left: int
    total: int


@dataclass(frozen=True)
class View:
    """One big thing (`numeral`, `headline` or `items`) and small words around it."""

    name: str  # the same in every language
    title: str = ""
    lives: Lives | None = None
    numeral: str = ""
    headline: str = ""
    lines: tuple[str, ...] = ()
    items: tuple[str, ...] = ()
    selected: int = 0
    figure: TableMap | SheetEvidence | PieceEvidence | Shapes | Bitmap | None = None
    hints: Mapping[Button, str] = field(default_factory=dict)  # the most needed first
    repeats: tuple[Button, ...] = ()  # one player may press these again at once
    spoken: str = ""  # by the table screen, in whole sentences
    is_spoken_once: bool = False  # not again, if the view comes back in the same round
    lesson: str = ""  # the name of the one that it teaches
    is_call: bool = False
    has_border: bool = False
    has_ruled_title: bool = False
    is_festive: bool = False

    @property
    def map(self) -> TableMap | None:
        figure = self.figure
        if isinstance(figure, SheetEvidence | PieceEvidence):
            return figure.map
        return figure if isinstance(figure, TableMap) else None
