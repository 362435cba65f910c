"""How the players of a watched game of Shape it make one of the words on the cards."""

from dataclasses import replace
from random import Random

from companion.simulator.scenes import figures
from companion.simulator.scenes.generate import moves
from companion.simulator.scenes.generate.surroundings import is_clear, spot_in_view
from companion.simulator.scenes.geometry import Pose
from companion.simulator.scenes.pieces import LaidPiece
from companion.simulator.scenes.scene import Scene
from companion.simulator.virtual_table import box

_TRIES = 40
_EDGE_MM = 12
_APART_MM = 8  # from the pieces that are no part of the figure


def plan_moves(scene: Scene, cards: tuple[str, ...], most: int, rng: Random) -> list[LaidPiece]:
    """Fair moves, in order. If no card can be made, one piece is pushed against another."""
    free = moves.free_pieces(scene)
    kit = figures.piece_kit([piece.cutout.rings(piece.flipped) for piece in free])
    pictures = [box.picture_of(word, kit, rng) for word in cards]
    for picture in sorted((p for p in pictures if 0 < len(p) <= most), key=len, reverse=True):
        for _ in range(_TRIES):
            whole = Pose(*spot_in_view(rng, scene.camera, 0.6))
            plan = [
                replace(free[at.index], pose=whole.carrying(Pose(at.x, at.y, at.angle)))
                for at in picture
            ]
            if _is_fair(scene, plan):
                return plan
    after = scene.copy()
    return [] if moves.move(rng, after, "beside") is None else after.pieces[-1:]


def _is_fair(scene: Scene, plan: list[LaidPiece]) -> bool:
    """Each piece lands in view, and clear of all that have not moved before it."""
    for place, piece in enumerate(plan):
        moved = {earlier.id for earlier in plan[: place + 1]}
        rest = replace(scene, pieces=[other for other in scene.pieces if other.id not in moved])
        in_view = scene.camera.sees(piece.rings[0], _EDGE_MM * scene.camera.px_per_mm)
        if not (in_view and is_clear(rest, piece.rings[0], _APART_MM)):
            return False
    return True
