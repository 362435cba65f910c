"""Where the paper lies in a live frame, given where it lay in the last one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.sheets import quads
from vision.sheets.changes import Changes
from vision.sheets.hands import Hand
from vision.sheets.masks import grown
from vision.sheets.old_paper import GUESS_SCORE, Paper, papers_at
from vision.sheets.survey import Survey, UnfitPictureError
from vision.table.problems import Problem

_HAND_CLEARANCE_PX = 6  # of the thumbnail
_SAME_PLACE = 0.8  # share of a sheet's area
_BROKEN_SIDE = 0.35  # fall in a side's support


@dataclass(frozen=True)
class Past:
    """The papers of the last frame that was read, and what has become of them."""

    kept: Sequence[Paper]
    disturbed: Sequence[Paper]
    changes: Changes | None  # None where there was no such frame
    paper_size: float | None


def follow_papers(survey: Survey, past: Past) -> Survey:
    """The survey with its papers, the kept ones first. Raises where a hand is in the way."""
    changes, found, guesses = past.changes, [], []
    if changes:
        guesses = [*(paper.corners for paper in past.disturbed), *changes.boxes()]
        if past.paper_size:
            found = papers_at(survey.edges, guesses, survey.pad, past.kept, past.paper_size)
        if found and changes.lie_within([paper.corners for paper in found]):
            return survey.holding([*past.kept, *found])
    survey = survey.searched([*past.kept, *found], guesses)
    if survey.hand and _is_in_the_way(survey.hand, survey, past):
        raise UnfitPictureError(Problem.HAND)
    return survey


def is_newly_covered(paper: Paper, past: Past) -> bool:
    """Whether something has come to lie across its edge: an arm, or a hand that was not known."""
    return any(
        _is_in_place(paper, old) and paper.support.min() < old.support.min() - _BROKEN_SIDE
        for old in past.disturbed
    )


def _is_in_the_way(hand: Hand, survey: Survey, past: Past) -> bool:
    """A hand holds nothing up if it hides nothing. It may be only a shadow, or wood."""
    sheets = [
        paper for paper in survey.papers if survey.is_usual(paper) and paper.score > GUESS_SCORE
    ]
    whole = [paper for paper in sheets if paper.is_flawless or paper in past.kept]
    hidden = [old for old in past.disturbed if not any(_is_in_place(p, old) for p in whole)]
    if past.changes and not hidden and past.changes.lie_within([p.corners for p in whole]):
        return False
    x, y = np.nonzero(grown(hand.mask, _HAND_CLEARANCE_PX)[::3, ::3])[::-1]
    reach = 3 * np.stack([x, y], axis=1)
    at_risk = [*hidden, *(paper for paper in sheets if paper not in whole)]
    touches = any(quads.contains(paper.corners, reach).any() for paper in at_risk)
    return hand.on_paper or touches or not (sheets or hidden)


def _is_in_place(paper: Paper, old: Paper) -> bool:
    return quads.shared_area(paper.corners, old.corners) > _SAME_PLACE * old.size**2
