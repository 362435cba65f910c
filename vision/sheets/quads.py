"""Four-sided outlines: their geometry, and guessing them from straight segments.

A quad is a 4 x 2 array of corners, clockwise on the screen. Most functions take a stack of them.
"""

import cv2
import numpy as np

from vision.sheets.colour import length
from vision.sheets.edges import to_the_left
from vision.types import Array

SHORTEST_SIDE_PX = 36  # of the thumbnail. Stamps and ink pads are smaller
_MOST_SKEW = np.sin(np.radians(28))  # of a corner, seen by a tilted camera
_OVERSHOOT_PX = 8  # how far a side may seem to run on past its corner
_MOST_CORNERS, _MOST_GUESSES = 400, 500  # bound the time on a table full of straight lines
_FOCAL_LENGTH = 0.85  # in picture widths: between a phone's and a Pi camera's
UNIT_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)


def cross(a: Array, b: Array) -> Array:
    product: Array = a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
    return product


def sides(quads: Array) -> Array:
    """Side `i` leads from corner `i` to the next."""
    vectors: Array = quads[..., [1, 2, 3, 0], :] - quads
    return vectors


def area(quads: Array) -> Array:
    return cross(quads[..., 2, :] - quads[..., 0, :], quads[..., 3, :] - quads[..., 1, :]) / 2


def shared_area(one: Array, other: Array) -> float:
    return float(cv2.intersectConvexConvex(one.astype(np.float32), other.astype(np.float32))[0])


def contains(quad: Array, points: Array) -> Array:
    return np.asarray((cross(sides(quad), points[..., None, :] - quad) > 0).all(axis=-1))


def along_sides(quads: Array, fractions: Array) -> tuple[Array, Array]:
    """Points along each side, and the unit vector that points out of the quad there."""
    vectors = sides(quads)[..., None, :]
    outwards = to_the_left(vectors) / np.maximum(length(vectors), 1e-6)[..., None]
    return quads[..., None, :] + fractions[:, None] * vectors, outwards


def moved_sides(quad: Array, at_start: Array, at_end: Array) -> Array:
    """The quad whose sides have moved outwards by so many pixels at either end."""
    ends, outwards = along_sides(quad, np.array([0, 1], np.float32))
    moved = ends + outwards * np.stack([at_start, at_end], axis=1)[..., None]
    previous = moved[[3, 0, 1, 2]]
    return _meeting(previous, moved).astype(np.float32)


def aspect(quads: Array, picture_size: tuple[int, int]) -> Array:
    """Length of side 0 over that of side 1 on the table, with perspective undone."""
    depth = np.full((*quads.shape[:-1], 1), _FOCAL_LENGTH * max(picture_size))
    rays = np.concatenate([quads - np.divide(picture_size, 2), depth], axis=-1)
    # A rectangle's diagonals bisect each other, which fixes how far off each corner is.
    first, second = (quads[..., 2 + i, :] - quads[..., i, :] for i in (0, 1))
    start = quads[..., 1, :] - quads[..., 0, :]
    s, t = cross(start, second) / cross(first, second), cross(start, first) / cross(first, second)
    corners = rays[..., :3, :] * np.stack([1 - s, 1 - t, s], axis=-1)[..., None]
    lengths = np.linalg.norm(np.diff(corners, axis=-2), axis=-1)
    ratio: Array = lengths[..., 0] / lengths[..., 1]
    return ratio


def plausible(quads: Array) -> Array:
    """Whether each could be a sheet seen from roughly above."""
    vectors = sides(quads)
    lengths = np.maximum(length(vectors), 1e-6)
    turning = cross(vectors, vectors[..., [1, 2, 3, 0], :]) / lengths / lengths[..., [1, 2, 3, 0]]
    verdict: Array = (
        (lengths.min(axis=-1) > SHORTEST_SIDE_PX)
        & (lengths.max(axis=-1) < 3.2 * lengths.min(axis=-1))
        & (lengths < 1.45 * lengths[..., [2, 3, 0, 1]]).all(axis=-1)
        & (turning.min(axis=-1) > 0.85)
    )
    return verdict


