"""The players drum on the table, which shakes the camera's stand."""

from contextlib import closing
from random import Random

import cv2
import numpy as np
import pytest

from companion.examples import example
from companion.games.ink_it.standing import Standing
from companion.simulator.stepped import SteppedApp
from firmware.buttons import Button
from firmware.camera.virtual import VirtualCamera


def shaken(picture, rng):
    """One exposure, during which the picture slides by up to ten pixels."""
    start, slide = ([rng.uniform(-10, 10), rng.uniform(-10, 10)] for _ in range(2))
    shifts = [np.add(start, np.multiply(slide, share)) for share in np.linspace(0, 1, 6)]
    moments = [
        cv2.warpAffine(
            picture,
            np.float32([[1, 0, x], [0, 1, y]]),
            picture.shape[1::-1],
            borderMode=cv2.BORDER_REPLICATE,
        )
        for x, y in shifts
    ]
    return np.mean(moments, axis=0, dtype=np.float32).astype(np.uint8)


@pytest.mark.parametrize("seed", range(3))
def test_drumming_causes_no_call_and_the_sheets_are_old_afterwards(paths, seed):
    """The fullest sheet has five stamps, which is one too many for the second turn."""
    drawings, rng, calls = example("ink-turn-1-redone"), Random(seed), set()
    camera = VirtualCamera(example("shape-empty"))
    with closing(SteppedApp(paths, camera)) as table:
        table.press(Button.OK)
        table.outputs.append(lambda shown: calls.add(shown.history.referee.call))
        table.wait(2)
        camera.show(drawings)
        table.wait(2)
        table.press(Button.OK)
        table.wait(2)
        for _ in ("the drumroll", "the next turn"):
            table.press(Button.OK)
            # Some shakes last long enough for a picture to be taken.
            for seconds in (0.2, 0.2, 0.2, 0.2, 2, 2):
                camera.show(shaken(drawings, rng))
                table.wait(seconds)
        camera.show(drawings)
        table.wait(2)
        referee = table.shown.history.referee
    assert (referee.round, len(referee.sheets(Standing.OLD))) == (2, 3)
    assert calls == {None}
