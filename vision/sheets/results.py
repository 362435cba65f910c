"""What a reading of sheets says. Coordinates are pixels of the picture that was read."""

from dataclasses import dataclass, field
from enum import StrEnum

import cv2
import numpy as np

from vision.sheets.fingerprint import Fingerprint
from vision.sheets.placed_stamps import PlacedStamp
from vision.table.problems import Problem
from vision.types import Outline


class Stamp(StrEnum):
    CIRCLE = "circle"
    SQUARE = "square"
    TRIANGLE = "triangle"
    RECTANGLE = "rectangle"


class Ink(StrEnum):
    RED = "red"
    BLUE = "blue"
    GREEN = "green"
    YELLOW = "yellow"


class SheetFoul(StrEnum):
    WRONG_INK = "wrong-ink"
    SMEAR = "smear"
    FOREIGN_MARK = "foreign-mark"


@dataclass(frozen=True)
class Impression:
    stamp: Stamp
    ink: Ink
    x: float  # the centroid
    y: float
    outline: Outline  # the whole stamp's outer edge, even where it left the paper

    @property
    def placed(self) -> PlacedStamp:
        area = cv2.contourArea(np.array(self.outline, np.float32))
        return PlacedStamp(str(self.stamp), self.x, self.y, area**0.5)


@dataclass(frozen=True)
class Sheet:
    corners: Outline  # the paper's own four, clockwise
    impressions: tuple[Impression, ...]
    least_count: int  # the count that could be called: there are very likely at least so many
    likely_count: int  # it more likely than not has at least so many, counting ink left unexplained
    sure: bool
    fouls: tuple[SheetFoul, ...] = ()
    too_many: bool = False
    whole: bool = True  # False where the frame cuts it: such a sheet is never sure
    covered: bool = False  # something lies on it that could hide an impression
    count_probability: float = 1.0  # that the count is exact; 0 where part was not read
    foul_probabilities: tuple[tuple[SheetFoul, float], ...] = ()  # of each foul, flagged or not
    fingerprint: Fingerprint | None = field(default=None, compare=False)  # None if it is blank

    @property
    def count(self) -> int:
        return len(self.impressions)

    @property
    def is_all_seen(self) -> bool:
        return self.whole and not self.covered


@dataclass(frozen=True)
class SheetsReading:
    sheets: tuple[Sheet, ...] = ()
    problem: Problem | None = None
    drifted: tuple[Ink, ...] = ()  # in a game, inks that have changed too much to be followed
