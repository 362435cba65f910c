"""A mock NetworkManager on a private bus, for the real nmcli to talk to."""

import os
import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from unittest import mock

import pytest

# python-dbusmock needs the system's bindings to D-Bus, so the system's Python runs it.
_MOCK = """
import sys, dbus, dbusmock, os, subprocess
case = dbusmock.DBusTestCase
case.start_system_bus()
process, manager = case.spawn_server_template("networkmanager", stdout=subprocess.DEVNULL)
mock = dbus.Interface(manager, dbusmock.MOCK_IFACE)
radio = mock.AddWiFiDevice("radio", "wlan0", 30)
for name in sys.argv[1:]:
    mock.AddAccessPoint(radio, "point", name, "00:23:F8:7E:12:BB", 2, 2437, 5400, 80, 0x100)
    mock.AddWiFiConnection(radio, "profile", name, "wpa-psk")
print(os.environ["DBUS_SYSTEM_BUS_ADDRESS"], flush=True)
sys.stdin.read()
process.terminate()
case.tearDownClass()
"""


def need_nmcli():
    if not shutil.which("nmcli") and os.environ.get("CI") != "true":
        pytest.skip("nmcli is not installed")


@contextmanager
def mock_network_manager(*profiles):
    need_nmcli()
    command = ["/usr/bin/python3", "-I", "-c", _MOCK, *profiles]
    with ExitStack() as stack:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        address = stack.enter_context(
            subprocess.Popen(command, text=True, **pipes)
        ).stdout.readline()
        if not address and os.environ.get("CI") != "true":
            pytest.skip("python3-dbusmock is not installed")
        assert address, "with no bus of its own, nmcli would ask this machine's"
        stack.enter_context(mock.patch.dict(os.environ, DBUS_SYSTEM_BUS_ADDRESS=address.strip()))
        yield
