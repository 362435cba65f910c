"""The small pictures on the OLED."""

from functools import cache
from random import Random

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from companion.engine.view import Bitmap, Polygon, Shapes
from companion.ui.oled.typesetting import set_line
from vision.types import Picture

_HEART = (
    " ##   ## ",
    "#oo# #oo#",
    "#ooo#ooo#",
    "#ooooooo#",
    " #ooooo# ",
    "  #ooo#  ",
    "   #o#   ",
    "    #    ",
)
_CONFETTI = (  # the four stamps, and a spark
    (" ### ", "#####", "#####", "#####", " ### "),
    ("####", "####", "####", "####"),
    ("  #  ", " ### ", "#####"),
    ("##", "##", "##", "##", "##"),
    (" # ", "###", " # "),
)
_CONFETTI_TRIES = 300
_CONFETTI_GAP_PX = (9, 3)  # across and down: no scrap may fit between two words
_MOST_SHAPES = 12
_LIVE_PICTURE_PX = (60, 64)


@cache
def heart(is_whole: bool) -> Image.Image:
    lit = "#o" if is_whole else "#"
    return Image.fromarray(np.array([[dot in lit for dot in row] for row in _HEART]))


@cache
def chip(label: str) -> Image.Image:
    """A button's name, dark on a lit tab."""
    letters = set_line(label)
    tab = Image.new("1", (letters.width + 1, letters.height - 2), 255)
    tab.paste(0, (1, -1), letters)
    return tab


def scatter_confetti(image: Image.Image) -> None:
    """Wherever the screen is dark, and always in the same places for the same words."""
    rng = Random(0)
    for _ in range(_CONFETTI_TRIES):
        rows = rng.choice(_CONFETTI)
        scrap = Image.fromarray(np.array([[dot == "#" for dot in row] for row in rows]))
        left = rng.randrange(image.width - scrap.width)
        top = rng.randrange(image.height - scrap.height)
        across, down = _CONFETTI_GAP_PX
        around = (left - across, top - down, left + scrap.width + across, top + scrap.height + down)
        if image.crop(around).getbbox() is None:
            image.paste(scrap, (left, top))


def bitmap(figure: Bitmap) -> Image.Image:
    return Image.frombytes("L", (figure.width, figure.height), figure.pixels).convert("1")


def live_picture(preview: Picture) -> Bitmap:
    grey = ImageOps.contain(Image.fromarray(preview[..., 1]), _LIVE_PICTURE_PX)
    dots = ImageOps.autocontrast(grey, cutoff=2).convert("1").convert("L")
    return Bitmap(dots.width, dots.height, dots.tobytes())


def shapes(figure: Shapes, width: int, height: int) -> Image.Image:
    """All at one scale, so that a fragment or two merged pieces stand out."""
    image = Image.new("1", (width, height))
    shown = figure.shapes[:_MOST_SHAPES]
    spans = [np.ptp(np.array(edges[0]), axis=0) + 1 for edges in shown]
    if not shown:
        return image
    gaps = 3 * len(shown)
    scale = min((width - gaps) / sum(w for w, _ in spans), (height - 2) / max(h for _, h in spans))
    gap = (width - scale * sum(w for w, _ in spans)) / len(shown)
    left = gap / 2
    for edges, (span_x, span_y) in zip(shown, spans, strict=True):
        shift = np.array([left, (height - scale * span_y) / 2]) - scale * np.min(edges[0], axis=0)
        for place, edge in enumerate(edges):
            if len(edge) > 1:
                points = placed(edge, scale, *shift)
                ImageDraw.Draw(image).polygon(points, fill=0 if place else 255)
        left += scale * span_x + gap
    return image


def placed(
    polygon: Polygon, scale: float, left: float = 0, top: float = 0
) -> list[tuple[float, float]]:
    return [(round(x * scale + left), round(y * scale + top)) for x, y in polygon]
