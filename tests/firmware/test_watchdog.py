from unittest import mock

import pytest

from firmware.watchdog import Watchdog
from tests.fakes.clock import FakeClock
from tests.fakes.systemd import fake_systemd


@pytest.mark.parametrize("abstract", [False, True])
def test_systemd_hears_each_stage(tmp_path, abstract):
    with fake_systemd(None if abstract else tmp_path / "notify") as systemd:
        watchdog = Watchdog(systemd.environ)
        watchdog.ready()
        watchdog.feed()
        watchdog.stopping()
        assert systemd.heard() == ["READY=1", "WATCHDOG=1", "STOPPING=1"]


def test_feeding_often_sends_once_a_second():
    clock = FakeClock()
    with fake_systemd() as systemd:
        watchdog = Watchdog(systemd.environ, clock)
        for _ in range(3 * 64):
            watchdog.feed()
            clock.advance(1 / 64)
        assert systemd.heard() == ["WATCHDOG=1"] * 3


def test_nothing_is_sent_outside_systemd():
    with mock.patch("socket.socket") as opened:
        Watchdog({}).ready()
    opened.assert_not_called()


def test_a_socket_that_is_gone_is_only_logged(tmp_path, caplog):
    Watchdog({"NOTIFY_SOCKET": str(tmp_path / "gone")}).ready()
    assert "READY=1" in caplog.text