def guess_quads(segments: Array, known_aspect: float | None) -> Array:
    """Quads made of four segments, or of three or two with the missing sides filled in."""
    follows = _corner_table(segments)
    first, second = np.nonzero(follows)
    guesses = [_from_two(segments[first], segments[second])]
    pair, third = (found[: 4 * _MOST_GUESSES] for found in np.nonzero(follows[second]))
    first, second = first[pair], second[pair]
    guesses += _from_three(segments[first], segments[second], segments[third], known_aspect)
    triple, fourth = np.nonzero(follows[third] & follows.T[first])
    rings = np.stack([first[triple], second[triple], third[triple], fourth], axis=1)
    rings = rings[rings[:, 0] == rings.min(axis=1)]
    guesses.append(_meeting(segments[rings[:, [3, 0, 1, 2]]], segments[rings]))
    quads = np.concatenate([some[plausible(some)][:_MOST_GUESSES] for some in guesses[::-1]])
    coarse = np.rint(np.sort(quads, axis=1).reshape(-1, 8) / 3) @ (31.0 ** np.arange(8))
    distinct: Array = quads[np.sort(np.unique(coarse, return_index=True)[1])].astype(np.float32)
    return distinct


def join_collinear(segments: Array) -> Array:
    """Joins the pieces of one side that ink, a shadow or a cloth's pattern has cut apart."""
    vectors = segments[:, 1] - segments[:, 0]
    lengths = length(vectors)
    units = vectors / lengths[:, None]
    # Entry [i, j] is about the line from the start of i to the end of j.
    span = segments[None, :, 1] - segments[:, None, 0]
    span_length = np.maximum(length(span), 1e-6)
    gap = segments[None, :, 0] - segments[:, None, 1]
    astray = np.maximum(abs(cross(span, vectors[:, None])), abs(cross(span, vectors[None])))
    joins = (
        (units @ units.T > 0.98)
        & (astray / span_length < 2)
        & ((gap * units[:, None]).sum(axis=2) > -2)
        & (length(gap) < 0.7 * (lengths[:, None] + lengths[None]))
    )
    first, last = (found[: len(segments)] for found in np.nonzero(joins))
    joined = np.stack([segments[first, 0], segments[last, 1]], axis=1)
    both = np.concatenate([segments, joined])
    longest_first: Array = both[np.argsort(-length(both[:, 1] - both[:, 0]))]
    return longest_first


def _corner_table(segments: Array) -> Array:
    """Entry [i, j] says whether j could be the side that follows i round a sheet."""
    vectors = segments[:, 1] - segments[:, 0]
    lengths = length(vectors)
    units = vectors / lengths[:, None]
    turning = cross(units[:, None], units[None])
    square = (turning > 0) & (abs(units @ units.T) < _MOST_SKEW)
    gap = segments[None, :, 0] - segments[:, None, 1]
    turning = np.where(square, turning, 1)
    after_end, before_start = (
        cross(gap, units[None]) / turning,
        cross(units[:, None], gap) / turning,
    )
    unseen = (abs(after_end) + abs(before_start)) / (lengths[:, None] + lengths[None])
    follows = square & (np.minimum(after_end, before_start) > -_OVERSHOOT_PX) & (unseen < 1.5)
    if follows.sum() > _MOST_CORNERS:
        follows &= unseen <= np.partition(unseen[follows], _MOST_CORNERS)[_MOST_CORNERS]
    table: Array = follows
    return table


def _meeting(one: Array, other: Array) -> Array:
    """Where the lines through two segments cross."""
    direction, other_direction = (s[..., 1, :] - s[..., 0, :] for s in (one, other))
    turning = cross(direction, other_direction)
    reach = cross(other[..., 0, :] - one[..., 0, :], other_direction) / np.maximum(turning, 1e-6)
    point: Array = one[..., 0, :] + reach[..., None] * direction
    return point


def _from_two(first: Array, second: Array) -> Array:
    corner = _meeting(first, second)
    start = first[:, 0] - unit(first) * 4  # the calm region stops short of a corner
    end = second[:, 1] + unit(second) * 4
    return np.stack([start, corner, end, start + end - corner], axis=1)


def _from_three(first: Array, base: Array, last: Array, known_aspect: float | None) -> list[Array]:
    left, right = _meeting(first, base), _meeting(base, last)
    depths = [np.maximum(length(first[:, 0] - left), length(last[:, 1] - right)) + 4]
    if known_aspect:
        depths += [length(right - left) * ratio for ratio in (known_aspect, 1 / known_aspect)]
    return [
        np.stack([left - unit(first) * d, left, right, right + unit(last) * d], axis=1)
        for d in (depth[:, None] for depth in depths)
    ]


def unit(segments: Array) -> Array:
    vectors = segments[:, 1] - segments[:, 0]
    units: Array = vectors / length(vectors)[:, None]
    return units
