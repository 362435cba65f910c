"""A sheet of the pad and all that is on it, in millimetres from the sheet's centre."""

from dataclasses import dataclass, replace

from companion.simulator.scenes.canvas import Sprite
from companion.simulator.scenes.geometry import ORIGIN, Array, Pose
from companion.simulator.scenes.inking import Impression, Mark, draw_sheet
from companion.simulator.scenes.kit import StampKit


@dataclass(frozen=True)
class Sheet:
    kit: StampKit
    pose: Pose = ORIGIN
    impressions: tuple[Impression, ...] = ()
    marks: tuple[Mark, ...] = ()
    creases: tuple[Pose, ...] = ()  # each runs along its pose's x axis
    height_mm: float = 0.6  # paper never lies quite flat
    subject: str = "random"
    glyph: str | None = "?"  # the character that it shows: "?" if nobody has checked

    @property
    def corners(self) -> Array:
        """On the table, clockwise."""
        return self.pose.apply(self.kit.paper.outline)

    def stamped(self, *impressions: Impression) -> "Sheet":
        return replace(self, impressions=self.impressions + impressions)

    def sprite(self) -> Sprite:
        return draw_sheet(self.kit, self.impressions, self.marks, self.creases)
