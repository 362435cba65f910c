"""Honest pictures, fitted to a kit so that what touches in the design touches on the table."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property
from pathlib import Path
from random import Random

import numpy as np

from companion.simulator.scenes.figures.forms import COMPACT, Form, Kind, Points, turn_of
from companion.simulator.scenes.figures.kits import FormKit, PlacedForm

# The letter in pictures.txt, with its kind and its nominal width and height.
ROLES = {
    "c": (Kind.ROUND, 10, 10),
    "s": (Kind.SQUARE, 10, 10),
    "t": (Kind.TRIANGLE, 11, 10),
    "b": (Kind.BAR, 14, 3),
    "a": (Kind.ARC, 14, 7),
    "h": (Kind.DOME, 14, 7),
    "o": (Kind.OVAL, 14, 8),
    "r": (Kind.RING, 10, 10),
    "z": (Kind.ZIGZAG, 18, 5),
}
CONTACT_DEPTH = 1.0  # in nominal units: points this near the closest ones are part of the contact


class Split(StrEnum):
    TRAINING = "training"
    VALIDATION = "validation"
    HELD_OUT = "held out"


@dataclass(frozen=True)
class Part:
    kind: Kind
    width: float
    height: float
    at: complex
    turn: complex

    def on(self, form: Form, point: complex) -> complex:
        """Where a point of the design falls on the form that plays this part, from its centre."""
        at_rest = (point - self.at) / self.turn
        x, y = at_rest.real * form.width / self.width, at_rest.imag * form.height / self.height
        return complex(x, y) * self.turn


@dataclass(frozen=True)
class Design:
    name: str
    split: Split
    parts: tuple[Part, ...]

    @cached_property
    def contacts(self) -> list[tuple[int, complex, int, complex]]:
        """A tree of nearest points: a part already laid, its point, the next part, its point."""
        bodies = [_body(part) for part in self.parts]
        laid, tree = [0], []
        while len(laid) < len(bodies):
            _, old, new = min(
                (self._remoteness(bodies, old, new), old, new)
                for old in laid
                for new in range(len(bodies))
                if new not in laid
            )
            distances = np.abs(bodies[old][:, None] - bodies[new])
            near_old, near_new = np.nonzero(distances <= distances.min() + CONTACT_DEPTH)
            here, there = bodies[old][near_old].mean(), bodies[new][near_new].mean()
            tree.append((old, complex(here), new, complex(there)))
            laid.append(new)
        return tree

    def _remoteness(self, bodies: list[Points], one: int, other: int) -> tuple[int, float]:
        gap = np.abs(bodies[one][:, None] - bodies[other]).min()
        return int(gap / CONTACT_DEPTH), abs(self.parts[one].at - self.parts[other].at)


@cache
def designs() -> tuple[Design, ...]:
    lines = Path(__file__).with_name("pictures.txt").read_text(encoding="utf-8").splitlines()
    return tuple(_design(line) for line in lines if not line.startswith("#"))


def depict(design: Design, kit: FormKit, rng: Random) -> list[PlacedForm] | None:
    """Upright and neat, facing left or right; None if the kit lacks the shapes."""
    forms = _cast(design, kit, rng)
    if forms is None:
        return None
    parts = design.parts
    scale = sum(form.width for form in forms) / sum(part.width for part in parts)
    places = {0: 0j}
    for old, here, new, there in design.contacts:
        contact = places[old] + parts[old].on(forms[old], here) + (there - here) * scale
        places[new] = contact - parts[new].on(forms[new], there)
    spread = rng.choice([1, rng.uniform(0.8, 1.15)])
    figure = [PlacedForm(forms[i], places[i] * spread, part.turn) for i, part in enumerate(parts)]
    return [mirrored(placed) for placed in figure] if rng.random() < 0.5 else figure


def mirrored(placed: PlacedForm) -> PlacedForm:
    """The matching place on the other side of x = 0. The shape itself is not flipped."""
    return PlacedForm(placed.form, -placed.at.conjugate(), placed.turn.conjugate())


def _cast(design: Design, kit: FormKit, rng: Random) -> list[Form] | None:
    """Among pieces, any compact one stands in for another: players make do with seven."""
    spare, cast = rng.sample(kit.forms, len(kit.forms)), []
    for part in design.parts:
        fitting = [form for form in spare if form.kind is part.kind]
        if not fitting and not kit.reusable and part.kind in COMPACT:
            fitting = [form for form in spare if form.kind in COMPACT]
        if not fitting:
            return None
        cast.append(fitting[0])
        if not kit.reusable:
            spare.remove(fitting[0])
    return cast


def _design(line: str) -> Design:
    name, words = line.split(":")
    split = {"?": Split.VALIDATION, "!": Split.HELD_OUT}.get(name[-1], Split.TRAINING)
    return Design(name.rstrip("?!"), split, tuple(_part(word) for word in words.split()))


def _part(word: str) -> Part:
    x, y, degrees, *_ = *map(float, re.split("[,/]", word[1:])), 0.0
    return Part(*ROLES[word[0]], at=complex(x, -y), turn=turn_of(-degrees))


def _body(part: Part) -> Points:
    """Points that fill the part's nominal shape."""
    x, y = np.meshgrid(np.linspace(-1, 1, 11), np.linspace(-1, 1, 9))
    from_base = np.hypot(x, (1 - y) / 2)
    inside = {
        Kind.ROUND: np.hypot(x, y) <= 1.01,
        Kind.RING: np.hypot(x, y) <= 1.01,
        Kind.OVAL: np.hypot(x, y) <= 1.01,
        Kind.TRIANGLE: np.abs(x) <= (1.01 + y) / 2,
        Kind.DOME: from_base <= 1.01,
        Kind.ARC: (from_base <= 1.01) & (from_base >= 0.6),
    }.get(part.kind, np.full(x.shape, True))
    return np.asarray(part.at + part.turn * (x * part.width + 1j * y * part.height)[inside] / 2)
