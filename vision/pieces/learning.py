"""Learns the pieces from the set-up picture, where they lie apart."""

from dataclasses import dataclass

import numpy as np

from vision.masks import blobs, closed, grown, opened, shrunk
from vision.pieces.bare_table import table_around, table_by_colour, table_by_repeats
from vision.pieces.circle import PIECES, in_the_circle, is_round
from vision.pieces.cutting import NOT_TABLE, STRIPE_PX, cut_out
from vision.pieces.placement import Placement
from vision.pieces.working_size import WORKING_PIXELS
from vision.table.empty import EmptyTable, View
from vision.table.hands import hands_in
from vision.types import Array, Picture

SMALLEST_PIECE = 0.0011 * WORKING_PIXELS  # a square of 2 cm on a table of 60 by 45
LARGEST_PIECE = 0.08 * WORKING_PIXELS
MOST_PIECES = 12
LEAST_FRAGMENT_PX = 8  # smaller specks are noise


@dataclass(frozen=True)
class Lesson:
    table: EmptyTable
    placements: tuple[Placement, ...]  # clockwise from the top of the picture
    hand: bool


def learn(setup: Picture, empty: Picture | None) -> Lesson:
    """Both pictures are at the working size."""
    if empty is not None:
        return _against(EmptyTable.of(empty).aligned_to(setup), setup, guessed=False)
    lesson = _against(table_by_colour(setup), setup, guessed=True)
    if not _is_full_circle(lesson) and lesson.table.bold_print is not None:
        # A piece may share the cloth's colours.
        second = _against(table_by_repeats(lesson.table.picture), setup, guessed=True)
        return second if _is_full_circle(second) else lesson
    return lesson


def _is_full_circle(lesson: Lesson) -> bool:
    centres = np.array([placement.centre for placement in lesson.placements])
    return len(centres) == PIECES and is_round(centres)


def _against(table: EmptyTable, setup: Picture, guessed: bool) -> Lesson:
    """On a guessed table, its own edge may look like an arm: a full circle overrules that."""
    everywhere = np.ones(setup.shape[:2], bool)
    first_guess = _things(table.view(setup, everywhere, ~everywhere))
    view = table.view(setup, everywhere, grown(first_guess, 1))  # now lit by the table alone
    things = _things(view)

    inside = shrunk(np.pad(everywhere[1:-1, 1:-1], 1), 1)
    candidates = [
        thing
        for thing in blobs(things, SMALLEST_PIECE)
        if thing.area < LARGEST_PIECE and inside[thing.box].all()
    ]
    chosen = in_the_circle(candidates)
    arm = hands_in(view, ~everywhere, ~everywhere) is not None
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
    pieces = (cut_out(piece, thing, view, evenly_lit) for piece, thing in enumerate(chosen))
    return Lesson(table, tuple(pieces), hand)


def _things(view: View) -> Array:
    """Whatever is not the table, with the fragments of a print joined."""
    marked = np.zeros_like(view.in_frame)
    for fragment in blobs(view.table_cost > NOT_TABLE, LEAST_FRAGMENT_PX):
        marked[fragment.box] |= fragment.mask
    return opened(closed(marked, STRIPE_PX), 2)
