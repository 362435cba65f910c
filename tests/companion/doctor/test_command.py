import os
import subprocess
import sys

import pytest

from companion.cli.main import main
from companion.doctor.checkup import CHECKS, examine, machine_at
from companion.storage.paths import Paths
from tests.fakes.gpio import stub_pin_library
from tests.fakes.i2c import fake_panel
from tests.fakes.libcamera import fake_camera_module


@pytest.fixture
def paths(tmp_path, monkeypatch):
    monkeypatch.setenv("UMPI_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PATH", str(tmp_path))  # so that none of this machine's tools is asked
    monkeypatch.setenv("LIBCAMERA_LOG_LEVELS", "*:ERROR")
    paths = Paths.find()
    paths.folder.mkdir()
    paths.settings.write_text("web = false")  # nor any of its ports
    return paths


@pytest.mark.filterwarnings("ignore:setDaemon")
def test_a_sound_appliance_passes_and_nothing_is_written(paths, capsys, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: True)  # whatever devices this machine has
    with fake_camera_module("ov5647"), fake_panel(), stub_pin_library("lgpio"):
        assert main(["doctor"]) == 0
    assert "Nothing has failed" in capsys.readouterr().out
    assert list(paths.folder.iterdir()) == [paths.settings]


@pytest.mark.parametrize("broken", [[], ["cv2"], ["numpy", "PIL"]])
def test_a_machine_with_nothing_gets_remedies_and_no_traceback(paths, broken):
    absent = dict.fromkeys(["picamera2", "lgpio", "smbus2", *broken])
    program = (
        f"import sys; sys.modules.update({absent}); from companion.cli.main import main;"
        "sys.exit(main(['doctor']))"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "")
    lines = done.stdout.splitlines()
    assert {line.split()[1] for line in lines[2:-2] if line[0] != " "} >= set(CHECKS)
    assert "camera, display, pins" in lines[-1]
    for line, following in zip(lines, lines[1:], strict=False):  # noqa: RUF007
        assert not line.startswith("FAIL") or "->" in following


def test_before_the_first_start_the_doctor_makes_no_folder(tmp_path):
    machine = machine_at(Paths(tmp_path / "new"))
    for part in ("settings", "kit", "journal", "disk"):
        assert examine(machine, part)
    assert not machine.paths.folder.exists()
