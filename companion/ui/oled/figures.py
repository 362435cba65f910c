"""The small pictures on the OLED."""

from functools import cache
from random import Random

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from companion.engine.view import Bitmap, Polygon, Shapes, TableMap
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
_SPOT_RADIUS_PX = 3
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


def table_map(figure: TableMap, most_width: int, most_height: int) -> Image.Image:
    scale = min(most_width - 1, (most_height - 1) / figure.height)
    image = Image.new("1", (int(scale) + 1, int(scale * figure.height) + 1))
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 0, image.width - 1, image.height - 1), outline=255)
    for sheet in figure.sheets:
        pen.polygon(_placed(sheet, scale), outline=255)
    if figure.marked:
        pen.polygon(_placed(figure.marked, scale), fill=255)
    else:
        reach = _SPOT_RADIUS_PX
        x, y = np.clip(np.array(figure.spot) * scale, reach, np.array(image.size) - 1 - reach)
        pen.ellipse((int(x) - reach, int(y) - reach, int(x) + reach, int(y) + reach), fill=255)
    return image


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
                points = _placed(edge, scale, *shift)
                ImageDraw.Draw(image).polygon(points, fill=0 if place else 255)
        left += scale * span_x + gap
    return image


def _placed(
    polygon: Polygon, scale: float, left: float = 0, top: float = 0
) -> list[tuple[float, float]]:
    return [(round(x * scale + left), round(y * scale + top)) for x, y in polygon]
