"""No picture makes the readers of sheets raise, and what they say is always well formed."""

from contextlib import suppress

import cv2
import numpy as np
import pytest

from tests.vision.sheets.tables import EACH_ONCE, photo, sheet, taught
from vision.sheets.learning import LearnError, learn_kit
from vision.sheets.live import LiveSheetReader
from vision.sheets.reader import read_sheets


@pytest.fixture(scope="module")
def table():
    return photo(sheet(*EACH_ONCE, at=(-60, 0, 7)), sheet(EACH_ONCE[0], at=(60, 20, -20)))


def arbitrary_picture(rng, table):
    """A table seen through any warp, or a flat colour, with shapes, lines and noise on top."""
    width, height = (int(side) for side in rng.choice([1, 64, 90, 333, 640], 2, p=ODDS))
    if rng.random() < 0.6:
        seen = (0.5 + rng.uniform(0.03, 0.5) * (SQUARE + rng.normal(0, 0.3, (4, 2)))).astype("f4")
        whole = (SQUARE / 2 + 0.5) * (width, height)
        warp = cv2.getPerspectiveTransform(np.float32(seen * table.shape[1::-1]), np.float32(whole))
        picture = cv2.warpPerspective(table, warp, (width, height), borderMode=cv2.BORDER_REFLECT)
    else:
        picture = np.full((height, width, 3), rng.integers(150, 256, 3), np.uint8)
    for _ in range(rng.choice([0, 2, 6])):
        points = rng.normal(rng.random(2), rng.choice([0.01, 0.05, 0.4]), (rng.integers(2, 6), 2))
        polygon = np.int32(points * (width, height))
        cv2.fillPoly(picture, [polygon], rng.choice([0, 120, 255], 3).tolist())
    noise = rng.normal(0, rng.choice([0, 3, 25]), picture.shape)
    return np.clip(picture + noise, 0, 255).astype(np.uint8)


SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
ODDS = [0.03, 0.07, 0.1, 0.4, 0.4]


@pytest.mark.parametrize("seed", range(24))
def test_any_picture_gets_an_answer(seed, table):
    picture = arbitrary_picture(np.random.default_rng(seed), table)
    live = LiveSheetReader(taught() if seed % 2 else None)
    for reading in (
        live.read(picture),
        live.read(picture[::-1].copy()),
        read_sheets(picture, None),
    ):
        assert not (reading.problem and reading.sheets)
        for each in reading.sheets:
            assert np.isfinite(each.corners).all()
            assert 0 <= each.least_count <= each.count
            assert each.whole or not each.sure
    with suppress(LearnError):
        learn_kit(picture)
