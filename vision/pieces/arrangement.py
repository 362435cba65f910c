"""A guess at how the pieces lie, and how well it explains a picture.

Every pixel costs from 0, if it looks like whatever the guess puts on top there, to 1. The sum,
with a few penalties, is the scene's cost: its unit is one unexplained pixel.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import Any, TypeVar

import cv2
import numpy as np

from vision.images import capped
from vision.masks import Box, area_of, blobs, closed, opened, shrunk
from vision.pieces.faces import face_tolerance, print_contrast, unlike_prints
from vision.pieces.placement import Footprint, Placement, Tone
from vision.pieces.poses import Pose
from vision.table.colour import distance2
from vision.table.empty import CHANGED, TableView
from vision.types import Array, Mask, Plane

PIECE_COST = 0.08  # a pixel that the table explains as well belongs to the table
UNSEEN_FACE_COST = 0.36  # any colour may be the unseen side: worse than a match, better than none
UNCHANGED_COST = 0.3
LEAST_LEFTOVER_PX = 60  # more than the shadow in a corner of a pile
SLIVER = 0.1  # of a piece's area
LISTED_OVERLAP = 0.03  # of the lower piece's area, as the `layout` command promises
MISFIT = 0.65  # a pixel that costs more is unexplained

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Layer:
    """A placement drawn over a view. Its images cover only its `box`."""

    placement: Placement
    view: TableView
    change: Plane | None = None  # since the last picture, if it lies as it did; NaN where hidden

    @cached_property
    def footprint(self) -> Footprint:
        height, width = self.view.in_frame.shape
        return self.placement.footprint((width, height))

    @property
    def piece(self) -> int:
        return self.placement.piece

    @property
    def box(self) -> Box:
        return self.footprint.box

    @property
    def mask(self) -> Mask:
        return self.footprint.mask

    @cached_property
    def cost(self) -> Plane:
        face = self.placement.face
        if face.colours is None:
            return np.full(self.mask.shape, UNSEEN_FACE_COST, np.float32)
        colours, weights = self.footprint.look
        expected = self.placement.tone.applied(colours, face)
        tolerance = face_tolerance(self.view.dapple)
        mismatch = distance2(self.view.colours[self.box], *tolerance, origin=expected)
        cost = capped(mismatch * weights + PIECE_COST, 1)
        if self.change is not None:  # what has not changed is as well explained as it was
            cost = np.fmin(cost, self.change + UNCHANGED_COST)
        return np.asarray(cost * self.view.in_frame[self.box])

    @cached_property
    def changed(self) -> Mask:
        return np.zeros_like(self.mask) if self.change is None else self.change > CHANGED

    def at(self, pose: Pose) -> "Layer":
        return Layer(replace(self.placement, pose=pose), self.view)

    def in_tone(self, tone: Tone) -> "Layer":
        return replace(self, placement=self.placement.in_tone(tone))


def _once_a_layer(
    question: Callable[["Arrangement", Layer], T],
) -> Callable[["Arrangement", Layer], T]:
    """A search asks the same few things of a scene again and again."""

    @wraps(question)
    def remembered(scene: "Arrangement", layer: Layer) -> T:
        if (question, layer) not in scene._answers:
            scene._answers[question, layer] = question(scene, layer)
        answer: T = scene._answers[question, layer]
        return answer

    return remembered


@dataclass(frozen=True, eq=False)
class Arrangement:
    view: TableView
    bare_cost: Plane  # of each pixel with no piece on it
    layers: tuple[Layer, ...]  # lowest first
    _answers: dict[tuple[object, Layer], Any] = field(default_factory=dict, init=False)

    @cached_property
    def levels(self) -> Array:
        """Height x width, int8: the index of the top layer at each pixel, or -1."""
        levels = np.full(self.bare_cost.shape, -1, np.int8)
        for level, layer in enumerate(self.layers):
            np.copyto(levels[layer.box], level, where=layer.mask)
        return levels

    @cached_property
    def costs(self) -> Plane:
        height, width = self.bare_cost.shape
        return self.costs_within(np.s_[0:height, 0:width])

    def costs_within(self, box: Box) -> Plane:
        costs = self.bare_cost[box].copy()
        for layer in self.layers:
            if shared := _shared(box, layer.box):
                mine, theirs = shared
                np.copyto(costs[mine], layer.cost[theirs], where=layer.mask[theirs])
        return costs

    @cached_property
    def cost(self) -> float:
        total = cv2.sumElems(self.costs)[0]
        plain = np.zeros(self.bare_cost.shape, bool)
        for level, layer in enumerate(self.layers):
            rim = layer.footprint.rim
            exposed = self.levels.take(rim) <= level
            total += rim_cost(self.view.edges.take(rim), plain.take(rim)) @ exposed
            np.copyto(plain[layer.box], layer.footprint.plain, where=layer.mask)
        return float(total)

    @cached_property
    def has_leftover(self) -> bool:
        """Whether anything thicker than a shadow is unexplained."""
        return bool(blobs(opened(closed(self.costs > MISFIT, 1), 2), LEAST_LEFTOVER_PX))

    @_once_a_layer
    def unshown_rim(self, layer: Layer) -> float:
        """The share of a layer's rim that should show and does not."""
        rim = layer.footprint.rim
        exposed = self.levels.take(rim) <= self.layers.index(layer)
        return float(np.mean((1 - self.view.edges.take(rim)) * exposed))

    def layer(self, piece: int) -> Layer | None:
        return next((layer for layer in self.layers if layer.piece == piece), None)

    @_once_a_layer
    def on_top(self, layer: Layer) -> Mask:
        """Within the layer's box."""
        return np.asarray(self.levels[layer.box] == self.layers.index(layer))

    def shown(self, layer: Layer) -> float:
        """The share of a layer that nothing covers."""
        return area_of(self.on_top(layer)) / max(1, area_of(layer.mask))

    @_once_a_layer
    def visible(self, layer: Layer) -> Mask:
        """On top, in the picture, and clear of every rim."""
        return shrunk(self.on_top(layer) & self.view.in_frame[layer.box], 1)

    def share(self, layer: Layer, flags: Mask) -> float:
        """How much of what shows of a layer is flagged. A sliver is too little to judge by."""
        visible = self.visible(layer)
        return area_of(flags & visible) / max(area_of(visible), SLIVER * layer.placement.face.area)

    @_once_a_layer
    def misfit(self, layer: Layer) -> float:
        return self.share(layer, layer.cost > MISFIT)

    def spill(self, layer: Layer) -> float:
        """The share of a layer's surroundings that is unexplained."""
        return float(np.mean(self.costs.take(layer.footprint.surround) > MISFIT))

    @_once_a_layer
    def wrong_print(self, layer: Layer) -> bool:
        """Whether a plain face shows a print, or the reverse: colours alone may well agree."""
        face, inner = layer.placement.face, shrunk(self.visible(layer), 1)
        if face.colours is None or area_of(inner) < max(80, 0.15 * face.area):
            return False
        seen = print_contrast(self.view.colours[layer.box], inner, self.view.dapple)
        if not unlike_prints(seen, face.contrast):
            return False
        return unlike_prints(seen, print_contrast(layer.footprint.look[0], inner, self.view.dapple))

    def lying_on(self, lower: Layer, least: float = LISTED_OVERLAP) -> tuple[int, ...]:
        """Touching pieces seem to share a sliver, so an overlap must also have some depth."""
        found, area = [], area_of(lower.mask)
        for upper in self.layers[self.layers.index(lower) + 1 :]:
            shared = overlap(lower, upper)
            if area_of(shared) >= least * area and shrunk(shared, 1).any():
                found.append(upper.piece)
        return tuple(sorted(found))

    def without(self, *pieces: int) -> "Arrangement":
        kept = tuple(layer for layer in self.layers if layer.piece not in pieces)
        return self if len(kept) == len(self.layers) else replace(self, layers=kept)

    def with_layer(self, layer: Layer, level: int | None = None) -> "Arrangement":
        """On top unless a level is given."""
        level = len(self.layers) if level is None else level
        return replace(self, layers=(*self.layers[:level], layer, *self.layers[level:]))

    def replacing(self, layer: Layer) -> "Arrangement":
        layers = tuple(layer if old.piece == layer.piece else old for old in self.layers)
        return replace(self, layers=layers)


def rim_cost(edges: Array, on_plain: Array) -> Array:
    """A rim that fails to show counts against a pose, and one across a plain piece speaks for it.

    That line is all there is to see of one piece on another of its colour. Both arguments and
    the result have one value for each of the same pixels.
    """
    costs = 1 - edges
    if on_plain.any():
        np.copyto(costs, 0.5 - 1.5 * edges, where=on_plain)
    return costs


def overlap(one: Layer, other: Layer) -> Mask:
    """The pixels that two layers share, within the first one's box."""
    shared = np.zeros(one.mask.shape, bool)
    if boxes := _shared(one.box, other.box):
        mine, theirs = boxes
        shared[mine] = one.mask[mine] & other.mask[theirs]
    return shared


def _shared(one: Box, other: Box) -> tuple[Box, Box] | None:
    """What two boxes have in common, measured within each."""
    mine, theirs = [], []
    for a, b in zip(one, other, strict=True):
        start, stop = max(a.start, b.start), min(a.stop, b.stop)
        if start >= stop:
            return None
        mine.append(slice(start - a.start, stop - a.start))
        theirs.append(slice(start - b.start, stop - b.start))
    return (mine[0], mine[1]), (theirs[0], theirs[1])
