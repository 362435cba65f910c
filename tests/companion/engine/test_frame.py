import weakref

import cv2

from companion.engine.frame import Frame
from companion.examples import example


def test_a_packed_frame_lets_go_of_its_pixels_and_gives_them_back():
    picture = example("ink-turn-1").copy()
    frame, held = Frame(picture), weakref.ref(picture)
    frame.pack()
    assert frame.unpack() is picture
    del picture
    assert held() is None
    assert cv2.PSNR(frame.unpack(), example("ink-turn-1")) > 38
