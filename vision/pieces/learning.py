"""Learns the pieces from the set-up picture, where they lie apart."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.masks import Blob, blobs, closed, grown, opened, shrunk
from vision.pieces.arrangement import Arrangement, Layer
from vision.pieces.circle import PIECES, in_the_circle, is_round
from vision.pieces.cutting import STRIPE_PX, cut_out
from vision.pieces.placement import Placement
from vision.pieces.results import SetUpWarning
from vision.pieces.splitting import split_by_colour
from vision.pieces.working_size import WORKING_PIXELS
from vision.table.empty import NOT_TABLE, EmptyTable, TableView
from vision.table.guessed import (
    faint_things,
    may_be_shadow,
    table_around,
    table_by_colour,
    table_by_repeats,
)
from vision.table.hands import hands_in, reaching_in
from vision.types import Mask, Picture

SMALLEST_PIECE = 0.0011 * WORKING_PIXELS  # a square of 2 cm on a table of 60 by 45
LARGEST_PIECE = 0.15 * WORKING_PIXELS
MOST_PIECES = 12
LEAST_FRAGMENT_PX = 8  # smaller specks are noise
FAINT_RIM = 0.45  # share of an outline along which the picture may show no edge
NECK = 0.3  # of a piece's greatest width: two pieces of one colour that touch meet in less


@dataclass(frozen=True)
class LearntPieces:
    table: EmptyTable
    placements: tuple[Placement, ...]  # clockwise from the top of the picture
    hand: bool


def learn(setup: Picture, empty: Picture | None) -> LearntPieces:
    """Both pictures are at the working size."""
    if empty is not None:
        return _against(EmptyTable.of(empty).aligned_to(setup), setup, guessed=False)
    table = table_by_colour(setup)
    learnt = _against(table, setup, guessed=True)
    if _is_full_circle(learnt.placements) or table.bold_print is None:
        return learnt
    second = _against(table_by_repeats(table.picture), setup, guessed=True)
    return second if _is_full_circle(second.placements) else learnt  # one has the cloth's colours


def warning_about(scene: Arrangement) -> SetUpWarning | None:
    """`scene` is the learnt pieces over the set-up picture."""
    if len(scene.layers) != PIECES:
        return SetUpWarning.TOO_FEW if len(scene.layers) < PIECES else SetUpWarning.TOO_MANY
    odd = any(scene.unshown_rim(layer) > FAINT_RIM or _has_neck(layer) for layer in scene.layers)
    return SetUpWarning.ODD_OUTLINE if odd else None


def _is_full_circle(things: Sequence[Placement] | Sequence[Blob]) -> bool:
    return len(things) == PIECES and is_round(np.array([thing.centre for thing in things]))


def _has_neck(layer: Layer) -> bool:
    depths = cv2.distanceTransform(np.pad(layer.mask, 1).view(np.uint8), cv2.DIST_L2, 3)
    return len(blobs(depths > NECK * depths.max(), SMALLEST_PIECE / 2)) > 1


def _against(table: EmptyTable, setup: Picture, guessed: bool) -> LearntPieces:
    everywhere = np.ones(setup.shape[:2], bool)
    first_guess = _things(table.view(setup, everywhere, ~everywhere))
    view = table.view(setup, everywhere, grown(first_guess, 1))  # now lit by the table alone
    things = blobs(_things(view), SMALLEST_PIECE)
    chosen = in_the_circle(_may_be_pieces(things, everywhere))
    if not _is_full_circle(chosen):
        parts = [part for thing in things for part in split_by_colour(thing, view, SMALLEST_PIECE)]
        chosen = in_the_circle(_may_be_pieces(parts, everywhere))
    covered = ~everywhere
    for thing in chosen:
        covered[thing.box] |= thing.mask
    arm = hands_in(view, grown(covered, 2), covered)
    hand = arm is not None and not (guessed and may_be_shadow(arm, view.excess))
    if guessed and not hand:
        skin = faint_things(setup) & ~grown(covered, 4)[2::4, 2::4]
        hand = reaching_in(skin, np.ones_like(skin), np.zeros_like(skin)) is not None
    if not chosen or len(chosen) > MOST_PIECES:
        return LearntPieces(table, (), hand)

    middle = np.mean([thing.centre for thing in chosen], axis=0)
    chosen.sort(key=lambda thing: -np.arctan2(*(thing.centre - middle)))
    if guessed:
        table = table_around(setup, covered)
    evenly_lit = table.view(setup, everywhere, grown(covered, 2)).colours
    pieces = (cut_out(piece, thing, view, evenly_lit) for piece, thing in enumerate(chosen))
    return LearntPieces(table, tuple(pieces), hand)


def _may_be_pieces(things: Sequence[Blob], picture: Mask) -> list[Blob]:
    inside = shrunk(np.pad(picture[1:-1, 1:-1], 1), 1)
    return [thing for thing in things if thing.area < LARGEST_PIECE and inside[thing.box].all()]


def _things(view: TableView) -> Mask:
    """Whatever is not the table, with the fragments of a print joined."""
    marked = np.zeros_like(view.in_frame)
    for fragment in blobs(view.table_cost > NOT_TABLE, LEAST_FRAGMENT_PX):
        marked[fragment.box] |= fragment.mask
    joined = closed(np.pad(marked, STRIPE_PX + 1), STRIPE_PX)  # padded, or it would join the edge
    return opened(joined[STRIPE_PX + 1 : -STRIPE_PX - 1, STRIPE_PX + 1 : -STRIPE_PX - 1], 2)
