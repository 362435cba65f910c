"""What Umpi has learnt about one box: the pad's paper, the four stamps and their inks."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Self

import msgspec
from msgspec import Meta, Struct

from vision.sheets.ink.inks import INK_OF, Absorbance
from vision.sheets.ink.shapes import Shape
from vision.sheets.results import Ink, Stamp

FORMAT_VERSION = 1
PRINT_CELLS = 24  # the printed parts of the pad are kept on a grid of this many cells a side
BARE, PLAIN_PRINT, COLOURED_PRINT = ".", "#", "*"
MAX_KIT_CHARACTERS = 1_000_000  # a kit has about 1,500; a newer format may need far more
STAMP_SIZES = (0.01, 0.8)
_FAINTEST_INK = 0.02  # absorbance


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
            stamp.value: _StoredStamp(s.width, s.height, s.stroke, self.inks[INK_OF[stamp]])
            for stamp, s in self.shapes.items()
        }
        paper = _StoredPaper(self.pad.aspect, self.pad.margin, self.pad.printed)
        stored = _StoredKit(FORMAT_VERSION, paper, _StoredStamps(**stamps))
        return msgspec.json.format(msgspec.json.encode(stored)).decode()

    @classmethod
    def from_json(cls, text: str) -> Self:
        stored = _decode(text)
        stamps: dict[Stamp, _StoredStamp] = {s: getattr(stored.stamps, s) for s in Stamp}
        for name, stamp in stamps.items():
            if stamp.stroke > min(stamp.width, stamp.height) / 2:
                raise KitError(f"The kit's stamps.{name}.stroke is over half the stamp's size.")
            if max(stamp.absorbs_bgr) < _FAINTEST_INK:
                raise KitError(f"The kit's stamps.{name}.absorbs_bgr is too faint for an ink.")
        return cls(
            pad=Pad(stored.paper.aspect, stored.paper.margin, stored.paper.printed),
            shapes={name: Shape(name, s.width, s.height, s.stroke) for name, s in stamps.items()},
            inks={INK_OF[name]: stamp.absorbs_bgr for name, stamp in stamps.items()},
        )


_Share = Annotated[float, Meta(ge=0, le=1)]
_StampSize = Annotated[float, Meta(ge=STAMP_SIZES[0], le=STAMP_SIZES[1])]
_PrintRow = Annotated[str, Meta(pattern=rf"^[.#*]{{{PRINT_CELLS}}}\Z")]


class _StoredPaper(Struct):
    aspect: Annotated[float, Meta(ge=1, le=4)]
    margin: Annotated[float, Meta(ge=0, le=0.3)]
    printed: Annotated[tuple[_PrintRow, ...], Meta(min_length=PRINT_CELLS, max_length=PRINT_CELLS)]


class _StoredStamp(Struct):
    width: _StampSize
    height: _StampSize
    stroke: _Share
    absorbs_bgr: tuple[_Share, _Share, _Share]


class _StoredStamps(Struct):
    circle: _StoredStamp
    square: _StoredStamp
    triangle: _StoredStamp
    rectangle: _StoredStamp


class _KitVersion(Struct):
    """All that kits of every version have in common."""

    version: Annotated[int, Meta(ge=1)]


class _StoredKit(_KitVersion):
    paper: _StoredPaper
    stamps: _StoredStamps


def _decode(text: str) -> _StoredKit:
    if len(text) > MAX_KIT_CHARACTERS:
        raise KitError("This is too long for a kit: over 1 MB.")
    try:
        # Unlike msgspec's parser, this one reads NaN, so that the error can name its field.
        data = json.loads(text.removeprefix("\N{BYTE ORDER MARK}"))
    except RecursionError:
        raise KitError("This is nested too deeply to be a kit.") from None
    except ValueError as error:
        raise KitError(f"The kit is not valid JSON: {error}.") from None
    if not isinstance(data, dict):
        raise KitError("The kit has no version.")
    try:
        version = msgspec.convert(data, _KitVersion).version
        if version > FORMAT_VERSION:
            raise NewerKitError(
                f"This kit has format version {version}, from a newer Umpi; this one reads "
                f"version {FORMAT_VERSION}. Update Umpi, or teach the stamps again."
            )
        return msgspec.convert(data, _StoredKit)
    except msgspec.ValidationError as error:
        raise KitError(f"{str(error).replace('$.', '')}.") from None
