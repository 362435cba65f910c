"""What happens to the whole process: signals, second copies, hangs and clocks."""

import os
import signal
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest

from companion.app.appliance import STUCK_AFTER_S, Appliance
from companion.cli.main import main
from companion.engine.words import words_for
from companion.games.catalogue import GAMES
from companion.storage.settings import save_settings
from companion.storage.storage import Storage
from companion.ui.oled import drawing as oled
from companion.ui.screens import faults
from firmware.buttons import Button, Press
from firmware.camera.virtual import VirtualCamera
from firmware.display.virtual import VirtualDisplay
from firmware.watchdog import Watchdog
from tests.fakes.i2c import fake_panel
from tests.fakes.systemd import fake_systemd
from tests.fakes.waiting import wait_until
from tests.served import running

UMPI = [sys.executable, "-m", "companion"]


@pytest.fixture
def bare_home(paths):
    """So that `umpi run` reaches for no real device, even on a Pi."""
    save_settings(paths.settings, {"camera": "none", "web": False, "display_bus": 63}, GAMES)
    return paths


def test_it_is_ready_with_no_device_refuses_a_second_copy_and_stops_cleanly(bare_home):
    with fake_systemd() as systemd:
        environ = os.environ | systemd.environ
        with subprocess.Popen([*UMPI, "run"], env=environ, stderr=subprocess.PIPE) as first:
            try:
                wait_until(lambda: "READY=1" in systemd.heard(), 60)
                second = subprocess.run([*UMPI, "run"], capture_output=True, timeout=60)
            finally:
                first.send_signal(signal.SIGTERM)
            complaints = first.communicate(timeout=30)[1]
        assert (first.returncode, systemd.heard()[-1]) == (0, "STOPPING=1")
    assert b"Traceback" not in complaints
    assert bare_home.log.read_text().endswith("INFO Umpi stops\n")
    assert second.returncode == 2
    assert b"Another Umpi" in second.stderr


@pytest.mark.parametrize(
    ("line", "named"), [("sound = 3", "'sound' must be"), ("version = 9", "newer Umpi")]
)
def test_it_refuses_to_run_on_settings_that_it_cannot_trust(paths, line, named):
    line += "\ndisplay_bus = 63"  # so that no real panel is reached, even on a Pi
    paths.settings.write_text(line)
    refusal = subprocess.run([*UMPI, "run"], capture_output=True, text=True, timeout=60)
    assert (refusal.returncode, paths.settings.read_text()) == (78, line)
    assert named in refusal.stderr


@pytest.mark.parametrize(
    ("line", "is_newer", "culprit"),
    [
        ("sound = 3", False, "sound"),
        ("mains_hz: 60", False, "mains_hz"),
        ("a comment that lost its hash", False, "settings.toml"),
        ("version = 9", True, "settings.toml"),
    ],
)
def test_a_refusal_names_its_cause_on_the_owners_panel_in_their_language(
    paths, monkeypatch, line, is_newer, culprit
):
    paths.settings.write_text(
        f'{line}\nlanguage = "fr"\ndisplay = "sh1106"\ndisplay_address = 0x3D'
    )
    refusal, was_shown = oled.draw(faults.refusal_view(is_newer, culprit, words_for("fr"))), []
    with fake_panel("sh1106", address=0x3D) as panel:
        waiting = SimpleNamespace(sleep=lambda _: was_shown.append(panel.shows(refusal)))
        monkeypatch.setattr("companion.cli.run.time", waiting)
        monkeypatch.setattr(signal, "signal", lambda *_: None)
        assert (main(["run"]), was_shown) == (78, [True])


def test_a_camera_that_hangs_on_closing_starves_the_watchdog_but_not_the_buttons(
    paths, monkeypatch, caplog
):
    monkeypatch.setitem(STUCK_AFTER_S, "camera", 2.0)
    camera = VirtualCamera(timeout_s=0.1)
    with fake_systemd() as systemd:
        watchdog = Watchdog(systemd.environ | {"WATCHDOG_USEC": "400000"})
        with running(
            Appliance(Storage(paths, GAMES), camera, VirtualDisplay(), watchdog=watchdog)
        ) as loop:
            wait_until(lambda: "WATCHDOG=1" in systemd.heard())
            camera.hang_on_close()
            camera.stall()
            while "Hung: camera" not in caplog.text:
                systemd.heard()
                time.sleep(0.05)
            systemd.heard()
            loop.press(Press(Button.OK))
            wait_until(lambda: loop.shown.view.lines[-1:] == ("Camera silent",))
            time.sleep(0.6)
            assert systemd.heard() == []
            camera.recover()
    with running(Appliance(Storage(paths, GAMES), None, VirtualDisplay())) as restarted:
        assert (restarted.shown.view.name, restarted.shown.history.id) == (
            "resume",
            loop.shown.history.id,
        )


@pytest.mark.parametrize("jump_s", [-1e8, 1e8])
def test_a_jump_of_the_wall_clock_upsets_no_timer(paths, monkeypatch, jump_s):
    screens = []
    outputs = [lambda shown: screens.append((shown.view.numeral, shown.brightness))]
    with running(Appliance(Storage(paths, GAMES), None, VirtualDisplay(), outputs=outputs)) as loop:
        for _ in range(3):
            loop.press(Press(Button.OK))
        wait_until(lambda: loop.shown.view.name == "countdown")
        monkeypatch.setattr(time, "time", lambda real=time.time: real() + jump_s)
        wait_until(lambda: loop.shown.view.name == "reveal")
    assert {"2", "1"} & {numeral for numeral, _ in screens}
    assert len({brightness for _, brightness in screens}) == 1
