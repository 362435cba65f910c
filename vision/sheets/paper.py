"""Finds the sheets of paper: quads with a sharp edge all round and plain paper inside."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vision.sheets import quads
from vision.sheets.colour import SAME_PAPER, chroma, length
from vision.sheets.edges import EdgeMap, look_up, to_the_left
from vision.sheets.kit import Pad
from vision.sheets.sides import beyond_frame, snap
from vision.types import Array

MOST_SHEETS = 16  # twice what a game lays out
_MOST_RATED, _MOST_TRIALS = 400, 30
LARGE_SHEET_PX = 200  # of the thumbnail: no game's sheet fills as much of the view
_MOST_TINT = 0.7  # chroma. White paper under the warmest lamp has 0.5
_ALONG = np.linspace(0.04, 0.96, 20, dtype=np.float32)
_WORTH_A_TRIAL, _LEAST_SCORE, _CLEAR_SCORE = 0.3, 0.42, 0.8
_ASPECT_TOLERANCE = 0.05  # log ratio: what an unknown lens and curled corners leave


@dataclass(frozen=True, eq=False)
class Paper:
    corners: Array  # a quad, in pixels of the thumbnail
    support: Array  # for each side, the share of it along which an edge is seen
    score: float

    @cached_property
    def size(self) -> float:
        """The root of its area."""
        return float(np.sqrt(quads.area(self.corners)))

    @property
    def rank(self) -> float:
        return float(_rank(np.array(self.score), np.array(self.size**2)))


def find_papers(edges: EdgeMap, pad: Pad | None, known: Sequence[Paper] = ()) -> list[Paper]:
    """Those already `known`, then the others, best first."""
    found: list[Paper] = []
    for paper in sorted(_trials(edges, pad, known), key=lambda trial: -trial.rank):
        if paper.score > _LEAST_SCORE and not any(_clash(paper, p) for p in (*known, *found)):
            found.append(paper)
    if pad:
        found = [_tucked_under(paper, [*known, *found], pad, edges.size) for paper in found]
    return [*known, *found][:MOST_SHEETS]


def outline_seen(edges: EdgeMap, paper: Paper) -> float:
    """The share of a paper's outline along which an edge runs."""
    return float(_outlined(edges, paper.corners[None], _ALONG)[0])


def _outlined(edges: EdgeMap, guesses: Array, along: Array) -> Array:
    points, outwards = quads.along_sides(guesses, along)
    shares: Array = edges.runs_along(points, to_the_left(outwards)).mean(axis=(1, 2))
    return shares


def _guesses(edges: EdgeMap, pad: Pad | None, known: Sequence[Paper]) -> Array:
    """The quads that are worth rating, by a quick look at their edges and their calm."""
    segments = edges.segments()
    for paper in known:
        calm_side = segments.mean(axis=1) - 2 * to_the_left(quads.unit(segments))
        segments = segments[~quads.contains(paper.corners, calm_side)]
    guesses = quads.guess_quads(quads.join_collinear(segments), pad.aspect if pad else None)
    if len(guesses) <= _MOST_RATED:
        return guesses
    calm = (look_up(edges.calm, _grid_inside(guesses, 3)) > 0).mean(axis=1)
    promise = _outlined(edges, guesses, _ALONG[1::3]) + 0.5 * calm
    best: Array = guesses[np.argsort(-promise)[:_MOST_RATED]]
    return best


def _tucked_under(paper: Paper, papers: list[Paper], pad: Pad, view: tuple[int, int]) -> Paper:
    """Where one side is really the edge of a sheet that lies on top, restores the hidden part."""
    points, outwards = quads.along_sides(paper.corners, _ALONG)
    for upper in papers:
        if upper is paper or not 0.65 < paper.size / upper.size < 0.97:
            continue
        covered = quads.contains(upper.corners, points + 2 * outwards).mean(axis=1)
        if covered.max() < 0.35:
            continue
        corners = np.roll(paper.corners, -int(covered.argmax()), axis=0)  # side 0 is covered
        arms, seen = corners[:2] - corners[[3, 2]], float(quads.aspect(corners, view))
        arms *= (length(arms).mean() / length(arms))[:, None]
        stretches = np.array([seen * pad.aspect, seen / pad.aspect])
        misfits = abs(np.log(stretches * (paper.size / upper.size) ** 2))
        if misfits.min() < 0.15 and stretches[misfits.argmin()] > 1.03:
            corners[:2] = corners[[3, 2]] + arms * stretches[misfits.argmin()]
            return replace(paper, corners=corners, score=min(paper.score, upper.score - 0.01))
    return paper


def _trials(edges: EdgeMap, pad: Pad | None, known: Sequence[Paper]) -> list[Paper]:
    """Settles the best guesses on to the edges, passing over those that a better one rules out."""
    guesses = _guesses(edges, pad, known)
    if not len(guesses):
        return []
    scores, supports = _rate(edges, guesses, pad)
    centres, areas = guesses.mean(axis=1), quads.area(guesses)
    ranks = np.where(scores > _WORTH_A_TRIAL, _rank(scores, areas), -np.inf)
    trials: list[Paper] = []
    while len(trials) < _MOST_TRIALS and np.isfinite(ranks.max()):
        best = int(ranks.argmax())
        twins = length(centres - centres[best]) < 0.06 * np.sqrt(areas[best])
        ranks[twins & (abs(np.log(areas / areas[best])) < 0.15)] = -np.inf
        guess = Paper(guesses[best], supports[best], float(scores[best]))
        settled = (t for t in trials if t.score > min(_CLEAR_SCORE, guess.score + 0.25))
        if not any(_clash(guess, trial) for trial in (*known, *settled)):
            trials.append(_settle(edges, guess, pad))
    return trials


