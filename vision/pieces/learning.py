"""Learns the pieces from the set-up picture, where they lie apart."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.pieces.alignment import find_bump, relief, undo_bump
from vision.pieces.bare_table import table_around, table_by_colour, table_by_repeats
from vision.pieces.circle import PIECES, in_the_circle, is_round
from vision.pieces.colour import distance2, main_colours, to_picture
from vision.pieces.faces import MARGIN_PX, Face
from vision.pieces.hands import hands_among, strangers
from vision.pieces.masks import Blob, area_of, blobs, closed, grown, largest_part, opened, shrunk
from vision.pieces.placement import Placement
from vision.pieces.poses import rigid_pose
from vision.pieces.search import prepare
from vision.pieces.table import WORKING_PIXELS, Table, View
from vision.types import Array, Picture

SMALLEST_PIECE = 0.0011 * WORKING_PIXELS  # a square of 2 cm on a table of 60 by 45
LARGEST_PIECE = 0.08 * WORKING_PIXELS
MOST_PIECES = 12
STRIPE_PX = 4  # half the widest part of a print that may look like the table
NOISE_LEVELS = 14  # of 255: the blotches that JPEG leaves on a dark table
SMALLEST_HOLE = 0.06  # of the piece's area; a smaller one is a dot of the print


@dataclass(frozen=True)
class Lesson:
    table: Table
    placements: tuple[Placement, ...]  # clockwise from the top of the picture
    hand: bool


def learn(setup: Picture, empty: Picture | None) -> Lesson:
    """Both pictures are at the working size."""
    if empty is not None:
        return _against(_lined_up(empty, setup), setup, guessed=False)
    table = table_by_colour(setup)
    lesson = _against(table, setup, guessed=True)
    if not _is_full_circle(lesson) and table.bold_print is not None:
        # A piece may share the cloth's colours.
        second = _against(table_by_repeats(lesson.table.picture), setup, guessed=True)
        return second if _is_full_circle(second) else lesson
    return lesson


def _is_full_circle(lesson: Lesson) -> bool:
    centres = np.array([placement.centre for placement in lesson.placements])
    return len(centres) == PIECES and is_round(centres)


def _against(table: Table, setup: Picture, guessed: bool) -> Lesson:
    everywhere = np.ones(setup.shape[:2], bool)
    view = table.view(setup, everywhere, ~everywhere)
    view = table.view(setup, everywhere, grown(_things(view), 1))  # now lit by the table alone
    things = _things(view)

    inside = shrunk(np.pad(everywhere[1:-1, 1:-1], 1), 1)
    candidates = [
        thing
        for thing in blobs(things, SMALLEST_PIECE)
        if thing.area < LARGEST_PIECE and inside[thing.box].all()
    ]
    chosen = in_the_circle(candidates)
    arm = hands_among(strangers(view, things), everywhere) is not None
    hand = arm and (not guessed or len(chosen) < PIECES)
    if not chosen or len(chosen) > MOST_PIECES:
        return Lesson(table, (), hand)

    middle = np.mean([thing.centre for thing in chosen], axis=0)
    chosen.sort(key=lambda thing: -np.arctan2(*(thing.centre - middle)))
    covered = ~everywhere
    for thing in chosen:
        covered[thing.box] |= thing.mask
    if guessed:
        table = table_around(setup, covered)
    evenly_lit = table.view(setup, everywhere, grown(covered, 2)).colours
    pieces = (_cut_out(piece, thing, view, evenly_lit) for piece, thing in enumerate(chosen))
    return Lesson(table, tuple(pieces), hand)


def _lined_up(empty: Picture, setup: Picture) -> Table:
    seen = np.ones(setup.shape[:2], bool)
    bump = find_bump(relief(setup), relief(empty))
    if bump is None:
        return Table(empty, seen)
    seen = undo_bump(seen.view(np.uint8), bump, cv2.BORDER_CONSTANT).view(bool)
    return Table(np.where(seen[..., None], undo_bump(empty, bump), setup), seen)


def _things(view: View) -> Array:
    """Whatever is not the table, with the fragments of a print joined."""
    marked = np.zeros_like(view.in_frame)
    for fragment in blobs(view.table_cost > 0.6, least_area=8):
        marked[fragment.box] |= fragment.mask
    return opened(closed(marked, STRIPE_PX), 2)


def _cut_out(piece: int, thing: Blob, view: View, colours: Array) -> Placement:
    margin = MARGIN_PX + 2 * STRIPE_PX

    def around(image: Array) -> Array:
        size = (thing.mask.shape[1] + 2 * margin, thing.mask.shape[0] + 2 * margin)
        shift = np.array([[1.0, 0, -corner[0]], [0, 1, -corner[1]]])
        return cv2.warpAffine(image, shift, size, borderMode=cv2.BORDER_REPLICATE)

    corner = np.array([thing.box[1].start, thing.box[0].start]) - margin
    mask = _silhouette(
        np.pad(thing.mask, margin),
        around(view.excess),
        around(view.table_cost),
        around(view.colours),
    )
    trim = np.s_[2 * STRIPE_PX - 1 : 1 - 2 * STRIPE_PX, 2 * STRIPE_PX - 1 : 1 - 2 * STRIPE_PX]
    face = Face.cut_out(mask[trim].copy(), around(colours)[trim])
    prepare(face)
    return Placement(piece, face, False, rigid_pose(0, corner + 2 * STRIPE_PX - 1 + face.centre))


def _silhouette(rough: Array, excess: Array, table_cost: Array, colours: Array) -> Array:
    """The outline lies where half the piece's contrast is reached. Its shadow is left out."""
    levels = cv2.absdiff(to_picture(colours), to_picture(colours - excess))  # edges blur in levels
    contrast = np.linalg.norm(levels, axis=2)
    nearby = cv2.dilate(contrast, np.ones((3, 3), np.uint8))
    marked = (table_cost > 0.5) & (contrast > 0.5 * nearby) & grown(rough, 1)
    marked &= contrast > min(NOISE_LEVELS, 0.3 * float(np.quantile(contrast[rough], 0.8)))
    marked &= ~_shadow(marked, rough, excess, colours)
    mask = opened(closed(marked, 1), 1)
    joined = closed(marked, STRIPE_PX)
    if area_of(mask) < 0.9 * area_of(joined):  # part of the print is like table
        holes = opened(~rough & ~largest_part(~rough), 2)
        mask = opened(closed(marked, 2 * STRIPE_PX - 1) & ~holes, 1)
    mask = largest_part(mask)
    area = area_of(mask)
    if area < 0.3 * area_of(rough):
        return rough
    for hole in blobs(~mask):
        if hole.area < SMALLEST_HOLE * area:
            mask[hole.box] |= hole.mask
    return np.asarray(mask)


def _shadow(marked: Array, rough: Array, excess: Array, colours: Array) -> Array:
    """Pixels that look more like darkened table than like any colour in the piece's middle."""
    depth = cv2.distanceTransform(rough.view(np.uint8), cv2.DIST_L2, 3)
    middle = marked & (depth > 0.55 * depth.max())
    if not middle.any():
        return middle
    palette = main_colours(colours[middle], 3)
    unlike_piece = np.min([distance2(colours - c, 0.4, 0.2) for c in palette], axis=0)
    unlike_table = distance2(excess, 0.5, 0.2)
    grey = distance2(excess, np.inf, 0.2) < 1
    return np.asarray(grey & (excess[..., 0] < 0.15) & (unlike_table < unlike_piece))
