"""What Umpi has learnt about one box: the pad's paper, the four stamps and their inks."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np

from vision.sheets.ink.inks import INK_OF, Absorbance, tint
from vision.sheets.ink.shapes import Shape
from vision.sheets.results import Ink, Stamp

FORMAT_VERSION = 1
PRINT_CELLS = 24  # the printed parts of the pad are kept on a grid of this many cells a side
BARE, PLAIN_PRINT, COLOURED_PRINT = CELL_KINDS = ".", "#", "*"
MAX_KIT_CHARACTERS = 20_000  # over ten times a kit's length
STAMP_SIZES = (0.01, 0.8)
_LEAST_TINT = 0.02


class KitError(ValueError):
    """The text is not a usable kit. The message says why."""


class NewerKitError(KitError):
    """The kit was written by a later Umpi."""


@dataclass(frozen=True)
class Pad:
    aspect: float  # the paper's long side over its short side
    margin: float  # between a printed frame and the paper's edge; 0 where there is no frame
    printed: tuple[str, ...]  # rows of cells, with the long side across

    @property
    def frame_aspect(self) -> float:
        long_side = math.sqrt(self.aspect)
        return (long_side - 2 * self.margin) / max(1 / long_side - 2 * self.margin, 0.1)


@dataclass(frozen=True)
class Kit:
    """Lengths are shares of the paper's size (the root of its area), so any camera will do."""

    pad: Pad
    shapes: Mapping[Stamp, Shape]
    inks: Mapping[Ink, Absorbance]

    def to_json(self) -> str:
        stamps = {
            stamp.value: {
                "width": shape.width,
                "height": shape.height,
                "stroke": shape.stroke,
                "absorbs_bgr": self.inks[INK_OF[stamp]],
            }
            for stamp, shape in self.shapes.items()
        }
        paper = asdict(self.pad)
        return json.dumps({"version": FORMAT_VERSION, "paper": paper, "stamps": stamps}, indent=2)

    @classmethod
    def from_json(cls, text: str) -> Self:
        data = _parse(text)
        _check_version(_field(data, "version"))
        return cls(
            pad=Pad(
                aspect=_number(data, "paper.aspect", 1, 4),
                margin=_number(data, "paper.margin", 0, 0.3),
                printed=_print_rows(_field(data, "paper.printed")),
            ),
            shapes={stamp: _shape(data, stamp) for stamp in Stamp},
            inks={INK_OF[stamp]: _ink(data, f"stamps.{stamp}.absorbs_bgr") for stamp in Stamp},
        )


def _parse(text: str) -> Any:
    if len(text) > MAX_KIT_CHARACTERS:
        raise KitError(f"This is too long for a kit: over {MAX_KIT_CHARACTERS} characters.")
    try:
        return json.loads(text.removeprefix("\N{BYTE ORDER MARK}"))
    except RecursionError:
        raise KitError("This is nested too deeply to be a kit.") from None
    except ValueError as error:
        raise KitError(f"The kit is not valid JSON: {error}.") from None


def _check_version(version: Any) -> None:
    if type(version) is not int or version < 1:
        raise KitError("The kit's version must be a whole number from 1 up.")
    if version > FORMAT_VERSION:
        raise NewerKitError(
            f"This kit has format version {version}, from a newer Umpi; this one reads "
            f"version {FORMAT_VERSION}. Update Umpi, or teach the stamps again."
        )


def _field(data: Any, path: str) -> Any:
    for key in path.split("."):
        if not isinstance(data, dict) or key not in data:
            raise KitError(f"The kit has no {path}.")
        data = data[key]
    return data


def _is_between(value: Any, low: float, high: float) -> bool:
    return type(value) in (int, float) and bool(low <= value <= high)


def _number(data: Any, path: str, low: float, high: float) -> float:
    value = _field(data, path)
    if not _is_between(value, low, high):
        raise KitError(f"The kit's {path} must be a number from {low:g} to {high:g}.")
    return float(value)


def _shape(data: Any, stamp: Stamp) -> Shape:
    width = _number(data, f"stamps.{stamp}.width", *STAMP_SIZES)
    height = _number(data, f"stamps.{stamp}.height", *STAMP_SIZES)
    stroke = _number(data, f"stamps.{stamp}.stroke", 0, min(width, height) / 2)
    return Shape(stamp, width, height, stroke)


def _ink(data: Any, path: str) -> Absorbance:
    value = _field(data, path)
    if not (isinstance(value, list) and len(value) == 3):
        raise KitError(f"The kit's {path} must be a list of three numbers.")
    if not all(_is_between(share, 0, 1) for share in value):
        raise KitError(f"The kit's {path} must hold numbers from 0 to 1.")
    if np.linalg.norm(tint(np.array(value))) < _LEAST_TINT:
        raise KitError(f"The kit's {path} is grey, but an ink needs a colour.")
    return float(value[0]), float(value[1]), float(value[2])


def _print_rows(rows: Any) -> tuple[str, ...]:
    def is_row(row: Any) -> bool:
        return isinstance(row, str) and len(row) == PRINT_CELLS and set(row) <= set(CELL_KINDS)

    if not (isinstance(rows, list) and len(rows) == PRINT_CELLS and all(map(is_row, rows))):
        size = f"{PRINT_CELLS} rows of {PRINT_CELLS}"
        raise KitError(f"The kit's paper.printed must be {size} cells, each '.', '#' or '*'.")
    return tuple(rows)
