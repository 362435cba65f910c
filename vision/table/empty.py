"""The empty table, and a picture as seen against it with the light taken out. Both games use it."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from vision.images import bands, capped, enlarged, halved, median
from vision.masks import Box, area_of, grown, shrunk
from vision.table.alignment import Relief, find_bump, relief, undo_bump
from vision.table.colour import (
    BLACK_LEVEL,
    distance2,
    local_range,
    log_picture,
    to_colours,
    to_log_picture,
    to_picture,
)
from vision.table.grain import Detail, Grain
from vision.table.light import faded_contrast, light_field, still_lit_by
from vision.table.shadows import without_sharp_shadows
from vision.table.sunlight import Sunlight
from vision.types import Array, Colours, Image, Mask, Picture, Plane

TABLE_TOLERANCE = (0.2, 0.11)  # brightness and hue at which a pixel is surely not the table
NOT_TABLE = 0.65  # a pixel that costs more as table shows something else
LEAST_NOISE_SCALE = 0.5  # a clean picture is held to this share of those tolerances, squared
SCALE_OVER_NOISE = 8.5  # and a noisy one to this many times what most of it stays under
NOISE_TAIL = 10  # noise alone never makes its 70th percentile so many times its 40th
CHANGE_TOLERANCE = (0.22, 0.16)
CHANGED = 0.6  # a squared difference, in those tolerances, that is no longer noise
EDGE_LENIENCE = 0.1  # a step on the table may be a third of itself out
SHADING_RANGE = (-0.8, 0.3)  # beyond this, the table itself has changed colour
GUESSED_WEIGHT = 0.4  # how much a difference counts where the table has never been seen
EDGE_NOISE = 3  # of 255
EDGE_CONTRAST = 0.115  # the step in brightness that a piece's rim shows on one of its own colour
LINE = 0.3  # of that step

_SAMPLE = np.s_[::11, ::11]
_HALF = np.s_[::2, ::2]
_PER_STEP = 1 / (EDGE_CONTRAST * (np.arange(256, dtype=np.float32) + BLACK_LEVEL))


@dataclass(frozen=True)
class TableView:
    """One picture in the table's pixels. Colours are in the log space of `colour`."""

    table: "EmptyTable"
    picture: Picture  # without sharp shadows
    relit: bool  # whether it had any
    dapple: float  # by how much patches of sun may still brighten or darken a thing
    in_frame: Mask  # false where a bumped camera no longer looks
    gain: Array  # 3 factors for blue, green and red, which undo a change of exposure or of lamp
    light: Colours  # what soft light adds to the table's colours, at a quarter of the size
    shading: Plane  # how much brighter than usual a thing looks, at a quarter of the size
    excess: Colours  # the picture less the table in the same light
    table_cost: Plane  # 0 where the table shows, up to 1 where it surely does not
    grain: Grain
    cached_colours: Colours | None = None

    def lean(self) -> "TableView":
        """For keeping: without the large images that the next picture seldom needs."""
        return replace(self, cached_colours=None, grain=replace(self.grain, picture=self.picture))

    def without(self, part: Mask) -> "TableView":
        """As if that part were out of the frame."""
        cost = self.table_cost * ~part
        return replace(self, in_frame=self.in_frame & ~part, table_cost=cost)

    def patched(self, part: Mask, earlier: "TableView") -> "TableView":
        """With a part that is out of the frame taken from an earlier view."""
        picture, excess, cost = self.picture.copy(), self.excess.copy(), self.table_cost.copy()
        picture[part] = np.clip(earlier.picture[part] * earlier.gain / self.gain, 0, 255)
        excess[part], cost[part] = earlier.excess[part], earlier.table_cost[part]
        in_frame = self.in_frame | part
        return replace(self, picture=picture, in_frame=in_frame, excess=excess, table_cost=cost)

    @cached_property
    def colours(self) -> Colours:
        """As if evenly lit."""
        if self.cached_colours is not None:
            return self.cached_colours
        return _unshaded(to_colours(self.picture, self.gain), self.shading)

    @cached_property
    def things(self) -> Mask:
        """Whatever lies on the table, with its shadow, at half the size."""
        return grown(self.table_cost[_HALF] > 0.5, 3)

    @cached_property
    def edges(self) -> Plane:
        """0 on a flat colour, up to 1 on any rim or line."""
        step = cv2.cvtColor(local_range(self.picture), cv2.COLOR_BGR2GRAY)
        grey = cv2.cvtColor(self.picture, cv2.COLOR_BGR2GRAY)
        edges: Plane = cv2.LUT(grey, _PER_STEP)
        edges *= cv2.subtract(step, np.full_like(step, EDGE_NOISE))
        return capped(edges, 1)

    def lines_not_in(self, other: "TableView", box: Box = np.s_[:, :]) -> Mask:
        """Where this view shows a rim, however faint, and the other has none near it."""
        return np.asarray(self.edges[box] - cv2.dilate(other.edges[box], np.ones((3, 3))) > LINE)

    def change_since(self, earlier_excess: Colours) -> Plane:
        """0 where this view agrees with an earlier one, up to 1 where it surely differs."""
        change = distance2(self.excess, *CHANGE_TOLERANCE, origin=earlier_excess)
        change *= self.table.weights
        return _capped_in_frame(change, self.in_frame)


