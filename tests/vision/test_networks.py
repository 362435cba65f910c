import cv2
import numpy as np
import pytest

from vision import networks
from vision.sheets.ink.segmentation import NETWORK_FILE


@pytest.fixture
def loads(monkeypatch):
    files, read = [], cv2.dnn.readNetFromONNX
    monkeypatch.setattr(networks, "_idle", type(networks._idle)(list))
    monkeypatch.setattr(cv2.dnn, "readNetFromONNX", lambda file: files.append(file) or read(file))
    return files


def planes(height, width):
    return np.random.default_rng(0).standard_normal((4, height, width), np.float32)


@pytest.mark.parametrize(
    ("side", "has_memory", "expected"),
    [(64, False, 1), (256, False, 2), (256, True, 1), (384, True, 2)],
)
def test_a_network_is_kept_only_if_its_buffers_can_be_spared(
    loads, monkeypatch, side, has_memory, expected
):
    monkeypatch.setattr(networks, "has_memory_to_spare", lambda: has_memory)
    for _ in range(2):
        networks.run_network(NETWORK_FILE, planes(side, side))
    assert len(loads) == expected


def test_a_kept_network_answers_alike_after_a_picture_of_another_shape(loads):
    first, _, again = (
        networks.run_network(NETWORK_FILE, planes(*shape))
        for shape in ((64, 96), (128, 48), (64, 96))
    )
    assert len(loads) == 1
    np.testing.assert_allclose(again, first, atol=1e-5)
