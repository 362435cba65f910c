"""The page beside the real table: served to the local network, for paired phones only."""

import fcntl
import logging
import socket
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial

from companion.app.loop import Loop
from companion.storage.errors import UmpiError
from companion.storage.paths import Paths
from companion.web.guest_links import pictures_item
from companion.web.page import Page
from companion.web.pairing_controller import no_page_items, phone_items
from companion.web.phones import Phones

log = logging.getLogger(__name__)

EVERY_NETWORK = "0.0.0.0"
_SIOCGIFADDR = 0x8915  # from Linux's sockios.h: an interface's IPv4 address
_IFREQ_BYTES = 40
_IFREQ_ADDRESS = slice(20, 24)  # after the name, the family and the port


@contextmanager
def serving_phones(loop: Loop, paths: Paths, port: int, host: str = EVERY_NETWORK) -> Iterator[int]:
    """Gives the port, or 0 if the page cannot be served: the game goes on without it."""
    app, outputs = loop.app, list(loop.outputs)
    with ExitStack() as stack:
        try:
            phones = stack.enter_context(closing(Phones(paths.phones)))
            page = Page(loop, paths, phones)
            port = stack.enter_context(page.served(host, port))
        except (OSError, UmpiError) as error:
            log.error("The page cannot be served on port %s: %s", port, error)
            loop.outputs[:], port = outputs, 0
            app.more_options.append(partial(no_page_items, app))
        else:
            log.info("The page is on port %s", port)
            address = own_address if host == EVERY_NETWORK else lambda: host
            app.more_options.append(partial(phone_items, app, phones, address, port))
            app.pictures_item = partial(pictures_item, app, page.guest_links, address, port)
        yield port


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
