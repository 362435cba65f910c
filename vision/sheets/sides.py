"""Moves the sides of a rough quad on to the paper's edge.

Adding up the gradient along a whole side finds edges too faint to see at any one pixel.
"""

import numpy as np

from vision.sheets import quads
from vision.sheets.edges import EdgeMap, interpolate, look_up
from vision.types import Array

_ALONG = np.linspace(0.05, 0.95, 48, dtype=np.float32)
_STEPS = np.arange(-8, 9)
_FRAME_DARKNESS = 0.05  # log brightness, once the thumbnail has thinned a printed line
_WIDEST_MARGIN = 0.2  # between a frame and the paper's edge, as a share of the frame's side
_USUAL_MARGIN = 0.07


def snap(edges: EdgeMap, quad: Array, reach_px: Array) -> Array:
    """Tries every line whose ends are within reach of each side's, and keeps the best."""
    offsets = reach_px[:, None] * _STEPS / _STEPS[-1]
    fall = _fall(edges, quad, offsets)
    # Each place along the side gets one vote, so that a patch of ink cannot outweigh the rest.
    noise = look_up(edges.noise, quad[None]).mean()
    votes = fall / (abs(fall).max(axis=2, keepdims=True) + 3 * noise)
    start, end = (steps.ravel() for steps in np.meshgrid(*[np.arange(len(_STEPS))] * 2))
    path = np.rint(start[:, None] + (end - start)[:, None] * _ALONG).astype(np.intp)
    support = votes[:, np.arange(len(_ALONG)), path].mean(axis=2)
    # Paper is nearly always brighter than the table, or than its own thin shadow.
    best = np.maximum(support, -0.5 * support).argmax(axis=1)
    each = np.arange(4)
    snapped = quads.moved_sides(quad, offsets[each, start[best]], offsets[each, end[best]])
    if reach_px.max() > 5 and quads.plausible(snapped):
        return snap(edges, snapped, np.full(4, 3.0))
    return snapped


def beyond_frame(edges: EdgeMap, quad: Array, expected: bool) -> Array:
    """A printed frame is often plainer than the paper's edge: steps out from one to the other."""
    size = float(np.sqrt(quads.area(quad)))
    offsets = np.arange(-4, max(10, _WIDEST_MARGIN * size), 0.5)
    profile = np.median(_across(edges, quad, np.tile(offsets, (4, 1))), axis=1)
    inner, line = profile[:, offsets < -1.5].max(axis=1), profile[:, abs(offsets - 1) < 2]
    outer = profile[:, (offsets > 1.5) & (offsets < 5.5)].max(axis=1)
    on_frame = (outer - line.min(axis=1) > _FRAME_DARKNESS) & (abs(outer - inner) < 0.06)
    if not on_frame.any():
        return quad
    fall = (profile[:, :-3] - profile[:, 3:]) * (offsets[:-3] > 2)
    fall = np.maximum(fall, -0.5 * fall * (offsets[:-3] > 4))
    # The nearest clear step, since a neighbour's edge or frame may lie just beyond it.
    clear = np.clip(0.4 * fall.max(axis=1, keepdims=True), 0.012, 0.04)
    seen = (fall > clear).any(axis=1)
    margins = offsets[(fall > clear).argmax(axis=1)] + 1.5
    if on_frame.sum() < (2 if expected else 4):
        on_frame &= seen & (profile[:, -8:].max(axis=1) < inner - 0.15)
    usual = np.median(margins[seen & on_frame]) if any(seen & on_frame) else _USUAL_MARGIN * size
    moves = np.where(seen, margins, usual) * on_frame
    moved = snap(edges, quads.moved_sides(quad, moves, moves), np.full(4, 2.0))
    return moved if quads.plausible(moved) else quad


def _fall(edges: EdgeMap, quad: Array, offsets: Array) -> Array:
    """How much darker it gets outwards, by side, place along it and offset from it."""
    fall: Array = _across(edges, quad, offsets - 0.7) - _across(edges, quad, offsets + 0.7)
    return fall


def _across(edges: EdgeMap, quad: Array, offsets: Array) -> Array:
    points, outwards = quads.along_sides(quad, _ALONG)
    places = points[:, :, None] + outwards[:, :, None] * offsets[:, None, :, None]
    return interpolate(edges.brightness, places)
