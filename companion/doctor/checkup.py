"""Runs every check, whatever becomes of the others."""

from collections.abc import Callable, Iterator

from companion.doctor import data, devices, page, system, wifi
from companion.doctor.findings import REINSTALL, Finding, Machine, Verdict
from companion.storage.errors import UmpiError
from companion.storage.paths import Paths
from companion.storage.settings import salvage_settings

CHECKS: dict[str, Callable[[Machine], Iterator[Finding]]] = {
    "versions": system.check_versions,
    "settings": data.check_settings,
    "kit": data.check_kit,
    "journal": data.check_journal,
    "disk": data.check_disk,
    "rights": system.check_rights,
    "camera": devices.check_camera,
    "display": devices.check_display,
    "pins": devices.check_pins,
    "page": page.check_page,
    "wifi": wifi.check_wifi,
    "memory": system.check_memory,
    "supply": system.check_supply,
    "power-off": system.check_power_off,
}


def machine_at(paths: Paths) -> Machine:
    """A wrong setting is one finding: the devices are still tried as the other lines name them."""
    return Machine(paths, salvage_settings(paths.settings), _is_in_use(paths))


def _is_in_use(paths: Paths) -> bool:
    try:
        if paths.folder.is_dir():
            with paths.locked():
                return False
    except UmpiError:
        return True
    except OSError:
        pass  # the check of the rights reports it
    return False


def examine(machine: Machine, part: str) -> list[Finding]:
    try:
        return list(CHECKS[part](machine))
    except OSError as error:
        remedy = "Run this as the user who runs Umpi: sudo umpi doctor"
        return [Finding(Verdict.FAIL, f"It cannot be checked: {error}", remedy)]
    except Exception as error:  # a broken library must not hide the other findings
        return [Finding(Verdict.FAIL, f"It cannot be checked: {error!r}", REINSTALL)]
