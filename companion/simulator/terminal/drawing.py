"""The OLED's pixels as text."""

import numpy as np
from PIL import Image

_BRAILLE_DOTS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]])
_BRAILLE_BLANK = 0x2800
_ROOM_FOR_BLOCKS = (130, 40)  # columns and rows


def as_text(image: Image.Image, columns: int = 80, rows: int = 24) -> list[str]:
    """In half blocks where the terminal is large enough, else in braille, with a frame."""
    lit = np.asarray(image).astype(bool)
    if columns >= _ROOM_FOR_BLOCKS[0] and rows >= _ROOM_FOR_BLOCKS[1]:
        lines = ["".join(" ▀▄█"[cell] for cell in row) for row in lit[::2] + 2 * lit[1::2]]
    else:
        cells = lit.reshape(len(lit) // 4, 4, -1, 2).transpose(0, 2, 1, 3)
        codes = _BRAILLE_BLANK + (cells * _BRAILLE_DOTS).sum(axis=(2, 3))
        lines = ["".join(map(chr, row)) for row in codes]
    edge = "─" * len(lines[0])
    return [f"┌{edge}┐", *(f"│{line}│" for line in lines), f"└{edge}┘"]
