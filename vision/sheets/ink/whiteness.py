"""What a sheet would look like with no ink on it, in the same light and the same shadows."""

import cv2
import numpy as np

from vision.sheets.colour import chroma, length, log_colour
from vision.sheets.masks import closed, grown
from vision.types import Array, Picture

_SURELY_INK = 0.13  # chroma against the paper's


def paper_white(flat: Picture, on_paper: Array) -> Array:
    """The photo itself wherever it shows bare paper, shadows and all; a smooth guess elsewhere."""
    half = cv2.resize(flat, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    colour = log_colour(half)
    brightness = cv2.transform(colour, np.full((1, 3), 1 / 3, np.float32))
    inside = on_paper[::2, ::2] & on_paper[1::2, 1::2]
    coloured = _off_white(cv2.blur(colour, (3, 3)), cv2.blur(brightness, (3, 3))) & inside
    # Faint ink may have little colour, but unlike a shadow it has sharp edges and a grain.
    dip = cv2.GaussianBlur(brightness, (5, 5), 1.2) - brightness
    grainy = (dip > 0.02 + 5 * np.median(abs(dip[::3, ::3]))).view(np.uint8) & inside
    # Where inks overlap, their colours may cancel and leave only darkness.
    dark = (brightness < np.median(brightness[::3, ::3]) - 0.5) & (closed(coloured, 6) > 0)
    marked = closed(coloured | grainy | dark, 2)
    bare = inside & (1 - grown(marked, 1))
    return np.maximum(_fill_in(half.astype(np.float32), bare.astype(np.float32)), 4)


def _off_white(colour: Array, brightness: Array) -> Array:
    """Where the colour is not the paper's, allowing for shade being bluer or warmer than light."""
    tints = chroma(colour)
    some_tints, some_light = tints[::4, ::4].reshape(-1, 2), brightness[::4, ::4].ravel()
    usual, level = np.median(some_tints, axis=0), np.median(some_light)
    brightest = some_light >= np.percentile(some_light, 88)
    if length(np.median(some_tints[brightest], axis=0) - usual) > 3 * _SURELY_INK:  # mostly ink
        usual, level = np.median(some_tints[brightest], axis=0), np.median(some_light[brightest])
    paper = length(some_tints - usual) < 1.3 * _SURELY_INK
    light = some_light[paper] - level
    # A line through the paper's own pixels: how its colour changes as it gets darker.
    drift = light @ (some_tints[paper] - usual) / (light @ light + 0.004 * len(light) + 1e-6)
    if light.size:
        brightness = np.clip(brightness, level + light.min(), level + light.max())
    expected = usual + (brightness - level)[..., None] * drift
    off = length(tints - expected)
    noise = np.median(off[::4, ::4])
    return (off > min(_SURELY_INK, 0.03 + 2.5 * noise)).view(np.uint8)


def _fill_in(image: Array, known: Array) -> Array:
    """Spreads known pixels into the gaps, through ever smaller copies of the image."""

    def fill(weighted: Array, weight: Array) -> Array:
        if min(weight.shape[:2]) <= 2:
            mean: Array = weighted / np.maximum(weight, 1e-6)
            return mean
        coarse = fill(cv2.pyrDown(weighted), cv2.pyrDown(weight))
        guess = cv2.resize(coarse, weight.shape[1::-1])
        trust = 0.02  # what the coarser guess counts for against known pixels
        blend: Array = (weighted + trust * guess) / (weight + trust)
        return blend

    weight = cv2.merge([known] * 3)
    return fill(cv2.blur(image * weight, (3, 3)), cv2.blur(weight, (3, 3)))
