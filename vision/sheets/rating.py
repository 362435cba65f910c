"""How much a quad looks like a sheet: a sharp edge all round, and plain paper inside."""

import numpy as np

from vision.sheets import quads
from vision.sheets.colour import SAME_PAPER, chroma, length
from vision.sheets.edges import EdgeMap, look_up, to_the_left
from vision.sheets.kit import Pad
from vision.types import Array

ALONG = np.linspace(0.04, 0.96, 20, dtype=np.float32)  # where a side is sampled
_BOLD = 3 * SAME_PAPER
_PATTERN = 1.3 * SAME_PAPER
_DEEPEST_SHADOW = 0.5  # log brightness
_BARE_RIM = 0.9  # of an outline
_LEAST_PATTERNED = 0.28  # of an outline. Stripes cover about half of a cloth
_MOST_TINT = 0.7  # chroma. White paper under the warmest lamp has 0.5
_ASPECT_TOLERANCE = 0.05  # log ratio: what an unknown lens and curled corners leave
_LEAST_PLAIN, _LEAST_CALM = 0.55, 0.35  # shares of a sheet that the busiest drawing leaves


def rate(edges: EdgeMap, guesses: Array, pad: Pad | None) -> tuple[Array, Array]:
    """A score up to 1 for each quad, and for each side the share that is a paper's edge."""
    inside = _grid_inside(guesses, 7)
    points, outwards = quads.along_sides(guesses, ALONG)
    rim, beside, beyond = (points + px * outwards for px in (-3, 3, 17))
    inner_tints, rim_tints = (chroma(look_up(edges.colour, at)) for at in (inside, rim))
    tint = _middle(np.hstack([inner_tints, _flat(rim_tints)]))

    def off_white(tints: Array) -> Array:
        return length(_flat(tints) - tint[:, None]).reshape(tints.shape[:-1])

    light = look_up(edges.brightness, rim)
    shade = np.minimum(abs(light - _middle(light.reshape(len(light), -1))[:, None, None]), 1)
    is_paper = off_white(rim_tints) < SAME_PAPER + 0.12 * shade
    is_paper &= light > look_up(edges.brightness, beside + outwards) - 0.12
    # The edge of a row of impressions has ink beside it, and the same paper again beyond that.
    outer_tints = chroma(look_up(edges.colour, beside))
    is_ink = off_white(outer_tints) > _BOLD
    is_ink &= (look_up(edges.calm, beyond) | look_up(edges.calm, beyond + 11 * outwards)) > 0
    is_ink &= off_white(chroma(look_up(edges.colour, beyond))) < SAME_PAPER
    is_edge = edges.runs_along(points, to_the_left(outwards)) & ~is_ink
    is_cut_off = is_paper & (shade < _DEEPEST_SHADOW) & (length(outer_tints - rim_tints) > _PATTERN)
    has_a_bare_rim = is_paper.mean(axis=(1, 2)) > _BARE_RIM
    is_edge |= _where_a_pattern_ends(is_cut_off) & has_a_bare_rim[:, None, None]
    support = (is_edge & is_paper).mean(axis=2)

    plain = (off_white(inner_tints) < 1.3 * SAME_PAPER).mean(axis=1)
    calm = (look_up(edges.calm, inside) > 0).mean(axis=1)
    darker = _middle((look_up(edges.brightness, beyond) - light).reshape(len(light), -1))
    busy = np.maximum(_LEAST_PLAIN - plain, 0) + np.maximum(_LEAST_CALM - calm, 0)
    faults = (
        0.5 * (1 - is_paper.mean(axis=(1, 2))),
        np.minimum(busy, np.where(has_a_bare_rim, 0.2, 1)),  # it may all be ink
        (darker > 0.25) | (length(tint) > _MOST_TINT),  # an ink pad, or a coloured card
        misshapen(guesses, edges.size, pad),
    )
    return support.mean(axis=1) - sum(faults), support


def _where_a_pattern_ends(is_cut_off: Array) -> Array:
    """By quad, side and place. Between two stripes that a side cuts off, it runs on unseen."""
    stripes = (is_cut_off[..., 1:] > is_cut_off[..., :-1]).sum(axis=2) + is_cut_off[..., 0]
    is_on_cloth = (stripes >= 2).sum(axis=1) >= 2
    is_on_cloth &= is_cut_off.mean(axis=(1, 2)) > _LEAST_PATTERNED
    after_first = np.logical_or.accumulate(is_cut_off, axis=2)
    before_last = np.logical_or.accumulate(is_cut_off[..., ::-1], axis=2)[..., ::-1]
    ends: Array = after_first & before_last & is_on_cloth[:, None, None]
    return ends


def promise(edges: EdgeMap, guesses: Array) -> Array:
    """A much quicker guess at the score, to choose the quads that are worth rating."""
    calm = (look_up(edges.calm, _grid_inside(guesses, 3)) > 0).mean(axis=1)
    rough: Array = outlined(edges, guesses, ALONG[1::3]).mean(axis=(1, 2)) + 0.5 * calm
    return rough


def outlined(edges: EdgeMap, guesses: Array, along: Array = ALONG) -> Array:
    """For each quad, side and place along it, whether an edge runs there."""
    points, outwards = quads.along_sides(guesses, along)
    return edges.runs_along(points, to_the_left(outwards))


def cuts_ink(edges: EdgeMap, quad: Array) -> bool:
    """Ink stops at the paper's true edge, so a line that runs through it is something else."""
    points, outwards = quads.along_sides(quad, np.linspace(0, 1, 48, dtype=np.float32))
    within, without = (look_up(edges.colour, points + px * outwards) for px in (-3.5, 2.5))
    tint = _middle(_flat(chroma(within)[None]))
    bold = length(chroma(within) - tint) > _BOLD
    on_cloth = np.mean(length(chroma(without) - tint) > _BOLD) > 0.25
    same = abs(within - without).max(axis=2) < 0.15
    return bool(not on_cloth and (bold & same).sum() >= 3)


def misshapen(guesses: Array, view: tuple[int, int], pad: Pad | None) -> Array:
    stretch = abs(np.log(quads.aspect(guesses, view)))
    if pad is None:
        fault: Array = np.clip(stretch - np.log(1.5), 0, 0.2)
    else:
        off = np.maximum(np.log(pad.aspect) - stretch, stretch - np.log(pad.frame_aspect))
        fault = 2 * np.clip(off - _ASPECT_TOLERANCE, 0, 0.12)
    return fault


def _flat(tints: Array) -> Array:
    return tints.reshape(len(tints), -1, 2)


def _middle(values: Array) -> Array:
    """The median along the second axis, without `np.median`'s overhead."""
    return np.sort(values, axis=1)[:, values.shape[1] // 2]


def _grid_inside(guesses: Array, points_a_side: int) -> Array:
    u, v = (axis.ravel() for axis in np.meshgrid(*[np.linspace(0.12, 0.88, points_a_side)] * 2))
    weights = np.stack([(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v], axis=1)
    points: Array = weights.astype(np.float32) @ guesses
    return points
