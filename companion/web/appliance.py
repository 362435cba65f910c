"""The page beside the real table: served to the local network, for paired phones only."""

import fcntl
import logging
import socket
from collections.abc import Callable, Iterator
from contextlib import (
    AbstractContextManager,
    ExitStack,
    closing,
    contextmanager,
    nullcontext,
    suppress,
)
from dataclasses import dataclass, field

from companion.app.loop import Loop, Output
from companion.storage.errors import UmpiError
from companion.storage.paths import Paths
from companion.ui.controls.controller import PageMenus
from companion.web.menus import MenusWithoutPage, PhoneMenus
from companion.web.page import Page
from companion.web.phones import Phones
from companion.web.site import Site
from companion.web.wifi import WifiKeeper
from firmware.hotspot import Hotspot

log = logging.getLogger(__name__)

EVERY_NETWORK = "0.0.0.0"
_SIOCGIFADDR = 0x8915  # from Linux's sockios.h: an interface's IPv4 address
_IFREQ_BYTES = 40
_IFREQ_ADDRESS = slice(20, 24)  # after the name, the family and the port


@dataclass(frozen=True)
class PhonePage:
    """Build the loop with `outputs` and `menus`, and then serve it. By default there is no page."""

    port: int = 0
    outputs: tuple[Output, ...] = ()
    menus: PageMenus = field(default_factory=PageMenus)
    serving: Callable[[Loop], AbstractContextManager[object]] = nullcontext


@contextmanager
def open_phone_page(
    paths: Paths, port: int, host: str = EVERY_NETWORK, hotspot: Hotspot | None = None
) -> Iterator[PhonePage]:
    """If the page cannot be served, the game goes on without it."""
    with ExitStack() as stack:
        try:
            phones = stack.enter_context(closing(Phones(paths.phones)))
            listener = stack.enter_context(socket.create_server((host, port)))
        except (OSError, UmpiError) as error:
            log.error("The page cannot be served on port %s: %s", port, error)
            page = PhonePage(menus=MenusWithoutPage())
        else:
            site, port = Site(paths, phones), listener.getsockname()[1]
            log.info("The page is on port %s", port)
            address = own_address if host == EVERY_NETWORK else lambda: host
            wifi = stack.enter_context(closing(WifiKeeper(hotspot))) if hotspot else None
            outputs = (*site.outputs, wifi.follow) if wifi else site.outputs
            menus = PhoneMenus(site, phones, address, port, wifi)
            page = PhonePage(port, outputs, menus, lambda loop: Page(loop, site).served(listener))
        yield page


def own_address() -> str | None:
    """Asked afresh for each pairing, since a network can come long after the boot."""
    names = [name for _, name in socket.if_nameindex() if name != "lo"]
    # Phones are on the Wi-Fi, or else behind the cable; a VPN's or a bridge's address comes last.
    names.sort(key=lambda name: (not name.startswith("w"), not name.startswith("e")))
    with socket.socket() as probe:
        for name in names:
            with suppress(OSError):  # it has no address
                answer = fcntl.ioctl(probe, _SIOCGIFADDR, name.encode().ljust(_IFREQ_BYTES, b"\0"))
                return socket.inet_ntoa(answer[_IFREQ_ADDRESS])
    return None
