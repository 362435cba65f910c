"""The sharp edges of a thumbnail, and the straight stretches that border something calm."""

from dataclasses import dataclass
from typing import Any, Self

import cv2
import numpy as np

from vision.sheets.colour import log_colour
from vision.sheets.masks import look_up as look_up
from vision.types import Array, Picture

# Blue and green tell paper from wood, cloth and yellow ink better than red does.
_PAPERNESS_BGR = np.array([[0.42, 0.42, 0.16]], np.float32)
_LEAST_NOISE = 0.0017  # log brightness a pixel: what rounding to 8 bits leaves in a clean photo
_FAINT_EDGE, _CLEAR_EDGE = 1.9, 3.2  # times the gradient of the calmest place nearby
_SHARP_EDGE = 1.3  # times the mean gradient around. A shadow's edge is wide, so it falls short
_SPECK_PX = 8
BRIDGE_PX = 4  # edges are thickened by this, which bridges gaps and swallows a cloth's pattern
_SHORTEST_SEGMENT_PX = 14
_MOST_SEGMENTS = 160
_DIRECTIONS = 8
_TABLE_STEP = 0.25  # log brightness
_QUARTER_TURN = np.array([[0, -1], [1, 0]], np.float32)
_NO_MAP: Any = None  # for `cv2.remap`, whose first map then holds both x and y


