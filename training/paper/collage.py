"""Small labelled pictures of tables, pasted together far faster than a scene is rendered."""

import itertools
import math
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from companion.simulator.scenes.generate.surroundings import pick
from companion.simulator.scenes.geometry import Array, Pose, box, polar, regular, transform
from companion.simulator.scenes.sensor import trembled
from training.paper.cutouts import (
    CollagePart,
    random_hand,
    random_litter,
    random_pad,
    random_things,
)
from training.paper.grounds import random_ground
from training.photographs import Photographs
from vision.sheets.paper.network import CORE_INSET_PX

SIDE_PX = 192  # of the network's input
_FINE_PX = 2 * SIDE_PX  # pasted at twice the size, so that thin lines and edges are true
_SHEET_SIZES_PX = {(11, 28): 3, (28, 60): 36, (60, 120): 47, (120, 180): 9, (180, 330): 5}
_SHEET_MM = 95
_HAND, _LITTER = 255, 254  # in `_Table.owner`, where sheets are numbered from 1


@dataclass(frozen=True)
class Stock:
    grounds: list[Array]
    pads: list[list[CollagePart]]
    things: list[CollagePart]
    litter: list[CollagePart]
    hands: list[CollagePart]

    @classmethod
    def draw(cls, rng: Random, amount: int) -> "Stock":
        photographs = Photographs.load()
        return cls(
            [random_ground(rng, photographs) for _ in range(amount)],
            [random_pad(rng) for _ in range(amount)],
            [thing for _ in range(amount // 2) for thing in random_things(rng, photographs)],
            [CollagePart.of(random_litter(rng, photographs)) for _ in range(amount)],
            [random_hand(rng) for _ in range(amount // 3)],
        )


@dataclass(frozen=True)
class Collage:
    picture: Array  # SIDE_PX square, BGR, float32 from 0 to 255, under an even white light
    targets: Array  # 4 x half that square, from 0 to 1, in the order of `PaperMaps`
    weights: Array  # the same shape: how much each pixel of each target counts


def random_collage(rng: Random, stock: Stock) -> Collage:
    size_px = rng.uniform(*pick(rng, _SHEET_SIZES_PX))
    pad = rng.choice(stock.pads)
    table = _Table(rng, 2 * size_px / _SHEET_MM)
    paper_gains = np.array([rng.gauss(0.98, 0.015) for _ in range(3)]) * rng.uniform(0.93, 1.02)
    table.cover(rng, stock, pad[0] if rng.random() < 0.3 else None)
    if rng.random() < 0.06:
        table.mirror_a_lamp(rng)

    for _ in range(rng.choice((0, 1, 2, 4, 7))):
        table.paste(rng.choice(stock.things), table.any_pose(rng), rng.uniform(0.7, 3.5) ** 2)
    poses = _sheet_poses(rng, table, pad[0].size_mm - 2)
    for number, pose in enumerate(poses, 1):
        cutout = rng.choice(pad if rng.random() < 0.95 else rng.choice(stock.pads))
        height_mm = rng.uniform(3, 10) if rng.random() < 0.04 else rng.uniform(0.1, 1.3)
        table.paste(cutout, pose, height_mm, number, paper_gains * rng.gauss(1, 0.008))
    for under in poses:
        if rng.random() < 0.12:
            angle = rng.choice((rng.uniform(0, 360), rng.choice((0, 90)) + rng.gauss(0, 5)))
            pose = under.shifted(rng.gauss(0, 25), rng.gauss(0, 25), angle)
            table.paste(rng.choice(stock.litter), pose, rng.uniform(0.7, 3) ** 2, _LITTER)
    if rng.random() < 0.16:
        over = rng.choice(poses) if poses and rng.random() < 0.85 else table.any_pose(rng)
        angle = rng.uniform(0, 360)
        pose = Pose(*over.point, angle).shifted(*polar(rng.uniform(-35, 90), angle - 90))
        table.paste(rng.choice(stock.hands), pose, rng.uniform(4, 30), _HAND)
    if rng.random() < 0.04:
        table.tremble(rng)
    return table.labelled()


def _sheet_poses(rng: Random, table: "_Table", paper_mm: Array) -> list[Pose]:
    layout = pick(rng, {"none": 10, "scattered": 58, "rows": 25, "pile": 7})
    first = table.any_pose(rng, share=0.6)
    if layout == "pile":
        spread = rng.uniform(2, 12)
        return [
            first.shifted(rng.gauss(0, spread / 2), rng.gauss(0, spread / 2), rng.gauss(0, spread))
            for _ in range(rng.randint(2, 6))
        ]
    if layout == "rows":
        gap_mm = rng.choice((0, rng.uniform(1, 5), rng.uniform(3, 12), rng.uniform(8, 30)))
        places = itertools.product(range(-rng.randint(0, 1), 2), range(-rng.randint(0, 2), 2))
        slips = (Pose(*(paper_mm + gap_mm) * place) for place in places)
        return [
            first.carrying(slip.shifted(*(rng.gauss(0, 0.1 + gap_mm / 5) for _ in range(3))))
            for slip in slips
        ]
    poses = [first] if layout == "scattered" else []
    for _ in range(rng.choice((0, 1, 3, 6)) * len(poses)):
        pose = table.any_pose(rng, share=1.3)
        nearest_mm = _SHEET_MM * rng.choice((0.75, 1.1, 1.3))
        if all(math.dist(pose.point, other.point) > nearest_mm for other in poses):
            poses.append(pose)
    return poses


class _Table:
    """A picture being pasted, and what shows in each of its pixels."""

    def __init__(self, rng: Random, px_per_mm: float) -> None:
        self.px_per_mm = px_per_mm
        steep = rng.random() < 0.3
        squash = math.cos(math.radians(rng.uniform(10, 45))) if steep else 1
        recede = (1 - squash**2) ** 0.5 * rng.uniform(0.3, 1) / (2 * _FINE_PX)
        view = np.array([[1, 0, 0], [0, squash, 0], [0, recede, 1]])
        centred = Pose(_FINE_PX / 2, _FINE_PX / 2, rng.choice((0, rng.uniform(0, 360)))).matrix
        self.to_pixels = centred @ view @ np.diag([px_per_mm, px_per_mm, 1])
        self.slant = np.array(polar(rng.uniform(0.1, 1), rng.uniform(0, 360)))
        self.shadow_depth = rng.uniform(0.08, 0.45)
        self.picture: Array = np.zeros((_FINE_PX, _FINE_PX, 3), np.uint8)
        self.owner, self.ink, self.footprints, self.litter = np.zeros(
            (4, _FINE_PX, _FINE_PX), np.uint8
        )

    def any_pose(self, rng: Random, share: float = 1) -> Pose:
        x, y = (share * rng.uniform(-0.5, 0.5) * _FINE_PX / self.px_per_mm for _ in range(2))
        return Pose(x, y, rng.choice((rng.gauss(0, 4), rng.gauss(90, 15), rng.uniform(0, 360))))

    def cover(self, rng: Random, stock: Stock, like: CollagePart | None) -> None:
        """Lays the ground, or one nearly the colour of that paper; sometimes a mat or an edge."""
        self.picture = self._ground(rng, stock)
        if like:
            paper = np.percentile(like.levels[-1][..., :3], 75, axis=(0, 1))
            gains = rng.uniform(0.88, 1.03) * np.array([rng.gauss(1, 0.015) for _ in range(3)])
            texture = rng.choice((0, 0.02, rng.uniform(0, 0.2)))
            offset = paper * gains - texture * np.array(cv2.mean(self.picture)[:3])
            self.picture = cv2.transform(self.picture, np.c_[texture * np.eye(3), offset])
        if rng.random() < 0.15:
            beyond = self.any_pose(rng).apply(np.add(box(900, 500), (0, 250))) * self.px_per_mm
            mask = np.zeros_like(self.owner)
            cv2.fillConvexPoly(mask, (beyond + _FINE_PX / 2).astype(np.int32), [1])
            cv2.copyTo(self._ground(rng, stock), mask, self.picture)

    def mirror_a_lamp(self, rng: Random) -> None:
        """In a glass or a varnished top: bright, often square, and never quite sharp."""
        size = rng.uniform(40, 150)
        outline = rng.choice((box(size, size * rng.uniform(0.4, 1)), regular(size / 2)))
        corners = self.any_pose(rng).apply(outline) * self.px_per_mm + _FINE_PX / 2
        lamp = np.zeros_like(self.picture)
        light = [rng.uniform(0.85, 1) * 255 for _ in "bgr"]
        cv2.fillConvexPoly(lamp, corners.astype(np.int32), light)
        lamp = cv2.GaussianBlur(lamp, (0, 0), max(1.5, rng.uniform(1, 6) * self.px_per_mm))
        self.picture = cv2.scaleAdd(lamp, rng.uniform(0.35, 1), self.picture)

    def tremble(self, rng: Random) -> None:
        sway = rng.uniform(0.5, 2.5) * self.px_per_mm, rng.uniform(45, 140) * self.px_per_mm
        phase = rng.random()
        self.picture = trembled(self.picture, *sway, phase)
        for labels in (self.owner, self.ink, self.footprints, self.litter):
            labels[:] = trembled(labels, *sway, phase, cv2.INTER_NEAREST)

    def _ground(self, rng: Random, stock: Stock) -> Array:
        zoom = float(np.clip(self.px_per_mm, 0.7, 3)) * math.exp(rng.uniform(-0.6, 0.4))
        angle = rng.choice((0, 90, rng.uniform(0, 360))) + rng.gauss(0, 3)
        shift = Pose(-rng.uniform(150, 550), -rng.uniform(150, 550)).matrix
        to_mm = Pose(angle=angle).matrix @ np.diag([zoom / self.px_per_mm] * 2 + [1]) @ shift
        ground = cv2.warpPerspective(
            rng.choice(stock.grounds),
            self.to_pixels @ to_mm,
            (_FINE_PX, _FINE_PX),
            borderMode=cv2.BORDER_REFLECT,
        )
        order = rng.sample(range(3), 3) if rng.random() < 0.2 else [0, 1, 2]
        gains = np.array([rng.gauss(1, 0.04) for _ in range(3)]) * rng.uniform(0.7, 1.08)
        return cv2.transform(ground, np.diag(gains)[order])

    def paste(
        self,
        cutout: CollagePart,
        pose: Pose,
        height_mm: float,
        owner: int = 0,
        gains: Array | None = None,
    ) -> None:
        to_pixels = self.to_pixels @ pose.matrix
        outline = np.array(box(*cutout.size_mm))
        if (np.c_[outline, np.ones(4)] @ to_pixels[2]).min() > 0.2:
            corners, margin = transform(to_pixels, outline), 4 + 2 * height_mm * self.px_per_mm
            low, high = corners.min(axis=0) - margin, corners.max(axis=0) + margin
        else:  # a long arm reaches behind the camera
            low, high = np.zeros(2), np.full(2, _FINE_PX)
        (left, top), (right, bottom) = np.clip([low, high], 0, _FINE_PX).astype(int).tolist()
        if left >= right or top >= bottom:
            return
        window, size = np.s_[top:bottom, left:right], (right - left, bottom - top)

        def warped(image: Array, shift: Array) -> Array:
            steps = cutout.size_mm / image.shape[1::-1]
            to_mm = Pose(*(steps - cutout.size_mm) / 2).matrix @ np.diag([*steps, 1])
            return cv2.warpPerspective(image, Pose(*shift).matrix @ to_pixels @ to_mm, size)

        corner = np.array([-left, -top])
        needed_px = 0.8 * self.px_per_mm * cutout.size_mm[0]
        enough = [level for level in cutout.levels if level.shape[1] > needed_px]
        seen = warped(enough[-1] if enough else cutout.levels[0], corner)
        alpha = cv2.extractChannel(seen, 3)
        fall = Pose(*self.slant * height_mm * self.px_per_mm).matrix[:2]
        softness = 2 * round((0.2 + 0.4 * height_mm) * self.px_per_mm) + 1
        shadow = cv2.blur(cv2.warpAffine(alpha, fall, size), (softness, softness))
        lit = cv2.convertScaleAbs(shadow, alpha=-self.shadow_depth, beta=255)
        keep = cv2.cvtColor(
            cv2.multiply(lit, cv2.bitwise_not(alpha), scale=1 / 255), cv2.COLOR_GRAY2BGR
        )
        colour = cv2.transform(seen, np.eye(3, 4) * (1 if gains is None else gains[:, None]))
        under = cv2.multiply(self.picture[window], keep, scale=1 / 255)
        self.picture[window] = cv2.add(under, colour)

        solid = alpha > 127
        if owner == _LITTER:  # the sheet goes on under it
            self.litter[window] |= solid
        else:
            np.copyto(self.owner[window], owner, where=solid)
        ink = 0 if cutout.ink is None else warped(cutout.ink, corner)
        np.copyto(self.ink[window], ink, where=solid)
        if cutout.ink is not None:
            self.footprints[window] |= solid

    def labelled(self) -> Collage:
        is_hand = self.owner == _HAND
        sheets = self.owner * ~is_hand
        side = 2 * round(2 * CORE_INSET_PX) + 1
        disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side))
        rim = cv2.morphologyEx(sheets, cv2.MORPH_GRADIENT, disc) > 0
        paper, bare = sheets > 0, self.litter == 0
        masks = (paper & bare, paper & ~rim, self.ink > 127, is_hand, rim, self.footprints > 0)
        paper_share, core, ink, hand, rim_share, footprints = (
            _halved(_halved(mask.view(np.uint8) * np.uint8(255))) / np.float32(255)
            for mask in masks
        )
        seams = rim_share * cv2.blur(paper_share, (5, 5)) ** 4  # paper on both sides
        # Nothing is asked about a hand away from the sheets: fingers alone look like too much else.
        near_sheet = cv2.dilate(footprints, np.ones((9, 9), np.uint8))
        covered = np.maximum(core - paper_share, 0)
        weights = [1 + 2 * rim_share + 3 * covered, 1 + rim_share + 12 * seams, 1 + ink]
        weights.append(near_sheet * (1 + hand))
        picture = _halved(self.picture.astype(np.float32))
        return Collage(picture, np.stack([paper_share, core, ink, hand]), np.stack(weights))


def _halved(image: Array) -> Array:
    return cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
