"""Tells the pieces of the opening circle from the cards and tokens beside it."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from vision.masks import Blob
from vision.types import Points, Vector

PIECES = 7
MOST_THINGS = 24  # the largest are kept; the search is cubic in this
RING_WIDTH = 0.2  # of the radius: how roughly people lay a circle
SMALLEST_EXTRA = 0.8  # an eighth piece's area against the smallest of the seven


def in_the_circle(things: Sequence[Blob]) -> list[Blob]:
    """Up to seven things are all pieces. Of more, those outside the best circle are not."""
    things = sorted(things, key=lambda thing: -thing.area)[:MOST_THINGS]
    if len(things) <= PIECES:
        return things
    places = np.array([thing.centre for thing in things])
    areas = np.array([thing.area for thing in things])
    gaps = np.linalg.norm(places[:, None] - places, axis=2) + np.diag(np.full(len(things), np.inf))
    # Pieces are large and lie a hand apart; tokens are small and cards lie side by side.
    merit = np.minimum(1, areas / np.median(areas[:PIECES])) ** 0.25
    merit *= np.minimum(1, gaps.min(axis=1) / (2 * np.sqrt(np.median(areas[:PIECES]))))

    best_score, chosen, outward = -np.inf, np.arange(PIECES), np.full(len(things), np.inf)
    for triple in combinations(places, 3):
        centre = _centre_through(np.array(triple))
        offsets = places - centre
        beyond = np.linalg.norm(offsets, axis=1) / np.linalg.norm(triple[0] - centre) - 1
        worth = merit * np.exp(-((beyond / RING_WIDTH) ** 2))
        seven = np.argsort(-worth)[:PIECES]
        bearings = np.sort(np.arctan2(offsets[seven, 1], offsets[seven, 0]))
        unevenness = np.std(np.diff(bearings, append=bearings[0] + 2 * np.pi))
        if (score := worth[seven].sum() - 2 * unevenness) > best_score:
            best_score, chosen, outward = score, seven, beyond
    extra = (outward < RING_WIDTH / 2) & (areas > SMALLEST_EXTRA * areas[chosen].min())
    return [thing for index, thing in enumerate(things) if index in chosen or extra[index]]


def is_round(places: Points) -> bool:
    radii = np.linalg.norm(places - places.mean(axis=0), axis=1)
    return bool(np.ptp(radii) < 2 * RING_WIDTH * radii.mean())


def _centre_through(points: Points) -> Vector:
    sides = points[1:] - points[0]
    return np.asarray(points[0] + np.linalg.lstsq(2 * sides, (sides**2).sum(axis=1), rcond=None)[0])
