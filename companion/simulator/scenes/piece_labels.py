"""The truth about a scene's pieces, in the camera's pixels."""

import math
from typing import NotRequired, TypedDict

import numpy as np

from companion.simulator.scenes.canvas import Canvas
from companion.simulator.scenes.geometry import Array, area_and_centroid
from companion.simulator.scenes.pieces import LaidPiece
from companion.simulator.scenes.scene import Scene

# One piece is under another from 3% of its area. Near that, either answer is right.
_SURELY_CLEAR, _SURELY_UNDER = 0.015, 0.05


class PieceLabel(TypedDict):
    id: int
    x: float
    y: float
    size: float  # square root of the area
    angle: float
    flipped: bool
    under: NotRequired[list[int]]  # left out where an overlap is borderline
    visible: float


def label_pieces(scene: Scene, set_up: Scene) -> list[PieceLabel]:
    """Angles and sides are relative to the set-up."""
    first = {piece.id: piece for piece in set_up.pieces}
    labels = []
    for piece in sorted(scene.pieces, key=lambda piece: piece.id):
        outline, *holes = (scene.camera.to_pixels(ring) for ring in piece.rings)
        area, (x, y) = area_and_centroid(outline, holes)
        start = first[piece.id]
        flipped = piece.flipped != start.flipped
        angle = piece.pose.angle + (start.pose.angle if flipped else -start.pose.angle)
        label: PieceLabel = {
            "id": piece.id,
            "x": round(x, 1),
            "y": round(y, 1),
            "size": round(math.sqrt(area), 1),
            "angle": round((angle + 180) % 360 - 180, 1),
            "flipped": flipped,
            "visible": round(1 - covered_share(piece, above(scene, piece)), 2),
        }
        shares = covers(scene, piece)
        if not any(_SURELY_CLEAR < share < _SURELY_UNDER for share in shares.values()):
            label["under"] = sorted(id_ for id_, share in shares.items() if share >= _SURELY_UNDER)
        labels.append(label)
    return labels


def above(scene: Scene, piece: LaidPiece) -> list[LaidPiece]:
    return scene.pieces[scene.pieces.index(piece) + 1 :]


def covers(scene: Scene, piece: LaidPiece) -> dict[int, float]:
    """For each piece that lies on this one, its id and the share that it covers."""
    shares = {other.id: covered_share(piece, [other]) for other in above(scene, piece)}
    return {id_: share for id_, share in shares.items() if share}


def covered_share(piece: LaidPiece, others: list[LaidPiece]) -> float:
    reach = piece.cutout.reach_mm
    near = [
        other
        for other in others
        if math.dist(other.pose.point, piece.pose.point) < reach + other.cutout.reach_mm
    ]
    if not near:
        return 0
    canvas = Canvas(2 * reach, 2 * reach, px_per_mm=2)

    def mask(of: LaidPiece) -> Array:
        return canvas.area(*(ring - piece.pose.point for ring in of.rings)) > 200

    own, hidden = mask(piece), np.logical_or.reduce([mask(other) for other in near])
    return float(np.count_nonzero(own & hidden) / np.count_nonzero(own))
