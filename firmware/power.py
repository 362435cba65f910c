"""Switching the Pi off."""

import subprocess
from collections.abc import Sequence

TIMEOUT_S = 10


class PowerError(Exception):
    """The Pi stays on; the message says why."""


def power_off(command: Sequence[str] = ("systemctl", "poweroff")) -> None:
    """Ask for a clean shutdown, and return once it is accepted. Needs Umpi's polkit rule."""
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=TIMEOUT_S,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise PowerError(str(error)) from error
    if done.returncode != 0:
        raise PowerError(done.stderr.strip() or f"{command[0]} ended with {done.returncode}")
