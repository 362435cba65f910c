import cv2
import numpy as np
import pytest

from vision.table.earlier import EarlierTable

OUTLINE = ((300, 200), (340, 200), (340, 240), (300, 240))


def striped(has_piece, light=1.0):
    picture = np.full((480, 640, 3), 230, np.uint8)
    picture[:, np.arange(640) // 20 % 2 == 0] = 30
    if has_piece:
        picture[200:240, 300:340] //= np.uint8([2, 1, 1])  # yellow, and the stripes show through
    return (picture * light).astype(np.uint8)


@pytest.mark.parametrize("light", [1, 0.6])
@pytest.mark.parametrize("was_there", [True, False])
def test_a_bold_cloth_does_not_pass_for_what_lies_on_it(was_there, light):
    earlier = cv2.resize(striped(was_there, light), (320, 240), interpolation=cv2.INTER_AREA)
    assert EarlierTable(earlier, striped(True)).showed(OUTLINE) is was_there