@dataclass(frozen=True)
class EdgeMap:
    colour: Array  # log BGR
    brightness: Array  # log
    noise: Array  # the gradient of the calmest place nearby
    directions: Array  # one bit for each direction in which an edge runs within a pixel or so
    calm: Array  # non-zero away from any edge

    @classmethod
    def of(cls, small: Picture) -> Self:
        colour = log_colour(small)
        brightness = cv2.transform(colour, _PAPERNESS_BGR)
        smooth = cv2.GaussianBlur(brightness, (3, 3), 0.6)
        dx = cv2.Sobel(smooth, cv2.CV_32F, 1, 0, scale=1 / 8)
        dy = cv2.Sobel(smooth, cv2.CV_32F, 0, 1, scale=1 / 8)
        gradient = cv2.magnitude(dx, dy)
        around = cv2.blur(gradient, (9, 9))
        noise = _calmest_nearby(around)
        edges = _trace(dx / noise, dy / noise)
        edges[gradient < _SHARP_EDGE * around] = 0
        edges = _without_specks(edges)
        bridge = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * BRIDGE_PX + 1,) * 2)
        calm = cv2.bitwise_not(cv2.dilate(edges, bridge))
        return cls(colour, brightness, noise, _direction_bits(edges, dx, dy), calm)

    @property
    def size(self) -> tuple[int, int]:
        return self.calm.shape[1], self.calm.shape[0]

    def runs_along(self, points: Array, direction: Array) -> Array:
        """Whether an edge passes each point in about the given direction."""
        angle = np.arctan2(direction[..., 1], direction[..., 0])
        bit = np.rint(angle * _DIRECTIONS / np.pi).astype(np.int32) % _DIRECTIONS
        found: Array = (look_up(self.directions, points) >> bit.astype(np.uint8)) & 1 > 0
        return found

    def segments(self) -> Array:
        """Start and end of the longest straight borders, with the calm side on their right."""
        found = []
        for border in cv2.findContours(self.calm, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
            if len(border) > 3 * _SHORTEST_SEGMENT_PX:
                corners = cv2.approxPolyDP(border, 2.0, closed=True).reshape(-1, 2)
                found.append(np.stack([np.roll(corners, -1, axis=0), corners], axis=1))
        if not found:
            return np.empty((0, 2, 2), np.float32)
        segments = np.concatenate(found).astype(np.float32)
        on_rim = (segments <= 0) | (segments >= np.subtract(self.size, 1))
        segments = segments[~np.any(np.all(on_rim, axis=1), axis=1)]
        lengths = np.linalg.norm(segments[:, 1] - segments[:, 0], axis=1)
        long = lengths >= _SHORTEST_SEGMENT_PX
        segments, lengths = segments[long], lengths[long]
        if not len(segments):
            return np.empty((0, 2, 2), np.float32)
        left = to_the_left((segments[:, 1] - segments[:, 0]) / lengths[:, None])
        # A cloth's stripes give many long borders, but their calm is shallow.
        inwards = segments.mean(axis=1)[:, None] - left[:, None] * np.arange(2, 22, 2)[:, None]
        depth = (look_up(self.calm, inwards) > 0).mean(axis=1)
        best = np.argsort(-lengths * (0.05 + depth**2))[:_MOST_SEGMENTS]
        on_the_edge = segments[best] + (BRIDGE_PX + 1) * left[best, None]
        return self._facing_the_light(on_the_edge, left[best])

    def _facing_the_light(self, segments: Array, left: Array) -> Array:
        """Turns round those that border a dark table, for a sheet too busy to have a calm side."""
        places = np.linspace(segments[:, 0], segments[:, 1], 7, axis=1)
        bright, dark = (look_up(self.brightness, places + px * left[:, None]) for px in (2.5, -3))
        backwards = np.median(bright - dark, axis=1) > _TABLE_STEP
        return np.where(backwards[:, None, None], segments[:, ::-1], segments)


def to_the_left(direction: Array) -> Array:
    """Outwards, for a side of an outline that runs clockwise on the screen."""
    turned: Array = direction @ _QUARTER_TURN
    return turned


def interpolate(image: Array, points: Array) -> Array:
    return _sample(image, points, cv2.INTER_LINEAR)


def _sample(image: Array, points: Array, method: int) -> Array:
    rows = np.ascontiguousarray(points, np.float32).reshape(len(points), -1, 2)
    values = cv2.remap(image, rows, _NO_MAP, method, borderMode=cv2.BORDER_REPLICATE)
    return np.reshape(values, points.shape[:-1] + image.shape[2:])


def _calmest_nearby(gradient: Array) -> Array:
    coarse = cv2.blur(gradient[::4, ::4], (3, 3))
    calmest = cv2.blur(cv2.erode(coarse, np.ones((7, 7), np.uint8)), (3, 3))
    noise: Array = np.maximum(1.15 * calmest, _LEAST_NOISE)
    return cv2.resize(noise, gradient.shape[::-1])


def _trace(dx: Array, dy: Array) -> Array:
    unit = 16  # Canny takes whole numbers
    x, y = (np.clip(d * unit, -20000, 20000).astype(np.int16) for d in (dx, dy))
    edges: Array = cv2.Canny(x, y, _FAINT_EDGE * unit, _CLEAR_EDGE * unit, L2gradient=True)
    return edges


def _without_specks(edges: Array) -> Array:
    """Drops noise, and the dots that some pads have printed on them."""
    count, labels = cv2.connectedComponents(edges)
    where = np.flatnonzero(edges > 0)
    owners = labels.ravel()[where]
    pixels = np.maximum(np.bincount(owners, minlength=count), 1)
    variance = np.zeros(count)
    for axis in np.divmod(where, edges.shape[1]):
        mean, square = (np.bincount(owners, axis**power, count) / pixels for power in (1, 2))
        variance += square - mean**2
    span = np.sqrt(12 * variance.clip(0))  # exact for a straight line
    edges.ravel()[where[span[owners] < _SPECK_PX]] = 0
    return edges


def _direction_bits(edges: Array, dx: Array, dy: Array) -> Array:
    where = np.flatnonzero(edges > 0)
    turn = np.arctan2(dx.ravel()[where], -dy.ravel()[where]) * _DIRECTIONS / np.pi
    below = np.floor(turn).astype(np.int32)
    bits = np.zeros_like(edges)
    bits.ravel()[where] = (1 << below % _DIRECTIONS) | (1 << (below + 1) % _DIRECTIONS)
    for axis in (0, 1):
        bits = bits | np.roll(bits, 1, axis) | np.roll(bits, -1, axis)
    return bits
