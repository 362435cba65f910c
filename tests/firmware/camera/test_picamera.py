import os
import threading
import time

import numpy as np
import pytest

from firmware.camera import picamera
from firmware.camera.base import CameraError, CameraTrouble, preview_of
from firmware.camera.picamera import PiCamera
from tests.fakes.libcamera import FRAME_S, fake_camera_module, mismatched_numpy
from tests.fakes.modules import standing_in

pytestmark = pytest.mark.filterwarnings("ignore:setDaemon")

RED, BLUE, PAPER, DARK = (30, 40, 200), (200, 60, 20), (245, 245, 245), (8, 8, 8)
QUARTERS = np.kron(np.array([[RED, BLUE], [PAPER, DARK]]), np.ones((90, 120, 1))).astype(np.uint8)


@pytest.fixture
def module():
    with fake_camera_module() as module:
        yield module


@pytest.fixture
def camera(module):
    camera = PiCamera(timeout_s=1)
    yield camera
    camera.close()


def trouble_of(action):
    with pytest.raises(CameraError) as caught:
        action()
    return caught.value.trouble


def corners(picture):
    return picture[[0, 0, -1, -1], [0, -1, 0, -1]].astype(int)


@pytest.mark.parametrize(
    ("sensor", "row_alignment", "full_view"),
    [
        ("ov5647", 64, (1296, 972)),
        ("imx219", 64, (1640, 1232)),
        ("imx708", 128, (2304, 1296)),
        ("imx477", 128, (2028, 1520)),
    ],
)
def test_each_sensor_gives_its_full_view_in_true_colours(sensor, row_alignment, full_view):
    with fake_camera_module(sensor, row_alignment) as module:
        module.show(QUARTERS)
        camera = PiCamera()
        camera.open()
        shot = camera.capture(full=True)
        camera.close()
    assert module.mode == full_view
    assert shot.picture.shape == (*full_view[::-1], 3)
    assert shot.preview.shape == preview_of(shot.picture).shape
    assert (corners(shot.picture) == corners(QUARTERS)).all()
    assert np.abs(corners(shot.preview) - corners(QUARTERS)).max() <= 2
    assert not module.acquired


def test_exposure_is_locked_once_settled_and_moves_only_when_metered_again(module, camera):
    camera.open()
    assert module.exposure_us == pytest.approx(20_000, rel=0.01)
    assert (module.applied["AeEnable"], module.applied["AwbEnable"]) == (False, False)
    assert (module.applied["AnalogueGain"], module.applied["ColourGains"]) == (2.0, (1.8, 1.6))

    module.proper_exposure_us = 60_000
    for _ in range(5):
        camera.capture(full=False)
    assert module.exposure_us == pytest.approx(20_000, rel=0.01)

    camera.remeter()
    assert module.exposure_us == pytest.approx(60_000, rel=0.01)
    assert module.applied["AeEnable"] is False


def test_a_light_that_never_settles_is_locked_anyway(module, camera):
    module.flickers = True
    camera.open()
    assert module.applied["AeEnable"] is False


@pytest.mark.parametrize(("mains_hz", "period_us"), [(50, 10_000), (60, 8333)])
def test_flicker_follows_the_mains(module, mains_hz, period_us):
    camera = PiCamera(mains_hz)
    camera.open()
    camera.close()
    assert (module.applied["AeFlickerMode"], module.applied["AeFlickerPeriod"]) == (1, period_us)
    assert module.applied["FrameDurationLimits"] == (100_000, 100_000)


def test_focus_is_held_and_a_bare_table_keeps_the_last_distance(module, camera):
    camera.open()
    assert (module.applied["AfMode"], module.applied["LensPosition"]) == (0, 1.7)
    module.subject_dioptres = None
    camera.remeter()
    assert (module.applied["AfMode"], module.applied["LensPosition"]) == (0, 1.7)


def test_a_focus_search_that_never_ends_falls_back_to_table_distance(module, camera, monkeypatch):
    monkeypatch.setattr(picamera, "FOCUS_TIMEOUT_S", 0.1)
    module.focus_ends = False
    camera.open()
    assert (module.applied["AfMode"], module.applied["LensPosition"]) == (0, 1.5)


def test_every_shot_is_exposed_after_it_is_asked_for(module, camera):
    camera.open()
    for level in (10, 200, 90, 250):
        time.sleep(FRAME_S / 2)  # so that a frame is under way
        module.show(np.full((9, 16, 3), level, np.uint8))
        assert camera.capture(full=False).preview[0, 0, 0] == level


def test_a_loose_ribbon_times_out_closes_and_comes_back(module, camera):
    camera.open()
    module.silent = True
    assert trouble_of(lambda: camera.capture(full=True)) == CameraTrouble.SILENT

    # picamera2's own stop() would wait for ever here, behind the capture that timed out.
    closing = threading.Thread(target=camera.close, daemon=True)
    closing.start()
    closing.join(10)
    assert not closing.is_alive()
    assert not module.acquired

    assert trouble_of(camera.open) == CameraTrouble.SILENT
    camera.close()
    module.silent = False
    camera.open()
    assert camera.capture(full=True).picture is not None


def test_an_absent_camera_is_found_when_it_arrives(module, camera):
    module.unplug()
    assert trouble_of(camera.open) == CameraTrouble.ABSENT
    camera.close()
    module.plug()
    camera.open()
    assert module.acquired


def test_a_usb_camera_is_not_taken_for_a_module(module, camera):
    module.id = "/base/soc/usb@7e980000-1:1.0-046d:0825"
    assert trouble_of(camera.open) == CameraTrouble.ABSENT


def test_a_busy_camera_can_be_tried_for_ever_without_leaking(module, camera):
    module.busy = True
    descriptors = len(os.listdir("/proc/self/fd"))  # noqa: PTH208
    for _ in range(30):
        assert trouble_of(camera.open) == CameraTrouble.BUSY
        camera.close()
    assert len(os.listdir("/proc/self/fd")) <= descriptors  # noqa: PTH208
    module.busy = False
    camera.open()
    assert module.acquired


def test_a_value_error_at_import_is_the_drivers_trouble():
    with mismatched_numpy(), pytest.raises(CameraError, match="dtype size changed") as caught:
        PiCamera().open()
    assert caught.value.trouble == CameraTrouble.DRIVER


def test_a_missing_library_is_the_drivers_trouble():
    with standing_in({"picamera2": None}):
        assert trouble_of(PiCamera().open) == CameraTrouble.DRIVER
