"""The value types of libcamera's Python bindings, as far as picamera2 uses them."""

from dataclasses import dataclass
from enum import IntEnum
from types import SimpleNamespace
from unittest.mock import MagicMock


@dataclass
class Size:
    width: int
    height: int


@dataclass
class Rectangle:
    x: int
    y: int
    width: int
    height: int


class Transform:
    def __init__(self, other=None, hflip=0, vflip=0, transpose=0):
        self.hflip, self.vflip, self.transpose = hflip, vflip, transpose
        self.__dict__.update(vars(other) if other else {})

    def __str__(self):
        return f"Transform({vars(self)})"


class ColorSpace:
    YcbcrEncoding = Range = MagicMock()

    def __init__(self, other=None, name=""):
        self.primaries = self.transferFunction = other.primaries if other else name
        self.ycbcrEncoding = self.range = None

    def __str__(self):
        return f"ColorSpace({self.primaries})"


for _name in ("Raw", "Sycc", "Smpte170m", "Rec709"):
    setattr(ColorSpace, _name, staticmethod(lambda name=_name: ColorSpace(name=name)))


@dataclass(frozen=True)
class ControlId:
    name: str
    type: object = None


class Controls:
    """`libcamera.controls`: any name that is not an enumeration is a control's id."""

    AfModeEnum = IntEnum("AfModeEnum", "Manual Auto Continuous", start=0)
    AfTriggerEnum = IntEnum("AfTriggerEnum", "Start Cancel", start=0)
    AfStateEnum = IntEnum("AfStateEnum", "Idle Scanning Focused Failed", start=0)
    draft = MagicMock()

    def __getattr__(self, name):
        return ControlId(name)


libcamera = MagicMock(
    Size=Size,
    Rectangle=Rectangle,
    Transform=Transform,
    ColorSpace=ColorSpace,
    PixelFormat=str,
    SensorConfiguration=SimpleNamespace,
    controls=Controls(),
)
libcamera._libcamera = libcamera
