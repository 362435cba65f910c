"""Photos as people save them."""

import io
import struct
import zlib
from unittest.mock import Mock

import numpy as np
import pytest
from PIL import ExifTags, Image
from pillow_heif import register_heif_opener

from companion.examples import example_bytes
from vision.table.photo import WORKING_SIDE_PX, PhotoError, load_photo

register_heif_opener()  # to save the samples

TURN = Image.Transpose
STORED_FOR_ORIENTATION = {
    2: TURN.FLIP_LEFT_RIGHT,
    3: TURN.ROTATE_180,
    4: TURN.FLIP_TOP_BOTTOM,
    5: TURN.TRANSPOSE,
    6: TURN.ROTATE_90,
    7: TURN.TRANSVERSE,
    8: TURN.ROTATE_270,
}


@pytest.mark.parametrize("error", [MemoryError(), RuntimeError("Memory allocation error")])
def test_a_photo_that_outgrows_the_memory_is_not_called_damaged(monkeypatch, error):
    monkeypatch.setattr("vision.table.photo._decode", Mock(side_effect=error))
    with pytest.raises(PhotoError, match="too little free memory") as caught:
        load_photo(io.BytesIO(example_bytes("ink-stamps")))
    assert caught.value.problem == "too-large"


@pytest.fixture(scope="module")
def original():
    return Image.open(io.BytesIO(example_bytes("ink-turn-1"))).reduce(2)


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    file.seek(0)
    return file


def turned(image, orientation, kind):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    return saved(image.transpose(STORED_FOR_ORIENTATION[orientation]), kind, exif=exif)


def assert_shows(photo, image):
    assert photo.size == image.size
    assert np.abs(photo.picture[..., ::-1] - np.asarray(image, float)).mean() < 3


@pytest.mark.parametrize("orientation", STORED_FOR_ORIENTATION)
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP"])
def test_every_orientation_comes_upright(original, orientation, kind):
    assert_shows(load_photo(turned(original, orientation, kind)), original)


@pytest.mark.parametrize(
    ("mode", "kind", "options"),
    [
        ("RGB", "JPEG", {"progressive": True}),
        ("CMYK", "JPEG", {}),
        ("RGBA", "PNG", {}),
        ("P", "PNG", {}),
        ("RGB", "WEBP", {}),
        ("CMYK", "TIFF", {}),
        ("RGB", "HEIF", {"quality": 80}),
    ],
)
def test_every_format_gives_the_same_picture(original, mode, kind, options):
    image = original.quantize() if mode == "P" else original.convert(mode)
    assert_shows(load_photo(saved(image, kind, **options)), original)


def test_a_malformed_tag_beside_the_orientation_does_no_harm(original):
    orientation = struct.pack("<HHII", ExifTags.Base.Orientation, 3, 1, 3)
    text_for_a_number = struct.pack("<HHI4s", ExifTags.Base.ResolutionUnit, 2, 4, b"abc")
    exif = b"Exif\0\0II*\0\x08\0\0\0\x02\0" + orientation + text_for_a_number + bytes(4)
    assert_shows(load_photo(saved(original.rotate(180), "JPEG", exif=exif)), original)


def test_what_is_transparent_is_white_whatever_lies_beneath():
    clear = Image.new("RGBA", (9, 9), (200, 0, 0, 0))
    assert (load_photo(saved(clear, "PNG")).picture == 255).all()


def test_a_large_turned_photo_is_shrunk_and_keeps_its_own_size(original):
    photo = load_photo(turned(original.resize((5120, 3840), Image.Resampling.NEAREST), 6, "JPEG"))
    assert (photo.size, photo.picture.shape) == ((5120, 3840), (1800, WORKING_SIDE_PX, 3))
    assert photo.scale == pytest.approx(5120 / WORKING_SIDE_PX)


def test_a_picture_past_the_limit_is_refused_from_its_header():
    png = bytearray(saved(Image.new("RGB", (1, 1)), "PNG").read())
    png[16:24] = struct.pack(">II", 60_000, 60_000)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    with pytest.raises(PhotoError, match="160 megapixels") as refusal:
        load_photo(io.BytesIO(png))
    assert refusal.value.problem == "too-large"


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF"])
def test_a_truncated_file_is_refused(original, kind):
    whole = saved(original, kind).read()
    with pytest.raises(PhotoError) as refusal:
        load_photo(io.BytesIO(whole[: len(whole) // 2]))
    assert refusal.value.problem == "unreadable-file"
