"""What players do to Shape it's pieces. Each move edits the scene and returns the piece's id.

A move that the table does not allow at the moment changes nothing, and returns None.
"""

import math
from collections.abc import Collection
from dataclasses import replace
from random import Random
from typing import Literal, TypeAlias

from companion.simulator.scenes import figures
from companion.simulator.scenes.generate.surroundings import is_clear, spot_in_view
from companion.simulator.scenes.geometry import Pose, area_and_centroid, polar
from companion.simulator.scenes.piece_labels import above, covered_share, covers
from companion.simulator.scenes.pieces import Cutout, LaidPiece
from companion.simulator.scenes.scene import Scene

Landing: TypeAlias = Literal["apart", "beside", "onto", "pile"]

CLEAR_MM = 25  # pieces this far apart belong to no common figure
_TRIES = 80
_COVERED_BY_LANDING = {"onto": (0.08, 0.6), "pile": (0.6, 0.95)}
_PLAINLY_MOVED = 0.8  # the most of a piece that may still lie where it lay


def opening_circle(rng: Random, scene: Scene, cutouts: list[Cutout], flipped: bool = False) -> None:
    """Lay the pieces apart, in a circle as wide as the camera sees. Ids follow `cutouts`."""
    scene.pieces = []
    for _ in range(_TRIES):
        start = rng.uniform(0, 360)
        for place, id_ in enumerate(rng.sample(range(len(cutouts)), len(cutouts))):
            for _ in range(_TRIES):
                bearing = start + 360 * place / len(cutouts) + rng.gauss(0, 3)
                spot = polar(min(scene.camera.view_mm) * rng.uniform(0.31, 0.38), bearing)
                pose = scene.camera.aim.shifted(*spot, rng.uniform(0, 360))
                piece = LaidPiece(id_, cutouts[id_], pose, flipped)
                if _has_room(scene, piece) and is_clear(scene, piece.rings[0], 12):
                    scene.lay(piece)
                    break
        if len(scene.pieces) == len(cutouts):
            return
        scene.pieces = []
    raise ValueError("The pieces do not fit in a circle under this camera. Raise it.")


def free_pieces(scene: Scene) -> list[LaidPiece]:
    """Those that nothing lies on."""
    return [piece for piece in scene.pieces if not covers(scene, piece)]


def move(rng: Random, scene: Scene, landing: Landing, spare: Collection[int] = ()) -> int | None:
    """A fair move, of any piece but those whose ids are to be spared."""
    movable = [piece for piece in free_pieces(scene) if piece.id not in spare]
    return put(rng, scene, rng.choice(movable), landing) if movable else None


def put(rng: Random, scene: Scene, piece: LaidPiece, landing: Landing) -> int | None:
    """Lay this piece somewhere new, whether or not it is on the table now."""
    others = [other for other in scene.pieces if other.id != piece.id]
    for _ in range(_TRIES):
        target = min(rng.sample(others, min(3, len(others))), key=_distance_from_middle)
        laid = replace(piece, pose=_landing_pose(rng, scene, piece, target, landing))
        if landing == "beside":
            laid = pushed_against(laid, target, others)
        if not _has_room(scene, laid) or covered_share(laid, [piece]) > _PLAINLY_MOVED:
            continue
        if landing in _COVERED_BY_LANDING:
            least, most = _COVERED_BY_LANDING[landing]
            fits = least < covered_share(target, [*above(scene, target), laid]) < most
            fits = fits and covered_share(target, [laid]) > 0.08
        else:
            fits = not covered_share(laid, others)
        if fits:
            scene.lay(laid)
            return piece.id
    return None


def adjust(rng: Random, scene: Scene, turn: bool) -> int | None:
    """Turn a piece on the spot, or slide it a little: a small move, but more than a nudge."""
    for _ in range(_TRIES):
        piece = rng.choice(free_pieces(scene))
        slide = polar(0 if turn else _size_mm(piece) * rng.uniform(0.2, 0.5), rng.uniform(0, 360))
        angle = rng.choice((-1, 1)) * rng.uniform(20, 160) if turn else rng.gauss(0, 4)
        laid = replace(piece, pose=piece.pose.shifted(*slide, angle))
        if _has_room(scene, laid) and covered_share(laid, [piece]) < _PLAINLY_MOVED:
            scene.lay(laid)
            return piece.id
    return None


def flip(rng: Random, scene: Scene, piece: LaidPiece) -> int | None:
    """Turn a piece over, where it lies or on its way elsewhere."""
    turned = replace(piece, flipped=not piece.flipped, pose=piece.pose.shifted(2, -1))
    if rng.random() < 0.5 and _has_room(scene, turned):
        scene.lay(turned)
        return piece.id
    return put(rng, scene, turned, rng.choice(("apart", "beside", "onto")))