@dataclass(frozen=True, eq=False)
class EmptyTable:
    """Keep one for as long as its picture holds: it caches what it works out."""

    picture: Picture
    seen: Mask  # bool; false where something has always lain, so that the picture is a guess

    @classmethod
    def of(cls, picture: Picture) -> "EmptyTable":
        return cls(picture, np.ones(picture.shape[:2], bool))

    @cached_property
    def colours(self) -> Colours:
        return to_colours(self.picture)

    @cached_property
    def weights(self) -> Plane:
        """How much a difference counts: less on the table's own edges, which never quite align."""
        roughness = distance2(local_range(self.colours), *TABLE_TOLERANCE)
        trust = np.where(self.seen, 1, GUESSED_WEIGHT).astype(np.float32)
        return np.asarray(trust / (1 + EDGE_LENIENCE * roughness))

    @cached_property
    def relief(self) -> Relief:
        return relief(self.picture)

    @cached_property
    def bold_print(self) -> Colours | None:
        """The checks or stripes of a cloth; None for a table that has none."""
        detail = self.colours - cv2.blur(self.colours, (31, 31))
        return detail if np.median(distance2(detail, *TABLE_TOLERANCE)) > 0.5 else None

    def aligned_to(self, picture: Picture) -> "EmptyTable":
        """As the camera that took `picture` would see it. What it never saw is taken from that."""
        bump = find_bump(self.relief, relief(picture))
        if bump is None:
            return self
        back = np.linalg.inv(bump)
        seen = undo_bump(self.seen * np.uint8(255), back, cv2.BORDER_CONSTANT) == 255
        return EmptyTable(np.where(seen[..., None], undo_bump(self.picture, back), picture), seen)

    def coarse_difference(self, picture: Picture) -> Colours:
        """The picture less the table, at a quarter of the size, with only the exposure undone."""
        colours = to_colours(halved(halved(picture)), self._gain(picture))
        return np.asarray(colours - self._quarter_colours)

    def view(
        self, picture: Picture, in_frame: Mask, covered: Mask, last: TableView | None = None
    ) -> TableView:
        """`covered` is where things lay in the `last` view, or are known to lie now.

        The picture and both bool masks are of the table's size, and lined up with it.
        """
        unusable = (covered | ~in_frame)[_HALF]
        grain = Grain(picture, self._detail, shrunk(self.seen[_HALF] & in_frame[_HALF], 2))
        gain, colours, excess, difference = self._compared(picture)
        busy, relit = unusable if last is None else unusable | last.things, False
        sun = None
        if last is not None and not last.relit and still_lit_by(last.light, difference, busy):
            light = last.light
        else:
            bare = self.seen[_HALF] & ~busy
            expected = self._expected(busy, last)
            if sun := Sunlight.on(self._half_picture, halved(picture), bare):
                picture = sun.removed_from(picture, self._half_picture, expected)
            else:
                picture = without_sharp_shadows(picture, expected, bare, grain)
            if relit := picture is not grain.picture:
                gain, colours, excess, difference = self._compared(picture)
            light = light_field(difference, self._half_weights, unusable)
        excess -= enlarged(light, excess)
        if self.bold_print is not None:
            faded = faded_contrast(excess, self.bold_print)
            for rows in bands(excess):
                excess[rows] -= self.bold_print[rows] * cv2.merge([faded[rows]] * 3)

        cost = distance2(excess, *TABLE_TOLERANCE)
        cost *= self.weights
        cost /= _noise_scale(cost[_SAMPLE][~covered[_SAMPLE]])
        cost = _capped_in_frame(cost, in_frame)
        shading = self._shading(light)
        colours = _unshaded(colours, shading)
        dapple = sun.depth if sun else 0
        return TableView(
            self,
            picture,
            relit,
            dapple,
            in_frame,
            gain,
            light,
            shading,
            excess,
            cost,
            grain,
            colours,
        )

    def completed(self, view: TableView, covered: Mask) -> "EmptyTable":
        """With what the view shows of the parts that had to be guessed."""
        if self.seen.all():
            return self
        revealed = ~self.seen & shrunk(~covered & view.in_frame, 3)
        if area_of(revealed) < 50:
            return self
        picture = self.picture.copy()
        picture[revealed] = to_picture((self.colours[revealed] + view.excess[revealed])[None])[0]
        return EmptyTable(picture, self.seen | revealed)

    @cached_property
    def _detail(self) -> Detail:
        return Detail.of(self.picture)

    @cached_property
    def _half_weights(self) -> Plane:
        return halved(self.weights)

    @cached_property
    def _half_picture(self) -> Picture:
        return halved(self.picture)

    @cached_property
    def _quarter_colours(self) -> Colours:
        return to_colours(halved(self._half_picture))

    @cached_property
    def _broad_brightness(self) -> Plane:
        return cv2.GaussianBlur(self._quarter_colours[..., 0], (0, 0), 4)

    def _gain(self, picture: Picture) -> Array:
        ratios = (self.picture[_SAMPLE] + 1.0) / (picture[_SAMPLE] + 1.0)
        return median(ratios.reshape(-1, 3))

    def _compared(self, picture: Picture) -> tuple[Array, Colours, Colours, Colours]:
        """The gain, the colours, and their excess over the table's at full and at half size."""
        gain = self._gain(picture)
        colours = to_colours(picture, gain)
        excess = colours - self.colours
        return gain, colours, excess, halved(excess)

    def _expected(self, busy: Mask, last: TableView | None) -> Image:
        """A `log_picture` at half size: the table, with the things that the last view showed."""
        expected = log_picture(self._half_picture)
        if last is not None and (places := np.flatnonzero(busy)).size:
            colours = halved(self.colours + last.excess).reshape(-1, 3)[places]
            expected.reshape(-1, 3)[places] = to_log_picture(colours[None])[0]
        return expected

    def _shading(self, light: Colours) -> Plane:
        shading = self._broad_brightness + light[..., 0]
        shading -= median(shading[::4, ::4].ravel())
        # A bright patch is partly the table's own sheen, which does not light the pieces.
        return np.asarray(np.clip(np.minimum(shading, shading / 2), *SHADING_RANGE))


def _unshaded(colours: Colours, shading: Plane) -> Colours:
    """In place."""
    colours[..., 0] -= enlarged(shading, colours)
    return colours


def _noise_scale(costs: Array) -> float:
    """From what 70% of a picture stays under or, where things cover more than the rest, 40%."""
    ordered = np.sort(costs) if len(costs) else np.zeros(1)
    most, some = (float(ordered[int(share * len(ordered))]) for share in (0.7, 0.4))
    noise = min(most, NOISE_TAIL * some)
    return max(LEAST_NOISE_SCALE, SCALE_OVER_NOISE * noise)


def _capped_in_frame(costs: Plane, in_frame: Mask) -> Plane:
    """In place: at most 1, and 0 out of the frame."""
    if not in_frame.all():
        costs *= in_frame
    return capped(costs, 1)
