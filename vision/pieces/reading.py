"""Reads a sighting: which pieces moved, whether that was fair, and what to remember."""

from collections.abc import Iterator, Set
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.masks import area_of, blobs, closed, grown, opened, shrunk
from vision.pieces.arrangement import MISFIT, Arrangement, Layer, overlap
from vision.pieces.explaining import POOR, Explainer
from vision.pieces.faces import FACE_TOLERANCE, unlike_prints
from vision.pieces.memory import Memory
from vision.pieces.placement import Placement, Tone
from vision.pieces.placing import CLEAN_RIM, seen_face
from vision.pieces.results import FoulKind, PieceFoul
from vision.pieces.sighting import Sighting
from vision.table.alignment import relief
from vision.table.colour import nearest_distance2
from vision.table.hands import hands_in
from vision.types import Mask

# Shares of a piece's area.
REAL_CHANGE = 0.1  # that must look different, at its old and new places, for a move
HIDING_PLACE = 0.35  # a new, unexplained thing this large may be the piece
COVER = 0.8  # moved pieces this large may have been laid right over it
UNDER_A_HAND = 0.15  # with more hidden, a move is not judged until the piece shows
SURE_OVERLAP = 0.05  # with a piece that has stayed, to accuse anybody
STILL_CROSSING = 0.15  # of that overlap, which may change
FINGERTIP_PX = 80


@dataclass(frozen=True)
class PiecesReading:
    memory: Memory
    moved: tuple[int, ...]
    fouls: tuple[PieceFoul, ...]
    hand: Mask | None  # with one, the sighting must be read again around it
    lost_track: bool  # a piece has gone that no hand hides


def read(sighting: Sighting) -> PiecesReading:
    memory, hand = sighting.memory, sighting.hand
    scene = Explainer(sighting.unmoved(), memory.absent, memory.other_sides).explain()
    strange = (scene.costs > MISFIT) & sighting.changed
    at_the_edge = _pushed_to_the_edge(sighting, scene, strange) if hand is None else {}
    for sliver in at_the_edge.values():
        strange &= ~sliver
    new_hand = _hand(sighting, scene, strange) if hand is None else None

    # A move is judged only when the piece shows, against where it was last seen.
    under_hand = {x.piece for x in scene.layers if hand is not None and _is_under(hand, x)}
    movers = {layer.piece for layer in scene.layers if _has_moved(sighting, scene, layer)}
    scene, moved = scene.without(*movers & under_hand), movers - under_hand
    gone = [p for p in _gone(memory, scene) if p.piece not in at_the_edge]
    absent = {piece for piece in memory.last_seen if not scene.layer(piece)}
    lost = absent & {each.piece for each in memory.absent if each.piece in memory.hidden}
    if memory.had_hand and hand is None:  # the hand has left, and was not hiding these
        gone, lost = [*gone, *(memory.last_seen[piece] for piece in lost)], set()
    newly_lost = {
        placement.piece
        for placement in gone
        if hand is not None
        or _may_be_hidden(placement, scene, strange, moved)
        or _may_blend_in(placement, sighting)
    }
    lost |= newly_lost
    stayed = memory.last_seen.keys() - moved - absent
    drawn_out = memory.drawn_out | set(_drawn_out(sighting, scene, stayed))
    fouls = [PieceFoul(FoulKind.MISSING, placement.piece) for placement in gone if not newly_lost]
    fouls += _fouls(memory, scene, moved, drawn_out)
    after = replace(
        _remembered(sighting, scene, None if lost or hand is not None else strange),
        hidden=frozenset(lost | under_hand),
        drawn_out=drawn_out & lost,
        had_hand=hand is not None,
        unexplained=_unexplained(sighting, scene) if lost | under_hand else None,
    )
    all_moved = tuple(sorted((*moved, *at_the_edge)))
    return PiecesReading(
        after, all_moved, tuple(fouls), new_hand, bool(newly_lost) and hand is None
    )


def _unexplained(sighting: Sighting, scene: Arrangement) -> Mask:
    """With what was so before, and is now under a hand."""
    out_of_sight = sighting.memory.may_be_a_piece & ~sighting.view.in_frame
    return np.asarray(grown(opened(closed(scene.costs > MISFIT, 2), 1), 2) | out_of_sight)


def _gone(memory: Memory, scene: Arrangement) -> list[Placement]:
    return [placement for placement in memory.placements if not scene.layer(placement.piece)]


def _drawn_out(sighting: Sighting, now: Arrangement, stayed: Set[int]) -> Iterator[int]:
    """The pieces that have left from under another. A poor fit does not show where one lay."""
    before = sighting.memory.scene
    for old in (layer for layer in before.layers if layer.piece not in stayed):
        above = [
            x for x in before.layers if x.piece in stayed & {*before.lying_on(old, SURE_OVERLAP)}
        ]
        was_there = before.unshown_rim(old) < CLEAN_RIM
        if was_there and any(_was_over(sighting, now, x, old) for x in above):
            yield old.piece


