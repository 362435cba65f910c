"""Pictures and characters that players might make, for any stamps or pieces.

    kit = stamp_kit(circle, square, triangle, rectangle)  # or piece_kit(pieces)
    figure = honest_picture(kit, Random(1), most=3)

Figures are upright, centred on the origin and in the units of the kit's outlines, with y down.
"""

from dataclasses import dataclass
from random import Random

from companion.simulator.scenes.figures.kits import (
    FormKit,
    PlacedForm,
    centred,
    piece_kit,
    stamp_kit,
    unsteady,
)
from companion.simulator.scenes.figures.lettering import Material, letter
from companion.simulator.scenes.figures.pictures import depict, designs
from companion.simulator.scenes.figures.skeletons import skeletons

__all__ = [
    "Figure",
    "FormKit",
    "PlacedForm",
    "character",
    "honest_picture",
    "piece_kit",
    "stamp_kit",
]


@dataclass(frozen=True)
class Figure:
    name: str  # what the picture shows, or the character itself
    placements: tuple[PlacedForm, ...]


def honest_picture(
    kit: FormKit, rng: Random, most: int = 5, sloppiness: float = 0.5
) -> Figure | None:
    """A picture of at most `most` shapes, and usually that many. None if the kit can make none."""
    fitting = [design for design in designs() if len(design.parts) <= most]
    wanted = rng.choice([most, most, most - 1])
    rng.shuffle(fitting)
    for design in sorted(fitting, key=lambda design: len(design.parts) < wanted):
        if placements := depict(design, kit, rng):
            return Figure(design.name, tuple(centred(unsteady(placements, sloppiness, rng))))
    return None


def character(
    kit: FormKit, rng: Random, text: str | None = None, most: int = 5, sloppiness: float = 0.5
) -> Figure | None:
    """The character `text`, or any. None if `most` of the kit's shapes cannot make it."""
    ways = [skeleton for skeleton in skeletons() if text in (None, skeleton.character)]
    rng.shuffle(ways)
    for material in Material:
        for skeleton in ways:
            if placements := letter(skeleton, material, kit, rng, most):
                placements = centred(unsteady(placements, sloppiness, rng))
                return Figure(skeleton.character, tuple(placements))
    return None
