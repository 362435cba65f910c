"""Where there is room for a sheet in the camera's view. Lengths are in millimetres."""

import math
from collections.abc import Iterable, Sequence
from random import Random

from companion.simulator.scenes import geometry
from companion.simulator.scenes.geometry import Point, Pose, hulls_meet
from companion.simulator.scenes.sheets import PaperSheet
from companion.simulator.virtual_table import box

_PITCH_MM = (118, 126)  # rows leave room for the sheets' numbers
_ASKEW = 2.5  # millimetres each way, and degrees
_CLEARANCE_MM = 8  # round a spot: a sheet that is laid askew takes up to 5 of them
_GRIDS = (
    [3, 3],
    [4, 4],
    [3, 3, 3],
    [4, 4, 4],
)  # spots in each row; the last fills the view


def usual_spots(count: int) -> list[Point]:
    """One or two centred rows."""
    return _rows([count] if count <= 3 else [math.ceil(count / 2), count // 2])


def full_grid() -> list[Point]:
    """As many as the camera can see, in reading order."""
    return _rows(_GRIDS[-1])


def free_spots(count: int, lying: Sequence[PaperSheet]) -> list[Point] | None:
    """That many on one grid, towards the players; None if no grid has room for them."""
    for grid in _GRIDS:
        free = [spot for spot in _rows(grid) if _is_free(spot, lying)]
        if len(free) >= count:
            return free[-count:]
    return None


def nearest_free_spot(wanted: Point, lying: Sequence[PaperSheet]) -> Point | None:
    free = (spot for grid in _GRIDS for spot in _rows(grid) if _is_free(spot, lying))
    return min(free, key=lambda spot: math.dist(spot, wanted), default=None)


def overlaps(sheet: PaperSheet, others: Iterable[PaperSheet]) -> bool:
    return any(hulls_meet(sheet.corners, other.corners) for other in others)


def askew(spot: Point, rng: Random) -> Pose:
    return Pose(*spot).shifted(*(rng.uniform(-_ASKEW, _ASKEW) for _ in range(3)))


def _is_free(spot: Point, lying: Sequence[PaperSheet]) -> bool:
    width, height = (side + 2 * _CLEARANCE_MM for side in box.KIT.paper.size_mm)
    room = Pose(*spot).apply(geometry.box(width, height))
    return not any(hulls_meet(room, sheet.corners) for sheet in lying)


def _rows(lengths: Sequence[int]) -> list[Point]:
    across, down = _PITCH_MM
    return [
        (across * (column - (length - 1) / 2), down * (row - (len(lengths) - 1) / 2))
        for row, length in enumerate(lengths)
        for column in range(length)
    ]


def seat_bearing(seat: int, players: int) -> float:
    """In degrees clockwise from the top. The first seat is at the bottom, by the visitor."""
    return (180 + 360 * seat / players) % 360