def _was_over(sighting: Sighting, now: Arrangement, upper: Layer, lower: Layer) -> bool:
    """The order in a pile may have been guessed, so look where the two crossed. That showed the
    upper one's face then and now or, if the two are alike, it has not changed at all."""
    before, box = sighting.memory.scene, upper.box
    level = [layer.piece for layer in now.layers].index(upper.piece)
    crossing = overlap(upper, lower) & before.visible(upper) & (now.levels[box] == level)
    crossing &= sighting.view.in_frame[box]
    unlike_lower = replace(before, layers=(lower,)).costs_within(box) > MISFIT
    shows_upper = unlike_lower & (np.maximum(upper.cost, now.costs[box]) < MISFIT)
    is_same_face = now.layers[level].placement.face is upper.placement.face
    if is_same_face and 2 * area_of(crossing & shows_upper) > area_of(crossing):
        return True
    # Between pieces of one plain colour, all that goes is the line of a rim.
    lost_lines = sighting.memory.view.lines_not_in(sighting.view, box) & upper.footprint.plain
    changed = sighting.changed[box] | grown(lost_lines, 1)
    return area_of(crossing & changed) < STILL_CROSSING * area_of(crossing)


def _is_under(hand: Mask, layer: Layer) -> bool:
    return area_of(hand[layer.box] & layer.mask) > UNDER_A_HAND * layer.placement.face.area


def _pushed_to_the_edge(sighting: Sighting, scene: Arrangement, strange: Mask) -> dict[int, Mask]:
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


def _has_moved(sighting: Sighting, scene: Arrangement, layer: Layer) -> bool:
    """A pose that is merely corrected, or a hidden piece that shows where it was, is no move."""
    memory, changed = sighting.memory, sighting.changed
    differs = layer.placement.differs_from(memory.last_seen[layer.piece])
    if (old := memory.scene.layer(layer.piece)) is None:
        return differs or layer.piece not in memory.hidden
    # Where another piece lay higher, this one may only have been uncovered.
    was_bare = memory.scene.levels[layer.box] <= memory.scene.layers.index(old)
    came = scene.share(layer, changed[layer.box] & was_bare)
    return differs and memory.scene.share(old, changed[old.box]) + came > REAL_CHANGE


def _hand(sighting: Sighting, scene: Arrangement, strange: Mask) -> Mask | None:
    if area_of(opened(strange, 1)) < FINGERTIP_PX:
        return None
    pieces = scene.levels >= 0
    known = (pieces | sighting.occupied) & ~strange
    any_gone = bool(_gone(sighting.memory, scene))
    return hands_in(scene.view, known, pieces | sighting.memory.covered if any_gone else pieces)


def _may_be_hidden(piece: Placement, scene: Arrangement, strange: Mask, moved: Set[int]) -> bool:
    """Whether a piece that was not found could be under what has moved, or under a new thing."""
    movers = sum(layer.placement.face.area for layer in scene.layers if layer.piece in moved)
    things = blobs(opened(closed(strange, 2), 2), HIDING_PLACE * piece.face.area)
    return movers > COVER * piece.face.area or bool(things)


def _may_blend_in(piece: Placement, sighting: Sighting) -> bool:
    """On a pile or a table of its own colour, a piece shows only as a few new lines."""
    if piece.face.patterned:
        return False
    view, old = sighting.view, Layer(piece, sighting.view)
    lines = view.lines_not_in(sighting.memory.view) & view.in_frame
    lines[old.box] &= ~grown(old.mask, 2)
    if area_of(lines) < (least := len(piece.face.rim) / 4):
        return False
    colours = cv2.medianBlur(view.colours, 5)[lines]
    return area_of(nearest_distance2(colours, piece.face.palette, *FACE_TOLERANCE) < MISFIT) > least


def _fouls(
    memory: Memory, scene: Arrangement, moved: Set[int], drawn_out: Set[int]
) -> Iterator[PieceFoul]:
    """Nobody is accused over a piece that fits poorly, or over a mirrored outline alone."""
    for layer in scene.layers:
        if layer.piece not in moved or scene.misfit(layer) > POOR:
            continue
        last = memory.last_seen[layer.piece]
        is_turned = layer.placement.flipped != last.flipped and scene.shown(layer) > 0.3
        if is_turned and unlike_prints(seen_face(scene, layer).contrast, last.face.contrast):
            yield PieceFoul(FoulKind.FLIPPED, layer.piece)
        if layer.piece in drawn_out:
            yield PieceFoul(FoulKind.COVERED, layer.piece)


def _remembered(sighting: Sighting, scene: Arrangement, strange: Mask | None) -> Memory:
    """With no `strange`, a piece or a hand may be anywhere, so no more of the table is learnt."""
    memory, table = sighting.memory, sighting.memory.table
    other_sides, placements = dict(memory.other_sides), []
    for layer in scene.layers:
        placement, last = layer.placement, memory.last_seen[layer.piece]
        if placement.face.colours is None:
            placement = replace(placement, face=seen_face(scene, layer), tone=Tone())
        if placement.flipped != last.flipped:
            other_sides[layer.piece] = last.face
        placements.append(placement)
    if strange is not None:
        table = table.completed(sighting.view, (scene.levels >= 0) | (strange & ~memory.covered))
    absent = tuple(last for piece, last in memory.last_seen.items() if not scene.layer(piece))
    view = sighting.to_remember()
    detail = sighting.view_relief if sighting.hand is None else relief(view.picture)
    return Memory(
        table, view, detail, sighting.camera, tuple(placements), absent, other_sides=other_sides
    )
