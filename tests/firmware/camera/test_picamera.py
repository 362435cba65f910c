import errno
import os
import threading
import time
from contextlib import closing

import numpy as np
import pytest

from benchmarks.heights import MODULES
from firmware.camera.base import CameraError, CameraTrouble, preview_of
from firmware.camera.metering import PAPER_LEVEL, TABLE_LEVEL, burnt_share
from firmware.camera.picamera import PiCamera
from samples.exposure import exposed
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


def table(level, has_paper=False):
    """A plain table, and on it a sheet that fills a fiftieth of the view."""
    picture = np.full((90, 160, 3), level, np.uint8)
    if has_paper:
        picture[36:54, 72:88] = 235
    return picture


def level_at_centre(camera):
    return camera.capture(full=False).preview[90, 160, 0]


def corners(picture):
    return picture[[0, 0, -1, -1], [0, -1, 0, -1]].astype(int)


@pytest.mark.parametrize(
    ("sensor", "is_pi_5", "full_view"),
    [
        ("ov5647", False, (1296, 972)),
        ("imx219", False, (1640, 1232)),
        ("imx708", True, (2304, 1296)),
        ("imx477", True, (2028, 1520)),
    ],
)
def test_each_sensor_gives_its_full_view_in_true_colours(sensor, is_pi_5, full_view):
    with fake_camera_module(sensor, is_pi_5) as module:
        module.show(QUARTERS)
        camera = PiCamera()
        camera.open()
        shot = camera.capture(full=True)
        camera.close()
    assert module.mode == full_view
    assert shot.picture.shape == (*full_view[::-1], 3)
    assert shot.preview.shape == preview_of(shot.picture).shape
    colours = corners(exposed(QUARTERS, module.exposure_factor))
    assert (corners(shot.picture) == colours).all()
    assert np.abs(corners(shot.preview) - colours).max() <= 2
    assert not module.acquired


def test_exposure_is_locked_once_settled_and_moves_only_when_metered_again(module, camera):
    camera.open()
    level = level_at_centre(camera)
    assert (module.applied["AeEnable"], module.applied["AwbEnable"]) == (False, False)
    assert module.applied["ColourGains"] == (1.8, 1.6)

    module.proper_exposure_us *= 3
    assert max(level_at_centre(camera) for _ in range(5)) < 0.7 * level

    camera.remeter()
    assert level_at_centre(camera) == pytest.approx(level, rel=0.07)
    assert module.applied["AeEnable"] is False


@pytest.mark.parametrize("is_pi_5", [False, True])
@pytest.mark.parametrize("table_level", [25, 60, 130])
def test_paper_on_a_dark_table_is_bright_and_not_burnt(is_pi_5, table_level):
    with fake_camera_module(is_pi_5=is_pi_5) as module, closing(PiCamera()) as camera:
        module.show(table(table_level))
        camera.open()
        assert level_at_centre(camera) == pytest.approx(TABLE_LEVEL, rel=0.07)
        module.show(table(table_level, has_paper=True))
        assert burnt_share(camera.capture(full=False).preview) > 0.01
        camera.remeter()
        assert level_at_centre(camera) == pytest.approx(PAPER_LEVEL, rel=0.07)


def test_a_bare_table_of_middle_brightness_leaves_room_for_paper():
    with fake_camera_module(is_pi_5=True) as module, closing(PiCamera()) as camera:
        module.show(table(165))
        camera.open()
        module.show(table(165, has_paper=True))
        assert burnt_share(camera.capture(full=False).preview) == 0


@pytest.mark.parametrize("proper_exposure_us", [14_000, 35_000, 200_000])
def test_a_lowered_exposure_still_spans_whole_flickers(module, camera, proper_exposure_us):
    module.proper_exposure_us = proper_exposure_us
    module.show(table(40, has_paper=True))
    camera.open()
    assert module.exposure_us % 10_000 == 0
    assert level_at_centre(camera) == pytest.approx(PAPER_LEVEL, rel=0.07)


