"""Checks of the libraries, the rights and the power supply."""

import grp
import os
import platform
import re
from collections.abc import Iterator
from importlib import import_module, metadata
from pathlib import Path

from companion.doctor.data import nearest_existing
from companion.doctor.findings import REINSTALL, Finding, Machine, Verdict

# Modules, with the packages that they come from. picamera2 and lgpio are tried with their devices.
LIBRARIES = {
    "numpy": "numpy",
    "cv2": "opencv-python-headless",
    "PIL.Image": "pillow",
    "luma.oled.device": "luma.oled",
    "gpiozero": "gpiozero",
    "aiohttp": "aiohttp",
}
CAMERA_NODES = ("media*", "video*", "v4l-subdev*", "dma_heap/*")
LOGIND = ("org.freedesktop.login1", "/org/freedesktop/login1", "org.freedesktop.login1.Manager")
# What reading a picture adds to an Umpi at rest; and its peak, with the camera's buffers.
READING_MB, WHOLE_UMPI_MB = 35, 220
# Bits of `vcgencmd get_throttled`.
UNDER_VOLTAGE_NOW, UNDER_VOLTAGE_SINCE_BOOT = 1 << 0, 1 << 16
THROTTLED_NOW = 1 << 1 | 1 << 2 | 1 << 3


def check_versions(_: Machine) -> Iterator[Finding]:
    loaded = [f"Umpi {metadata.version('umpi')}", f"Python {platform.python_version()}"]
    for module, package in LIBRARIES.items():
        try:
            import_module(module)
            loaded.append(f"{package} {metadata.version(package)}")
        except Exception as error:  # one built for another numpy raises ValueError
            yield Finding(Verdict.FAIL, f"{package} does not load: {error}", REINSTALL)
    yield Finding(Verdict.OK, ", ".join(loaded) + ".")


def check_rights(machine: Machine) -> Iterator[Finding]:
    patterns = [f"i2c-{machine.settings.display_bus}", "gpiochip*"]
    if machine.settings.camera.lower() == "pi":
        patterns += CAMERA_NODES
    nodes = [node for pattern in patterns for node in sorted(machine.devices.glob(pattern))]
    closed = {_group_of(node): node for node in nodes if not os.access(node, os.R_OK | os.W_OK)}
    for group, node in closed.items():
        remedy = f"Add the user who runs Umpi to its group: sudo usermod -aG {group} USER"
        if group == "root":
            remedy = "Raspberry Pi OS gives it a group: sudo apt-get install raspberrypi-sys-mods"
        yield Finding(Verdict.FAIL, f"{node} is closed to this user.", remedy)

    folder = nearest_existing(machine.paths.folder)
    if not (folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)):
        remedy = "Give it to the user who runs Umpi. If the card has gone read-only, replace it."
        yield Finding(Verdict.FAIL, f"Nothing can be saved in {folder}.", remedy)
    elif not closed:
        yield Finding(Verdict.OK, f"This user may use {folder} and {len(nodes)} device files.")


def _group_of(node: Path) -> str:
    number = node.stat().st_gid
    return next((group.gr_name for group in grp.getgrall() if group.gr_gid == number), str(number))


def check_power_off(machine: Machine) -> Iterator[Finding]:
    answer = machine.ask(["busctl", "call", *LOGIND, "CanPowerOff"])
    if answer is None:
        yield Finding(Verdict.SKIP, "systemd does not answer here.")
    elif '"yes"' in answer:
        yield Finding(Verdict.OK, "Holding MENU may switch the machine off.")
    else:
        yield Finding(Verdict.FAIL, "This user may not switch the machine off.", REINSTALL)


def check_memory(machine: Machine) -> Iterator[Finding]:
    text = machine.memory.read_text() if machine.memory.exists() else ""
    if not (line := re.search(r"MemAvailable:\s*(\d+) kB", text)):
        yield Finding(Verdict.SKIP, "Only Linux says how much memory is free.")
        return
    free_mb = int(line[1]) // 1000
    needed_mb = READING_MB if machine.is_running else WHOLE_UMPI_MB
    if free_mb >= needed_mb:
        yield Finding(Verdict.OK, f"{free_mb:,} MB are free.")
    else:
        detail = f"Only {free_mb} MB are free, and Umpi may need {needed_mb} MB more."
        remedy = "Use the Lite system, Trixie on a Zero 2 W, and stop other programs."
        yield Finding(Verdict.WARN, detail, remedy)


def check_supply(machine: Machine) -> Iterator[Finding]:
    answer = re.search(r"=(0x[0-9a-fA-F]+)", machine.ask(["vcgencmd", "get_throttled"]) or "")
    if not answer:
        yield Finding(Verdict.SKIP, "vcgencmd does not answer: only a Pi reports its supply.")
        return
    flags = int(answer[1], 16)
    stronger = "Use the official power supply for this Pi, with no extension or switch in its lead."
    if flags & UNDER_VOLTAGE_NOW:
        yield Finding(Verdict.FAIL, "The voltage is too low.", stronger)
    elif flags & UNDER_VOLTAGE_SINCE_BOOT:
        yield Finding(Verdict.WARN, "The voltage has dipped since the Pi started.", stronger)
    elif flags & THROTTLED_NOW:
        yield Finding(Verdict.WARN, "The Pi is slowed by heat.", "Give it air, or a heat sink.")
    else:
        yield Finding(Verdict.OK, "The voltage has held since the Pi started.")
