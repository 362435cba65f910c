"""Exposure for white paper.

A Pi's automatic exposure has a floor and no ceiling: it brightens a dark table until paper burns
out, and faint ink with it. So its answer is only the start, and is corrected from previews.
"""

from collections.abc import Callable

import numpy as np

from firmware.camera.base import Picture

# Levels are of a pixel's brightest channel, from 0 to 255.
PAPER_LEVEL = 225  # leaves room for a lamp that brightens by a third
TABLE_LEVEL = 160  # a table with nothing brighter on it: paper may be 2.8 times as bright
BURNT_LEVEL = 250
HIGHLIGHT_SHARE = 0.005  # of the picture: half of a small sheet in the widest view

_GAMMA = 2.2  # a level is about light ** (1 / gamma)
_CLOSE_ENOUGH = 1.15  # in light; about 6% in level
_BURNT_STEP = 0.4  # a burnt-out pixel does not tell by how much it is over
_STEPS = 6
# Paper on black cloth needs about a fifth. Whatever is still burnt out at this floor is a lamp's
# reflection, which must not put the table in the dark.
_LEAST_FACTOR, _MOST_FACTOR = 1 / 16, 2.0


def expose_for_paper(preview_at: Callable[[float], Picture]) -> None:
    """Step the exposure until the highlights are at `PAPER_LEVEL`, or the table at `TABLE_LEVEL`.

    `preview_at` sets the exposure to that multiple of the automatic one, and returns a preview
    taken with it. The last exposure set is the one to keep.
    """
    factor = 1.0
    for _ in range(_STEPS):
        wanted = factor * _correction(preview_at(factor))
        wanted = min(max(wanted, _LEAST_FACTOR), _MOST_FACTOR)
        if 1 / _CLOSE_ENOUGH < wanted / factor < _CLOSE_ENOUGH:
            return
        factor = wanted


def burnt_share(preview: Picture) -> float:
    """The share of the picture in which some channel has run out of range."""
    return float(np.mean(_levels(preview) >= BURNT_LEVEL))


def _correction(preview: Picture) -> float:
    table, highlight = np.quantile(_levels(preview), [0.5, 1 - HIGHLIGHT_SHARE])
    if highlight >= BURNT_LEVEL:
        return _BURNT_STEP
    return float(min(PAPER_LEVEL / max(highlight, 1), TABLE_LEVEL / max(table, 1)) ** _GAMMA)


def _levels(preview: Picture) -> Picture:
    """Height x width, uint8."""
    return np.asarray(np.maximum(np.maximum(preview[..., 0], preview[..., 1]), preview[..., 2]))
