"""Reads a sighting: which pieces moved, whether that was fair, and what to remember."""

from dataclasses import dataclass, replace

import numpy as np

from vision.masks import area_of, blobs, closed, grown, opened, shrunk
from vision.pieces.explaining import POOR, Explainer
from vision.pieces.faces import FACE_TOLERANCE, alike, unlike_prints
from vision.pieces.fitting import toned
from vision.pieces.memory import Memory
from vision.pieces.placement import Placement, Tone
from vision.pieces.placing import seen_face
from vision.pieces.results import FoulKind, PieceFoul
from vision.pieces.scene import MISFIT, Layer, Scene
from vision.pieces.sighting import Sighting
from vision.pieces.stacking import SURE_OVERLAP, lying_on
from vision.table.colour import nearest_distance2
from vision.table.hands import hands_in
from vision.types import Mask

# Shares of a piece's area.
REAL_CHANGE = 0.1  # that must look different, at its old and new places, for a move
WORSE_THEN = 0.03  # by which the new pose must fit the last picture worse than the old one did
HIDING_PLACE = 0.35  # a new, unexplained thing this large may be the piece
COVER = 0.8  # moved pieces this large may have been laid right over it
UNDER_A_HAND = 0.15  # with more hidden, a move is not judged until the piece shows
FINGERTIP_PX = 80
FAINT_LINES = 0.06  # new lines on a piece of its colour, which may be its rim


@dataclass(frozen=True)
class Outcome:
    """With a hand or a lost piece, the rest is what to believe if that will not go away."""

    memory: Memory
    moved: tuple[int, ...]
    fouls: tuple[PieceFoul, ...]
    hand: Mask | None  # one that is new or has stirred
    lost_track: bool


def read(sighting: Sighting, arm: Mask | None = None) -> Outcome:
    """`arm` is a hand that has been found already."""
    memory = sighting.memory
    hand = sighting.resting_hand() if arm is None else arm
    scene = Explainer(sighting.unmoved(hand), memory.absent, memory.other_sides).explain()
    strange = (scene.costs > MISFIT) & sighting.changed
    at_the_edge = _pushed_to_the_edge(sighting, scene, strange)
    for sliver in at_the_edge.values():
        strange &= ~sliver
    new_hand = _hand(sighting, scene, strange) if arm is None else arm
    hand = hand if new_hand is None else new_hand

    movers = [layer for layer in scene.layers if _has_moved(sighting, scene, layer)]
    if hand is not None:
        scene = scene.without(*(layer.piece for layer in movers if is_under(hand, layer)))
    moved = tuple(layer.piece for layer in movers if scene.layer(layer.piece))
    gone = [p for p in _gone(memory, scene) if p.piece not in at_the_edge]
    lost = {
        placement.piece
        for placement in gone
        if hand is not None or _may_be_hidden(placement, sighting, scene, strange, moved)
    }
    lost_track = bool(lost) and hand is None
    fouls = () if lost_track else _fouls(memory, scene, moved, [] if lost else gone)
    after = _remembered(sighting, scene, lost, strange, hand)
    moved = tuple(sorted((*moved, *at_the_edge)))
    return Outcome(after, moved, fouls, new_hand, lost_track)


def _gone(memory: Memory, scene: Scene) -> list[Placement]:
    return [placement for placement in memory.placements if not scene.layer(placement.piece)]


def is_under(hand: Mask, layer: Layer) -> bool:
    return area_of(hand[layer.box] & layer.mask) > UNDER_A_HAND * layer.placement.face.area


def _pushed_to_the_edge(sighting: Sighting, scene: Scene, strange: Mask) -> dict[int, Mask]:
    """For each piece that was not found, any part of it that shows at the picture's edge."""
    slivers: dict[int, Mask] = {}
    if not (gone := _gone(sighting.memory, scene)):
        return slivers
    edge = ~shrunk(np.pad(sighting.view.in_frame[1:-1, 1:-1], 1), 2)
    for thing in blobs(opened(closed(strange, 2), 1), FINGERTIP_PX / 2):
        colours = sighting.view.colours[thing.box][thing.mask]
        for placement in gone if edge[thing.box][thing.mask].any() else ():
            unlike = nearest_distance2(colours, placement.face.palette, *FACE_TOLERANCE)
            if thing.area < placement.face.area and np.median(unlike) < MISFIT:
                sliver = np.zeros_like(strange)
                sliver[thing.box] = thing.mask
                slivers[placement.piece] = grown(sliver, 2)
                gone.remove(placement)
                break
    return slivers


