"""Fits words into boxes, in the shipped bitmap font."""

import textwrap
from functools import cache, lru_cache
from importlib.resources import files

from PIL import Image, ImageDraw, ImageFont

SMALL_PX = 12
SMALL_WIDTH_PX = 6
_AIR_PX = 3  # between a headline and its neighbours
_SHORT_HEADLINE = 6  # characters: one as short as "12 > 5" stays on one line
_LARGEST_WRAPPED_PX = 20
_CHARACTER_WIDTH_PX = {32: 16, 28: 14, 24: 12, 22: 11, 20: 10, 18: 10, 16: 8, 14: 8}  # by height


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    weight = "normal" if size == SMALL_PX else "bold"
    path = files("companion.ui.oled") / "fonts" / f"terminus-{weight}.otb"
    return ImageFont.truetype(str(path), size, layout_engine=ImageFont.Layout.BASIC)


def wrap(text: str, characters: int) -> list[str]:
    """A no-break space holds French punctuation to its word."""
    return textwrap.wrap(text, max(1, characters), break_long_words=False, break_on_hyphens=False)


@lru_cache(maxsize=256)  # most of a screen's words were on the one before
def set_line(text: str, size: int = SMALL_PX) -> Image.Image:
    """The image is shared between callers, so must not be drawn on."""
    width = _CHARACTER_WIDTH_PX.get(size, SMALL_WIDTH_PX) * len(text)
    image = Image.new("1", (width, size))
    ImageDraw.Draw(image).text((0, 0), text, fill=255, font=_font(size))
    return image


def can_set(text: str) -> bool:
    """Whether the font has every character. It draws the same box for each that it lacks."""
    return all(map(_has_character, text))


@lru_cache(maxsize=256)
def _has_character(character: str) -> bool:
    box = set_line("\N{GRINNING FACE}").tobytes()
    return character.isprintable() and set_line(character).tobytes() != box


def set_numeral(text: str, width: int, height: int) -> Image.Image:
    """As large as fits: the font's pixels are doubled where there is room."""
    candidates = []
    for size in _CHARACTER_WIDTH_PX:
        line = set_line(text, size)
        line = line.crop(line.getbbox())
        doubled = line.resize((2 * line.width, 2 * line.height), Image.Resampling.NEAREST)
        candidates += [line, doubled]
    fitting = [line for line in candidates if line.width <= width and line.height <= height]
    return max(fitting, key=lambda line: line.height, default=candidates[-2])


def least_headline_width(text: str) -> int:
    """In pixels, at the smallest size and on two lines at most."""
    characters = len(text)
    while characters > _SHORT_HEADLINE and _fits_two_lines(text, characters - 1):
        characters -= 1
    return characters * min(_CHARACTER_WIDTH_PX.values())


def _fits_two_lines(text: str, characters: int) -> bool:
    lines = wrap(text, characters)
    return len(lines) <= 2 and all(len(line) <= characters for line in lines)


def set_headline(text: str, width: int, height: int) -> Image.Image:
    """Centred lines in the largest size that fits, or else in the smallest."""
    for size, character_width in _CHARACTER_WIDTH_PX.items():
        characters = len(text) if len(text) <= _SHORT_HEADLINE else width // character_width
        lines = [set_line(line, size) for line in wrap(text, characters)]
        block = Image.new("1", (max(line.width for line in lines), size * len(lines)))
        for row, line in enumerate(lines):
            block.paste(line, ((block.width - line.width) // 2, row * size))
        block = block.crop(block.getbbox())
        is_sprawling = len(lines) > 1 and size > _LARGEST_WRAPPED_PX
        if block.width <= width and block.height + _AIR_PX <= height and not is_sprawling:
            break
    return block
