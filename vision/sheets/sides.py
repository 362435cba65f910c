"""Moves the sides of a rough quad on to the paper's edge.

Adding up the gradient along a whole side finds edges too faint to see at any one pixel.
"""

from functools import cache

import numpy as np

from vision.sheets import quads
from vision.sheets.colour import SAME_PAPER, chroma
from vision.sheets.edges import EdgeMap, interpolate, look_up
from vision.types import Array

_ALONG = np.linspace(0.05, 0.95, 48, dtype=np.float32)
_STEPS = np.arange(-8, 9)  # the places tried for each end of a side
_ENDS, _STARTS = np.divmod(np.arange(len(_STEPS) ** 2), len(_STEPS))  # of each line tried
_FRAME_DARKNESS = 0.035  # log brightness, once the thumbnail has thinned a printed line
_GAP_DARKNESS = 0.8  # of the table between two sheets, at least
_USUAL_MARGIN = 0.07  # for a frame round which no edge can be seen
_WIDEST_MARGIN = 0.2  # between a frame and the paper's edge, as a share of the frame's side


def snap(edges: EdgeMap, quad: Array, reach_px: Array) -> Array:
    """Tries every line whose ends are within reach of each side's, and keeps the best."""
    offsets = reach_px[:, None] * _STEPS / _STEPS[-1]
    points, outwards = quads.along_sides(quad, _ALONG)
    inner, outer = (_moved(points, outwards, offsets + px) for px in (-0.7, 0.7))
    fall = interpolate(edges.brightness, inner) - interpolate(edges.brightness, outer)
    # Each place along the side gets one vote, so that a patch of ink cannot outweigh the rest.
    noise = look_up(edges.noise, quad[None]).mean()
    votes = fall / (abs(fall).max(axis=2, keepdims=True) + 3 * noise)
    votes[~_has_paper_inside(edges, points, outwards, offsets)] *= 0.2
    support = votes.reshape(4, -1) @ _lines()
    # Paper is nearly always brighter than the table, or than its own thin shadow.
    best = np.maximum(support, -0.5 * support).argmax(axis=1)
    each = np.arange(4)
    snapped = quads.moved_sides(quad, offsets[each, _STARTS[best]], offsets[each, _ENDS[best]])
    if reach_px.max() > 5 and quads.plausible(snapped):
        return snap(edges, snapped, np.full(4, 3.0))
    return snapped


def beyond_frame(edges: EdgeMap, quad: Array, known_margin: float | None) -> Array:
    """A printed frame is often plainer than the paper's edge: steps out from one to the other.

    The margin between the two is a share of the paper's size.
    """
    size = float(np.sqrt(quads.area(quad)))
    offsets = np.arange(-4, max(10, _WIDEST_MARGIN * size), 0.5)
    profile = _profile(edges, quad, offsets)
    inner = profile[:, offsets < -1.5].max(axis=1)
    outer = profile[:, (offsets > 1.5) & (offsets < 5.5)].max(axis=1)
    darkness = np.minimum(outer, inner + 0.02) - profile[:, abs(offsets - 1) < 2].min(axis=1)
    # A gap of table between two sheets has paper on both sides too, but is darker than a line.
    paper_beyond = (abs(outer - inner) < 0.07) & (darkness < _GAP_DARKNESS)
    on_line = paper_beyond & (darkness > _FRAME_DARKNESS)
    if not on_line.any():
        return quad
    if known_margin:
        margin = known_margin * size / (1 - 2 * known_margin)
        # The paper's own thin shadow looks like a frame, but has the real one just inside it.
        within = _frame_within(edges, quad, known_margin * size)
        is_outer = within > np.clip(0.6 * darkness, 0.03, 0.06)
        moves = (margin + 0.7) * (paper_beyond & ~is_outer)
    else:
        moves = _unknown_margins(profile, offsets, on_line, darkness)
    if not moves.any():
        return quad
    moved = snap(edges, quads.moved_sides(quad, moves, moves), np.full(4, 2.0))
    return moved if quads.plausible(moved) else quad


def _frame_within(edges: EdgeMap, quad: Array, margin: float) -> Array:
    """How dark a line runs along nearly all of each side, a margin inside it. Ink is shorter."""
    offsets = np.tile(np.arange(-margin - 3.5, -margin + 3.5, 0.5), (4, 1))
    across = _across(edges, quad, offsets)
    depths = np.minimum(across[..., 0], across[..., -1]) - across.min(axis=2)
    darkness: Array = np.percentile(depths, 33, axis=1)
    return darkness


def _unknown_margins(profile: Array, offsets: Array, on_line: Array, darkness: Array) -> Array:
    """How far out each side's nearest clear step is, for the sides that are on a frame."""
    fall = (profile[:, :-3] - profile[:, 3:]) * (offsets[:-3] > 2)
    fall = np.maximum(fall, -0.5 * fall * (offsets[:-3] > 4))
    clear = fall > np.clip(0.4 * fall.max(axis=1, keepdims=True), 0.012, 0.04)
    seen, margins = clear.any(axis=1), offsets[clear.argmax(axis=1)] + 1.5
    if on_line.all() and seen.sum() >= 2:
        return np.asarray(np.where(seen, margins, np.median(margins[seen])))
    if on_line.all() and darkness.min() > 2 * _FRAME_DARKNESS:  # on a table as white as the paper
        return np.full(4, _USUAL_MARGIN * offsets[-1] / _WIDEST_MARGIN)
    darker_table = profile[:, -8:].max(axis=1) < profile[:, 0] - 0.15
    return np.where(on_line & seen & darker_table, margins, 0.0)


def _profile(edges: EdgeMap, quad: Array, offsets: Array) -> Array:
    """The median brightness along each side, at each offset from it."""
    return np.sort(_across(edges, quad, np.tile(offsets, (4, 1))), axis=1)[:, len(_ALONG) // 2]


@cache
def _lines() -> Array:
    """A column for each line, with a 1 for each place and offset that it passes through."""
    path = np.rint(_STARTS + (_ENDS - _STARTS) * _ALONG[:, None])
    passes = path[:, None] == np.arange(len(_STEPS))[:, None]
    lines: Array = passes.reshape(-1, len(_STARTS)).astype(np.float32)
    return lines


def _has_paper_inside(edges: EdgeMap, points: Array, outwards: Array, offsets: Array) -> Array:
    """Whether the paper's own colour lies just inside each offset."""
    deep_inside = chroma(look_up(edges.colour, points - 12 * outwards)).reshape(-1, 2)
    tint = np.sort(deep_inside, axis=0)[len(deep_inside) // 2]
    tints = chroma(look_up(edges.colour, _moved(points, outwards, offsets - 2)))
    same: Array = np.hypot(tints[..., 0] - tint[0], tints[..., 1] - tint[1]) < SAME_PAPER
    return same


def _across(edges: EdgeMap, quad: Array, offsets: Array) -> Array:
    """The brightness by side, place along it and offset from it."""
    return interpolate(edges.brightness, _moved(*quads.along_sides(quad, _ALONG), offsets))


def _moved(points: Array, outwards: Array, offsets: Array) -> Array:
    """Each side's points, at each of its offsets."""
    steps = (outwards * offsets[..., None]).astype(np.float32).reshape(4, 1, -1)
    places: Array = np.tile(points, offsets.shape[1]) + steps  # long rows add far quicker
    return places.reshape(*points.shape[:2], -1, 2)
