"""Cuts one piece out of the set-up picture, to the pixel."""

import cv2
import numpy as np

from vision.masks import Blob, area_of, blobs, closed, grown, largest_part, opened
from vision.pieces.faces import MARGIN_PX, Face
from vision.pieces.placement import Placement
from vision.pieces.poses import rigid_pose
from vision.pieces.search import prepare
from vision.table.colour import distance2, main_colours, to_picture
from vision.table.empty import TableView
from vision.types import Colours, Image, Mask, Plane

STRIPE_PX = 4  # half the widest part of a print that may look like the table
JOIN_PX = 7  # smooths the notches that such parts leave in the outline
SOLID = 0.9  # share of a piece that is unlike the table, above which nothing needs joining
NOISE_LEVELS = 14  # of 255: the blotches that JPEG leaves on a dark table
SMALLEST_HOLE = 0.06  # of the piece's area; a smaller one is a dot of the print
MIDDLE = 0.55  # of the greatest depth inside a piece: no shadow reaches so far in
ON_A_PIECE = (0.4, 0.2)  # how far brightness and hue stray from a piece's main colours
IN_SHADOW = (0.5, 0.2)  # and from the table's, in a piece's shadow
PALE_EDGE = 0.15  # bare cardboard may be this much brighter than the table


def cut_out(piece: int, thing: Blob, view: TableView, colours: Colours) -> Placement:
    """`colours` is the evenly lit picture from which the face is taken."""
    margin = MARGIN_PX + 1 + JOIN_PX

    def around(image: Image) -> Image:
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
    trim = np.s_[JOIN_PX:-JOIN_PX, JOIN_PX:-JOIN_PX]
    table = around(view.table.colours * view.table.seen[..., None])  # a guess may hold the print
    face = Face.cut_out(
        mask[trim].copy(),
        around(colours)[trim],
        mask[trim],
        table[trim],
        view.dapple,
    )
    prepare(face)
    return Placement(piece, face, False, rigid_pose(0, corner + JOIN_PX + face.centre))


def _silhouette(rough: Mask, excess: Colours, table_cost: Plane, colours: Colours) -> Mask:
    """The outline lies where half the piece's contrast is reached. Its shadow is left out."""
    levels = cv2.absdiff(to_picture(colours), to_picture(colours - excess))  # edges blur in levels
    contrast = np.linalg.norm(levels, axis=2)
    nearby = cv2.dilate(contrast, np.ones((3, 3), np.uint8))
    marked = (table_cost > 0.5) & (contrast > 0.5 * nearby) & grown(rough, 1)
    marked &= contrast > min(NOISE_LEVELS, 0.3 * float(np.quantile(contrast[rough], 0.8)))
    marked &= ~_shadow(marked, rough, excess, colours)
    mask = opened(closed(marked, 1), 1)
    joined = closed(marked, STRIPE_PX)
    if area_of(mask) < SOLID * area_of(joined):  # part of the print is like table
        holes = opened(~rough & ~largest_part(~rough), 2)
        mask = opened(closed(marked, JOIN_PX) & ~holes, 1)
    mask = largest_part(mask)
    area = area_of(mask)
    if area < 0.3 * area_of(rough):  # the trimming has gone wrong
        return rough
    for hole in blobs(~mask):
        if hole.area < SMALLEST_HOLE * area:
            mask[hole.box] |= hole.mask
    return np.asarray(mask)


def _shadow(marked: Mask, rough: Mask, excess: Colours, colours: Colours) -> Mask:
    """Pixels that look more like darkened table than like any colour in the piece's middle."""
    depth = cv2.distanceTransform(rough.view(np.uint8), cv2.DIST_L2, 3)
    middle = marked & (depth > MIDDLE * depth.max())
    if not middle.any():
        return np.zeros_like(marked)
    palette = main_colours(colours[middle], 3)
    unlike_piece = np.min([distance2(colours - c, *ON_A_PIECE) for c in palette], axis=0)
    unlike_table = distance2(excess, *IN_SHADOW)
    grey = distance2(excess, np.inf, IN_SHADOW[1]) < 1
    return np.asarray(grey & (excess[..., 0] < PALE_EDGE) & (unlike_table < unlike_piece))
