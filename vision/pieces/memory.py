"""Everything that the tracker carries from one picture to the next."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import cv2
import numpy as np

from vision.masks import grown
from vision.pieces.faces import Face
from vision.pieces.placement import Placement
from vision.pieces.scene import Layer, Scene
from vision.table.alignment import Relief, relief, undo_bump
from vision.table.empty import EmptyTable, TableView
from vision.types import Homography, Mask, Picture


@dataclass(frozen=True)
class Memory:
    """Poses and pictures are in the table's pixels: the set-up picture's, at the working size."""

    table: EmptyTable
    view: TableView  # the last picture that had no problem
    view_relief: Relief
    camera: Homography  # the homography from the table's pixels to that picture's
    placements: tuple[Placement, ...]  # lowest first
    absent: tuple[Placement, ...] = ()  # as they were last seen
    lost: frozenset[int] = frozenset()  # absent, but probably somewhere in the picture
    other_sides: Mapping[int, Face] = field(default_factory=dict)
    resting_hand: Mask | None = None  # one that has stayed so long that the rest is read round it

    @classmethod
    def of_picture(
        cls, table: EmptyTable, picture: Picture, in_frame: Mask, **rest: Any
    ) -> "Memory":
        """Two passes, since the light is measured around the pieces."""
        rest["view_relief"] = relief(picture)
        covered = cls(table, table.view(picture, in_frame, ~in_frame), **rest).covered
        return cls(table, table.view(picture, in_frame, covered).lean(), **rest)

    @cached_property
    def last_seen(self) -> dict[int, Placement]:
        return {placement.piece: placement for placement in (*self.placements, *self.absent)}

    @cached_property
    def scene(self) -> Scene:
        layers = tuple(Layer(placement, self.view) for placement in self.placements)
        return Scene(self.view, self.view.table_cost, layers)

    @cached_property
    def covered(self) -> Mask:
        return grown(self.scene.levels >= 0, 2)

    @cached_property
    def relief(self) -> Relief:
        """Drawn from the table wherever that shows, so that small bumps cannot add up unseen."""
        things = grown(self.view.things | self.covered[::2, ::2], 2)
        return np.where(things, self.view_relief, self.table.relief)


def on_the_table(picture: Picture, camera: Homography) -> tuple[Picture, Mask]:
    """A picture in the table's pixels, and which of those it shows."""
    everywhere = np.ones(picture.shape[:2], np.uint8)
    if np.array_equal(camera, np.eye(3)):
        return picture, everywhere.view(bool)
    in_frame = undo_bump(everywhere * 255, camera, cv2.BORDER_CONSTANT) == 255
    return undo_bump(picture, camera), in_frame
