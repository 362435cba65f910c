"""Build a character from a kit, as a player would: pick a size, then cover each stroke."""

import itertools
import math
from collections.abc import Collection
from enum import StrEnum
from random import Random

from companion.simulator.scenes.figures.forms import COMPACT, Form, Kind, turn_of
from companion.simulator.scenes.figures.kits import FormKit, PlacedForm
from companion.simulator.scenes.figures.skeletons import HEIGHT, Line, Skeleton, Stroke

MOST_IN_A_STROKE = 3  # bars end to end
MOST_OPEN_CORNER = 1.2  # in a bar's thicknesses: thick pieces cannot overlap as stamps do
BOWL_OF_HEIGHT = 0.68  # a solid disc any bigger reads as a ball on a stick, not as a bowl
# In character heights, by the number of strokes (4 beside a disc): thicker ones run together.
THICKEST_BAR = {1: 0.3, 2: 0.4, 3: 0.33, 4: 0.28, 5: 0.22}
BEAD_KINDS = COMPACT - {Kind.TRIANGLE, Kind.DOME}
BOWL_KINDS = {Kind.ARC, Kind.DOME, Kind.RING, Kind.ROUND}
BEND_TOLERANCE = 0.2  # of a bend's span: how far an arc's or elbow's spine may miss the stroke


# Beads are so fat that only open characters survive them. Each has the fewest beads, and the least
# width in beads, at which it could still be read on contact sheets. X would be a flower or a die.
LEGIBLE_IN_BEADS = {
    "L": (4, 0.9), "T": (5, 1.4), "7": (5, 1.3), "V": (5, 2.1), "Y": (5, 1.8), "J": (6, 1.6),
    "C": (5, 1.5), "O": (6, 2.0), "U": (7, 1.9), "H": (7, 1.9), "F": (7, 1.4), "S": (7, 1.3),
}  # fmt: skip
LEGIBLE_IN_ODD_PIECES = "CLOTVY7"
LEGIBLE_MIXED = "FHJLTUY7"


class Material(StrEnum):
    BARS = "bars"
    CURVES = "curves"  # bars, and at least one arc, elbow, ring or bowl in one piece
    BEADS = "beads"  # compact shapes in rows
    MIXED = "mixed"  # bars, and one stroke of beads


class _MisfitError(Exception):
    """The kit has nothing that covers this stroke at this size."""


def _require(condition: bool) -> None:
    if not condition:
        raise _MisfitError


def letter(
    skeleton: Skeleton,
    material: Material,
    kit: FormKit,
    rng: Random,
    most: int = 7,
    attempts: int = 30,
) -> list[PlacedForm] | None:
    """Upright and neat, from at most `most` shapes; None if the kit cannot make it."""
    if not suits(skeleton, material):
        return None
    for _ in range(attempts):
        try:
            attempt = _Attempt(kit, rng, most, material)
            return attempt.build(skeleton.character, _restyled(skeleton, rng))
        except _MisfitError:
            continue
    return None


def suits(skeleton: Skeleton, material: Material) -> bool:
    """Whether some kit could make it legibly."""
    strokes = skeleton.strokes
    curved = any(stroke.line is not Line.STRAIGHT for stroke in strokes)
    return {
        Material.BARS: True,
        Material.CURVES: curved or len(strokes) > 2,
        Material.BEADS: skeleton.character in LEGIBLE_IN_BEADS and (len(strokes) <= 3 or curved),
        Material.MIXED: skeleton.character in LEGIBLE_MIXED and len(strokes) <= 3 and not curved,
    }[material]


def _restyled(skeleton: Skeleton, rng: Random) -> list[Stroke]:
    """A little wider or narrower, and a little slanted."""
    curved = any(stroke.line is not Line.STRAIGHT for stroke in skeleton.strokes)
    stretch, slant = math.exp(rng.gauss(0, 0.07 if curved else 0.15)), rng.gauss(0, 0.04)
    return [
        Stroke(
            stroke.line,
            tuple(complex(p.real * stretch + p.imag * slant, p.imag) for p in stroke.points),
            stroke.joined,
        )
        for stroke in skeleton.strokes
    ]


