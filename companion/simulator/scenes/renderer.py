"""Photograph a scene, redrawing only the things that changed since the last frame."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from companion.simulator.scenes.camera import CameraModel
from companion.simulator.scenes.canvas import Sprite, Thing
from companion.simulator.scenes.geometry import Array, Point, Pose, transform
from companion.simulator.scenes.light import UNIT_GAIN, Light
from companion.simulator.scenes.scene import Scene
from companion.simulator.scenes.sensor import toned, trembled
from companion.simulator.scenes.table import Table

PREVIEW_WIDTH_PX = 320
_SHADOW_DEPTH = 0.36
_NOISE_SPREAD, _NOISE_SLACK_PX = 32, 64  # stored noise is wider than a frame, to slide about in
_FLICKER_BANDS = 3.3  # a 100 Hz flicker, over a sensor that is read in 33 ms


@dataclass(frozen=True)
class _Layer:
    """A thing and its shadow in the frame: dim what is under it by `keep`, then add `colour`."""

    window: tuple[slice, slice]
    keep: Array
    colour: Array


class Renderer:
    """Keep one for each stream of frames. With `width_px`, it makes small, cheap previews."""

    def __init__(self, width_px: int | None = None) -> None:
        self._width_px = width_px
        self._table = lru_cache(maxsize=1)(Table.seen_by)
        self._field = lru_cache(maxsize=1)(Light.field)
        self._veil = lru_cache(maxsize=1)(Light.veil)
        self._layers: dict[tuple[Thing, CameraModel, Point], _Layer | None] = {}

    def render(self, scene: Scene, moment: int = 0) -> Array:
        """A new BGR frame. Each `moment` has its own sensor noise and flicker bands."""
        camera = scene.camera.shrunk(self._width_px) if self._width_px else scene.camera
        rng = np.random.default_rng(moment)
        frame = self._table(scene.table, camera).copy()
        keys = [(thing, camera, scene.light.slant) for thing in scene.things]
        self._layers = {k: self._layers[k] if k in self._layers else _project(*k) for k in keys}
        for layer in filter(None, map(self._layers.get, keys)):
            under = frame[layer.window]
            cv2.add(cv2.multiply(under, layer.keep, scale=1 / 255), layer.colour, dst=under)

        cv2.multiply(frame, self._field(scene.light, camera), dst=frame, scale=1 / UNIT_GAIN)
        if (veil := self._veil(scene.light, camera)) is not None:
            cv2.add(frame, veil, dst=frame)
        if scene.light.flicker:
            _add_bands(frame, scene.light.flicker, phase=rng.random())
        if camera.tremble_px[0]:
            frame = trembled(frame, *camera.tremble_px, phase=rng.random())
        frame = _defocus(frame, camera.blur_px)
        _add_noise(frame, camera.noise, rng)
        return _developed(frame, camera)


def _project(thing: Thing, camera: CameraModel, slant: Point) -> _Layer | None:
    sprite = thing.sprite()
    cutout = _premultiplied(sprite, camera.px_per_mm / sprite.px_per_mm)
    height, width = cutout.shape[:2]
    step_x, step_y = sprite.size_mm[0] / width, sprite.size_mm[1] / height
    to_mm = np.diag([step_x, step_y, 1]) @ Pose((1 - width) / 2, (1 - height) / 2).matrix
    to_frame = camera.homography @ thing.pose.matrix @ to_mm

    fall_px = np.multiply(slant, thing.height_mm * camera.px_per_mm)
    softness_px = 2 * round((0.25 + 0.3 * thing.height_mm) * camera.px_per_mm) + 1
    low, high = _bounds(cutout[..., 3], to_frame, camera)
    margin = np.abs(fall_px) + softness_px + 2
    left, top = np.maximum(low - margin, 0).astype(int).tolist()
    right, bottom = np.minimum(high + margin, camera.size).astype(int).tolist()
    if left >= right or top >= bottom:
        return None

    size = (right - left, bottom - top)
    seen = cv2.warpPerspective(cutout, Pose(-left, -top).matrix @ to_frame, size)
    alpha = cv2.extractChannel(seen, 3)
    fall = Pose(*fall_px).matrix[:2]
    shadow = cv2.warpAffine(alpha, fall, size, borderMode=cv2.BORDER_REPLICATE)
    for _ in range(2):  # two box blurs are nearly a Gaussian, at a cost that ignores their width
        shadow = cv2.blur(shadow, (softness_px, softness_px))
    lit = cv2.convertScaleAbs(shadow, alpha=-_SHADOW_DEPTH, beta=255)
    keep = cv2.multiply(lit, cv2.bitwise_not(alpha), scale=1 / 255)
    return _Layer(
        window=(slice(top, bottom), slice(left, right)),
        keep=cv2.cvtColor(keep, cv2.COLOR_GRAY2BGR),
        colour=cv2.cvtColor(seen, cv2.COLOR_BGRA2BGR),
    )


@lru_cache(maxsize=4)  # a moving hand is projected again in every frame
def _premultiplied(sprite: Sprite, scale: float) -> Array:
    """BGRA that blends without fringes, shrunk first where warping would skip pixels."""
    picture, alpha = sprite.picture, sprite.alpha
    colour = cv2.multiply(picture, cv2.cvtColor(alpha, cv2.COLOR_GRAY2BGR), scale=1 / 255)
    cutout = cv2.insertChannel(alpha, cv2.cvtColor(colour, cv2.COLOR_BGR2BGRA), 3)
    if scale > 0.6:
        return cutout
    size = [max(2, round(side * scale * 1.3)) for side in alpha.shape[::-1]]
    return cv2.resize(cutout, size, interpolation=cv2.INTER_AREA)


def _bounds(alpha: Array, to_frame: Array, camera: CameraModel) -> tuple[Array, Array]:
    """The lowest and highest frame coordinates that a sprite reaches."""
    x, y, width, height = cv2.boundingRect(alpha)
    corners = np.array([(x, y), (x + width, y), (x + width, y + height), (x, y + height)])
    depths = np.column_stack([corners, np.ones(4)]) @ to_frame[2]
    if depths.min() <= 0:  # a long arm can reach behind a low, tilted camera
        return np.zeros(2), np.array(camera.size)
    seen = transform(to_frame, corners)
    return seen.min(axis=0), seen.max(axis=0)


def _add_bands(frame: Array, depth: float, phase: float) -> None:
    cycles = np.linspace(0, _FLICKER_BANDS, len(frame)) + phase
    rows = cv2.convertScaleAbs(1 - depth * np.sin(np.pi * cycles[:, None]) ** 2, alpha=255)
    gains = np.broadcast_to(rows[..., None], frame.shape).copy()
    cv2.multiply(frame, gains, dst=frame, scale=1 / 255)


def _defocus(frame: Array, sigma_px: float) -> Array:
    if sigma_px < 0.3:
        return frame
    side = 2 * max(1, round(2 * sigma_px)) + 1
    return cv2.GaussianBlur(frame, (side, side), sigma_px, dst=frame)


def _developed(frame: Array, camera: CameraModel) -> Array:
    """What a missing infrared filter, and the camera's own processing, make of the frame."""
    if camera.infrared:
        reddest = cv2.merge([frame.max(axis=2)] * 3)
        glow = cv2.transform(reddest, np.diag([1.0, 0.75, 1.05]))
        frame = cv2.addWeighted(frame, 1 - camera.infrared, glow, camera.infrared, 0)
    if camera.saturation != 1:
        frame = cv2.transform(frame, camera.saturation * np.eye(3) + (1 - camera.saturation) / 3)
    if camera.sharpening:
        blurred = cv2.GaussianBlur(frame, (0, 0), 1.5)
        frame = cv2.addWeighted(frame, 1 + camera.sharpening, blurred, -camera.sharpening, 0)
    return toned(frame, camera.tone_curve)


def _add_noise(frame: Array, spread: float, rng: np.random.Generator) -> None:
    height, width = frame.shape[:2]
    x, y = rng.integers(_NOISE_SLACK_PX, size=2)
    noise = _stored_noise(height, width)[y : y + height, x : x + width]
    weight = spread / _NOISE_SPREAD
    cv2.addWeighted(frame, 1, noise, weight, -128 * weight, dst=frame)


@lru_cache(maxsize=2)
def _stored_noise(height: int, width: int) -> Array:
    """Around 128, and mostly in brightness, as a camera's own denoising leaves it."""
    rng, side = np.random.default_rng(0), 509
    tile = 0.87 * rng.standard_normal((side, side, 1)) + 0.5 * rng.standard_normal((side, side, 3))
    tile = np.clip(128.5 + _NOISE_SPREAD * tile, 0, 255).astype(np.uint8)
    below, beside = (max(0, length + _NOISE_SLACK_PX - side) for length in (height, width))
    return cv2.copyMakeBorder(tile, 0, below, 0, beside, cv2.BORDER_WRAP)
