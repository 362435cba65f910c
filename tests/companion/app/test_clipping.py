"""Exposure that was locked on a dark table, and the paper that is laid there later."""

import numpy as np

from companion.app.clipping import is_clipped
from companion.examples import example
from firmware.buttons import Button
from firmware.camera.picamera import PiCamera
from firmware.camera.virtual import VirtualCamera
from samples.exposure import exposed
from tests.fakes.libcamera import fake_camera_module


def test_clipped_paper_is_metered_for_before_anything_is_counted(start_app):
    with fake_camera_module("ov5647") as module:
        module.show(np.full((48, 64, 3), 110, np.uint8))
        table = start_app(PiCamera())
        table.wait(0.2)
        on_bare_table = module.exposure_factor
        module.show(example("ink-turn-4"))
        table.press(Button.OK)
        table.wait(3)
        table.close()
    evidence = table.shown.evidence
    assert module.exposure_factor < on_bare_table / 1.5
    assert evidence.result.sheets
    assert not is_clipped(evidence.picture, evidence.outlines)
    assert [event.KIND for event in table.shown.history.events] == ["start", "seen"]


def test_a_camera_that_metering_cannot_mend_is_still_read(start_app):
    camera = VirtualCamera(exposed(example("ink-turn-4"), 1.8))
    table = start_app(camera)
    table.press(Button.OK)
    table.wait(10)
    assert (camera.meterings, bool(table.shown.evidence.result.sheets)) == (2, True)
