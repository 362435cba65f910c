"""Turns a photo file into pixels, as a viewer would show it."""

import math
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import IO

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from vision.table.problems import Problem
from vision.types import Picture

MAX_MEGAPIXELS = 160  # three times a phone's largest usual photo, and under 2 GB as RGBA
WORKING_SIDE_PX = 2400  # a little over the widest camera mode; more adds time, not accuracy
_STRIP_PIXELS = 150_000
_OUT_OF_MEMORY = "There is too little free memory for this photo. Save a smaller copy, as a JPEG."
# libheif has the same words for both.
_HEIC_FAILED = "This HEIC photo is damaged, or needs more memory than is free. Save it as a JPEG."

Image.MAX_IMAGE_PIXELS = None  # `load_photo` applies its own limit, before decoding


class PhotoError(Exception):
    def __init__(self, problem: Problem, advice: str) -> None:
        super().__init__(advice)
        self.problem = problem
        self.advice = advice


@dataclass(frozen=True)
class Photo:
    picture: Picture  # upright, and shrunk to the working size
    size: tuple[int, int]  # width and height as a viewer shows it

    @property
    def scale(self) -> float:
        """The viewer's pixels for one of `picture`."""
        return max(self.size) / int(max(self.picture.shape[:2]))


def load_photo(source: Path | IO[bytes], max_megapixels: float = MAX_MEGAPIXELS) -> Photo:
    """Raises PhotoError, with advice, for anything but a whole picture within the limit."""
    is_heic = False
    try:
        with Image.open(source, formats=_formats()) as image:
            is_heic = image.format == "HEIF"
            if image.width * image.height > max_megapixels * 1e6:
                advice = f"{Problem.TOO_LARGE.advice} The limit is {max_megapixels:g} megapixels."
                raise PhotoError(Problem.TOO_LARGE, advice)
            return _decode(image)
    except UnidentifiedImageError:
        advice = (
            "This is no JPEG, PNG, WebP or TIFF photo."
            " HEIC needs Umpi's 'heic' extra, and enough free memory to load it."
        )
    except OSError as error:
        advice = (
            f"This file cannot be opened ({error.strerror}). Check its name and rights."
            if error.strerror
            else Problem.UNREADABLE_FILE.advice
        )
    except PhotoError:
        raise
    except Exception as error:  # each decoder has its own words for damage, and for memory
        if "memory" in repr(error).lower():
            raise PhotoError(Problem.TOO_LARGE, _OUT_OF_MEMORY) from None
        advice = _HEIC_FAILED if is_heic else Problem.UNREADABLE_FILE.advice
    raise PhotoError(Problem.UNREADABLE_FILE, advice)


@cache
def _formats() -> list[str]:
    """HEIC's decoder is an extra, and 5 MB that an appliance which opens no photo can spare."""
    formats = ["JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF"]
    with suppress(ImportError):
        from pillow_heif import register_heif_opener

        register_heif_opener()
        formats.append("HEIF")
    return formats


def _decode(image: Image.Image) -> Photo:
    longest = max(image.size)
    shrink = max(1.0, longest / WORKING_SIDE_PX)
    full_size = image.size
    image.draft("RGB", (math.ceil(image.width / shrink), math.ceil(image.height / shrink)))
    image.load()  # Pillow turns a TIFF upright by itself here
    if image.format != "TIFF" and image.getexif().get(ExifTags.Base.Orientation, 1) != 1:
        image.info.pop("exif", None)  # or Pillow rewrites every tag, and trips over a bad one
        image = ImageOps.exif_transpose(image) or image
    picture = _as_picture(image)
    is_wide = picture.shape[1] >= picture.shape[0]
    width, height = sorted(full_size, reverse=is_wide)
    working_size = (max(1, round(width / shrink)), max(1, round(height / shrink)))
    if working_size != picture.shape[1::-1]:
        picture = cv2.resize(picture, working_size, interpolation=cv2.INTER_AREA)
    return Photo(picture, (width, height))


def _as_picture(image: Image.Image) -> Picture:
    """A strip at a time: all at once, Pillow makes two more copies of the whole."""
    picture = np.empty((image.height, image.width, 3), np.uint8)
    rows = max(1, _STRIP_PIXELS // image.width)
    for top in range(0, image.height, rows):
        strip = _on_white(image.crop((0, top, image.width, min(image.height, top + rows))))
        pixels = np.frombuffer(strip.tobytes("raw", "RGBX"), np.uint8).reshape(strip.height, -1, 4)
        cv2.cvtColor(pixels, cv2.COLOR_RGBA2BGR, picture[top : top + rows])
    return picture


def _on_white(image: Image.Image) -> Image.Image:
    """Eight-bit RGB, with anything transparent shown as a viewer shows it."""
    if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if "A" not in image.mode and "transparency" not in image.info:
        return image if image.mode == "RGB" else image.convert("RGB")
    layer = image if image.mode == "RGBA" else image.convert("RGBA")
    page = Image.new("RGB", image.size, "white")
    page.paste(layer, mask=layer)
    return page
