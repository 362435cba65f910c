"""The virtual table's own stamps, pieces and words. They are imagined, not the real boxes'."""

import math
from dataclasses import replace
from functools import cache
from random import Random

from companion.simulator.scenes import figures
from companion.simulator.scenes.camera import CameraModel
from companion.simulator.scenes.figures.kits import centred
from companion.simulator.scenes.figures.pictures import depict, designs
from companion.simulator.scenes.generate.cutouts import random_cutout
from companion.simulator.scenes.geometry import Colour, Pose, area_and_centroid, polygon
from companion.simulator.scenes.kit import STAMPS, PadPaper, StampKit, StampName
from companion.simulator.scenes.pieces import Cutout, Pattern, PrintedSide
from companion.simulator.scenes.table import Table

KIT = StampKit(paper=PadPaper(size_mm=(100, 100), margin_mm=5, print_colour=(170, 170, 170)))
WOOD = Table(dark=(84, 128, 176), pale=(128, 180, 220), seed=3)
CAMERA = CameraModel().covering(540)

# Each is a picture of the scenes' library, so that the other players can stamp it.
WORDS = (
    *("ball", "box", "pyramid", "plank"),
    *("house", "fish", "cornet", "lollipop", "arrow", "hourglass", "top hat", "frying pan"),
    *("snowman", "sweet", "dumbbell", "mountains", "pencil", "skateboard", "candle", "balloon"),
    *("butterfly", "mushroom", "spectacles", "car", "cherries", "rocket", "caterpillar", "tulip"),
    *("cat", "kite", "bicycle", "duck", "umbrella", "clover", "robot", "sun", "crown", "train"),
    *("flower", "crab", "snail", "tortoise", "grapes", "birthday cake", "guitar", "teddy"),
)

_SHAPE_CARDS = 5
_PIECE_SIZE_MM = 56  # the side of a square of its area: a fingertip's worth on a phone
_PIECE_REACH_MM = 52  # so that any seven lie apart in the opening circle
_RED, _ORANGE, _YELLOW, _GREEN = (58, 56, 214), (20, 104, 240), (40, 214, 252), (84, 160, 52)
_TEAL, _BLUE, _VIOLET, _PINK = (160, 160, 20), (196, 104, 40), (164, 70, 116), (168, 104, 240)
_PIECES: dict[str, tuple[Colour, Pattern]] = {  # the first seven are laid unless others are chosen
    "disc": (_RED, "dots"),
    "triangle": (_GREEN, "stripes"),
    "stick": (_YELLOW, "checks"),
    "half-disc": (_BLUE, "zigzag"),
    "square": (_VIOLET, "grid"),
    "drop": (_TEAL, "dots"),
    "arch": (_PINK, "stripes"),
    "star": (_YELLOW, "dots"),
    "ring": (_BLUE, "stripes"),
    "heart": (_RED, "zigzag"),
    "wave": (_TEAL, "checks"),
    "oval": (_GREEN, "dots"),
    "crescent": (_VIOLET, "stripes"),
    "trapezium": (_ORANGE, "grid"),
    "cross": (_PINK, "dots"),
    "arrow": (_BLUE, "checks"),
}


@cache
def cutouts() -> tuple[Cutout, ...]:
    return tuple(
        _sized(
            random_cutout(
                Random(name), name, PrintedSide(colour), PrintedSide(colour, pattern, angle=30)
            )
        )
        for name, (colour, pattern) in _PIECES.items()
    )


def _sized(cutout: Cutout) -> Cutout:
    area, _ = area_and_centroid(cutout.outline, cutout.holes)
    scale = min(_PIECE_SIZE_MM / math.sqrt(area), _PIECE_REACH_MM / cutout.reach_mm)
    outline, *holes = (polygon(ring * scale) for ring in cutout.rings())
    return replace(cutout, outline=outline, holes=tuple(holes))


def deal(rng: Random, count: int, limit: int) -> list[str]:
    """Words that take about `limit` stamps, and none that take more while there are others."""
    stamps = {design.name: len(design.parts) for design in designs()}
    shuffled = rng.sample(WORDS, len(WORDS))
    return sorted(shuffled, key=lambda w: (stamps[w] > limit, abs(stamps[w] - limit)))[:count]


def picture_of(word: str, kit: figures.FormKit, rng: Random) -> list[figures.PlacedForm]:
    """Empty if the kit lacks the shapes."""
    design = next(design for design in designs() if design.name == word)
    placements = depict(design, kit, rng)
    return centred(placements) if placements else []


def drawing_of(word: str, limit: int, rng: Random) -> list[tuple[StampName, Pose]]:
    """As much of its picture as the limit allows."""
    kit = figures.stamp_kit(*(KIT.outline(stamp) for stamp in STAMPS))
    placements = centred(picture_of(word, kit, rng)[:limit])
    return [(STAMPS[at.index], Pose(at.x, at.y, at.angle)) for at in placements]


def deal_cards(rng: Random) -> tuple[str, ...]:
    """Shape it's five, of words that a few pieces can make."""
    few = {design.name for design in designs() if len(design.parts) in (2, 3)}
    return tuple(rng.sample([word for word in WORDS if word in few], _SHAPE_CARDS))
