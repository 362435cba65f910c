"""Figures with a body and limbs, as people lay animals and dancers from chunky pieces.

The large pieces go side to side. The small ones then stand out from them, often on a corner.
"""

from random import Random

import cv2
import numpy as np

from companion.simulator.scenes.figures.forms import Points, as_rows, turn_of
from companion.simulator.scenes.figures.kits import FormKit

TRIES = 25  # for each piece
BODY = 3  # pieces
_BOARD_PX, _LARGEST_PX = 192, 32
_CORE = 0.85  # of a piece, about its middle: this much must lie clear of the others


def limbed(kit: FormKit, rng: Random) -> list[Points] | None:
    """Each piece's corners, as rows of x and y; None if one finds no room."""
    scale = _LARGEST_PX / max(form.width for form in kit.forms)
    forms = sorted(kit.forms, key=lambda form: -form.size * rng.uniform(0.85, 1.15))
    on_a_corner, on_the_last = rng.uniform(0, 0.5), rng.uniform(0, 0.7)
    board = np.zeros((_BOARD_PX, _BOARD_PX), np.uint8)
    laid: list[Points] = []
    for form in forms:
        outline = _clockwise((form.outline - form.centroid) * scale)
        for _ in range(TRIES):
            if not laid:
                corners = outline + _BOARD_PX * (0.5 + 0.5j)
                break
            host = laid[-1] if rng.random() < on_the_last else rng.choice(laid)
            is_limb = len(laid) >= BODY and rng.random() < on_a_corner
            corners = (_on_its_corner if is_limb else _side_to_side)(outline, host, rng)
            middle = corners.mean()
            if not (board & _drawn(middle + _CORE * (corners - middle))).any():
                break
        else:
            return None
        laid.append(corners)
        board |= _drawn(corners)
    return [as_rows(corners) for corners in laid]


def _side_to_side(outline: Points, host: Points, rng: Random) -> Points:
    """With their ends together, their middles together, or slid along."""
    (start, end), (own_start, own_end) = _any_side(host, rng), _any_side(outline, rng)
    turn = (start - end) / (own_end - own_start)
    along = rng.choice((0, 1, 0, 1, 0.5, rng.uniform(-0.3, 1.3)))
    pivot = own_start + along * (own_end - own_start)
    return (outline - pivot) * turn / abs(turn) + end + along * (start - end)


def _on_its_corner(outline: Points, host: Points, rng: Random) -> Points:
    """As a head, an ear or a tail is."""
    start, end = _any_side(host, rng)
    foot = start + rng.choice((0, 0, 0.5, rng.random())) * (end - start)
    corner = outline[rng.randrange(len(outline))]
    return np.asarray((outline - corner) * turn_of(45 * rng.randrange(8)) + foot)


def _any_side(corners: Points, rng: Random) -> tuple[complex, complex]:
    index = rng.randrange(len(corners))
    return complex(corners[index - 1]), complex(corners[index])


def _clockwise(corners: Points) -> Points:
    area = cv2.contourArea(as_rows(corners).astype(np.float32), oriented=True)
    return corners if area > 0 else corners[::-1]


def _drawn(corners: Points) -> Points:
    board = np.zeros((_BOARD_PX, _BOARD_PX), np.uint8)
    return cv2.fillPoly(board, [np.rint(as_rows(corners)).astype(np.int32)], [1])
