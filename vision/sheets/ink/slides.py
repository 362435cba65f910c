"""Lets one impression that slid compete with the several that the search took it for."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from vision.sheets.ink.fit import Fit, edge_log_odds, edge_support, price, surplus_of
from vision.sheets.ink.geometry import overlap, share_within
from vision.sheets.ink.impression import ANGLE, FittedImpression, Slide
from vision.sheets.ink.inks import degrees_between
from vision.sheets.ink.probability import Question, SlideEvidence, log_odds
from vision.sheets.results import Stamp
from vision.types import Array

_SHORTEST_PX, _LONGEST = 2, 3.0  # a slide's length, in pixels of the patch and in stamp sizes
_HEADINGS = np.linspace(0, math.tau, 16, endpoint=False)
_NUDGES = np.linspace(-0.5, 0.5, 7) * math.tau / len(_HEADINGS)
_SAME_INK_DEGREES = 30
_SAME_ANGLE = 0.15  # radians
_EXACT_ANGLE, _EXACT_LINE = 0.04, 0.2  # radians, and a share of the breadth of a bar
_FAINTER = 0.85
_CRISP_EDGE = 0.93  # see `edge_support`. Few stand-ins for a trail have more, and most real ones do
_CLOSE_ECHO = 0.4  # the share of its face that a slipped stamp still covers
_SEEN_TRAIL = 0.3  # a probability of the segmentation
_LOOKS_LIKE_TRAIL = 0.45  # see `on_trail`
_LEAST_TRAIL = 0.025  # area that the segmentation calls a trail, as a share of the stamp's
_BOLDEST_TRAIL = 1.2  # as a share of its impression's ink
_USUAL_FADING = 0.5  # the share of a trail's ink that is gone by its end
_TRAIL_GAP_PX = 4  # how far from its impression a trail may first be seen
_MOSTLY = 0.6  # the share of an impression that a trail must cover to replace it
_SAMPLING = 2  # the search for a heading looks at every second pixel
_PRICE = 1.5  # of a slide that replaces nothing, in prices of an impression
_MOST_TRIES = 4  # in one blob


@dataclass(frozen=True)
class Contest:
    """A fit in which one impression slid, against the fit that it would replace."""

    fit: Fit  # its last impression is the one that slid
    replaced: tuple[FittedImpression, ...]  # those that would only be standing in for the trail
    advantage: float  # log odds: the slide wins if this is positive
    evidence: SlideEvidence | None = None  # if it would replace any


def with_slides(fit: Fit) -> tuple[Fit, list[Contest]]:
    """The fit with every slide that wins, and all the contests that were held."""
    contests: list[Contest] = []
    replaced: list[FittedImpression] = []
    leaders = [each for each in fit.impressions if _may_have_slid(fit, each)]
    leaders.sort(key=lambda each: -float(each.colour.sum()) * edge_support(fit, each) ** 2)
    for first_seen in leaders[:_MOST_TRIES]:
        if _nearest(first_seen, [*fit.impressions, *replaced]) in replaced:
            continue
        if contest := _contest(fit, _nearest(first_seen, fit.impressions)):
            contests.append(contest)
            if contest.advantage > 0:
                fit = contest.fit
                replaced += contest.replaced
    return fit, contests


def kin_of(fit: Fit, impression: FittedImpression) -> list[FittedImpression]:
    """The other impressions of the same ink."""
    return [
        other
        for other in fit.impressions
        if other is not impression
        and degrees_between(other.colour, impression.colour) < _SAME_INK_DEGREES
    ]


def is_echo(one: FittedImpression, other: FittedImpression) -> bool:
    """Whether two impressions could be the two ends of a slide: alike, parallel and touching."""
    if one.stamp is not other.stamp or float(one.cover @ other.cover) < 0.02 * one.area:
        return False
    return _turn_between(one, other) < _SAME_ANGLE


def _turn_between(one: FittedImpression, other: FittedImpression) -> float:
    """The least, in radians, for two of one stamp."""
    turn = float(one.values[ANGLE] - other.values[ANGLE])
    return 0.0 if one.stamp is Stamp.CIRCLE else abs(math.remainder(turn, one.shape.symmetry))


def on_trail(impression: FittedImpression, beyond: FittedImpression | None = None) -> float:
    """How much of an impression, or of its part beyond another, is segmented as a trail: 0 to 1."""
    cover = impression.cover * (1 - beyond.cover) if beyond else impression.cover
    return float(cover @ impression.patch.trail / (cover.sum() + 1))


def _nearest(to: FittedImpression, others: Sequence[FittedImpression]) -> FittedImpression:
    """Refining a fit makes new impressions, so an earlier one is found again by its place."""
    return min(others, key=lambda other: math.dist(other.centre, to.centre))


def _suspects(fit: Fit, leader: FittedImpression) -> list[FittedImpression]:
    """Those that may only stand in for its trail: of its ink, and poor, streaky or close on it."""
    kin = kin_of(fit, leader)
    poor = [
        each
        for each in kin
        if not each.slide
        and (edge_support(fit, each) < _CRISP_EDGE or on_trail(each, leader) > _LOOKS_LIKE_TRAIL)
    ]
    if any(each.cover @ leader.cover > 1 for each in poor):
        return poor
    echoes = [each for each in kin if is_echo(leader, each)]
    close = [each for each in echoes if overlap(each.outline, leader.outline) > _CLOSE_ECHO]
    return close or [each for each in kin if not each.slide and _carries_on(each, leader)]


def _carries_on(bar: FittedImpression, leader: FittedImpression) -> bool:
    """Whether a fainter bar lies so exactly in line with another that no hand would put it there.
    The trail of a lengthwise drag has a bar's sides, so its edge is as good as a real one's."""
    if not bar.stamp is leader.stamp is Stamp.RECTANGLE:
        return False
    along, across = abs(leader.turn.T @ (bar.centre - leader.centre))
    turn = _turn_between(bar, leader)
    in_line = turn < _EXACT_ANGLE and across < _EXACT_LINE * leader.shape.height
    is_fainter = bar.colour.sum() < _FAINTER * leader.colour.sum()
    return bool(in_line and is_fainter and along < 1.1 * leader.shape.width)


def _may_have_slid(fit: Fit, impression: FittedImpression) -> bool:
    near = impression.shape.distance(impression.local) < _TRAIL_GAP_PX
    on_bare_paper = fit.light.min(axis=0) > 0.9
    trail_px = int(np.count_nonzero(fit.patch.trail[near & on_bare_paper] > _SEEN_TRAIL))
    return trail_px > _LEAST_TRAIL * impression.shape.area or bool(_suspects(fit, impression))


def _contest(fit: Fit, leader: FittedImpression) -> Contest | None:
    suspects = _suspects(fit, leader)
    alone = fit.without(*suspects)
    heading = _best_slide(alone, leader, _HEADINGS)[0]
    heading, length = _best_slide(alone, leader, heading + _NUDGES)
    if not length:
        return None
    swept = leader.swept_outline(length * _unit(heading))
    replaced = tuple(each for each in suspects if share_within(each.outline, swept) > _MOSTLY)
    one_price = price(fit, leader)

    # The leader may have been drawn part of the way along its trail, so both are fitted in turn.
    others = fit.without(leader, *replaced)
    slid = _slid(others.plus(leader), leader, heading, length)
    for _ in range(2):
        trial = others.plus(slid)
        trial = trial.refined(trial.touching(slid, 0.1), 3, 0.3 * one_price)
        moved, slid = math.dist(slid.centre, trial.impressions[-1].centre), trial.impressions[-1]
        others, leader = trial.without(slid), slid.with_slide(None)
        if moved < 0.5:
            break
        heading, length = _best_slide(others.plus(leader), leader, heading + _NUDGES / 2)
        if not length:
            return None
        slid = _slid(others.plus(leader), leader, heading, length)
    trial = others.plus(slid)
    if not replaced:
        return Contest(trial, (), (fit.cost - trial.cost) / one_price - _PRICE)
    evidence = _slide_evidence(fit, trial, replaced, one_price)
    return Contest(trial, replaced, log_odds(Question.SLID, evidence), evidence)


def _slide_evidence(
    fit: Fit, trial: Fit, rivals: Sequence[FittedImpression], one_price: float
) -> SlideEvidence:
    slid, boldest = trial.impressions[-1], max(rivals, key=lambda each: float(each.colour.sum()))
    face = slid.with_slide(None)
    turn = _turn_between(face, boldest) if face.stamp is boldest.stamp else _SAME_ANGLE
    return SlideEvidence(
        edge=edge_log_odds(max(edge_support(fit, each) for each in rivals)),
        own_edge=edge_log_odds(edge_support(trial, slid)),
        misfit=log_ratio(trial.cost, fit.cost),
        gain=math.asinh((fit.cost - trial.cost) / one_price),
        rivals=math.log(len(rivals)),
        on_trail=min(on_trail(each, face) for each in rivals),
        seen=trail_seen(slid),
        own_trail=on_trail(face),
        strength=log_ratio(float(boldest.colour.sum()), float(face.colour.sum())),
        turn=math.sqrt(min(turn, 2 * _SAME_ANGLE)),
        overlap=overlap(boldest.outline, face.outline),
        in_line=all(_carries_on(each, face) for each in rivals),
        length=log_ratio(slid.slide_px / fit.patch.step, face.shape.size),
        is_outline=face.shape.stroke > 0,
        is_bar=face.stamp is Stamp.RECTANGLE,
    )


def log_ratio(one: float, other: float) -> float:
    """Kept within a factor of 20, and finite for amounts of 0 or less."""
    return min(3.0, max(-3.0, math.log(max(one, 1e-3) / max(other, 1e-3))))


def trail_seen(impression: FittedImpression) -> float:
    """How much of an impression's modelled trail the segmentation calls a trail, from 0 to 1."""
    trail = impression.amount * (impression.cover < 0.1)
    return float(trail @ impression.patch.trail / (trail.sum() + 1)) if impression.slide else 0.0