class _Attempt:
    def __init__(self, kit: FormKit, rng: Random, most: int, material: Material) -> None:
        self.kit, self.rng, self.most, self.material = kit, rng, most, material
        self.spare = sorted(kit.forms, key=lambda _: rng.random())
        self.figure: list[PlacedForm] = []
        self.covered: list[tuple[complex, float]] = []  # points along what is laid, with its width
        self.height = 0.0
        # With seven pieces to choose from, players often make do with a bar of the wrong length.
        self.leeway = 1.2 if not kit.reusable and rng.random() < 0.35 else 1.0

    def build(self, character: str, strokes: list[Stroke]) -> list[PlacedForm]:
        if self.material in (Material.BEADS, Material.MIXED):
            _require(self.kit.reusable or character in LEGIBLE_IN_ODD_PIECES)
        if self.material is Material.BEADS:
            self._all_beads(strokes, *LEGIBLE_IN_BEADS[character])
        else:
            self._mostly_strokes(self._scaled(strokes, self._scale_to_fit(strokes)))
        return self.figure

    def _all_beads(self, strokes: list[Stroke], fewest: int, narrowest: float) -> None:
        bead = self._any(BEAD_KINDS)
        # Unlike stamps, odd pieces do not look like one line until there are more of them.
        fewest = fewest if self.kit.reusable else max(fewest, 6)
        _require(fewest <= self.most)
        length = bead.size * (self.rng.randint(fewest, self.most) - 1) * self.rng.uniform(0.75, 1.1)
        strokes = self._scaled(strokes, length / sum(stroke.length for stroke in strokes))
        across = [point.real for stroke in strokes for point in stroke.points]
        _require(max(across) - min(across) > narrowest * bead.size)
        for stroke in strokes:
            self._beads(stroke, bead)
        _require(len(self.figure) >= fewest)

    def _mostly_strokes(self, strokes: list[Stroke]) -> None:
        mixed, curves = self.material is Material.MIXED, self.material is Material.CURVES
        beaded = strokes.pop(self.rng.randrange(len(strokes))) if mixed else None
        for stroke in self._without_elbows(strokes) if curves else strokes:
            if stroke.line is Line.STRAIGHT:
                self._straight(stroke)
            elif not (curves and self._one_piece_curve(stroke)):
                self._polygon(stroke)
        if beaded:
            bead, before = self._any(BEAD_KINDS), len(self.figure)
            _require(bead.size < 0.42 * self.height)
            self._beads(beaded, bead)
            _require(
                len(self.figure) - before >= (2 if beaded.joined[0] and len(strokes) == 1 else 3)
            )
        kinds = {placed.form.kind for placed in self.figure}
        _require(len(self.figure) >= 2 and not (curves and kinds == {Kind.BAR}))
        _require(not kinds <= COMPACT)  # two discs are a snowman as much as an 8
        thickest = max(p.form.height if p.form.kind is Kind.BAR else 0 for p in self.figure)
        limit = THICKEST_BAR[4 if kinds & COMPACT else min(len(strokes), 5)]
        _require(thickest < limit * self.height)

    def _scale_to_fit(self, strokes: list[Stroke]) -> float:
        """The size at which some stroke is a whole number of some shape."""
        stroke = self.rng.choice(strokes)
        start, end = stroke.points[0], stroke.points[-1]
        if stroke.line is Line.STRAIGHT:
            bar = self._any({Kind.BAR})
            bars = self.rng.choice([1, 1, self.rng.uniform(1.4, 2.05), 2])
            return (bar.width * bars - bar.height * self.rng.random()) / stroke.length
        if self.material is not Material.CURVES:
            return self._any({Kind.BAR}).width * self.rng.uniform(2, 6) / stroke.length
        if stroke.line is Line.LOOP:
            form = self._any({Kind.RING, Kind.ROUND})
            return 0.87 * form.size * math.pi / stroke.length
        form = self._any({Kind.ARC} if stroke.line is Line.ARC else BOWL_KINDS)
        span = abs(form.spine[2] - form.spine[0]) if form.kind is Kind.ARC else form.width
        return span * self.rng.uniform(0.9, 1.1) / abs(end - start)

    def _scaled(self, strokes: list[Stroke], scale: float) -> list[Stroke]:
        self.height = HEIGHT * scale
        return [Stroke(s.line, tuple(p * scale for p in s.points), s.joined) for s in strokes]

    def _any(self, kinds: Collection[Kind]) -> Form:
        for form in self.spare:
            if form.kind in kinds:
                return form
        raise _MisfitError

    def _lay(self, form: Form, at: complex, turn: complex) -> None:
        _require(len(self.figure) < self.most)
        if not self.kit.reusable:
            self.spare.remove(form)
        self.figure.append(PlacedForm(form, at, turn / abs(turn)))

    def _without_elbows(self, strokes: list[Stroke]) -> list[Stroke]:
        """Lay an elbow on a corner that it fits, and return the strokes still to cover."""
        for one, other in itertools.pairwise(strokes):
            if one.line is other.line is Line.STRAIGHT and one.points[1] == other.points[0]:
                corner = (one.points[0], one.points[1], other.points[1])
                if len(strokes) > 2 and self._bend(Kind.ELBOW, corner):
                    return [stroke for stroke in strokes if stroke not in (one, other)]
        return strokes

    def _bend(self, kind: Kind, path: tuple[complex, complex, complex]) -> bool:
        start, peak, end = (
            path if ((path[1] - path[0]) / (path[2] - path[0])).imag < 0 else path[::-1]
        )
        along, span = end - start, max(abs(end - start), abs(peak - start))
        for form in self.spare:
            if form.kind is kind:
                turn = along / abs(along)
                at = (start + end) / 2 - turn * (form.spine[0] + form.spine[2]) / 2
                misses = (
                    abs(at + turn * form.spine[0] - start) * 1.5,
                    abs(at + turn * form.spine[1] - peak),
                )
                if max(misses) < BEND_TOLERANCE * span:
                    self._lay(form, at, turn)
                    return True
        return False

    def _straight(self, stroke: Stroke) -> None:
        start, end = stroke.points[:: -1 if stroke.joined == (False, True) else 1]
        along = (end - start) / abs(end - start)
        bars = [form for form in self.spare if form.kind is Kind.BAR]
        _require(bool(bars))
        # A joined end may cover the joint, or only reach the side of the other stroke.
        overhang = bars[0].height * self.rng.uniform(-0.5, 0.5)
        start -= along * overhang * any(stroke.joined)
        end += along * overhang * all(stroke.joined)
        length = abs(end - start)
        if self.material is Material.MIXED:
            self.covered += [(stroke.at(step / 8), bars[0].height) for step in range(9)]
        shortest = 0.88 if all(stroke.joined) else 0.76 / self.leeway
        longest = 1.27 * self.leeway
        for bar in bars:
            if shortest < bar.width / length < longest + 0.5 * bar.height / length:
                from_joint = any(stroke.joined) and not all(stroke.joined)
                middle = start + along * bar.width / 2 if from_joint else (start + end) / 2
                self._lay(bar, middle, along)
                return
        self._end_to_end(bars * MOST_IN_A_STROKE if self.kit.reusable else bars, start, end)

    def _end_to_end(self, bars: list[Form], start: complex, end: complex) -> None:
        length, along = abs(end - start), (end - start) / abs(end - start)
        bars = [bar for bar in bars if bar.width < 0.85 * length]
        for count in range(2, min(MOST_IN_A_STROKE, len(bars)) + 1):
            surplus = sum(bar.width for bar in bars[:count]) - length
            if surplus > -0.06 * length:
                for bar in bars[:count]:
                    self._lay(bar, start + along * bar.width / 2, along)
                    start += along * (bar.width - surplus / (count - 1))
                return
        raise _MisfitError

    def _one_piece_curve(self, stroke: Stroke) -> bool:
        start, peak, end = stroke.points[0], stroke.at(0.5), stroke.points[-1]
        if stroke.line is Line.LOOP:
            # Among odd pieces a disc with a tail is rarely a 6, and usually an accident.
            return self._round((start + peak) / 2, 1.1 * abs(peak - start), self.kit.reusable)
        if self.rng.random() < 0.8 and self._bend(Kind.ARC, (start, peak, end)):
            return True
        if stroke.line is Line.ARC:
            return False
        middle, span = (start + end) / 2, abs(end - start)
        outward = (peak - middle) / abs(peak - middle)
        for form in self.spare:
            if form.kind is Kind.DOME and 0.85 < form.width / span < 1.2:
                self._lay(form, middle + outward * form.height * 0.55, outward * 1j)
                return True
        return self._round(middle + outward * span * self.rng.uniform(0.3, 0.6), span, True)

    def _round(self, centre: complex, diameter: float, may_be_solid: bool) -> bool:
        for form in self.spare:
            solid = form.kind is Kind.ROUND and form.size < BOWL_OF_HEIGHT * self.height
            fits = 0.85 < form.size / diameter < 1.2
            if fits and (form.kind is Kind.RING or (solid and may_be_solid)):
                self._lay(form, centre, turn_of(self.rng.uniform(0, 360)))
                return True
        return False

    def _polygon(self, stroke: Stroke) -> None:
        """Follow a curve with straight bars, which overlap at its corners or stop short of them."""
        bar = self._any({Kind.BAR})
        overlap = bar.height * self.rng.uniform(0 if self.kit.reusable else -MOST_OPEN_CORNER, 1)
        sides = round(stroke.length / (bar.width - overlap))
        bent = stroke.length / max(abs(stroke.points[-1] - stroke.points[0]), 1e-9)
        _require(sides >= (5 if stroke.line is Line.LOOP else 3 if bent > 1.3 else 2))
        _require(bar.height < 0.13 * stroke.length)
        for side in range(sides):
            start, end = stroke.at(side / sides), stroke.at((side + 1) / sides)
            short = max(0, -overlap) / 2 * (end - start) / abs(end - start)
            ends = start + short, end - short
            self._straight(Stroke(Line.STRAIGHT, ends, (True, True)))

    def _beads(self, stroke: Stroke, like: Form) -> None:
        """Space beads along the part of a stroke that is still bare."""
        size, length = like.size, stroke.length
        first, last = (self._room(end, size) / length for end in (stroke.at(0), stroke.at(1)))
        last = size / length if stroke.line is Line.LOOP else last
        bare = (1 - first - last) * length
        steps = round(bare / size + 0.1)
        _require(length > 0.9 * size and steps >= 0)
        _require(not steps or 0.62 < bare / steps / size < 1.1)
        laid = []
        for step in range(steps + 1):
            part = first + (1 - first - last) * (step / steps if steps else not first)
            at = stroke.at(part)
            if all(abs(at - point) > 0.6 * size for point, width in self.covered if width == size):
                along = stroke.at(min(1, part + 0.02)) - stroke.at(max(0, part - 0.02))
                self._lay(self._bead_like(like), at, along)
                laid.append((at, size))
        _require(bool(laid))
        self.covered += laid

    def _room(self, end: complex, size: float) -> float:
        """How far from a stroke's end its first bead goes, to clear what already lies there."""
        widths = [width for point, width in self.covered if abs(point - end) < 0.6 * size]
        return (size + max(widths)) / 2 * self.rng.uniform(0.8, 1.02) if widths else 0

    def _bead_like(self, like: Form) -> Form:
        if self.kit.reusable:
            return like
        for form in self.spare:
            if form.kind in BEAD_KINDS and 0.8 < form.size / like.size < 1.25:
                return form
        raise _MisfitError
