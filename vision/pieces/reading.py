"""Reads one picture against the memory of the last: what moved, and whether that was fair."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from vision.pieces.alignment import find_bump, relief
from vision.pieces.explaining import Explainer
from vision.pieces.hands import hands_among, strangers
from vision.pieces.masks import blobs, closed, grown, opened
from vision.pieces.memory import Memory, on_the_table
from vision.pieces.placing import seen_face
from vision.pieces.results import FoulKind, PieceFoul
from vision.pieces.scene import MISFIT, Layer, Placement, Scene, Tone
from vision.pieces.stacking import SURE_OVERLAP, lying_on
from vision.pieces.table import CHANGED, View, change_between
from vision.problems import Problem
from vision.types import Array, Picture


REAL_CHANGE = 0.1  # share of a moved piece's old and new places that must look different
HIDING_PLACE = 0.35  # share of a piece's area: a new, unexplained thing this large may be it


@dataclass(frozen=True)
class Reading:
    """With a `problem`, the rest is what to believe if the problem will not go away."""

    memory: Memory
    moved: tuple[int, ...] = ()
    fouls: tuple[PieceFoul, ...] = ()
    problem: Problem | None = None
    in_the_way: bool = False  # whether the problem hides a piece
    obstacle: Array | None = None


def read(memory: Memory, picture: Picture) -> Reading:
    view, camera = _lined_up(memory, picture)
    change = change_between(memory.view, view, memory.table)
    changed = change > CHANGED
    # Cards and tokens that have not stirred need no explaining, unless a piece is lost among them.
    stale = ~memory.covered & memory.view.in_frame & (not memory.lost)
    bare_cost = np.where(stale, np.minimum(view.table_cost, change), view.table_cost)
    before = Scene(view, bare_cost, tuple(_unmoved(memory, view, change)))
    scene = Explainer(before, memory.absent, memory.other_sides).explain()

    strange = (scene.costs > MISFIT) & changed
    gone = [placement for placement in memory.placements if not scene.layer(placement.piece)]
    obscured = strange & (scene.levels >= 0)
    things = strangers(view, strange, _blotted_out(scene))
    hand = hands_among(things, view.in_frame, (scene.levels >= 0) | (memory.covered & bool(gone)))
    moved = _moved(memory, scene, changed)
    lost = {p.piece for p in gone if hand is not None or _may_be_hidden(p, scene, strange, moved)}
    found = {layer.piece for layer in scene.layers}

    other_sides = dict(memory.other_sides)
    last = {placement.piece: placement for placement in (*memory.placements, *memory.absent)}
    placements = []
    for layer in scene.layers:
        placement = layer.placement
        if placement.face.colours is None:
            placement = replace(placement, face=seen_face(scene, layer), tone=Tone())
        if placement.flipped != last[layer.piece].flipped:
            other_sides[layer.piece] = last[layer.piece].face
        placements.append(placement)
    after = Memory(
        memory.table
        if gone
        else memory.table.completed(
            view, (scene.levels >= 0) | grown(strange, 0) & ~memory.covered
        ),
        view,
        camera,
        tuple(placements),
        tuple(placement for piece, placement in last.items() if piece not in found),
        frozenset((memory.lost | lost) - found),
        other_sides,
    )
    if hand is not None:
        return Reading(
            after, moved, (), Problem.HAND, bool(gone) or bool(obscured[hand].any()), hand
        )
    if lost:
        return Reading(after, moved, (), Problem.LOST_TRACK)
    return Reading(after, moved, _fouls(memory, scene, moved, gone))


def _lined_up(memory: Memory, picture: Picture) -> tuple[View, Array]:
    camera = memory.camera
    aligned, in_frame = on_the_table(picture, camera)
    landmarks = [placement.centre for placement in memory.placements]
    if (bump := find_bump(memory.relief, relief(aligned), landmarks)) is not None:
        camera = camera @ bump
        aligned, in_frame = on_the_table(picture, camera)
    return memory.table.view(aligned, in_frame, memory.covered), camera


def _unmoved(memory: Memory, view: View, change: Array) -> Iterator[Layer]:
    """The last layers over the new picture. What has not changed is as well explained as it was."""
    for level, old in enumerate(memory.scene.layers):
        showed = memory.scene.levels[old.box] == level
        yield Layer(old.placement, view, np.where(showed, change[old.box], np.float32("nan")))


def _blotted_out(scene: Scene) -> Array:
    """Where a piece can no longer be made out: what lies there is no shadow."""
    blotted = np.zeros_like(scene.view.in_frame)
    for layer in scene.layers:
        if layer.changed.any() and scene.shown(layer) > 0.3 and scene.misfit(layer) > 0.6:
            blotted[layer.box] |= layer.mask
    return blotted


def _moved(memory: Memory, scene: Scene, changed: Array) -> tuple[int, ...]:
    """A pose that is only corrected, where the picture is as it was, is no move."""
    moved = []
    for layer in scene.layers:
        old = memory.scene.layer(layer.piece)
        if old is None:
            if layer.piece not in memory.lost:
                moved.append(layer.piece)
        elif layer.placement.differs_from(old.placement) and (
            memory.scene.share(old, changed[old.box]) + scene.share(layer, changed[layer.box])
            > REAL_CHANGE
        ):
            moved.append(layer.piece)
    return tuple(sorted(moved))


def _may_be_hidden(piece: Placement, scene: Scene, strange: Array, moved: tuple[int, ...]) -> bool:
    least = HIDING_PLACE * piece.face.area
    if any(
        x.piece in moved and x.placement.face.area > 0.8 * piece.face.area for x in scene.layers
    ):
        return True
    return bool(blobs(opened(closed(strange, 2), 2), least))


def _fouls(
    memory: Memory, scene: Scene, moved: tuple[int, ...], gone: list[Placement]
) -> tuple[PieceFoul, ...]:
    fouls = [PieceFoul(FoulKind.MISSING, placement.piece) for placement in gone]
    last = {placement.piece: placement for placement in (*memory.placements, *memory.absent)}
    stayed = {layer.piece for layer in scene.layers} - set(moved)
    for layer in scene.layers:
        if layer.piece not in moved:
            continue
        if layer.placement.flipped != last[layer.piece].flipped:
            fouls.append(PieceFoul(FoulKind.FLIPPED, layer.piece))
        old = memory.scene.layer(layer.piece)
        if old and stayed.intersection(lying_on(memory.scene, old, SURE_OVERLAP)):
            fouls.append(PieceFoul(FoulKind.COVERED, layer.piece))
    return tuple(fouls)
