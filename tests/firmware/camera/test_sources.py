"""The webcam, video, folder and virtual cameras, and what all five cameras have in common."""

import threading
from contextlib import closing
from unittest import mock

import cv2
import numpy as np
import pytest

from firmware.camera.base import CameraError, CameraTrouble, preview_of
from firmware.camera.folder import PhotoFolder
from firmware.camera.metering import TABLE_LEVEL
from firmware.camera.picamera import PiCamera
from firmware.camera.virtual import VirtualCamera
from firmware.camera.webcam import VideoFile, Webcam
from tests.fakes.clock import FakeClock
from tests.fakes.libcamera import fake_camera_module


def grey(level):
    return np.full((480, 640, 3), level, np.uint8)


def load(path):
    picture = cv2.imread(str(path))
    if picture is None:
        raise ValueError("not a photo")
    return picture


def save(path, level):
    path.write_bytes(cv2.imencode(".png", grey(level))[1].tobytes())


def record(path, levels):
    video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 10, (640, 480))
    for level in levels:
        video.write(grey(level))
    video.release()
    return path


def level_seen(camera):
    return round(camera.capture(full=False).preview.mean() / 10) * 10


def trouble_of(action):
    with pytest.raises(CameraError) as caught:
        action()
    return caught.value.trouble


class FakeUsbCamera:
    """Stands for cv2.VideoCapture on a device that keeps one old frame in its buffer."""

    def __init__(self):
        self.plugged = True
        self.level = self._buffered = 100
        self.manual_exposure_level = None  # set for a webcam that forgets its automatic exposure
        self.controls = {}
        self.set = self.controls.__setitem__
        self.release = mock.Mock()

    def open(self, index):
        return self.plugged

    def grab(self):
        manual = self.controls.get(cv2.CAP_PROP_AUTO_EXPOSURE) == 1
        self._grabbed = self._buffered
        self._buffered = (manual and self.manual_exposure_level) or self.level
        return self.plugged

    def retrieve(self):
        return True, grey(self._grabbed)


@pytest.fixture
def usb(monkeypatch):
    usb = FakeUsbCamera()
    monkeypatch.setattr(cv2, "VideoCapture", lambda: usb)
    return usb


@pytest.fixture(params=["pi", "webcam", "video", "folder", "virtual"])
def any_camera(request, tmp_path):
    """A camera of each kind, before a plain scene of level 100, to which a Pi's adapts."""
    if request.param == "pi":
        with fake_camera_module("ov5647") as module, closing(PiCamera()) as camera:
            module.show(grey(100))
            yield camera
    elif request.param == "webcam":
        request.getfixturevalue("usb")
        yield Webcam(0)
    elif request.param == "video":
        yield VideoFile(record(tmp_path / "game.avi", [100]), FakeClock())
    elif request.param == "folder":
        save(tmp_path / "1.png", 100)
        yield PhotoFolder(tmp_path, load, FakeClock())
    else:
        yield VirtualCamera(grey(100))


@pytest.mark.filterwarnings("ignore:setDaemon")
def test_every_camera_keeps_the_same_promises(any_camera):
    any_camera.close()
    for _ in range(2):
        any_camera.open()
        any_camera.remeter()
        assert any_camera.capture(full=False).picture is None
        shot = any_camera.capture(full=True)
        assert (shot.preview.shape, shot.preview.dtype) == ((240, 320, 3), np.uint8)
        assert shot.picture.shape[1] >= 640
        level = TABLE_LEVEL if isinstance(any_camera, PiCamera) else 100
        assert shot.picture.mean() == pytest.approx(level, rel=0.03)
        any_camera.close()
    any_camera.close()


@pytest.mark.parametrize(
    ("shape", "expected"),
    [((1296, 2304), 180), ((1232, 1640), 240), ((640, 480), 426), ((1, 999), 2)],
)
def test_a_preview_keeps_the_pictures_proportions(shape, expected):
    assert preview_of(np.zeros((*shape, 3), np.uint8)).shape == (expected, 320, 3)


def test_a_webcam_skips_the_frame_that_waited_in_its_buffer(usb):
    camera = Webcam(0)
    camera.open()
    usb.level = 200
    assert level_seen(camera) == 200


