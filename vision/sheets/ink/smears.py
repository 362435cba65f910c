"""A dragged stamp leaves one impression and a trail, which the search mistakes for more of them.

So each likely drag is drawn as a trail, and kept if it explains the ink better than those do.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.sheets.ink.inks import Palette
from vision.sheets.ink.marks import Fit, Mark
from vision.sheets.ink.patch import discounted
from vision.sheets.ink.search import price
from vision.sheets.masks import filled, grown
from vision.types import Array

_SHORTEST_DRAG, _LONGEST_DRAG = 0.28, 3.0  # in sizes of the stamp
CRISP_ENOUGH = 0.96  # a mark as well outlined as this is an impression of its own
_FAINTEST_TRAIL = 0.05  # absorbance
_LEAST_LEFT_OVER = 0.15  # of the stamp's area
_LEAST_EXPLAINED = 0.5  # of the ink around the trail: a fingerprint beside a stamp fits worse
_HOPELESS = -8  # a trail's advantage
_SUSPECT = 0.4  # evidence, which about 1 crowded fair drawing in 40 reaches
_PLAIN = 1.8  # and about 1 in 150
_USUAL_BOLDNESS = 0.7  # of a trail, beside its impression
_MOST_MOTTLING = 0.2  # Sobel response along the drag, for ink of strength 1. Most smears: 0.06
_MOST_LEADERS = 5
_NUDGES = (1 + 0.12j, 1 - 0.12j, 1.2, 0.85)  # turn and stretch a drag, as complex factors


@dataclass(frozen=True)
class Trail:
    leader: Mark  # the impression itself
    drag: complex  # x + iy, in pixels of the patch
    outline: Array
    followers: tuple[Mark, ...]  # marks that only stood in for the trail
    advantage: float  # over the fit without a trail, in prices of a mark
    explained: float
    evidence: float = 0.0

    @property
    def is_plain(self) -> bool:
        return self.evidence > _PLAIN


def find_trails(fit: Fit, edges: Mapping[Mark, float], palette: Palette) -> list[Trail]:
    """Those that are plain, and those that are only suspected."""
    boldest = sorted(fit.marks, key=lambda mark: -edges[mark] * float(mark.colour.sum()))
    tried = [
        trail
        for leader in [mark for mark in boldest if edges[mark] > 0.7][:_MOST_LEADERS]
        if (trail := _best_trail(fit, leader, edges, palette)) and trail.evidence > _SUSPECT
    ]
    trails: list[Trail] = []
    for trail in sorted(tried, key=lambda each: (not each.is_plain, -each.advantage)):
        taken = {mark for other in trails for mark in (other.leader, *other.followers)}
        same_ink = any(share_within(t.outline, trail.outline) > 0.5 for t in trails)
        if not same_ink and taken.isdisjoint((trail.leader, *trail.followers)):
            trails.append(trail)
    return trails


def _best_trail(
    fit: Fit, leader: Mark, edges: Mapping[Mark, float], palette: Palette
) -> Trail | None:
    ink = palette.name(leader.colour)
    kin = [m for m in fit.marks if m is not leader and palette.name(m.colour) is ink]
    drags = list(_likely_drags(fit, leader, kin, edges))
    if not drags:
        return None

    def draw(drag: complex) -> Trail:
        return _draw_trail(fit, leader, drag, kin, edges)

    best = max(map(draw, drags), key=lambda trail: trail.advantage)
    for _ in range(3 if best.advantage > _HOPELESS else 0):
        nudged = max((draw(best.drag * n) for n in _NUDGES), key=lambda trail: trail.advantage)
        if nudged.advantage < best.advantage + 0.1:
            break
        best = nudged
    if abs(best.drag) < _SHORTEST_DRAG * leader.shape.size or best.explained < _LEAST_EXPLAINED:
        return None
    return replace(best, evidence=_evidence(fit, best))


def _evidence(fit: Fit, trail: Trail) -> float:
    """The log odds of a drag, against a row of impressions.

    The weights are a logistic fit to 2,800 rendered drawings of two to six impressions.
    """
    leader = trail.leader
    shares = [float(mark.colour.sum() / leader.colour.sum()) for mark in trail.followers]
    boldness = min(max(*shares, 0.5), 1.1) if shares else _USUAL_BOLDNESS
    is_lengthwise = min(cv2.minAreaRect(trail.outline)[1]) < 0.45 * leader.shape.width + 2
    return (
        2.5
        + 0.08 * min(max(trail.advantage, -4), 10)
        + 4.2 * trail.explained
        + 0.9 * min(len(trail.followers), 4)  # a trail takes many marks to stand in for it
        - 6.4 * boldness  # a dragged stamp runs dry
        - 13.2 * _mottling(fit, trail)
        - 1.3 * is_lengthwise  # bars laid end to end are smooth and straight-sided too
    )


def _likely_drags(
    fit: Fit, leader: Mark, kin: list[Mark], edges: Mapping[Mark, float]
) -> Iterator[complex]:
    """To each blurry mark of the leader's ink, and to the far end of ink left over beside it."""
    size = leader.shape.size
    offsets = {mark: complex(*(mark.centre - leader.centre)) for mark in kin}
    blurry = [mark for mark in kin if edges[mark] < CRISP_ENOUGH]
    for mark in blurry:
        if _SHORTEST_DRAG < abs(offsets[mark]) / size < _LONGEST_DRAG and (
            len(blurry) > 1 or share_within(mark.outline, leader.outline) > 0
        ):
            yield offsets[mark]

    rest, patch = fit.without(*blurry), fit.patch
    hue = leader.colour / np.linalg.norm(leader.colour)
    left = (rest.light.min(axis=0) > 0.9) & (hue @ rest.residual > _FAINTEST_TRAIL)
    if left.sum() < _LEAST_LEFT_OVER * leader.shape.area:
        return
    mask = cv2.medianBlur(patch.image(left).astype(np.uint8), 3)
    count, labels = cv2.connectedComponents(mask)
    beside = grown((patch.image(leader.cover) > 0.5).view(np.uint8), 3) > 0
    areas = np.bincount(labels.ravel()) * (np.bincount(labels[beside], minlength=count) > 3)
    if areas[1:].max(initial=0) > _LEAST_LEFT_OVER * leader.shape.area:
        points = np.argwhere(labels == 1 + areas[1:].argmax())[:, ::-1] - leader.centre
        way = points.mean(axis=0) / (np.linalg.norm(points.mean(axis=0)) + 1e-6)
        reach = (points @ way).max() - ((leader.outline - leader.centre) @ way).max()
        if reach > 0.7 * _SHORTEST_DRAG * size:
            yield complex(*(way * reach))