def _unit(headings: Array | float) -> Array:
    return np.array([np.cos(headings), np.sin(headings)], np.float32).T


def _wanted_outside(fit: Fit, leader: FittedImpression) -> tuple[Array, Array]:
    """See `surplus_of`: for the leader's ink, away from its face."""
    return surplus_of(fit, fit.light / leader.light * leader.colour[:, None] * (1 - leader.cover))


def _best_slide(fit: Fit, leader: FittedImpression, headings: Array) -> tuple[float, int]:
    """The heading (radians) and length (pixels, or 0) of the fading trail that gains most.

    Pixels are binned by how far the stamp must slide to reach them, so running sums give the
    least-squares gain of every length at once.
    """
    bins = math.ceil(_LONGEST * leader.shape.size)
    outside = np.flatnonzero(leader.cover < 0.5)[::_SAMPLING]
    units = _unit(headings) @ leader.turn
    travel = leader.shape.travel_to(leader.local[:, outside], units)
    rows, columns = np.nonzero(travel < bins)
    places, pixels = rows * bins + travel[rows, columns].astype(int), outside[columns]
    wanted, shows, seen, count = (
        np.bincount(places, values[pixels], len(units) * bins).reshape(-1, bins) * _SAMPLING
        for values in (*_wanted_outside(fit, leader), fit.patch.trail, np.ones_like(leader.cover))
    )
    # Pixels that the patch leaves out are bare paper, where a trail would show and is not wanted.
    breadths = np.ptp(leader.shape.corners @ (units[:, ::-1] * (1, -1)).T, axis=0)[:, None]
    lengths = np.arange(1, bins + 1)
    left_out = np.maximum(breadths * lengths - count.cumsum(axis=1), 0)
    profiles = np.triu(1 - _USUAL_FADING * (lengths[:, None] - 0.5) / lengths)  # bin x length
    shown = shows @ profiles**2 + 0.4 * left_out * float(leader.colour @ leader.colour)
    gains = np.maximum(wanted @ profiles, 0) ** 2 / (shown + 1)
    # A row of real impressions would gain as much, so the segmentation's trail chooses the way.
    by_heading = gains.argmax(axis=1)
    likeness = 0.3 + seen.cumsum(axis=1) / (count.cumsum(axis=1) + 1)
    best = int((gains * likeness)[np.arange(len(units)), by_heading].argmax())
    length = int(lengths[by_heading[best]])
    return float(headings[best]), length if length >= _SHORTEST_PX else 0


def _slid(fit: Fit, leader: FittedImpression, heading: float, length: int) -> FittedImpression:
    """With the trail's boldness at its start and at its end found by least squares."""
    travel = leader.shape.travel_to(leader.local, _unit(heading)[None] @ leader.turn)[0]
    swept = cv2.GaussianBlur(fit.patch.image(travel < length), (5, 5), 0.8).take(fit.patch.used)
    along = np.minimum(travel, length) / length
    along[np.isinf(travel)] = 0.5  # the blurred sides
    profiles = np.stack([swept * (1 - along), swept * along])
    wanted, shows = _wanted_outside(fit, leader)
    boldness = np.linalg.solve(
        (profiles * shows) @ profiles.T + 0.05 * np.eye(2), profiles @ wanted
    )
    trail = np.clip(boldness, 0, _BOLDEST_TRAIL).astype(np.float32) @ profiles
    return leader.with_slide(Slide(length * _unit(heading), trail))