@pytest.mark.parametrize(("manual_level", "auto_exposure"), [(None, 1), (20, 3)])
def test_a_webcam_is_locked_unless_locking_spoils_the_picture(usb, manual_level, auto_exposure):
    usb.manual_exposure_level = manual_level
    camera = Webcam(0)
    camera.open()
    assert level_seen(camera) == 100
    assert usb.controls[cv2.CAP_PROP_AUTO_EXPOSURE] == auto_exposure
    assert usb.controls[cv2.CAP_PROP_AUTO_WB] == usb.controls[cv2.CAP_PROP_AUTOFOCUS] == 0


def test_an_unplugged_webcam_is_silent_then_absent(usb):
    camera = Webcam(97)
    camera.open()
    usb.plugged = False
    assert trouble_of(lambda: camera.capture(full=False)) == CameraTrouble.SILENT
    camera.close()
    assert trouble_of(camera.open) == CameraTrouble.ABSENT


def test_a_video_plays_in_real_time_and_holds_its_last_frame(tmp_path):
    clock = FakeClock()
    camera = VideoFile(record(tmp_path / "game.avi", range(20, 220, 20)), clock)
    camera.open()
    seen = []
    for seconds in (0, 0.05, 0.1, 0.4, 60, 60):
        clock.advance(seconds)
        seen.append(level_seen(camera))
    assert seen == [20, 20, 40, 120, 200, 200]


def test_a_missing_or_damaged_video_is_named(tmp_path):
    camera = VideoFile(tmp_path / "game.avi", FakeClock())
    assert trouble_of(camera.open) == CameraTrouble.ABSENT
    (tmp_path / "game.avi").write_text("not a video")
    with pytest.raises(CameraError, match=r"game\.avi does not play"):
        camera.open()


def test_a_folder_plays_in_name_order_holds_the_last_and_notices_new_photos(tmp_path):
    for name, level in {"10.PNG": 30, "2.png": 20, "1.png": 10, "._1.png": 90}.items():
        save(tmp_path / name, level)
    (tmp_path / "notes.txt").write_text("not a photo")
    clock = FakeClock()
    camera = PhotoFolder(tmp_path, load, clock, seconds_each=4)
    camera.open()
    seen = []
    for seconds in (3, 1, 100, 100):
        clock.advance(seconds)
        seen.append(level_seen(camera))
    assert seen == [10, 20, 30, 30]
    save(tmp_path / "0.png", 40)
    assert level_seen(camera) == 40


def test_a_folder_loads_a_photo_once(tmp_path):
    save(tmp_path / "1.png", 10)
    counting_load = mock.Mock(wraps=load)
    camera = PhotoFolder(tmp_path, counting_load, FakeClock())
    camera.open()
    camera.capture(full=True)
    assert counting_load.call_count == 1


def test_a_half_copied_photo_is_shown_once_it_is_whole(tmp_path):
    (tmp_path / "1.png").write_bytes(b"\x89PNG")
    camera = PhotoFolder(tmp_path, load, FakeClock())
    with pytest.raises(CameraError, match=r"1\.png: not a photo"):
        camera.open()
    camera.close()
    save(tmp_path / "1.png", 50)
    camera.open()
    assert level_seen(camera) == 50


@pytest.mark.parametrize("name", [".", "nowhere"])
def test_an_empty_or_missing_folder_is_an_absent_camera(tmp_path, name):
    assert trouble_of(PhotoFolder(tmp_path / name, load).open) == CameraTrouble.ABSENT


def test_the_virtual_camera_follows_its_script():
    camera = VirtualCamera(timeout_s=0.01)
    camera.fail(CameraTrouble.BUSY)
    assert trouble_of(camera.open) == CameraTrouble.BUSY
    camera.recover()
    camera.open()
    camera.show(grey(70))
    assert level_seen(camera) == 70
    camera.stall()
    assert trouble_of(lambda: camera.capture(full=False)) == CameraTrouble.SILENT

    camera.hang_on_close()
    closer = threading.Thread(target=camera.close)
    closer.start()
    closer.join(0.05)
    assert camera.is_open
    camera.recover()
    closer.join()
    assert not camera.is_open
