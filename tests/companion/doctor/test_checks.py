import errno
import os
import sqlite3
import threading
from contextlib import closing
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from companion.doctor.checkup import examine, machine_at
from companion.doctor.findings import Machine, output_of
from companion.storage.paths import Paths
from companion.storage.settings import Settings
from tests.fakes.gpio import stub_pin_library
from tests.fakes.i2c import fake_panel
from tests.fakes.libcamera import fake_camera_module, mismatched_numpy
from tests.fakes.modules import standing_in
from tests.served import LOOPBACK, real_table

pytestmark = pytest.mark.filterwarnings("ignore:setDaemon")


@pytest.fixture
def pi(tmp_path):
    for folder in ("home", "dev"):
        (tmp_path / folder).mkdir()
    (tmp_path / "dev/i2c-1").touch()
    return Machine(
        Paths(tmp_path / "home"), Settings(), devices=tmp_path / "dev", ask=lambda _: None
    )


def said(machine, part):
    return "\n".join(f"{f.verdict} {f.detail} {f.remedy}" for f in examine(machine, part))


def assert_says(machine, part, verdict, *words):
    text = said(machine, part)
    assert text.startswith(verdict), text
    assert all(word in text for word in words), text


def test_a_sound_camera_is_named_and_given_back(pi):
    with fake_camera_module("ov5647") as module:
        assert_says(pi, "camera", "ok", "ov5647", "1296x972")
        module.show(np.zeros((9, 9, 3), np.uint8))
        assert_says(pi, "camera", "warn", "dark", "lens")
    assert not module.acquired


def test_each_camera_trouble_has_its_remedy(pi):
    with fake_camera_module() as module:
        module.busy = True
        assert_says(pi, "camera", "FAIL", "fuser")
        module.busy, module.lacks_memory = False, True
        assert_says(pi, "camera", "FAIL", "allocate memory", "Trixie")
        module.lacks_memory, module.acquire_errno = False, errno.EIO
        assert_says(pi, "camera", "FAIL", "Input/output error", "umpi report")
        module.acquire_errno, module.silent = None, True
        assert_says(pi, "camera", "FAIL", "no frame", "ribbon")
        module.unplug()
        assert_says(pi, "camera", "FAIL", "no camera module", "webcam")
    with mismatched_numpy():
        assert_says(pi, "camera", "FAIL", "numpy.dtype", "--reinstall")


def test_other_cameras_are_tried_as_the_settings_name_them(pi):
    assert_says(replace(pi, settings=Settings(camera="none")), "camera", "skip")
    folder = replace(pi, settings=Settings(camera="photos"))
    assert_says(folder, "camera", "FAIL", "photos", "`camera` setting")
    (pi.paths.folder / "photos").mkdir()
    cv2.imwrite(str(pi.paths.folder / "photos/1.png"), np.full((480, 640, 3), 128, np.uint8))
    assert_says(folder, "camera", "ok", "640x480")


def test_what_a_running_umpi_holds_is_no_failure_but_a_missing_camera_still_is(pi):
    with pi.paths.locked(), fake_camera_module() as module, stub_pin_library("lgpio") as wires:
        running = machine_at(pi.paths)
        module.busy = True
        wires.busy |= {12, 17}
        assert_says(running, "camera", "skip", "imx708", "systemctl stop umpi")
        assert_says(running, "pins", "skip", "systemctl stop umpi")
        module.unplug()
        assert_says(running, "camera", "FAIL")
    assert not machine_at(pi.paths).is_running


def test_the_display_is_probed_without_touching_its_picture(pi):
    with fake_panel() as panel:
        assert_says(pi, "display", "ok", "0x3C", "ssd1309")
    assert (panel.set_ups, panel.pixel_bytes, panel.open_handles) == (0, 0, 0)


def test_each_display_trouble_has_its_remedy(pi):
    with fake_panel(address=0x3D) as panel:
        assert_says(pi, "display", "FAIL", "display_address = 0x3D")
        panel.acknowledges = False
        assert_says(pi, "display", "FAIL", "D2")
        panel.unplug()
        assert_says(pi, "display", "FAIL", "SDA")
        panel.bus_errno = errno.ENOENT
        (pi.devices / "i2c-1").unlink()
        assert_says(pi, "display", "FAIL", "do_i2c")


def test_each_pin_trouble_has_its_remedy(pi):
    with stub_pin_library("lgpio") as wires:
        assert_says(pi, "pins", "ok")
        wires.levels[22] = 0
        assert_says(pi, "pins", "FAIL", "UNDO (GPIO 22) is down", "legs")
        wires.busy.add(12)
        assert_says(pi, "pins", "FAIL", "GPIO 12", "overlay")
        wires.chips = {}
        assert_says(pi, "pins", "FAIL", "no /dev/gpiochip")


def on_port(machine, port, is_running):
    return replace(machine, settings=Settings(web_port=port), is_running=is_running)


def test_the_port_is_umpis_own_and_then_free(pi, paths):
    with real_table(paths) as table:
        assert_says(on_port(pi, table.port, True), "page", "ok", "Umpi serves it")
        assert_says(on_port(pi, table.port, False), "page", "FAIL", "Another program")
    assert_says(on_port(pi, table.port, False), "page", "ok", f"{table.port} is free")
    assert_says(on_port(pi, table.port, True), "page", "FAIL", "no page", "Restart")
    assert_says(replace(pi, settings=Settings(web=False)), "page", "skip")


