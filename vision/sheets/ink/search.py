"""Explains a blob of ink with the fewest impressions.

Every mark has a price, and stays only if it lowers the misfit by more than that.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from vision.caching import once_while_alive
from vision.sheets.ink.inks import INK_OF, tint
from vision.sheets.ink.marks import ANGLE, Fit, Mark
from vision.sheets.ink.patch import Patch, discounted
from vision.sheets.ink.proposals import Stamps, propose, unexplained_inks
from vision.sheets.masks import look_up
from vision.sheets.results import Ink, Stamp
from vision.types import Array

_PRICE_PER_PX = 0.0075  # squared absorbance: a mark a tenth as dark as the ink is worth this
_GRAIN_PX = 9  # pixels' worth of the ink's own mottling that a free mark can soak up
_FIRM_EDGE = 0.85  # see `edge_support`
_SAME_SPOT = 0.84  # share of a stamp's area, less the slack in its size
_MOST_REPAIRS = 4
_MOST_MARK_PIXELS = 200_000  # each mark keeps 50 bytes for every pixel of its patch


@dataclass
class Effort:
    """How many more marks may be tried on a sheet. It bounds the time on one covered in ink."""

    trials: int = 70

    @property
    def is_spent(self) -> bool:
        return self.trials <= 0

    def spend(self) -> bool:
        self.trials -= 1
        return self.trials >= 0


def explain(patch: Patch, stamps: Stamps, effort: Effort, most_marks: int) -> Fit:
    fit = _grow(Fit(patch), stamps, effort, most_marks)
    if fit.marks and not effort.is_spent:
        repaired = _repair(fit, stamps, effort)
        if repaired is not fit:
            fit = _grow(repaired, stamps, effort, most_marks)
    return _prune(_prefer_lawful(fit, stamps, effort, most_marks))


def price(fit: Fit, mark: Mark) -> float:
    """Higher where the ink is mottled, since a needless mark gains more there."""
    roughness = float((fit.residual**2).sum(axis=0) @ mark.cover) / (float(mark.cover.sum()) + 1)
    pliancy = 1 + 4 * mark.slack  # a mark of unknown size can soak up more
    return pliancy * (_PRICE_PER_PX * max(float(mark.cover.sum()), 100) + _GRAIN_PX * roughness)


@once_while_alive
def worth(fit: Fit, mark: Mark) -> float:
    """How many times its price a mark is worth."""
    return (_doing_without(fit, mark).cost - fit.cost) / price(fit, mark)


def _doing_without(fit: Fit, mark: Mark) -> Fit:
    """The fit without a mark, once its neighbours have done their best to stand in for it."""
    rest = fit.without(mark)
    if rest.touching(mark, least_share=0.3):
        return rest.refined(rest.touching(mark), steps=5, enough=0.1 * price(fit, mark))
    return rest


@once_while_alive
def edge_support(fit: Fit, mark: Mark) -> float:
    """The share of a mark's outline along which the ink really steps up as the mark says.

    Near 1 for an impression, however faint; low for a fingerprint, a smear or a makeshift.
    """
    patch = fit.patch
    own = discounted(fit.light / mark.light - fit.light, patch.doubt)
    measurable = cv2.erode(patch.on_paper, np.ones((3, 3), np.uint8)).ravel()[patch.used]
    expected, surplus = (_gradients(patch, values) for values in (own, fit.residual))
    products = np.stack([np.einsum("nc,nc->n", expected, each) for each in (expected, surplus)])
    # Over a few pixels, so that the ink's grain averages out.
    pooled = cv2.GaussianBlur(patch.image(products * measurable), (7, 7), 1.5)
    energy, excess = pooled.reshape(-1, 2)[patch.used].T
    met = 1 + excess / (energy + 1e-6)  # the step that is seen, over the step that is expected
    weight = products[0] ** 0.25 * measurable * (abs(mark.cover - 0.5) < 0.4)
    support = float(weight @ np.clip((met - 0.3) / 0.45, 0, 1) / (weight.sum() + 1e-6))
    return support * (1 - _share_astray(mark))


def _share_astray(mark: Mark) -> float:
    """Of the outline that is on the paper, the share that is nowhere near the blob."""
    patch, corners = mark.patch, mark.outline
    steps = np.linspace(0, 1, max(1, 32 // len(corners)), endpoint=False)[:, None, None]
    points = (corners + steps * (np.roll(corners, 1, axis=0) - corners)).reshape(1, -1, 2)
    on_paper = look_up(patch.scan.on_paper, patch.to_scan(points)) > 0
    near = look_up(patch.image(np.ones(len(patch.used))), points) > 0
    near |= look_up(patch.scan.inked, patch.to_scan(points)) > 0
    return float((on_paper & ~near).sum() / max(1, on_paper.sum()))


def _gradients(patch: Patch, values: Array) -> Array:
    image = patch.image(values)
    both = [cv2.Sobel(image, -1, dx, 1 - dx).reshape(-1, 3)[patch.used] for dx in (0, 1)]
    return np.hstack(both)


def _grow(fit: Fit, stamps: Stamps, effort: Effort, most_marks: int) -> Fit:
    while len(fit.marks) < most_marks and (larger := _add_one(fit, stamps, effort)):
        if fit.cost - larger.cost < price(larger, larger.marks[-1]):
            break
        fit = larger
        if len(fit.marks) * len(fit.patch.used) > _MOST_MARK_PIXELS:
            effort.trials = 0
    return fit


def _add_one(fit: Fit, stamps: Stamps, effort: Effort) -> Fit | None:
    """Tries the most promising marks alone, then lets the winner and its neighbours settle."""
    proposals = propose(fit, stamps, unexplained_inks(fit, stamps.palette))
    if not proposals or not effort.spend():
        return None
    promise, first = proposals[0]
    cost = price(fit, first)
    if promise < 0.4 * cost:
        return None
    enough = max(0.15 * cost, 0.003 * promise)
    rivals = [mark for gain, mark in proposals[:3] if gain > 0.8 * promise]
    trials = [fit.plus(mark).refined([len(fit.marks)], 2, enough) for mark in rivals]
    best = min(trials, key=lambda trial: trial.cost)
    return best.refined(best.touching(best.marks[-1]), 8, enough)


def _repair(fit: Fit, stamps: Stamps, effort: Effort) -> Fit:
    """An early mark may straddle two impressions. Takes out each that has a poor edge, to see
    whether the ink is better explained without it, or with another in its place."""
    supports = [edge_support(fit, mark) for mark in fit.marks]
    weak = [fit.marks[i] for i in np.argsort(supports) if supports[i] < _FIRM_EDGE]
    for former in weak[:_MOST_REPAIRS]:
        mark = min(fit.marks, key=lambda other: float(np.abs(other.centre - former.centre).sum()))
        cost, rest = price(fit, mark), fit.without(mark)
        rest = rest.refined(rest.touching(mark), 4, 0.15 * cost)
        others = [_add_one(rest, stamps, effort), *_turned(rest, mark, 0.15 * cost)]
        other = min(filter(None, others), key=lambda trial: trial.cost, default=None)
        if rest.cost < min(fit.cost, other.cost if other else np.inf) + cost:
            fit = rest
        elif other and other.cost < fit.cost - 0.3 * cost:
            fit = other
        if not fit.marks:
            break
    return fit


def _turned(rest: Fit, mark: Mark, enough: float) -> list[Fit]:
    """A triangle that is not quite equilateral nearly fits on either of its other sides."""
    if mark.stamp is not Stamp.TRIANGLE or mark.nominal.symmetry < math.pi:
        return []
    poses = [(*mark.centre, mark.values[ANGLE] + turn * math.tau / 3) for turn in (1, -1)]
    marks = [Mark.at(mark.patch, mark.nominal, mark.slack, pose, mark.colour) for pose in poses]
    return [rest.plus(turned).refined([len(rest.marks)], 5, enough) for turned in marks]


def _prune(fit: Fit) -> Fit:
    for index in reversed(range(len(fit.marks))):
        mark = fit.marks[index]
        if worth(fit, mark) < 1 or _has_twin(fit, mark):
            fit = _doing_without(fit, mark)
    return fit


def _prefer_lawful(fit: Fit, stamps: Stamps, effort: Effort, most_marks: int) -> Fit:
    """A corner that peeps out could be any stamp's: it is the ink's own unless that fits badly."""
    for ink in Ink:
        suspects = [
            mark
            for mark in fit.marks
            if stamps.palette.name(mark.colour) is ink and INK_OF[mark.stamp] is not ink
        ]
        if suspects and not effort.is_spent:
            most = min(most_marks, len(fit.marks) + 1)
            lawful = _grow(fit.without(*suspects), stamps.lawful(), effort, most)
            # Enough marks of unknown size can tile any shape, so those come dearer.
            spared = 1.5 - (len(lawful.marks) - len(fit.marks)) * (1 + 40 * stamps.slack**2)
            if lawful.cost < fit.cost + spared * price(fit, suspects[0]):
                fit = lawful
    return fit


def _has_twin(fit: Fit, mark: Mark) -> bool:
    """Two marks on the very same spot more likely share one impression than show two."""
    return any(
        other is not mark
        and overlap(mark.outline, other.outline) > _SAME_SPOT - mark.slack
        and np.linalg.norm(tint(mark.colour)) * np.linalg.norm(tint(other.colour)) * 0.8
        < tint(mark.colour) @ tint(other.colour)
        for other in fit.marks
    )


def overlap(one: Array, other: Array) -> float:
    """The share of the larger of two convex outlines that the other covers."""
    larger = max(cv2.contourArea(one), cv2.contourArea(other))
    return float(cv2.intersectConvexConvex(one, other)[0]) / larger
