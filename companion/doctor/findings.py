"""What a check is given, and what it finds."""

import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from companion.storage.paths import Paths
from companion.storage.settings import Settings

REINSTALL = "Install the package again: sudo apt install --reinstall ./umpi_*.deb"
TOOL_TIMEOUT_S = 10


class Verdict(StrEnum):
    OK = "ok"
    WARN = "warn"  # Umpi works, but not at its best
    FAIL = "FAIL"
    SKIP = "skip"  # could not be checked


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    detail: str
    remedy: str = ""


def output_of(command: Sequence[str]) -> str | None:
    """What one of the system's tools prints, or None if it is missing or fails."""
    try:
        return subprocess.check_output(
            command, stderr=subprocess.DEVNULL, text=True, timeout=TOOL_TIMEOUT_S
        )
    except (OSError, subprocess.SubprocessError):
        return None


@dataclass(frozen=True)
class Machine:
    """The machine under examination."""

    paths: Paths
    settings: Settings
    is_running: bool = False  # another Umpi holds the camera and the pins
    devices: Path = Path("/dev")
    memory: Path = Path("/proc/meminfo")
    ask: Callable[[Sequence[str]], str | None] = output_of
