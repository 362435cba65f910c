"""The shapes that a figure is made from, and where each one goes."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
from numpy.typing import ArrayLike

from companion.simulator.scenes.figures.forms import Form, Kind, Points, as_rows, form_of, turn_of


@dataclass(frozen=True)
class FormKit:
    forms: tuple[Form, ...]
    reusable: bool  # a stamp can be used again; a piece cannot


@dataclass(frozen=True)
class PlacedForm:
    """Turn the kit's outline `index` clockwise by `angle` degrees, and put its centroid at x, y."""

    form: Form
    at: complex  # the centre of the form's box
    turn: complex = 1

    @property
    def index(self) -> int:
        return self.form.index

    @property
    def x(self) -> float:
        return self.point(self.form.centroid).real

    @property
    def y(self) -> float:
        return self.point(self.form.centroid).imag

    @property
    def angle(self) -> float:
        return math.degrees(cmath.phase(self.turn * self.form.resting_turn))

    def point(self, at_rest: complex) -> complex:
        return self.at + self.turn * at_rest

    def reach(self, direction: complex) -> float:
        """How far the shape extends from `at` along a direction of length 1."""
        return float((self.form.outline * (self.turn / direction)).real.max())

    def contours(self) -> list[Points]:
        """The outline where it now lies, then its holes, as rows of x, y."""
        return [
            as_rows(self.at + self.turn * ring) for ring in (self.form.outline, *self.form.holes)
        ]

    def moved(self, shift: complex = 0, turn: complex = 1) -> "PlacedForm":
        """Turned about the origin, then shifted."""
        return PlacedForm(self.form, self.at * turn + shift, self.turn * turn)


def stamp_kit(circle: ArrayLike, square: ArrayLike, triangle: ArrayLike, bar: ArrayLike) -> FormKit:
    """Four stamps from their outlines (rows of x, y), which get the indices 0 to 3."""
    stamps = {Kind.ROUND: circle, Kind.SQUARE: square, Kind.TRIANGLE: triangle, Kind.BAR: bar}
    forms = (form_of(i, [outline], kind) for i, (kind, outline) in enumerate(stamps.items()))
    return FormKit(tuple(forms), reusable=True)


def piece_kit(pieces: Sequence[Sequence[ArrayLike]]) -> FormKit:
    """Pieces of any shape, each given as its outline followed by its holes (rows of x, y)."""
    return FormKit(tuple(form_of(i, contours) for i, contours in enumerate(pieces)), reusable=False)


def unsteady(figure: Sequence[PlacedForm], sloppiness: float, rng: Random) -> list[PlacedForm]:
    """As a hand would lay it. At sloppiness 1 a shape is typically 5% of its length and 5° off."""
    length = sum(placed.form.width for placed in figure) / len(figure)
    slip, twist = 0.035 * length * sloppiness, 5 * sloppiness
    return [
        PlacedForm(
            placed.form,
            placed.at + complex(rng.gauss(0, slip), rng.gauss(0, slip)),
            placed.turn * turn_of(rng.gauss(0, twist)),
        )
        for placed in figure
    ]


def centred(figure: Sequence[PlacedForm]) -> list[PlacedForm]:
    """With the middle of its bounding box at the origin."""
    points = np.concatenate([placed.contours()[0] for placed in figure])
    middle = complex(*(points.min(axis=0) + points.max(axis=0)) / 2)
    return [placed.moved(-middle) for placed in figure]
