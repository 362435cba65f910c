"""The check of Umpi's own Wi-Fi."""

from collections.abc import Iterator

from companion.doctor.findings import REINSTALL, Finding, Machine, Verdict
from firmware.hotspot import PROFILE

_SET_COUNTRY = "A Pi's Wi-Fi is off until it has a country. Set one with: sudo raspi-config"


def check_wifi(machine: Machine) -> Iterator[Finding]:
    def names(*words: str) -> list[str]:
        return (machine.ask(["nmcli", "--get-values", *words]) or "").splitlines()

    if machine.settings.wifi != "own" or not machine.settings.web:
        yield Finding(Verdict.SKIP, "The settings do not ask for Umpi's own Wi-Fi.")
    elif PROFILE in names("NAME", "connection", "show", "--active"):
        yield Finding(Verdict.OK, "Umpi's own Wi-Fi is on.")
    elif PROFILE not in names("NAME", "connection", "show"):
        yield Finding(Verdict.FAIL, f"NetworkManager has no profile {PROFILE}.", REINSTALL)
    elif not {"wlan0:connected", "wlan0:disconnected"} & {*names("DEVICE,STATE", "device")}:
        yield Finding(Verdict.FAIL, "The radio wlan0 is off or absent.", _SET_COUNTRY)
    elif machine.is_running:
        yield Finding(Verdict.FAIL, "Umpi's own Wi-Fi is off.", "The log says why.")
    else:
        yield Finding(Verdict.OK, "Umpi's own Wi-Fi is ready, and starts with Umpi.")
