"""Everything that the tracker carries from one picture to the next."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import Any

import numpy as np

from vision.masks import area_of, grown
from vision.pieces.arrangement import Arrangement, Layer
from vision.pieces.faces import Face
from vision.pieces.placement import Placement
from vision.table.alignment import Relief, relief
from vision.table.empty import EmptyTable, TableView
from vision.types import Homography, Mask, Picture

IN_VIEW = 0.7  # of a piece's area


class Visibility(Enum):
    SEEN = auto()
    HIDDEN = auto()  # probably in the picture, under a hand or something else
    OUT_OF_VIEW = auto()  # wholly or largely outside the picture


@dataclass(frozen=True)
class Memory:
    """Poses and pictures are in the table's pixels: the set-up picture's, at the working size."""

    table: EmptyTable
    view: TableView  # each part of the table as it was last seen. It never shows a hand
    view_relief: Relief
    camera: Homography  # the homography from the table's pixels to the last picture's
    placements: tuple[Placement, ...]  # lowest first
    absent: tuple[Placement, ...] = ()  # they have left the places where they were last seen
    hidden: frozenset[int] = frozenset()  # absent or not
    drawn_out: frozenset[int] = frozenset()  # absent, and from under a piece that stayed
    had_hand: bool = False  # the last picture was read around one
    # What has appeared since a piece was hidden, and so may be that piece. It is not saved.
    unexplained: Mask | None = None
    other_sides: Mapping[int, Face] = field(default_factory=dict)

    @classmethod
    def of_picture(
        cls, table: EmptyTable, picture: Picture, in_frame: Mask, **rest: Any
    ) -> "Memory":
        """Two passes, since the light is measured around the pieces."""
        covered = cls(
            table, table.view(picture, in_frame, ~in_frame), relief(picture), **rest
        ).covered
        view = table.view(picture, in_frame, covered).lean()
        return cls(table, view, relief(view.picture), **rest)

    @cached_property
    def last_seen(self) -> dict[int, Placement]:
        return {placement.piece: placement for placement in (*self.placements, *self.absent)}

    @property
    def may_be_a_piece(self) -> Mask:
        """Where a hidden piece may show already. After a restart, that is anywhere."""
        anywhere = np.full(self.covered.shape, bool(self.hidden))
        return anywhere if self.unexplained is None else self.unexplained

    def visibility(self, piece: int) -> Visibility:
        if piece in self.hidden:
            return Visibility.HIDDEN
        layer = self.scene.layer(piece)
        shown = area_of(layer.mask & self.view.in_frame[layer.box]) if layer else 0
        is_seen = shown > IN_VIEW * self.last_seen[piece].face.area
        return Visibility.SEEN if is_seen else Visibility.OUT_OF_VIEW

    @cached_property
    def scene(self) -> Arrangement:
        layers = tuple(Layer(placement, self.view) for placement in self.placements)
        return Arrangement(self.view, self.view.table_cost, layers)

    @cached_property
    def covered(self) -> Mask:
        return grown(self.scene.levels >= 0, 2)

    @cached_property
    def relief(self) -> Relief:
        """Drawn from the table wherever that shows, so that small bumps cannot add up unseen."""
        things = grown(self.view.things | self.covered[::2, ::2], 2)
        return np.where(things, self.view_relief, self.table.relief)