def move_covered(rng: Random, scene: Scene) -> int | None:
    """Move a piece that plainly lies under another: right out, or a little way."""
    pinned = [
        piece
        for piece in scene.pieces
        if max(covers(scene, piece).values(), default=0) > 0.1
        and covered_share(piece, above(scene, piece)) < 0.75
    ]
    if not pinned:
        return None
    piece = rng.choice(pinned)
    slide = polar(_size_mm(piece) * rng.uniform(0.35, 0.7), rng.uniform(0, 360))
    slid = replace(piece, pose=piece.pose.shifted(*slide, rng.gauss(0, 10)))
    shows = covered_share(slid, above(scene, piece)) < 0.6
    plainly_moved = covered_share(slid, [piece]) < _PLAINLY_MOVED
    if rng.random() < 0.4 and shows and plainly_moved and _has_room(scene, slid):
        scene.slide(piece, slid.pose)
        return piece.id
    return put(rng, scene, piece, "apart")


def form_figure(rng: Random, scene: Scene, lettered: bool) -> tuple[str, list[int]] | None:
    """Make a picture or a character of up to four free pieces, well clear of the rest.

    Returns its name, and the ids of its pieces.
    """
    free = list({piece.cutout: piece for piece in free_pieces(scene)}.values())  # no two alike
    free = [piece for piece in free if piece.cutout.name != "tag"]  # it would be used as a ring
    kit = figures.piece_kit([piece.cutout.rings(piece.flipped) for piece in free])
    draw = figures.character if lettered else figures.honest_picture
    figure = draw(kit, rng, most=4) if len(free) > 1 else None
    if figure is None or len(figure.placements) < 2:
        return None
    chosen = [free[placed.index] for placed in figure.placements]
    poses = [Pose(placed.x, placed.y, placed.angle) for placed in figure.placements]
    rest = replace(scene, pieces=[piece for piece in scene.pieces if piece not in chosen])
    for _ in range(_TRIES):
        whole = Pose(*spot_in_view(rng, scene.camera, 0.6), rng.uniform(0, 360))
        laid = [replace(p, pose=whole.carrying(at)) for p, at in zip(chosen, poses, strict=True)]
        clear = all(_has_room(scene, p) and is_clear(rest, p.rings[0], CLEAR_MM) for p in laid)
        if clear and all(covered_share(piece, chosen) < _PLAINLY_MOVED for piece in laid):
            scene.pieces = rest.pieces + laid
            return figure.name, [piece.id for piece in laid]
    return None


def nudge(rng: Random, scene: Scene, piece: LaidPiece) -> None:
    """Less than the twentieth of its size, and the 2 degrees, that make a move."""
    slide = polar(_size_mm(piece) * rng.uniform(0.005, 0.035), rng.uniform(0, 360))
    scene.slide(piece, piece.pose.shifted(*slide, rng.uniform(-1.4, 1.4)))


def _landing_pose(
    rng: Random, scene: Scene, piece: LaidPiece, target: LaidPiece, landing: Landing
) -> Pose:
    angle = rng.uniform(0, 360)
    if landing == "apart":
        return Pose(*spot_in_view(rng, scene.camera, 0.6), angle)
    span = piece.cutout.reach_mm + target.cutout.reach_mm
    distance = (
        span * {"beside": 1, "onto": rng.uniform(0.15, 0.7), "pile": rng.random() / 5}[landing]
    )
    return target.pose.shifted(*polar(distance, rng.uniform(0, 360)), angle)


def pushed_against(piece: LaidPiece, target: LaidPiece, others: list[LaidPiece]) -> LaidPiece:
    """Slide the piece towards the target until it touches something."""
    towards = math.degrees(math.atan2(target.pose.y - piece.pose.y, target.pose.x - piece.pose.x))
    for step_mm in (8, 2, 0.5):
        while math.dist(piece.pose.point, target.pose.point) > step_mm:
            further = replace(piece, pose=piece.pose.shifted(*polar(step_mm, towards)))
            if covered_share(further, others):
                break
            piece = further
    return piece


def _has_room(scene: Scene, piece: LaidPiece) -> bool:
    """In full view even after a bump, on the table, and clear of cards and tokens."""
    in_view = scene.camera.sees(piece.rings[0], margin_px=10 * scene.camera.px_per_mm)
    return in_view and is_clear(replace(scene, pieces=[]), piece.rings[0], 8)


def _distance_from_middle(piece: LaidPiece) -> float:
    return math.hypot(*piece.pose.point)


def _size_mm(piece: LaidPiece) -> float:
    return math.sqrt(area_and_centroid(piece.cutout.outline, piece.cutout.holes)[0])
