import configparser
import subprocess
from pathlib import Path

import pytest

from firmware.hotspot import ADDRESS, PROFILE, Hotspot, HotspotError, switch
from tests.fakes.network_manager import mock_network_manager, need_nmcli

MAKE_PROFILE = Path(__file__).parents[2] / "systemd/package/hotspot-profile.sh"


def active():
    return subprocess.check_output(["nmcli", "-g", "NAME", "c", "show", "--active"], text=True)


def test_each_box_gets_its_own_name_and_password_for_a_closed_network(tmp_path):
    need_nmcli()
    hotspots = set()
    for _ in range(2):
        (tmp_path / "hotspot").write_bytes(subprocess.check_output([MAKE_PROFILE]))
        hotspots.add(Hotspot.of_this_box({"CREDENTIALS_DIRECTORY": str(tmp_path)}))
    assert [(len(each.name), len(each.password)) for each in hotspots] == [(6, 10)] * 2
    profile = configparser.ConfigParser()
    profile.read(tmp_path / "hotspot")
    assert (profile["connection"]["id"], profile["connection"]["autoconnect"]) == (PROFILE, "false")
    assert (profile["wifi-security"]["proto"], profile["wifi-security"]["pmf"]) == ("rsn;", "1")
    assert profile["ipv4"]["address1"] == f"{ADDRESS}/24"
    assert "iif wlan0 type prohibit" in profile["ipv4"]["routing-rule1"]


@pytest.mark.parametrize("content", [None, b"[none]", b"\xff\0"])
def test_with_no_sound_profile_there_is_no_hotspot(tmp_path, content):
    if content:
        (tmp_path / "hotspot").write_bytes(content)
    assert Hotspot.of_this_box({"CREDENTIALS_DIRECTORY": str(tmp_path)}) is None
    assert Hotspot.of_this_box({}) is None


def test_the_real_nmcli_brings_it_up_once():
    with mock_network_manager(PROFILE):
        switch(False)
        assert active() == ""
        switch(True)
        switch(True)
        assert active() == f"{PROFILE}\n"


def test_a_missing_profile_is_named():
    with mock_network_manager("home"), pytest.raises(HotspotError, match=PROFILE):
        switch(True)
