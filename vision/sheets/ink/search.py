"""Explains a blob of ink with the fewest impressions.

Every impression has a price, and stays only if it lowers the fit's cost by more than that.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.geometry import overlap, rotation
from vision.sheets.ink.fit import Fit, doing_without, edge_support, price, worth
from vision.sheets.ink.impression import ANGLE, FittedImpression
from vision.sheets.ink.inks import INK_OF, degrees_between
from vision.sheets.ink.patch import Patch
from vision.sheets.ink.proposals import Stamps, propose
from vision.sheets.ink.shapes import Shape
from vision.sheets.results import Ink, Stamp

MOST_IMPRESSIONS = 40
_FIRM_EDGE = 0.85  # see `edge_support`
_SAME_SPOT = 0.88  # share of a stamp's area, less the slack in its size
_SAME_INK_DEGREES = 30
_MOST_REPAIRS = 4
_MOST_MODELLED_PX = 200_000  # each impression keeps 50 bytes for every pixel of its patch


@dataclass
class Effort:
    """How many more impressions may be tried on a sheet: it bounds the time on one full of ink."""

    trials: int = 70

    @property
    def is_spent(self) -> bool:
        return self.trials <= 0

    def spend(self) -> bool:
        self.trials -= 1
        return self.trials >= 0


def explain(patch: Patch, stamps: Stamps, effort: Effort) -> Fit:
    fit = _grow(Fit(patch), stamps, effort)
    if not effort.is_spent and (repaired := _repair(fit, stamps, effort)) is not fit:
        fit = _grow(repaired, stamps, effort)
    return _prune(_prefer_own_inks(fit, stamps, effort))


def _grow(fit: Fit, stamps: Stamps, effort: Effort, most: int = MOST_IMPRESSIONS) -> Fit:
    while len(fit.impressions) < most and (larger := _add_one(fit, stamps, effort)):
        if fit.cost - larger.cost < price(larger, larger.impressions[-1]):
            break
        fit = larger
        if len(fit.impressions) * len(fit.patch.used) > _MOST_MODELLED_PX:
            effort.trials = 0
    return fit


def _add_one(fit: Fit, stamps: Stamps, effort: Effort) -> Fit | None:
    """Tries the most promising proposals alone, then lets the winner and its neighbours settle."""
    proposals = propose(fit, stamps)
    if not proposals or not effort.spend():
        return None
    promise = proposals[0].gain
    rivals = [
        FittedImpression.at(fit.patch, each.shape, stamps.slack, each.pose, each.colour)
        for each in proposals[:3]
        if each.gain >= 0.8 * promise
    ]
    cost = price(fit, rivals[0])
    if promise < 0.4 * cost:
        return None
    enough = max(0.25 * cost, 0.006 * promise)
    trials = [fit.plus(rival) for rival in rivals]
    if len(trials) > 1:
        trials = [trial.refined([len(fit.impressions)], 2, enough) for trial in trials]
    best = min(trials, key=lambda trial: trial.cost)
    return best.refined(best.touching(best.impressions[-1]), 9, enough)


def _repair(fit: Fit, stamps: Stamps, effort: Effort) -> Fit:
    """An early impression may straddle two real ones. Takes out each that has a poor edge, to see
    whether the ink is better explained without it, or with another in its place."""
    edges = {each: edge_support(fit, each) for each in fit.impressions}
    weak = sorted((each for each in edges if edges[each] < _FIRM_EDGE), key=edges.__getitem__)
    for former in weak[:_MOST_REPAIRS]:
        poor = min(fit.impressions, key=lambda other: math.dist(other.centre, former.centre))
        cost, rest = price(fit, poor), fit.without(poor)
        rest = rest.refined(rest.touching(poor), 4, 0.15 * cost)
        other = _add_one(rest, stamps, effort)
        if rest.cost < min(fit.cost, other.cost if other else np.inf) + cost:
            fit = rest
        elif other and other.cost < fit.cost - 0.3 * cost:
            fit = other
        if not fit.impressions:
            break
    return fit


def _prefer_own_inks(fit: Fit, stamps: Stamps, effort: Effort) -> Fit:
    """A corner that peeps out could be any stamp's: it is the ink's own unless that fits badly."""
    for ink in Ink:
        suspects = [
            each
            for each in fit.impressions
            if stamps.palette.name(each.colour) is ink and INK_OF[each.stamp] is not ink
        ]
        if suspects and not effort.is_spent:
            most = min(MOST_IMPRESSIONS, len(fit.impressions) + 1)
            rest = fit.without(*suspects)
            starts = [rest, *_as_two_bars(rest, suspects[0], stamps.lawful().shapes.get(ink, ()))]
            trials = [_grow(start, stamps.lawful(), effort, most) for start in starts]
            lawful = min(trials, key=lambda trial: trial.cost)
            # Enough impressions of unknown size can tile any shape, so those cost more.
            added = len(lawful.impressions) - len(fit.impressions)
            allowance = 1.5 - added * (1 + 40 * stamps.slack**2)
            if lawful.cost < fit.cost + allowance * price(fit, suspects[0]):
                fit = lawful
    return fit


def _as_two_bars(rest: Fit, suspect: FittedImpression, faces: Sequence[Shape]) -> list[Fit]:
    """Two bars side by side, such as legs, make a square. Sought singly, each lands on the seam."""
    bars = [face for face in faces if face.stamp is Stamp.RECTANGLE]
    if suspect.stamp is not Stamp.SQUARE or not bars:
        return []
    bar = min(bars, key=lambda face: abs(face.width - suspect.shape.width))
    trials = []
    for angle in (float(suspect.values[ANGLE]) + turn for turn in (0, math.pi / 2)):
        aside = rotation(angle)[:, 1] * (suspect.shape.width - bar.height) / 2
        trial = rest
        for centre in (suspect.centre - aside, suspect.centre + aside):
            pose = (*centre, angle)
            trial = trial.plus(
                FittedImpression.at(rest.patch, bar, suspect.slack, pose, suspect.colour)
            )
        pair = range(len(rest.impressions), len(trial.impressions))
        trials.append(trial.refined(pair, 6, 0.15 * price(rest, suspect)))
    return [min(trials, key=lambda trial: trial.cost)]


def _prune(fit: Fit) -> Fit:
    for index in reversed(range(len(fit.impressions))):
        each = fit.impressions[index]
        if worth(fit, each) < 1 or _has_twin(fit, each):
            fit = doing_without(fit, each)
    return fit


def _has_twin(fit: Fit, impression: FittedImpression) -> bool:
    """Two on the very same spot are more likely halves of one impression than two."""
    return any(
        overlap(impression.outline, other.outline) > _SAME_SPOT - impression.slack
        and degrees_between(impression.colour, other.colour) < _SAME_INK_DEGREES
        for other in fit.impressions
        if other is not impression
    )
