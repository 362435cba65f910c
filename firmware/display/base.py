"""What every display offers."""

from enum import Enum
from typing import Protocol

from PIL import Image

WIDTH, HEIGHT = 128, 64


class Brightness(Enum):
    FULL = "full"
    DIM = "dim"
    OFF = "off"


class DisplayError(Exception):
    """The picture did not reach the panel. The next `show` starts afresh."""


class Display(Protocol):
    def show(self, image: Image.Image, brightness: Brightness) -> None:
        """Put up a WIDTH x HEIGHT image of mode "1". Blocks; repeating a frame is cheap."""

    def close(self) -> None:
        """Leave the panel dark. Never raises."""


def check_frame(image: Image.Image) -> None:
    if (image.mode, image.size) != ("1", (WIDTH, HEIGHT)):
        raise ValueError(
            f'a frame is {WIDTH}x{HEIGHT} in mode "1", not {image.size} in mode "{image.mode}"'
        )
