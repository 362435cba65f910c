"""Characters and pictograms from free typefaces, as masks like those of `silhouettes`.

docs/letters.md lists the Debian packages that hold them, with their licences.
"""

from functools import cache
from pathlib import Path
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from samples.figures.silhouettes import SIDE_PX
from vision.masks import closed, grown, largest_part
from vision.types import Mask

FONTS = Path("/usr/share/fonts")
TYPEFACES = (
    "BebasNeue-Bold.otf", "CherryBomb-Regular.otf", "ComicNeue-Bold.otf", "Courier Prime Bold.otf",
    "DejaVuSans-Bold.ttf", "DejaVuSansMono-Bold.ttf", "DejaVuSerif-Bold.ttf", "Jura-Bold.otf",
    "LeagueSpartan-Bold.otf", "OCRABold.ttf", "Play-Bold.otf", "Quicksand-Bold.ttf",
    "RobotoSlab-Bold.otf",
)  # fmt: skip
PICTOGRAM_TYPEFACE = "Symbola_hint.ttf"
# Unicode's plants and food, sports and buildings, animals, clothes, vehicles, and chessmen.
PICTOGRAMS = (
    (0x1F330, 0x1F393), (0x1F3A0, 0x1F3F0), (0x1F400, 0x1F43F), (0x1F451, 0x1F462),
    (0x1F680, 0x1F6A4), (0x1F6B2, 0x1F6B6), (0x1F980, 0x1F991), (0x265A, 0x265F),
)  # fmt: skip
_EM_PX = 104


def printed_character(character: str, rng: Random) -> Mask:
    return grown(_printed(character, rng.choice(TYPEFACES)), rng.randint(0, 3), square=True)


def pictogram(rng: Random) -> Mask:
    """Filled in, since most are line drawings."""
    code = rng.choice([code for first, last in PICTOGRAMS for code in range(first, last + 1)])
    lines = largest_part(closed(_printed(chr(code), PICTOGRAM_TYPEFACE), 2))
    contours, _ = cv2.findContours(lines, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return cv2.fillPoly(np.zeros_like(lines), contours, [1])


@cache
def _printed(character: str, typeface: str) -> Mask:
    image = Image.new("L", (SIDE_PX, SIDE_PX))
    ImageDraw.Draw(image).text((SIDE_PX / 2,) * 2, character, 255, _font(typeface), anchor="mm")
    return (np.asarray(image) > 127).astype(np.uint8)


@cache
def _font(name: str) -> ImageFont.FreeTypeFont:
    path = next(FONTS.rglob(name), None)
    if path is None:
        raise SystemExit(f"{name} is not in {FONTS}. Install the typefaces in docs/letters.md.")
    return ImageFont.truetype(path, _EM_PX)
