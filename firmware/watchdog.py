"""Tells systemd that Umpi is alive, as sd_notify(3) describes."""

import logging
import math
import socket
import time
from collections.abc import Callable, Mapping

log = logging.getLogger(__name__)

FEED_EVERY_S = 1.0  # at most; far inside any sensible WatchdogSec=


class Watchdog:
    """Does nothing unless systemd started the program. Never blocks and never raises."""

    def __init__(
        self, environ: Mapping[str, str], clock: Callable[[], float] = time.monotonic
    ) -> None:
        address = environ.get("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        self._clock = clock
        self._fed_at = -math.inf

    def ready(self) -> None:
        self._send(b"READY=1")

    def feed(self) -> None:
        """Call it as often as convenient, but only while everything still advances."""
        now = self._clock()
        if now - self._fed_at >= FEED_EVERY_S:
            self._fed_at = now
            self._send(b"WATCHDOG=1")

    def stopping(self) -> None:
        self._send(b"STOPPING=1")

    def _send(self, message: bytes) -> None:
        if not self._address:
            return
        try:
            with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
                channel.sendto(message, socket.MSG_DONTWAIT, self._address)
        except OSError as error:
            log.warning("systemd did not get %s: %s", message.decode(), error)
