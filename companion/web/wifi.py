"""Keeps Umpi's own Wi-Fi on or off, as the setting `wifi` says."""

import logging
import threading
from collections.abc import Callable

from companion.app.loop import Shown
from firmware.hotspot import Hotspot, HotspotError, switch

log = logging.getLogger(__name__)

OWN, HOME = "own", "home"
RETRY_S = 10.0  # at boot, NetworkManager may not know the radio yet
CHECK_S = 60.0  # the profile never starts by itself, as after NetworkManager has restarted


class WifiKeeper:
    """Give the loop `follow` as an output. Switching takes seconds, so it has its own thread."""

    def __init__(self, hotspot: Hotspot, switch: Callable[[bool], None] = switch) -> None:
        self.hotspot = hotspot
        self.trouble = ""  # why the last switching failed
        self._switch = switch
        self._is_wanted: bool | None = None
        self._is_closed = False
        self._woken = threading.Event()
        threading.Thread(target=self._keep, name="wifi", daemon=True).start()

    def follow(self, shown: Shown) -> None:
        if (is_wanted := shown.settings.wifi == OWN) != self._is_wanted:
            self._is_wanted = is_wanted
            self._woken.set()

    def close(self) -> None:
        """The network stays as it is, so that phones keep it while Umpi restarts."""
        self._is_closed = True
        self._woken.set()

    def _keep(self) -> None:
        while True:
            self._woken.wait(RETRY_S if self.trouble else CHECK_S if self._is_wanted else None)
            self._woken.clear()
            if self._is_closed:
                return
            try:
                self._switch(bool(self._is_wanted))
                self.trouble = ""
            except HotspotError as error:
                if str(error) != self.trouble:
                    log.error("The Wi-Fi cannot be switched: %s", error)
                self.trouble = str(error)
