"""Photographs a collage under a random light, with a random camera's flaws."""

import math
from functools import cache
from random import Random

import cv2
import numpy as np

from companion.simulator.scenes.generate.surroundings import pick
from companion.simulator.scenes.geometry import Array, Pose, box, polar, regular
from companion.simulator.scenes.hands import Hand
from companion.simulator.scenes.sensor import TONE_CURVES, toned
from training.sunlight import blinds_or_leaves


def photographed(rng: Random, picture: Array) -> Array:
    """From a square float32 picture under an even light to a uint8 one."""
    side = len(picture)
    lit = picture * _light_field(rng, side)
    for _ in range(pick(rng, {0: 50, 1: 40, 2: 10})):
        depth, blueness = rng.uniform(0.15, 0.65), rng.choice((0.05, 0.1, 0.35)) * rng.gauss(0.5, 1)
        loss = np.clip(depth * np.array([1 - blueness, 1, 1 + blueness / 2]), 0, 0.85)
        shade = _shadow(rng, side)
        lit *= cv2.merge([1 - shade * share for share in loss.tolist()])
    if rng.random() < 0.09:
        shade = blinds_or_leaves(rng, side, rng.uniform(9, 50)) * rng.uniform(0.25, 0.6)
        blueness = rng.uniform(0, 0.3)
        lit *= cv2.merge([1 - shade * (1 - blueness), 1 - shade, 1 - shade]) * rng.uniform(1, 1.35)
    if rng.random() < 0.15:  # sheen, or a veil of glare
        veil = np.clip(_smooth(rng, side, 1), 0, 2) ** 2 * rng.uniform(5, 35)
        lit += cv2.merge([veil] * 3)
    if rng.random() < 0.3:
        lit = cv2.GaussianBlur(lit, (0, 0), rng.choice((0.4, 0.6, rng.uniform(0.5, 1.3))))
    elif rng.random() < 0.25:  # a phone's sharpening and local contrast
        amount, reach = rng.uniform(0.2, 1), rng.choice((3, 3, 21))
        lit = cv2.addWeighted(lit, 1 + amount, cv2.blur(lit, (reach, reach)), -amount, 0)
    saturation = rng.uniform(0, 0.5) if rng.random() < 0.06 else rng.uniform(0.7, 1.25)
    lit = cv2.transform(lit, saturation * np.eye(3) + (1 - saturation) / 3)
    x, y = (rng.randrange(side) for _ in range(2))
    noise = _noise(2 * side)[y : y + side, x : x + side]
    lit = cv2.scaleAdd(noise, 0.25 * math.exp(rng.uniform(0, 1.5) ** 2), lit)
    curve = 255 * np.linspace(0, 1, 256) ** rng.choice((1, rng.uniform(0.75, 1.5)))
    exposed = cv2.LUT(cv2.convertScaleAbs(np.maximum(lit, 0)), curve.round().astype(np.uint8))
    return toned(exposed, rng.choice(TONE_CURVES))


def _light_field(rng: Random, side: int) -> Array:
    """Each pixel's gain: exposure, the lamp's colour, and slow changes of both."""
    exposure = rng.uniform(*pick(rng, {(0.7, 1.02): 70, (0.25, 0.7): 18, (1.02, 1.6): 12}))
    cast = np.array([rng.gauss(-0.04, 0.12), 0, rng.gauss(0.02, 0.07)])
    bumps = np.random.default_rng(rng.getrandbits(32)).standard_normal((3, 3, 3))
    coarse = cast - cast.max() + rng.uniform(0, 0.13) * bumps[..., :1]
    coarse += rng.choice((0.005, 0.02, 0.09)) * bumps[..., 1:2] * np.array([1, 0, -0.6])
    gains = (exposure * np.exp(coarse)).astype(np.float32)
    field = cv2.resize(gains, (side, side), interpolation=cv2.INTER_CUBIC)
    if rng.random() < 0.05:  # flicker bands
        rows = np.sin(np.linspace(0, rng.uniform(4, 14), side, dtype=np.float32) + rng.random() * 3)
        field *= (1 - rng.uniform(0.04, 0.15) * rows**2)[:, None, None]
    return field


def _shadow(rng: Random, side: int) -> Array:
    """1 in the shade of a hand, a boom, a phone, a head or something broad."""
    mask = np.zeros((side, side), np.uint8)
    pose = Pose(rng.uniform(0, side), rng.uniform(0, side), rng.uniform(0, 360))
    size = rng.uniform(0.4, 1.4)
    if rng.random() < 0.25:
        for start, end, width in Hand(spread=rng.random(), scale=size).capsules():
            ends = pose.apply([start, end]).astype(np.int32)
            cv2.polylines(mask, [ends], False, [255], round(width), cv2.LINE_AA)
    else:
        boom, broad = box(900, rng.uniform(3, 25)), np.add(box(900, 400), polar(200, 90))
        phone = np.add(box(70 * size, 300), polar(120, 90))
        outline = pose.apply(rng.choice((boom, broad, broad, phone, regular(70 * size))))
        cv2.fillConvexPoly(mask, outline.astype(np.int32), [255], cv2.LINE_AA)
    softness = rng.choice((2, 3, 5, rng.randint(5, 30)))
    shade = mask / np.float32(255)
    return cv2.blur(cv2.blur(shade, (softness, softness)), (softness, softness))


def _smooth(rng: Random, side: int, spread: float) -> Array:
    coarse = np.array([[rng.gauss(0, spread) for _ in range(3)] for _ in range(3)], np.float32)
    return cv2.resize(coarse, (side, side), interpolation=cv2.INTER_CUBIC)


@cache
def _noise(side: int) -> Array:
    rng = np.random.default_rng(0)
    grey, colour = rng.standard_normal((side, side, 1)), rng.standard_normal((side, side, 3))
    return np.asarray(0.8 * grey + 0.6 * colour, np.float32)
