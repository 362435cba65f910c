"""A new picture, lined up with the last one and compared with it."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from vision.masks import area_of, grown
from vision.pieces.arrangement import MISFIT, Arrangement, Layer
from vision.pieces.memory import Memory
from vision.pieces.placement import Placement
from vision.pieces.working_size import WORKING_PIXELS
from vision.table.alignment import Relief, find_bump, is_mismatched, on_the_table, relief
from vision.table.empty import CHANGED, TableView
from vision.table.hands import HAND_AREA, hands_in
from vision.types import Homography, Mask, Picture, Plane

DAZZLING = 0.45  # in log brightness, against the whole picture: more than any sheen
IN_PLACE = 0.1  # the share of a rim that may fail to show. By chance, far more of it does
HAND_RIM_PX = 5  # a hand's own shadow, and the edge that its outline misses
SOUGHT_BEFORE = 0.7  # the cost of what may be a hidden piece: anything new outbids it
WITH_SIDES = 1.5  # what a thick piece covers with its sides and shadow, over its face's area


@dataclass(frozen=True)
class Sighting:
    memory: Memory
    view: TableView
    view_relief: Relief
    camera: Homography  # from the table's pixels to the picture's
    hand: Mask | None = None  # what it hides is left out of the view, as if out of the frame

    @classmethod
    def of(cls, picture: Picture, memory: Memory, camera: Homography | None = None) -> "Sighting":
        """`camera` is a first guess at where it now is, if not where it last was."""
        camera = memory.camera if camera is None else camera
        aligned, in_frame = on_the_table(picture, camera)
        landmarks = [placement.centre for placement in memory.placements]
        detail = relief(aligned)
        if (bump := find_bump(memory.relief, detail, landmarks)) is not None:
            camera = camera @ bump
            aligned, in_frame = on_the_table(picture, camera)
            detail = relief(aligned)
        view = memory.table.view(aligned, in_frame, memory.covered, memory.view)
        return cls(memory, view, relief(view.picture) if view.dapple else detail, camera)

    @property
    def is_misaligned(self) -> bool:
        """Sun can drown the table's grain and the pieces' colours, but not their rims."""
        if not is_mismatched(self.memory.relief, self.view_relief):
            return False
        scene = self.unmoved()
        rims = [scene.unshown_rim(layer) for layer in scene.layers if scene.shown(layer) > 0.5]
        return 3 * sum(rim < IN_PLACE for rim in rims) <= len(rims)

    @cached_property
    def change(self) -> Plane:
        """A piece of nearly the table's colour changes little, but it stops being table."""
        now, last = self.view, self.memory.view
        came_or_went = cv2.absdiff(now.table_cost, last.table_cost) * (now.in_frame & last.in_frame)
        return np.maximum(now.change_since(last.excess), came_or_went)

    @cached_property
    def changed(self) -> Mask:
        return np.asarray(self.change > CHANGED)

    @cached_property
    def occupied(self) -> Mask:
        """Where pieces, cards and tokens lay in the last picture."""
        return self.memory.covered | (self.memory.view.table_cost > 0.5)

    def around(self, hand: Mask) -> "Sighting":
        hand = grown(hand, HAND_RIM_PX) & self.view.in_frame
        return replace(self, view=self.view.without(hand), hand=hand)

    def to_remember(self) -> TableView:
        """What a hand hides stays as it was last seen."""
        last = self.memory.view
        return (self.view if self.hand is None else self.view.patched(self.hand, last)).lean()

    def unmoved(self) -> Arrangement:
        """The last scene over this picture."""
        memory, view, last = self.memory, self.view, self.memory.scene
        layers = []
        for old in last.layers:
            change = np.where(last.on_top(old), self.change[old.box], np.float32("nan"))
            layers.append(Layer(old.placement, view, change))
        # Cards and tokens that have not stirred need no explaining, or pieces are sought on them.
        bare_cost, change = view.table_cost.copy(), self.change.copy()
        change[memory.may_be_a_piece] += SOUGHT_BEFORE
        np.minimum(bare_cost, change, out=bare_cost, where=~memory.covered)
        return Arrangement(view, bare_cost, tuple(layers))

    def is_dazzled(self, placement: Placement) -> bool:
        """Whether new glare lies around that place: it can wash a print, or a whole piece, out."""
        surround = Layer(placement, self.view).footprint.surround

        def brightness(view: TableView) -> float:
            grey = cv2.cvtColor(view.picture, cv2.COLOR_BGR2GRAY)
            return float(np.log1p(np.median(grey.take(surround))) - np.log1p(np.median(grey)))

        return brightness(self.view) - max(0, brightness(self.memory.view)) > DAZZLING

    def arm(self) -> Mask | None:
        """Something from the edge that is too large to be pieces, so that no search is needed."""
        memory = self.memory
        least = HAND_AREA * WORKING_PIXELS + WITH_SIDES * sum(
            placement.face.area for placement in memory.last_seen.values()
        )
        new = (self.view.table_cost > MISFIT) & self.changed
        if area_of(new) < least:
            return None
        hands = hands_in(self.view, ~new & self.occupied, watched=np.zeros_like(new))
        return hands if hands is not None and area_of(hands) > least else None
