import pytest

from firmware.camera.base import CameraError, CameraTrouble
from firmware.camera.choice import camera_named


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("pi", "PiCamera"),
        ("Pi", "PiCamera"),
        ("none", "NoneType"),
        ("webcam", "Webcam"),
        ("Webcam: 2", "Webcam"),
        ("game.mp4", "VideoFile"),
        ("photos", "PhotoFolder"),
        ("photos.2025", "PhotoFolder"),
    ],
)
def test_each_name_gives_its_camera(tmp_path, name, kind):
    (tmp_path / "photos.2025").mkdir()
    assert type(camera_named(name, 50, tmp_path, print)).__name__ == kind


@pytest.mark.parametrize("name", ["picam", "webcam:x", "~nobody-at-all/a.mp4", "x" * 999 + ".mp4"])
def test_a_slip_of_the_hand_is_an_absent_camera_that_shows_the_name(tmp_path, name):
    with pytest.raises(CameraError, match=name) as caught:
        camera_named(name, 50, tmp_path, print).open()
    assert caught.value.trouble == CameraTrouble.ABSENT
