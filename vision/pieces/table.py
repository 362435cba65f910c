"""The bare table, and a picture as seen against it."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from vision.images import bands, capped, enlarged, halved, median
from vision.masks import area_of, grown, shrunk
from vision.pieces.alignment import relief
from vision.pieces.colour import BLACK_LEVEL, distance2, local_range, to_colours, to_picture
from vision.pieces.lighting import faded_contrast, light_field, still_lit_by
from vision.types import Array, Picture

WORKING_PIXELS = 250_000  # the thinnest piece is then about 12 px wide, and a stripe 3 px
TABLE_TOLERANCE = (0.2, 0.11)  # brightness and hue at which a pixel is surely not the table
LEAST_ROOM = 0.5  # a clean picture is held to this share of those tolerances, squared
ROOM_OVER_NOISE = 8.5  # and a noisy one to this many times what most of it stays under
CHANGE_TOLERANCE = (0.22, 0.16)
CHANGED = 0.6  # a squared difference, in those tolerances, that is no longer noise
EDGE_LENIENCE = 0.1  # a step on the table may be a third of itself out
SHADING_RANGE = (-0.8, 0.3)  # beyond this, the table itself has changed colour
GUESSED_LENIENCE = 0.4  # how much a difference counts where the table has never been seen
EDGE_NOISE = 3  # of 255
EDGE_CONTRAST = 0.115  # the step in brightness that the rim of a piece shows even on its like


_PER_STEP = 1 / (EDGE_CONTRAST * (np.arange(256, dtype=np.float32) + BLACK_LEVEL))


def working_size(width: int, height: int) -> tuple[int, int]:
    """Multiples of twelve, so that a half, a third and a quarter are whole."""
    scale = (WORKING_PIXELS / (width * height)) ** 0.5
    return 12 * max(4, round(width * scale / 12)), 12 * max(4, round(height * scale / 12))


def at_working_size(picture: Picture) -> Picture:
    size = working_size(picture.shape[1], picture.shape[0])
    while picture.shape[1] >= 2 * size[0]:  # halving is many times quicker than any other ratio
        picture = halved(picture[: picture.shape[0] // 2 * 2, : picture.shape[1] // 2 * 2])
    return cv2.resize(picture, size, interpolation=cv2.INTER_LINEAR)


@dataclass(frozen=True)
class View:
    """One picture in the table's pixels, with the light taken out."""

    picture: Picture
    in_frame: Array  # false where a bumped camera no longer looks
    gain: Array  # of blue, green and red, which undoes a change of exposure or of lamp
    shading: Array  # how much brighter than usual a piece looks, at a quarter of the size
    table_colours: Array
    light: Array  # what light adds to them, at a quarter of the size
    excess: Array  # the picture less the table in the same light
    table_cost: Array  # 0 where the table shows, up to 1 where it surely does not
    colours_at_hand: Array | None = None

    def lean(self) -> "View":
        """For keeping: without the large images that the next picture seldom needs."""
        return replace(self, colours_at_hand=None)

    @cached_property
    def colours(self) -> Array:
        """As if evenly lit."""
        if self.colours_at_hand is not None:
            return self.colours_at_hand
        return _unshaded(to_colours(self.picture, self.gain), self.shading)

    @cached_property
    def things(self) -> Array:
        """Pieces, cards and tokens with their shadows, at half the size."""
        return grown(self.table_cost[::2, ::2] > 0.5, 3)

    @cached_property
    def edges(self) -> Array:
        """0 on a flat colour, up to 1 on any rim or line."""
        step = cv2.cvtColor(local_range(self.picture), cv2.COLOR_BGR2GRAY)
        grey = cv2.cvtColor(self.picture, cv2.COLOR_BGR2GRAY)
        edges: Array = cv2.LUT(grey, _PER_STEP)
        edges *= cv2.subtract(step, np.full_like(step, EDGE_NOISE))
        return capped(edges, 1)


