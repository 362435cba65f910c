"""Colour within a sheet's outline that is not ink. Ink stops at the paper's edge; this runs on."""

import cv2
import numpy as np

from vision.sheets.colour import chroma, length, log_colour
from vision.sheets.masks import filled, grown, look_up, transform
from vision.types import Array, Picture

_INSIDE_PX = 5  # of a scan: the first row that is surely within the outline
_OUTSIDE_PX = np.array([3, 5, 7, 9])
_ASIDE_PX = 14  # how far along the side a slanting line gets, between inside and outside
_BOLD_BORDER = 0.35  # chroma. The blurred rim of an impression is paler
_SAME_COLOUR, _LIKE_COLOUR = 0.12, 0.25  # log units, in every channel


def intrusions(flat: Picture, picture: Picture, to_picture: Array, inked: Array) -> Array:
    """A mask of table that the outline lets in, and of cards that lie across the edge."""
    found = np.zeros_like(inked)
    for turn in range(4):  # each side in turn is the top one
        touching = np.flatnonzero(np.rot90(inked, turn)[_INSIDE_PX])
        if len(touching) > 3:
            colours = log_colour(np.ascontiguousarray(np.rot90(flat, turn)))
            outside = log_colour(look_up(picture, _beyond(inked.shape, turn, to_picture)))
            np.rot90(found, turn)[...] |= _table(colours, outside[-1], touching)
            np.rot90(found, turn)[...] |= _card(colours, outside, np.rot90(inked, turn))
    return grown(found, 3)


def _beyond(shape: tuple[int, ...], turn: int, to_picture: Array) -> Array:
    """Where in the picture the rows just outside one side are."""
    height, width = shape
    along, out = np.meshgrid(np.arange(shape[1 - turn % 2]), _OUTSIDE_PX)
    x, y = [
        (along, -out),
        (width + out, along),
        (width - 1 - along, height + out),
        (-out, height - 1 - along),
    ][turn]
    points = np.stack([x, y], axis=-1)
    return transform(to_picture, points.reshape(-1, 2)).reshape(points.shape)


def _table(colours: Array, outside: Array, touching: Array) -> Array:
    """Follows the colour outside straight inwards, for as long as it stays the same."""
    strip = colours[_INSIDE_PX : len(colours) // 4, touching]
    same = abs(strip - outside[touching]).max(axis=2) < _SAME_COLOUR
    depths = np.logical_and.accumulate(same).sum(axis=0)
    table = np.zeros(colours.shape[:2], np.uint8)
    if len(touching) >= 8 and np.mean(depths > 0) > 0.4:
        table[:, touching] = (np.arange(len(table))[:, None] < depths + _INSIDE_PX) & (depths > 0)
    return table


def _card(colours: Array, outside: Array, inked: Array) -> Array:
    """A word card's border is a long, thin, even line that comes in from outside."""
    card = np.zeros(inked.shape, np.uint8)
    white = np.median(colours[::8, ::8], axis=(0, 1))
    steps = np.flatnonzero(np.diff(inked[_INSIDE_PX], prepend=0, append=0))
    for start, stop in steps.reshape(-1, 2)[:6].tolist():
        middle = (start + stop) // 2
        own = colours[_INSIDE_PX, middle]
        nearby = outside[:, max(0, start - _ASIDE_PX) : stop + _ASIDE_PX]
        runs_on = (abs(nearby - own).max(axis=2) < 1.5 * _SAME_COLOUR).sum() >= 6
        if runs_on and length(chroma(own - white)) > _BOLD_BORDER:
            alike = cv2.inRange(colours, own - _LIKE_COLOUR, own + _LIKE_COLOUR) & inked
            _, labels = cv2.connectedComponents(grown(alike, 1))
            card |= _within_border((labels == labels[_INSIDE_PX, middle]).view(np.uint8))
    return card


def _within_border(line: Array) -> Array:
    """What a line encloses, if it is long and thin, and leaves most of the sheet in view."""
    hull = cv2.convexHull(cv2.findNonZero(line))
    thickness = 2 * cv2.distanceTransform(line, cv2.DIST_L1, 3)[_INSIDE_PX:].max() / len(line)
    span = max(cv2.minAreaRect(hull)[1]) / len(line)
    thin_and_long = thickness < 0.085 and span > max(3.5 * thickness, 0.15)
    is_border = thin_and_long and cv2.contourArea(hull) < 0.3 * line.size
    return filled(hull, line.shape) if is_border else np.zeros_like(line)