def test_another_server_on_the_port_is_not_taken_for_umpi(pi):
    with HTTPServer((LOOPBACK, 0), BaseHTTPRequestHandler) as other:
        threading.Thread(target=other.handle_request, daemon=True).start()
        running = on_port(pi, other.server_port, True)
        assert_says(running, "page", "FAIL", "Another program", "web_port")


def test_a_wrong_setting_does_not_send_the_doctor_to_the_wrong_device(pi):
    pi.paths.settings.write_text("sound = 3\ndisplay_address = 0x3D")
    with fake_panel(address=0x3D):
        assert_says(machine_at(pi.paths), "display", "ok", "0x3D")


@pytest.mark.parametrize(
    ("answer", "verdict", "word"),
    [
        ("throttled=0x0\n", "ok", "held"),
        ("throttled=0x50005\n", "FAIL", "too low"),
        ("throttled=0x50000\n", "warn", "dipped"),
        ("throttled=0x80008\n", "warn", "heat"),
        ("VCHI initialization failed\n", "skip", "vcgencmd"),
        (None, "skip", "vcgencmd"),
    ],
)
def test_the_power_supply(pi, answer, verdict, word):
    assert_says(replace(pi, ask=lambda _: answer), "supply", verdict, word)


@pytest.mark.parametrize(
    ("answer", "verdict"), [('s "yes"\n', "ok"), ('s "challenge"\n', "FAIL"), (None, "skip")]
)
def test_the_right_to_power_off(pi, answer, verdict):
    assert_says(replace(pi, ask=lambda _: answer), "power-off", verdict)


def test_a_missing_or_failing_tool_gives_no_answer():
    assert [output_of(c) for c in (["echo", "a"], ["false"], ["/no/tool"])] == ["a\n", None, None]


@pytest.mark.parametrize(("free_mb", "verdict"), [(2, "FAIL"), (100, "warn"), (9000, "ok")])
def test_the_disk(pi, monkeypatch, free_mb, verdict):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=free_mb * 10**6))
    assert_says(pi, "disk", verdict, f"{free_mb:,} MB")


@pytest.mark.parametrize("closed", ["dev/i2c-1", "dev/gpiochip0", "dev/dma_heap/cma", "home"])
def test_rights(pi, tmp_path, monkeypatch, closed):
    (pi.devices / "dma_heap").mkdir()
    for node in ("gpiochip0", "dma_heap/cma"):
        (pi.devices / node).touch()
    assert_says(pi, "rights", "ok", "3 device files")
    monkeypatch.setattr(os, "access", lambda path, _: path != tmp_path / closed)  # root may do all
    assert_says(pi, "rights", "FAIL", closed)


def test_a_library_that_does_not_load_is_named(pi):
    assert_says(pi, "versions", "ok", f"numpy {np.__version__}")
    with standing_in({"cv2": None}):
        assert_says(pi, "versions", "FAIL", "opencv-python-headless does not load", "--reinstall")


@pytest.mark.parametrize(
    ("part", "content", "words"),
    [
        ("settings", "pin_ok = 99", ["pin_ok", "Correct that line"]),
        ("settings", "version = 99", ["newer Umpi"]),
        ("settings", "", ["empty", "aside"]),
        ("kit", "{", ["no usable kit", "aside"]),
        ("journal", "not a database, " * 20, ["damaged", "aside"]),
    ],
)
def test_a_bad_file_is_named_and_left_alone(pi, part, content, words):
    assert_says(pi, part, "ok")
    path = getattr(pi.paths, part)
    path.write_text(content)
    assert_says(machine_at(pi.paths), part, "FAIL", path.name, *words)
    assert list(pi.paths.folder.iterdir()) == [path]
    assert path.read_text() == content


def test_a_newer_journal_is_named(pi):
    with closing(sqlite3.connect(pi.paths.journal)) as database:
        database.execute("PRAGMA user_version = 99")
    assert_says(pi, "journal", "FAIL", "newer Umpi")


def test_a_check_that_breaks_is_one_failure(pi):
    with standing_in({"firmware.display.oled": None}):
        assert_says(pi, "display", "FAIL", "cannot be checked", "--reinstall")


@pytest.mark.parametrize(
    ("free_mb", "is_running", "verdict"),
    [(150, False, "warn"), (150, True, "ok"), (12, True, "warn")],
)
def test_memory_that_is_short_is_said(pi, tmp_path, free_mb, is_running, verdict):
    (tmp_path / "meminfo").write_text(f"MemFree: 1 kB\nMemAvailable:   {free_mb}000 kB\n")
    machine = replace(pi, memory=tmp_path / "meminfo", is_running=is_running)
    assert_says(machine, "memory", verdict, f"{free_mb} MB are free")


@pytest.mark.parametrize(
    ("active", "profiles", "radio", "words"),
    [
        ("umpi-hotspot", "umpi-hotspot", "wlan0:connected", ("ok", "is on")),
        ("", "home", "wlan0:connected", ("FAIL", "no profile")),
        ("", "umpi-hotspot", "wlan0:unavailable", ("FAIL", "country")),
        ("", "umpi-hotspot", "wlan0:disconnected", ("ok", "starts with Umpi")),
    ],
)
def test_what_keeps_umpis_own_wifi_off_is_named(pi, active, profiles, radio, words):
    answers = {"--active": active, "show": profiles, "device": radio}
    machine = replace(pi, settings=Settings(wifi="own"), ask=lambda command: answers[command[-1]])
    assert_says(machine, "wifi", *words)