def _has_moved(sighting: Sighting, scene: Scene, layer: Layer) -> bool:
    """A pose that is merely corrected, or a lost piece that is found where it was, is no move."""
    then, placement = sighting.memory.scene, layer.placement
    old = then.layer(layer.piece)
    if old is None:
        last = sighting.memory.last_seen[layer.piece]
        return layer.piece not in sighting.memory.lost or placement.differs_from(last)
    if not placement.differs_from(old.placement):
        return False
    changed = sighting.changed
    if then.share(old, changed[old.box]) + scene.share(layer, changed[layer.box]) < REAL_CHANGE:
        return False
    far = np.linalg.norm(placement.centre - old.placement.centre) > placement.face.radius
    if far or placement.flipped != old.placement.flipped:
        return True
    backdated = Layer(placement, then.view)
    backdated = toned(backdated, then.levels[backdated.box] == then.layers.index(old))
    return then.replacing(backdated).cost > then.cost + WORSE_THEN * placement.face.area


def _hand(sighting: Sighting, scene: Scene, strange: Mask) -> Mask | None:
    if area_of(opened(strange, 1)) < FINGERTIP_PX:
        return None
    pieces = scene.levels >= 0
    known = (pieces | sighting.occupied) & ~strange
    any_gone = bool(_gone(sighting.memory, scene))
    return hands_in(scene.view, known, pieces | sighting.memory.covered if any_gone else pieces)


def _may_be_hidden(
    piece: Placement, sighting: Sighting, scene: Scene, strange: Mask, moved: tuple[int, ...]
) -> bool:
    """Whether a piece that was not found could still be on the table."""
    area = piece.face.area
    movers = [layer.placement.face.area for layer in scene.layers if layer.piece in moved]
    if sum(movers) > COVER * area or blobs(opened(closed(strange, 2), 2), HIDING_PLACE * area):
        return True
    # On a piece of its own colour, it shows only as faint new lines.
    lines = sighting.new_detail()
    lines[Layer(piece, scene.view).box] = False
    on_its_like = sum(
        area_of(lines[layer.box] & shrunk(layer.mask, 5) & scene.on_top(layer))
        for layer in scene.layers
        if alike(layer.placement.face, piece.face)
    )
    return on_its_like > FAINT_LINES * area


def _fouls(
    memory: Memory, scene: Scene, moved: tuple[int, ...], gone: list[Placement]
) -> tuple[PieceFoul, ...]:
    """Nobody is accused over a piece that fits poorly."""
    fouls = [PieceFoul(FoulKind.MISSING, placement.piece) for placement in gone]
    stayed = {layer.piece for layer in scene.layers} - set(moved)
    for layer in scene.layers:
        if layer.piece not in moved or scene.misfit(layer) > POOR:
            continue
        if _turned_over(scene, layer, memory.last_seen[layer.piece]):
            fouls.append(PieceFoul(FoulKind.FLIPPED, layer.piece))
        old = memory.scene.layer(layer.piece)
        if old and stayed.intersection(lying_on(memory.scene, old, SURE_OVERLAP)):
            fouls.append(PieceFoul(FoulKind.COVERED, layer.piece))
    return tuple(fouls)


def _turned_over(scene: Scene, layer: Layer, last: Placement) -> bool:
    """A mirrored outline alone accuses nobody: the print must have come or gone."""
    if layer.placement.flipped == last.flipped or scene.shown(layer) < 0.3:
        return False
    return unlike_prints(seen_face(scene, layer).contrast, last.face.contrast)


def _remembered(
    sighting: Sighting, scene: Scene, lost: set[int], strange: Mask, hand: Mask | None
) -> Memory:
    memory = sighting.memory
    other_sides, placements = dict(memory.other_sides), []
    for layer in scene.layers:
        placement, last = layer.placement, memory.last_seen[layer.piece]
        if placement.face.colours is None:
            placement = replace(placement, face=seen_face(scene, layer), tone=Tone())
        if placement.flipped != last.flipped:
            other_sides[layer.piece] = last.face
        placements.append(placement)

    found = {layer.piece for layer in scene.layers}
    all_lost = frozenset((memory.lost | lost) - found)
    table = memory.table
    if not all_lost and hand is None:  # or the piece or the hand might be learnt as table
        table = table.completed(sighting.view, (scene.levels >= 0) | (strange & ~memory.covered))
    absent = tuple(last for piece, last in memory.last_seen.items() if piece not in found)
    view, relief, camera = sighting.view.lean(), sighting.view_relief, sighting.camera
    return Memory(
        table, view, relief, camera, tuple(placements), absent, all_lost, other_sides, hand
    )