def _draw_trail(
    fit: Fit, leader: Mark, drag: complex, kin: list[Mark], edges: Mapping[Mark, float]
) -> Trail:
    patch, shift = fit.patch, np.array([drag.real, drag.imag], np.float32)
    outline = cv2.convexHull(np.vstack([leader.outline, leader.outline + shift])).reshape(-1, 2)
    followers = tuple(
        mark
        for mark in kin
        if share_within(mark.outline, outline) > (0.8 if edges[mark] > 0.8 else 0.5)
    )
    rest = fit.without(*followers)
    swept = np.zeros(patch.inked.shape, np.uint8)
    cv2.fillConvexPoly(swept, np.rint(outline * 8).astype(np.int32), [255], cv2.LINE_8, shift=3)
    band = cv2.GaussianBlur(swept, (5, 5), 0.9).ravel()[patch.used] / np.float32(255)
    trail = band * (1 - leader.cover)
    along = shift @ (patch.points - leader.centre[:, None]) / (abs(drag) ** 2 + leader.shape.area)

    # The trail's strength, its fading and its streaks are found by linear least squares.
    profiles = np.stack([trail, trail * along, _rubbed(leader, shift), leader.cover])
    darkening = discounted(rest.light * leader.colour[:, None], patch.doubt)
    normal = (profiles * (darkening**2).sum(axis=0)) @ profiles.T + 0.01 * np.eye(len(profiles))
    wanted = profiles @ (darkening * rest.residual).sum(axis=0)
    amounts = np.linalg.solve(normal, wanted)
    cost = rest.cost - float(amounts @ wanted)

    after = rest.residual - darkening * (amounts @ profiles)
    around = (grown(swept, 3).ravel()[patch.used] > 0) * (rest.light.min(axis=0) > 0.8)
    explained = 1 - float((after**2).sum(axis=0) @ around) / (
        float((rest.residual**2).sum(axis=0) @ around) + 1e-6
    )
    # A mark with a blurred outline is a poor explanation however well it fits, so dropping it
    # saves several prices. The trail costs one and a half.
    spared = sum(1 + 14 * min(0.25, max(0, CRISP_ENOUGH - edges[mark])) for mark in followers)
    advantage = (fit.cost - cost) / price(fit, leader) + spared - 1.5
    return Trail(leader, drag, outline, followers, advantage, explained)


def _mottling(fit: Fit, trail: Trail) -> float:
    """Pressed ink is mottled in all directions; dragged ink is smooth along the drag."""
    patch, leader, scan = fit.patch, trail.leader, fit.patch.scan
    core = filled(patch.to_scan(trail.outline), scan.inked.shape)
    for mark in fit.without(*trail.followers).marks:
        outline = np.rint(patch.to_scan(mark.outline)).astype(np.int32)
        cv2.polylines(core, [outline], True, [0], 2 + round(2 * mark.shape.stroke * patch.step))
        if not mark.shape.stroke:
            cv2.fillConvexPoly(core, outline, [0])
    core = cv2.erode(core * scan.on_paper, np.ones((5, 5), np.uint8)) > 0
    if core.sum() < 20:
        return _MOST_MOTTLING / 2
    slope = ink_slopes(leader, core)
    slope *= abs(trail.drag) / trail.drag
    return min(float(abs(slope.real - np.median(slope.real)).mean()), _MOST_MOTTLING)


def ink_slopes(mark: Mark, where: Array) -> Array:
    """How the amount of a mark's ink changes at some pixels of the scan, as x + iy."""
    amount = mark.patch.scan.absorbed @ mark.colour / (mark.colour**2).sum()
    ink = cv2.GaussianBlur(amount, (3, 3), 0.7)
    slopes: Array = cv2.Sobel(ink, -1, 1, 0)[where] + 1j * cv2.Sobel(ink, -1, 0, 1)[where]
    return slopes


def _rubbed(leader: Mark, shift: Array) -> Array:
    """For what share of the drag the stamp's face was over each pixel."""
    face = leader.patch.image(leader.cover)
    moments = np.linspace(0, 1, 9)
    total = sum(
        cv2.warpAffine(face, np.array([[1, 0, x], [0, 1, y]]), face.shape[::-1])
        for x, y in moments[:, None] * shift
    )
    return cv2.blur(np.asarray(total), (3, 3)).ravel()[leader.patch.used] / len(moments)


def share_within(inner: Array, outer: Array) -> float:
    return float(cv2.intersectConvexConvex(inner, outer)[0]) / cv2.contourArea(inner)
