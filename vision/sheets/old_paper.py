"""Finds the sheets of paper: guesses quads, settles the best on to the edges, and picks a set."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vision.sheets import quads
from vision.sheets.boxes import calm_boxes, frame_boxes, pale_boxes
from vision.sheets.cloth import is_bare_cloth
from vision.sheets.colour import length
from vision.sheets.edges import EdgeMap, to_the_left
from vision.sheets.kit import Pad
from vision.sheets.rating import ALONG, cuts_ink, misshapen, outlined, promise, rate
from vision.sheets.sides import beyond_frame, snap
from vision.types import Array

MOST_SHEETS = 16  # twice what a game lays out
# Sizes are roots of areas, in pixels of the thumbnail.
SMALLEST_SHEET_PX = 52  # under the highest likely camera. A smaller paper needs ink to count
LARGE_SHEET_PX = 200  # no game's sheet fills as much of the view
_MOST_RATED, _MOST_TRIALS = 300, 36
# Scores. A sheet in plain view has over 0.85, and one with two invisible sides about 0.5.
_WORTH_A_TRIAL, _LEAST_SCORE, TRUSTED_SCORE, _CLEAR_SCORE = 0.3, 0.42, 0.72, 0.8
GUESS_SCORE = 0.55  # under it, an outline may be a shadow, or only part of a sheet
_FLAWLESS_SCORE, _WHOLE_SIDE = 0.91, 0.78  # and the support of each side
_ROUGH_BOX_SCORE = -0.3  # the least of a box round a sheet, whose sides may all be off the edges
_ROUGHLY = 0.7  # log ratio of areas
_PERSPECTIVE = 0.12  # log ratio by which the sizes of like sheets may differ in one picture


@dataclass(frozen=True, eq=False)
class Paper:
    corners: Array  # a quad, in pixels of the thumbnail
    support: Array  # for each side, the share of it along which an edge is seen
    score: float

    @cached_property
    def size(self) -> float:
        return math.sqrt(quads.area(self.corners))

    @property
    def is_flawless(self) -> bool:
        """So that no other outline need be tried."""
        return self.score > _FLAWLESS_SCORE and bool(self.support.min() > _WHOLE_SIDE)


def find_papers(
    edges: EdgeMap, pad: Pad | None, known: Sequence[Paper] = (), hints: Sequence[Array] = ()
) -> list[Paper]:
    """Those already `known`, then the others, best first. `hints` are quads worth a try."""
    trials = _box_trials(edges, [*hints, *pale_boxes(edges)], pad, known, _ROUGH_BOX_SCORE)
    trials += _trials(edges, pad, known, [trial for trial in trials if trial.is_flawless])
    settled = [*known, *(trial for trial in trials if trial.is_flawless)]
    trials += _box_trials(edges, [*frame_boxes(edges), *calm_boxes(edges)], pad, settled, 0.0)
    trials = [t for t in trials if t.score > _LEAST_SCORE and not _is_several(t, trials)]
    usual = usual_size(_chosen(edges, trials, known, None))
    papers = _chosen(edges, trials, known, usual)
    if pad:
        fresh = papers[len(known) :]
        papers = [*known, *(_tucked_under(paper, papers, pad, edges.size) for paper in fresh)]
    return papers[:MOST_SHEETS]


def papers_at(
    edges: EdgeMap, boxes: Iterable[Array], pad: Pad | None, known: Sequence[Paper], size: float
) -> list[Paper]:
    """The flawless sheets of about that size among some good guesses, with no search."""
    likely = [
        box for box in boxes if abs(math.log(max(float(quads.area(box)), 1) / size**2)) < _ROUGHLY
    ]
    return [
        trial
        for trial in _box_trials(edges, likely, pad, known, _ROUGH_BOX_SCORE)
        if trial.is_flawless and abs(math.log(trial.size / size)) < _PERSPECTIVE
    ]


def usual_size(papers: Sequence[Paper]) -> float | None:
    """Of the papers that are clearly sheets, if any is."""
    clear = sorted(p.size for p in papers if p.score > _CLEAR_SCORE and p.size > SMALLEST_SHEET_PX)
    clear = [size for size in clear if size > 0.65 * min(clear[-1], LARGE_SHEET_PX)]  # no cards
    return clear[len(clear) // 2] if clear else None


def _trials(
    edges: EdgeMap, pad: Pad | None, known: Sequence[Paper], flawless: Sequence[Paper]
) -> list[Paper]:
    """Settles the best guesses on to the edges, passing over those that a better one rules out."""
    guesses = _guesses(edges, pad, known)
    if not len(guesses):
        return []
    scores, supports = rate(edges, guesses, pad)
    centres, sizes = guesses.mean(axis=1), np.sqrt(quads.area(guesses))
    ranks = np.where(scores > _WORTH_A_TRIAL, scores + _size_bonus(sizes), -np.inf)
    trials: list[Paper] = []
    while len(trials) < _MOST_TRIALS and np.isfinite(ranks.max()):
        best = int(ranks.argmax())
        twins = length(centres - centres[best]) < 0.03 * sizes[best]
        ranks[twins & (abs(np.log(sizes / sizes[best])) < 0.06)] = -np.inf
        guess = Paper(guesses[best], supports[best], float(scores[best]))
        better = [t for t in (*flawless, *trials) if t.score > min(_CLEAR_SCORE, guess.score + 0.2)]
        if guess.score > 0.6:
            better = [t for t in better if not 1.15 < guess.size / t.size < 1.5]
        if not any(_clash(guess, p) and not _is_part_of(guess, p, 0.7) for p in (*known, *better)):
            trials.append(_settle(edges, guess, pad))
    return trials


def _box_trials(
    edges: EdgeMap, boxes: Iterable[Array], pad: Pad | None, found: Sequence[Paper], least: float
) -> list[Paper]:
    """Settles the boxes that score at least `least` as they are, unless a clear sheet is there."""
    clear = [paper for paper in found if paper.score > _CLEAR_SCORE]
    guesses: list[Paper] = []
    for box in boxes:
        guess = Paper(box, np.zeros(4), 0.0)
        is_new = not any(_is_twin(guess, other) for other in guesses)
        if is_new and quads.plausible(box) and not any(_clash(guess, paper) for paper in clear):
            guesses.append(guess)
    if not guesses:
        return []
    scores, supports = rate(edges, np.stack([guess.corners for guess in guesses]), pad)
    trials = []
    for best in np.argsort(-scores)[: np.count_nonzero(scores >= least)]:
        if not any(_clash(guesses[best], paper) for paper in clear):
            trials.append(_settle(edges, replace(guesses[best], support=supports[best]), pad))
            if trials[-1].is_flawless:
                clear.append(trials[-1])
    return trials


def _guesses(edges: EdgeMap, pad: Pad | None, known: Sequence[Paper]) -> Array:
    segments = edges.segments()
    for paper in known:
        calm_side = segments.mean(axis=1) - 2 * to_the_left(quads.unit(segments))
        segments = segments[~quads.contains(paper.corners, calm_side)]
    guesses = quads.guess_quads(quads.join_collinear(segments), pad.aspect if pad else None)
    if len(guesses) > _MOST_RATED:
        guesses = guesses[np.argsort(-promise(edges, guesses))[:_MOST_RATED]]
    return guesses


def _size_bonus(sizes: Array | float) -> Array:
    """A crease, a shadow or a row of ink cuts a smaller quad out of a sheet: prefer the whole."""
    bonus: Array = 0.4 * np.log(np.minimum(sizes, LARGE_SHEET_PX))
    return bonus


def _settle(edges: EdgeMap, guess: Paper, pad: Pad | None) -> Paper:
    corners = snap(edges, guess.corners, reach_px=np.where(guess.support < 0.5, 10.0, 4.0))
    if not quads.plausible(corners):
        return replace(guess, score=0.0)
    (score,), (support,) = rate(edges, corners[None], pad)
    if score > _LEAST_SCORE:
        if is_bare_cloth(edges, corners):
            return replace(guess, score=0.0)
        if pad is None or pad.margin:
            corners = beyond_frame(edges, corners, pad.margin if pad else None)
            score -= 0.5 * misshapen(corners, edges.size, pad)
        if cuts_ink(edges, corners):  # with no pad to go by, a weak outline has nothing else
            score -= 0.2 if pad or score > _CLEAR_SCORE else 0.4
    return Paper(corners, support, float(score))


def _chosen(
    edges: EdgeMap, trials: Sequence[Paper], known: Sequence[Paper], usual: float | None
) -> list[Paper]:
    """Sheets from one pad are of one size, so those of the `usual` size get first pick."""

    def oddness(paper: Paper) -> float:
        if not usual or (
            paper.size > max(2.2 * usual, LARGE_SHEET_PX) and paper.support.min() > 0.4
        ):
            return 0.0  # on a very large sheet, the clear quads may be only printed boxes
        return max(0.0, abs(math.log(paper.size / usual)) - _PERSPECTIVE)

    def rank(paper: Paper) -> float:
        return paper.score + float(_size_bonus(paper.size)) - min(0.25, 1.5 * oddness(paper))

    papers = list(known)
    for paper in sorted(trials, key=rank, reverse=True):
        if any(_clash(paper, other) for other in papers):
            continue
        doubtful = paper.score < TRUSTED_SCORE and paper.size < LARGE_SHEET_PX
        if not (doubtful and (oddness(paper) > 0.15 or _is_a_gap(edges, paper, papers))):
            papers.append(paper)
    return papers


def _clash(paper: Paper, other: Paper) -> bool:
    """Sheets may overlap a little, and a clear one may lie on a very large sheet or a mat."""
    shared = quads.shared_area(paper.corners, other.corners)
    if not shared:
        return False
    smaller, larger = sorted((paper, other), key=lambda each: each.size)
    if larger.size > max(2.2 * smaller.size, LARGE_SHEET_PX) and larger.support.min() > 0.3:
        return shared > 0.5 * smaller.size**2 and smaller.score < _CLEAR_SCORE
    return shared > (0.3 if paper.score > 0.6 else 0.12) * smaller.size**2


def _is_twin(one: Paper, other: Paper) -> bool:
    return quads.shared_area(one.corners, other.corners) > 0.93 * max(one.size, other.size) ** 2


def _is_part_of(part: Paper, whole: Paper, least_score: float) -> bool:
    return (
        0.38 < part.size / whole.size < 0.74
        and part.score > least_score
        and quads.shared_area(part.corners, whole.corners) > 0.85 * part.size**2
    )


def _is_several(paper: Paper, trials: Sequence[Paper]) -> bool:
    """Two or four sheets side by side make a good quad too."""
    parts: list[Paper] = []
    for trial in trials:
        is_part = _is_part_of(trial, paper, max(_CLEAR_SCORE, paper.score - 0.12))
        if is_part and not any(_clash(trial, part) for part in parts):
            parts.append(trial)
    return len(parts) > 1 and sum(part.size**2 for part in parts) > 0.6 * paper.size**2


def _is_a_gap(edges: EdgeMap, paper: Paper, others: Sequence[Paper]) -> bool:
    """A white table between sheets looks like one more, but has no edge of its own."""
    points, outwards = quads.along_sides(paper.corners, ALONG)
    own = outlined(edges, paper.corners[None])[0]
    for other in others:
        if other.size < 2 * paper.size:
            own &= ~quads.contains(other.corners, points + 3 * outwards)
    return bool(own.mean() < 0.3)


def _tucked_under(paper: Paper, papers: list[Paper], pad: Pad, view: tuple[int, int]) -> Paper:
    """Where one side is really the edge of a sheet that lies on top, restores the hidden part."""
    points, outwards = quads.along_sides(paper.corners, ALONG)
    for upper in papers:
        if not 0.65 < paper.size / upper.size < 0.96 or upper.score < _CLEAR_SCORE:
            continue
        covered = quads.contains(upper.corners, points + 1.5 * outwards).mean(axis=1)
        corners = np.roll(paper.corners, -int(covered.argmax()), axis=0)  # side 0 is covered
        arms, seen = corners[:2] - corners[[3, 2]], float(quads.aspect(corners, view))
        arms *= (length(arms).mean() / length(arms))[:, None]
        stretches = np.array([seen * pad.aspect, seen / pad.aspect])
        misfits = abs(np.log(stretches * (paper.size / upper.size) ** 2))
        if covered.max() > 0.35 and misfits.min() < 0.15 and stretches[misfits.argmin()] > 1.07:
            corners[:2] = corners[[3, 2]] + arms * stretches[misfits.argmin()]
            return replace(paper, corners=corners, score=min(paper.score, upper.score - 0.01))
    return paper
