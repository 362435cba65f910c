"""The tracker answers for any picture, and never raises."""

import cv2
import numpy as np
import pytest

from tests.vision.pieces.table import WatchedTable
from vision.glyphs.recogniser import glyph_in_layout
from vision.pieces.tracker import PieceTracker


@pytest.fixture(scope="module")
def watched():
    return WatchedTable()


def arbitrary(rng, like):
    """Noise of any grain, or the table shifted and turned, with blots of any colour on it."""
    height, width = like.shape[:2]
    if rng.random() < 0.5:
        coarse = rng.integers(0, 256, (*rng.choice([1, 3, 20, 300], 2), 3), np.uint8)
        picture = cv2.resize(coarse, (width, height), interpolation=int(rng.integers(2)))
    else:
        turn = cv2.getRotationMatrix2D((width / 2, height / 2), rng.choice([0, 0, 40, 180]), 1)
        picture = cv2.warpAffine(like, turn, (width, height))
    for _ in range(rng.choice([0, 3, 9, 40])):
        middle, reach = rng.random(2) * (width, height), rng.choice([4, 30, 60, 200])
        corners = (middle + reach * rng.normal(size=(rng.integers(3, 7), 2))).astype(np.int32)
        cv2.fillPoly(picture, [corners], rng.integers(0, 256, 3).tolist())
    return picture


@pytest.mark.parametrize("seed", range(5))
def test_any_pictures_get_an_answer(watched, seed):
    rng, table = np.random.default_rng(seed), watched.picture()
    empty = arbitrary(rng, watched.empty) if seed % 2 else None
    for tracker in (PieceTracker(arbitrary(rng, table), empty), watched.tracker.fork()):
        known = {piece.id for piece in tracker.layout.pieces}
        layout = tracker.follow(arbitrary(rng, table))
        glyph_in_layout(layout.pieces)
        assert {piece.id for piece in layout.pieces} | set(layout.moved) <= known
        assert not (layout.problem and (layout.moved or layout.fouls))