@dataclass(frozen=True, eq=False)
class Table:
    picture: Picture
    seen: Array  # false where something has always lain, so that the picture is a guess

    @cached_property
    def colours(self) -> Array:
        return to_colours(self.picture)

    @cached_property
    def steadiness(self) -> Array:
        """How much a difference counts: less on the table's own edges, which never quite align."""
        roughness = distance2(local_range(self.colours), *TABLE_TOLERANCE)
        return np.where(self.seen, 1, GUESSED_LENIENCE).astype(np.float32) / (
            1 + EDGE_LENIENCE * roughness
        )

    @cached_property
    def relief(self) -> Array:
        return relief(self.picture)

    @cached_property
    def _half_steadiness(self) -> Array:
        return halved(self.steadiness)

    @cached_property
    def bold_print(self) -> Array | None:
        """The checks or stripes of a cloth; None for a table that has none."""
        detail = self.colours - cv2.blur(self.colours, (31, 31))
        return detail if np.median(distance2(detail, *TABLE_TOLERANCE)) > 0.5 else None

    @cached_property
    def _broad_brightness(self) -> Array:
        return cv2.GaussianBlur(halved(halved(self.colours))[..., 0], (0, 0), 4)

    def view(
        self, picture: Picture, in_frame: Array, covered: Array, last: View | None = None
    ) -> View:
        """`covered` is where pieces are expected, which tells nothing about the light."""
        sample = np.s_[::11, ::11]
        ratios = (self.picture[sample] + 1.0) / (picture[sample] + 1.0)
        gain = median(ratios.reshape(-1, 3))
        colours = to_colours(picture, gain)
        excess = colours - self.colours
        unusable = (covered | ~in_frame)[::2, ::2]
        difference = halved(excess)
        if last is not None and still_lit_by(last.light, difference, unusable | last.things):
            field = last.light
        else:
            field = light_field(difference, self._half_steadiness, unusable)
        excess -= enlarged(field, excess)
        if self.bold_print is not None:
            faded = faded_contrast(excess, self.bold_print)
            for rows in bands(excess):
                excess[rows] -= self.bold_print[rows] * cv2.merge([faded[rows]] * 3)

        cost = distance2(excess, *TABLE_TOLERANCE)
        cost *= self.steadiness
        cost /= _room(cost[sample].ravel())
        cost = _within(in_frame, cost)
        shading = self._shading(field)
        colours = _unshaded(colours, shading)
        return View(picture, in_frame, gain, shading, self.colours, field, excess, cost, colours)

    def _shading(self, field: Array) -> Array:
        shading = self._broad_brightness + field[..., 0]
        shading -= median(shading[::4, ::4].ravel())
        # A bright patch is partly the table's own sheen, which does not light the pieces.
        return np.asarray(np.clip(np.minimum(shading, shading / 2), *SHADING_RANGE))

    def completed(self, view: View, covered: Array) -> "Table":
        """With what the view shows of the parts that had to be guessed."""
        if self.seen.all():
            return self
        revealed = ~self.seen & shrunk(~covered & view.in_frame, 3)
        if area_of(revealed) < 50:
            return self
        picture = self.picture.copy()
        picture[revealed] = to_picture((self.colours[revealed] + view.excess[revealed])[None])[0]
        return Table(picture, self.seen | revealed)


def _unshaded(colours: Array, shading: Array) -> Array:
    """In place."""
    colours[..., 0] -= enlarged(shading, colours)
    return colours


def _room(costs: Array) -> float:
    """Pieces and hands cover under 30% of a picture, so the other 70% show its noise."""
    return max(LEAST_ROOM, ROOM_OVER_NOISE * float(np.sort(costs)[int(0.7 * len(costs))]))


def change_between(excess_before: Array, now: View, table: Table) -> Array:
    """0 where two views agree, up to 1 where they surely differ."""
    change = distance2(now.excess, *CHANGE_TOLERANCE, origin=excess_before)
    change *= table.steadiness
    return _within(now.in_frame, change)


def _within(in_frame: Array, costs: Array) -> Array:
    """In place: at most 1, and 0 out of the frame."""
    if not in_frame.all():
        costs *= in_frame
    return capped(costs, 1)
