"""Umpi's own Wi-Fi. NetworkManager runs it, from a profile that the package makes."""

import configparser
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

PROFILE = "umpi-hotspot"
ADDRESS = "10.42.0.1"  # Umpi's own on that network, as the profile has it
_WAIT_S = 30


class HotspotError(Exception):
    """The message is NetworkManager's."""


@dataclass(frozen=True)
class Hotspot:
    name: str
    password: str

    @classmethod
    def of_this_box(cls, environment: Mapping[str, str]) -> Self | None:
        """Only root may read the profile, so systemd hands the service a copy."""
        if "CREDENTIALS_DIRECTORY" not in environment:
            return None
        profile = configparser.ConfigParser(interpolation=None)
        try:
            profile.read(Path(environment["CREDENTIALS_DIRECTORY"], "hotspot"), encoding="utf-8")
            return cls(profile["wifi"]["ssid"], profile["wifi-security"]["psk"])
        except (KeyError, ValueError, configparser.Error):
            return None


def switch(is_on: bool) -> None:
    """Once it is off, NetworkManager rejoins the home network by itself."""
    active = _nmcli("--get-values", "NAME", "connection", "show", "--active").splitlines()
    if is_on != (PROFILE in active):
        _nmcli("connection", "up" if is_on else "down", "id", PROFILE)


def _nmcli(*words: str) -> str:
    try:
        done = subprocess.run(
            ["nmcli", "--wait", str(_WAIT_S), *words],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=2 * _WAIT_S,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise HotspotError(str(error)) from error
    if done.returncode != 0:
        raise HotspotError(done.stderr.strip() or f"nmcli ended with {done.returncode}")
    return done.stdout
