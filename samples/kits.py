"""Random Ink It boxes. The ranges span what a pocket game's stamps and pad could be."""

from dataclasses import replace
from random import Random

from companion.simulator.scenes.generate.surroundings import any_colour, hsv, pick
from companion.simulator.scenes.kit import PadPaper, Printing, StampKit

# Hue in degrees, saturation and value of red, blue, green and yellow ink on white.
_INK_RANGES = (
    ((-16, 8), (0.52, 0.88), (0.68, 0.94)),
    ((200, 232), (0.5, 0.88), (0.4, 0.88)),
    ((105, 158), (0.4, 0.82), (0.32, 0.75)),
    ((44, 56), (0.62, 0.9), (0.91, 0.99)),
)
ANY_STAMP_SIZES = (0.11, 0.26)  # wider than usual, to train on
_PRINTINGS: dict[tuple[Printing, ...], float] = {
    (): 30,
    ("frame",): 30,
    ("frame", "text"): 20,
    ("dots",): 10,
    ("text",): 10,
    ("lines",): 5,
    ("squares",): 4,
}


def random_kit(rng: Random, stamp_sizes: tuple[float, float] = (0.15, 0.24)) -> StampKit:
    """`stamp_sizes` are shares of the paper's."""
    between = rng.uniform
    side, aspect = between(78, 112), rng.choice((1, 1, between(1.1, 1.45), 1 / between(1.1, 1.45)))
    paper = PadPaper(
        size_mm=(side * aspect**0.5, side / aspect**0.5),
        tint=hsv(rng.choice((45, 50, 230)), between(0, 0.07), between(0.92, 0.97)),
        printing=pick(rng, _PRINTINGS),
        print_colour=any_colour(rng) if rng.random() < 0.25 else hsv(0, 0, between(0.2, 0.7)),
        margin_mm=between(5, 9),
    )
    if paper.printing in (("lines",), ("squares",)):
        blue = hsv(between(195, 260), between(0.1, 0.6), between(0.55, 0.85))
        paper = replace(paper, print_colour=blue, ruling_mm=between(4, 9))
    size = side * between(*stamp_sizes)
    base, length = size * between(0.95, 1.25), size * between(1.05, 1.55)
    return StampKit(
        circle_mm=size * between(0.9, 1.12),
        square_mm=size * between(0.8, 1.02),
        triangle_mm=(base, base * rng.choice((0.866, 0.866, between(0.7, 1.15)))),
        rectangle_mm=(length, length / between(2, 4.4)),
        line_mm=size * between(0.06, 0.1) if rng.random() < 0.25 else None,
        inks=tuple(hsv(*(between(*span) for span in ink)) for ink in _INK_RANGES),
        mottle=between(0.06, 0.26),
        build_up=between(0.45, 1),
        paper=paper,
    )