def _rank(scores: Array, areas: Array) -> Array:
    """A crease, a shadow or a row of ink cuts a smaller quad out of a sheet: prefer the whole."""
    ranks: Array = scores + 0.2 * np.log(np.minimum(areas, LARGE_SHEET_PX**2))
    return ranks


def _settle(edges: EdgeMap, guess: Paper, pad: Pad | None) -> Paper:
    corners = snap(edges, guess.corners, reach_px=np.where(guess.support < 0.5, 10.0, 4.0))
    if not quads.plausible(corners):
        return replace(guess, score=0.0)
    scores, supports = _rate(edges, corners[None], pad)
    if (pad is None or pad.margin) and scores[0] > _LEAST_SCORE:
        corners = beyond_frame(edges, corners, pad.margin if pad else None)
    return Paper(corners, supports[0], float(scores[0]) - 0.25 * _cuts_ink(edges, corners))


def _cuts_ink(edges: EdgeMap, corners: Array) -> bool:
    """Ink stops at the paper's true edge, so a line with one bold colour on both sides is not it."""
    points, outwards = quads.along_sides(corners, np.linspace(0, 1, 48, dtype=np.float32))
    within, on, without = (look_up(edges.colour, points + px * outwards) for px in (-2.5, 0, 2.5))
    tints = chroma(within).reshape(1, -1, 2)
    bold = length(tints - _middle(tints)).reshape(4, -1) > 3 * SAME_PAPER
    same = np.maximum(abs(within - without), abs(within - on)).max(axis=2) < 0.15
    return bool((bold & same).sum() >= 3)


def _rate(edges: EdgeMap, guesses: Array, pad: Pad | None) -> tuple[Array, Array]:
    """A score up to 1 for each quad, and the support of each of its sides."""
    inside = _grid_inside(guesses, 7)
    points, outwards = quads.along_sides(guesses, _ALONG)
    within, without = points - 3 * outwards, points + 4 * outwards
    inner_tints, rim_tints = (chroma(look_up(edges.colour, at)) for at in (inside, within))
    tint = _middle(np.hstack([inner_tints, rim_tints[:, :, ::2].reshape(len(guesses), -1, 2)]))
    plain = (length(inner_tints - tint[:, None]) < 1.3 * SAME_PAPER).mean(axis=1)
    calm = (look_up(edges.calm, inside) > 0).mean(axis=1)

    rim_light = look_up(edges.brightness, within)
    shade = abs(rim_light - _middle(rim_light.reshape(len(guesses), -1))[:, None, None])
    is_paper = length(rim_tints - tint[:, None, None]) < SAME_PAPER + 0.12 * np.minimum(shade, 1)
    is_paper &= rim_light > look_up(edges.brightness, without) - 0.12
    support = (edges.runs_along(points, to_the_left(outwards)) & is_paper).mean(axis=2)
    darker = look_up(edges.brightness, points + 12 * outwards) - rim_light

    score = support.mean(axis=1) - 0.5 * (1 - is_paper.mean(axis=(1, 2)))
    score -= np.maximum(0.55 - plain, 0) + np.maximum(0.35 - calm, 0)
    score -= (_middle(darker.reshape(len(guesses), -1)) > 0.25) | (length(tint) > _MOST_TINT)
    stretch = abs(np.log(quads.aspect(guesses, edges.size)))
    if pad:
        off = np.maximum(np.log(pad.aspect) - stretch, stretch - np.log(pad.frame_aspect))
        score -= np.clip(off - _ASPECT_TOLERANCE, 0, 0.12) * 2
    else:
        score -= np.clip(stretch - 0.4, 0, 0.2)
    return score - 0.3 * _is_a_pair(edges, guesses), support


def _is_a_pair(edges: EdgeMap, guesses: Array) -> Array:
    """Whether an edge runs right across the middle: two sheets side by side make a quad too."""
    points, _ = quads.along_sides(guesses, np.linspace(0.44, 0.56, 7, dtype=np.float32))
    starts, across = points[:, :2], points[:, 2:, ::-1] - points[:, :2]
    lines = starts[..., None, :] + _ALONG[1::2, None] * across[..., None, :]
    crossed = edges.runs_along(lines, across[..., None, :]).any(axis=2).mean(axis=2)
    verdict: Array = crossed.max(axis=1) > 0.85
    return verdict


def _middle(values: Array) -> Array:
    """The median along the second axis, without `np.median`'s overhead."""
    return np.sort(values, axis=1)[:, values.shape[1] // 2]


def _grid_inside(guesses: Array, points_a_side: int) -> Array:
    u, v = (axis.ravel() for axis in np.meshgrid(*[np.linspace(0.12, 0.88, points_a_side)] * 2))
    weights = np.stack([(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v], axis=1)
    points: Array = weights.astype(np.float32) @ guesses
    return points


def _clash(paper: Paper, better: Paper) -> bool:
    """Sheets may overlap a little, and a small card may lie on a very large sheet."""
    shared = quads.shared_area(paper.corners, better.corners)
    if not shared:
        return False
    smaller, larger = sorted((paper, better), key=lambda each: each.size)
    if larger.size > max(2.2 * smaller.size, LARGE_SHEET_PX) and larger.support.min() > 0.3:
        return shared > 0.3 * smaller.size**2 and smaller.score < 0.6
    return shared > (0.3 if paper.score > 0.6 else 0.12) * smaller.size**2
