"""Finds the sheets of paper: quads with a sharp edge all round and plain paper inside."""

from dataclasses import dataclass

import numpy as np

from vision.sheets import quads
from vision.sheets.colour import chroma, length
from vision.sheets.edges import EdgeMap, look_up, to_the_left
from vision.sheets.sides import beyond_frame, snap
from vision.types import Array

MOST_SHEETS = 16  # twice what a game lays out
_MOST_TRIALS = 40
_ALONG = np.linspace(0.04, 0.96, 20, dtype=np.float32)
_SAME_PAPER = 0.13  # chroma. A shadow shifts paper's by up to 0.1
_WORTH_A_TRIAL, _LEAST_SCORE = 0.3, 0.42
_ASPECT_TOLERANCE = 0.07  # log ratio: what an unknown lens and curled corners leave


@dataclass(frozen=True)
class Paper:
    corners: Array  # a quad, in pixels of the thumbnail
    support: Array  # for each side, the share of it along which an edge is seen
    score: float


def find_papers(edges: EdgeMap, known_aspect: float | None, framed: bool | None) -> list[Paper]:
    """Best first. `framed` says whether the pad has a printed frame, if that is known."""
    guesses = quads.guess_quads(quads.join_collinear(edges.segments()), known_aspect)
    if not len(guesses):
        return []
    scores, supports = _rate(edges, guesses, known_aspect)
    centres, areas = guesses.mean(axis=1), quads.area(guesses)
    trials: list[Paper] = []
    while len(trials) < _MOST_TRIALS and scores.max() > _WORTH_A_TRIAL:
        best = int(scores.argmax())
        paper = _settle(edges, guesses[best], supports[best], known_aspect, framed)
        trials.append(paper)
        # A clear sheet settles its whole neighbourhood; a doubtful one only its own twins.
        reach = 0.45 if paper.score > 0.8 else 0.07
        near = length(centres - centres[best]) < reach * np.sqrt(areas[best])
        scores[near & (abs(np.log(areas / areas[best])) < 3 * reach)] = 0
    papers: list[Paper] = []
    for paper in sorted(trials, key=lambda trial: -trial.score):
        if paper.score > _LEAST_SCORE and not any(_clash(paper, other) for other in papers):
            papers.append(paper)
    return papers[:MOST_SHEETS]


def _settle(
    edges: EdgeMap, guess: Array, support: Array, known_aspect: float | None, framed: bool | None
) -> Paper:
    corners = snap(edges, guess, reach_px=np.where(support < 0.5, 10.0, 4.0))
    if not quads.plausible(corners):
        return Paper(guess, support, 0.0)
    scores, supports = _rate(edges, corners[None], known_aspect)
    if framed is not False and scores[0] > _LEAST_SCORE:
        corners = beyond_frame(edges, corners, expected=bool(framed))
    return Paper(corners, supports[0], float(scores[0]))


def _rate(edges: EdgeMap, guesses: Array, known_aspect: float | None) -> tuple[Array, Array]:
    """A score up to 1 for each quad, and the support of each of its sides."""
    inside = _grid_inside(guesses)
    tints = chroma(look_up(edges.colour, inside))
    tint = np.sort(tints, axis=1)[:, tints.shape[1] // 2]
    plain = (length(tints - tint[:, None]) < _SAME_PAPER).mean(axis=1)
    calm = (look_up(edges.calm, inside) > 0).mean(axis=1)

    points, outwards = quads.along_sides(guesses, _ALONG)
    within, without = points - 3 * outwards, points + 4 * outwards
    is_paper = length(chroma(look_up(edges.colour, within)) - tint[:, None, None]) < _SAME_PAPER
    is_paper &= look_up(edges.brightness, within) > look_up(edges.brightness, without) - 0.12
    support = (edges.runs_along(points, to_the_left(outwards)) & is_paper).mean(axis=2)

    score = support.mean(axis=1) - 0.5 * (1 - is_paper.mean(axis=(1, 2)))
    score -= np.maximum(0.65 - plain, 0) + np.maximum(0.45 - calm, 0) * 2
    stretch = abs(np.log(quads.aspect(guesses, edges.size)))
    if known_aspect:
        score -= np.clip(abs(stretch - np.log(known_aspect)) - _ASPECT_TOLERANCE, 0, 0.12) * 2
    else:
        score -= np.clip(stretch - 0.4, 0, 0.15)
    return score, support


def _grid_inside(guesses: Array) -> Array:
    u, v = (axis.ravel() for axis in np.meshgrid(*[np.linspace(0.12, 0.88, 7)] * 2))
    weights = np.stack([(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v], axis=1)
    points: Array = weights.astype(np.float32) @ guesses
    return points


def _clash(paper: Paper, better: Paper) -> bool:
    """Sheets may overlap a little, and a small card may lie on a large sheet."""
    smaller, larger = sorted((paper, better), key=lambda p: float(quads.area(p.corners)))
    shared = quads.shared_area(paper.corners, better.corners)
    if quads.area(larger.corners) > 4 * quads.area(smaller.corners) and larger.score > 0.55:
        return bool(shared > 0.3 * quads.area(smaller.corners) and smaller.score < 0.6)
    allowed = 0.35 if paper.score > 0.6 else 0.12
    return bool(shared > allowed * quads.area(smaller.corners))
