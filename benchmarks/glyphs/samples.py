"""Seeded figures from the library, and how they look to the recogniser."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from random import Random

import numpy as np

from companion.simulator.scenes.figures.forms import Kind, turn_of
from companion.simulator.scenes.figures.kits import FormKit, PlacedForm, unsteady
from companion.simulator.scenes.figures.lettering import Material, letter
from companion.simulator.scenes.figures.pictures import Design, depict
from companion.simulator.scenes.figures.skeletons import Skeleton
from samples.figures import doodles, silhouettes
from samples.figures.imagined import (
    chunky_pieces,
    imagined_pieces,
    imagined_stamps,
)
from samples.figures.packing import LEGIBLE, pack
from samples.figures.rows import side_by_side
from vision.pieces.results import Piece
from vision.sheets.results import Impression, Ink, Stamp
from vision.types import Array, Outline

SLOPPINESS = (0.15, 1.1)  # from careful to a small child; see `unsteady`
TILT = 0.04  # how far a camera that is not straight overhead squashes a figure
MATERIALS = {Material.BARS: 4, Material.CURVES: 3, Material.BEADS: 3, Material.MIXED: 1}
USUAL_COUNTS = (2, 3, 3, 4, 4, 5, 5, 5, 6, 7)
STAMPS = {
    Kind.ROUND: (Stamp.CIRCLE, Ink.RED),
    Kind.SQUARE: (Stamp.SQUARE, Ink.BLUE),
    Kind.TRIANGLE: (Stamp.TRIANGLE, Ink.GREEN),
    Kind.BAR: (Stamp.RECTANGLE, Ink.YELLOW),
}

Doodler = Callable[[FormKit, int, Random], list[PlacedForm]]


class Medium(StrEnum):
    SHEETS = "sheets"
    LAYOUTS = "layouts"


@dataclass(frozen=True)
class Sample:
    name: str  # the picture, the construction or the kind of doodle
    text: str | None
    placements: list[PlacedForm]


class Sampler:
    """Draws upright figures for one game: None where the kit that was drawn cannot make one."""

    def __init__(self, game: Medium, seed: str, kits: int) -> None:
        self.rng = Random(f"{game} {seed}")
        imagine = imagined_stamps if game is Medium.SHEETS else imagined_pieces
        self._kits = [imagine(self.rng) for _ in range(kits)]

    def add_kits(self, kits: Iterable[FormKit]) -> None:
        self._kits.extend(kits)

    def kit(self) -> FormKit:
        return self.rng.choice(self._kits)

    def character(self, ways: Sequence[Skeleton], kit: FormKit | None = None) -> Sample | None:
        way = self.rng.choice(ways)
        (material,) = self.rng.choices(list(MATERIALS), list(MATERIALS.values()))
        most = self.rng.choice([3, 4, 5, 5, 5, 7])  # players use as few shapes as will do
        figure = letter(way, material, kit or self.kit(), self.rng, most, attempts=4)
        return self._sample(f"{way.character} {way.name}, {material}", way.character, figure)

    def row(self, words: Sequence[str], ways: Sequence[Skeleton]) -> Sample | None:
        word = self.rng.choice(words)
        chosen = [self.rng.choice([way for way in ways if way.character == c]) for c in word]
        return self._sample(word, word, side_by_side(chosen, self.kit(), self.rng))

    def picture(self, designs: Sequence[Design]) -> Sample | None:
        design = self.rng.choice(designs)
        return self._sample(design.name, None, depict(design, self.kit(), self.rng))

    def packed_character(self, ways: Sequence[Skeleton]) -> Sample | None:
        way = self.rng.choice(ways)
        outline = silhouettes.lopsided(silhouettes.thick_character(way, self.rng), self.rng)
        packed = pack(outline, chunky_pieces(self.rng), self.rng)
        if packed is None or packed.likeness < LEGIBLE:
            return None
        return Sample(f"{way.character} {way.name}, packed", way.character, packed.placements)

    def packed_picture(self) -> Sample | None:
        subject = self.rng.choice(list(silhouettes.SUBJECTS))
        packed = pack(silhouettes.picture_of(subject, self.rng), chunky_pieces(self.rng), self.rng)
        return Sample(f"packed {subject}", None, packed.placements) if packed else None

    def doodle(
        self, make: Doodler, counts: Sequence[int] = USUAL_COUNTS, only_strokes: bool = False
    ) -> Sample | None:
        kit = doodles.only_strokes(self.kit()) if only_strokes else self.kit()
        return self._sample(make.__name__, None, make(kit, self.rng.choice(counts), self.rng))

    def spoilt(self, ways: Sequence[Skeleton]) -> Sample | None:
        kit = self.kit()
        whole = self.character(ways, kit)
        figure = doodles.spoilt(whole.placements, kit, self.rng) if whole else None
        return Sample("spoilt character", None, figure) if figure else None

    def seen(self, figure: Sequence[PlacedForm], degrees: float) -> list[list[Outline]]:
        """Each shape's outline and holes, turned and seen from a little to one side."""
        turn = turn_of(degrees)
        rotation = np.array([[turn.real, turn.imag], [-turn.imag, turn.real]])
        view = rotation @ (np.eye(2) + [[self.rng.gauss(0, TILT) for _ in "xy"] for _ in "xy"])
        return [[_outline(contour @ view) for contour in placed.contours()] for placed in figure]

    def impressions(self, figure: Sequence[PlacedForm]) -> list[Impression]:
        """As the sheet reader would give them, any way up."""
        seen = self.seen(figure, self.rng.uniform(0, 360))
        return [
            Impression(*STAMPS[placed.form.kind], *_middle(outline), outline=outline)
            for placed, (outline,) in zip(figure, seen, strict=True)
        ]

    def pieces(self, figure: Sequence[PlacedForm]) -> list[Piece]:
        """As the piece reader would give them, any way up, and all turned since the set-up."""
        seen = self.seen(figure, self.rng.uniform(0, 360))
        return [
            Piece(
                placed.index,
                *_middle(outline),
                on_table=_middle(outline),
                size=placed.form.size,
                angle=90,
                symmetry=1,
                flipped=False,
                under=(),
                outline=outline,
                holes=tuple(holes),
            )
            for placed, (outline, *holes) in zip(figure, seen, strict=True)
        ]

    def _sample(
        self, name: str, text: str | None, figure: list[PlacedForm] | None
    ) -> Sample | None:
        if figure is None:
            return None
        return Sample(name, text, unsteady(figure, self.rng.uniform(*SLOPPINESS), self.rng))


def _outline(rows: Array) -> Outline:
    return tuple(map(tuple, rows.tolist()))


def _middle(outline: Outline) -> tuple[float, float]:
    return sum(x for x, _ in outline) / len(outline), sum(y for _, y in outline) / len(outline)