def test_a_light_that_never_settles_is_locked_anyway(module, camera):
    module.flickers = True
    camera.open()
    assert module.applied["AeEnable"] is False


@pytest.mark.parametrize(("mains_hz", "period_us"), [(50, 10_000), (60, 8333)])
def test_flicker_follows_the_mains(module, mains_hz, period_us):
    camera = PiCamera(mains_hz)
    camera.open()
    for _ in range(5):
        camera.capture(full=False)
    camera.close()
    assert (module.applied["AeFlickerMode"], module.applied["AeFlickerPeriod"]) == (1, period_us)
    assert module.applied["FrameDurationLimits"] == (100_000, 100_000)


def test_focus_is_held_and_a_bare_table_keeps_the_last_distance(module, camera):
    camera.open()
    assert (module.applied["AfMode"], module.applied["LensPosition"]) == (0, 1.7)
    module.subject_dioptres = None
    camera.remeter()
    assert (module.applied["AfMode"], module.applied["LensPosition"]) == (0, 1.7)


def test_focus_is_found_where_the_middle_of_the_table_is_plain(module, camera):
    module.is_middle_plain = True
    camera.open()
    assert module.applied["LensPosition"] == 1.7


@pytest.mark.parametrize("delay_frames", [0, 4, 9])
def test_metering_waits_until_the_sensor_shows_each_exposure(module, camera, delay_frames):
    module.show(table(40, has_paper=True))
    camera.open()
    module.delay_frames = delay_frames
    camera.remeter()
    assert level_at_centre(camera) == pytest.approx(PAPER_LEVEL, rel=0.07)


def test_the_longest_focus_search_finishes_within_seconds(module, camera):
    module.subject_dioptres = None
    camera.open()
    assert module.focus_state.name == "Failed"
    assert module.seconds < 6


@pytest.mark.parametrize("ends", [True, False])
@pytest.mark.parametrize(("sensor", "name"), [("imx708", "v3"), ("imx708_wide", "v3 Wide")])
def test_with_nothing_to_focus_on_the_lens_is_set_for_the_guides_height(sensor, name, ends):
    (height_mm,) = (module.height_mm for module in MODULES if module.name == name)
    with fake_camera_module(sensor) as module, closing(PiCamera()) as camera:
        module.subject_dioptres, module.focus_ends = None, ends
        camera.open()
    assert module.applied["AfMode"] == 0
    assert module.applied["LensPosition"] == pytest.approx(1000 / height_mm)


def test_every_shot_is_exposed_after_it_is_asked_for(module, camera):
    camera.open()
    for level in (10, 180, 90, 140):
        time.sleep(FRAME_S / 2)  # so that a frame is under way
        module.show(table(level))
        seen = camera.capture(full=False).preview
        assert seen[0, 0, 0] == exposed(table(level), module.exposure_factor)[0, 0, 0]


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


@pytest.mark.parametrize(
    ("fault", "trouble", "cause"),
    [
        ({"lacks_memory": True}, CameraTrouble.MEMORY, "Cannot allocate memory"),
        ({"acquire_errno": errno.EACCES}, CameraTrouble.FAILED, "Permission denied"),
        ({"controls": None}, CameraTrouble.FAILED, "NoneType"),  # inside picamera2
    ],
)
def test_a_camera_that_does_not_open_gives_the_first_cause(module, camera, fault, trouble, cause):
    vars(module).update(fault)
    with pytest.raises(CameraError, match=cause) as caught:
        camera.open()
    assert caught.value.trouble == trouble


def test_a_value_error_at_import_is_the_drivers_trouble():
    with mismatched_numpy(), pytest.raises(CameraError, match="dtype size changed") as caught:
        PiCamera().open()
    assert caught.value.trouble == CameraTrouble.DRIVER


def test_a_missing_library_is_the_drivers_trouble():
    with standing_in({"picamera2": None}):
        assert trouble_of(PiCamera().open) == CameraTrouble.DRIVER
