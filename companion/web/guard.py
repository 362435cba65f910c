"""What every request passes first: whose page sent it, from which phone, and how large it is."""

import asyncio
import socket
from collections.abc import Callable

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler, Middleware
from yarl import URL

from companion.web.phones import Phones
from companion.web.refusal import RefusalError

COOKIE = "umpi-phone"
MAX_MESSAGE_BYTES = 8_000
REQUEST_TIMEOUT_S = 45.0  # a photo sent over poor Wi-Fi, then read by the slowest Pi
_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:;"
        " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
        " require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# A route whose name begins with one of these is exempt from one check.
OPEN = "open"  # to a phone that is not paired
LASTING = "lasting"  # it may outlive the time-out


def is_allowed(request: web.Request, phones: Phones | None) -> bool:
    return phones is None or phones.knows(request.cookies.get(COOKIE, ""))


def guard(phones: Phones | None, on_request: Callable[[web.Request], None]) -> Middleware:
    """With no `phones` it serves this computer alone, and nobody pairs."""
    names = {*_LOOPBACK_NAMES}
    if phones:
        own = socket.gethostname().lower().partition(".")[0]
        names |= {own, f"{own}.local"}

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        on_request(request)
        exemption = (request.match_info.route.name or "").partition(":")[0]
        try:
            _refuse_foreign(request, names)
            if exemption != OPEN and not is_allowed(request, phones):
                raise RefusalError(401, "unpaired", "Pair this phone first, from Umpi's options.")
            async with asyncio.timeout(None if exemption == LASTING else REQUEST_TIMEOUT_S):
                return await handler(request)
        except RefusalError as refusal:
            return refusal.response()
        except web.HTTPRequestEntityTooLarge as error:
            return RefusalError(413, "too-large", error.text or "").response()
        except web.HTTPClientError as error:  # no such route or method, or no WebSocket
            refused = RefusalError(error.status, "malformed", error.text or "").response()
            if hdrs.ALLOW in error.headers:
                refused.headers[hdrs.ALLOW] = error.headers[hdrs.ALLOW]
            return refused
        except (TimeoutError, ConnectionError):
            return RefusalError(408, "busy", "That took too long. Try again.").response()

    return check


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    response.headers.setdefault(hdrs.CACHE_CONTROL, "no-store")


def _refuse_foreign(request: web.Request, names: set[str]) -> None:
    """Another site can point its own name at this address, or have its page call here."""
    host = request.headers.get(hdrs.HOST, "").lower()
    reached_at = request.transport and request.transport.get_extra_info("sockname")
    try:
        name = None if set(host) & set("@/?#") else URL(f"http://{host}").host
    except ValueError:
        name = None
    if name not in names and not (reached_at and name == reached_at[0]):
        raise RefusalError(403, "foreign-host", "Open the address that Umpi shows.")
    if request.headers.get(hdrs.ORIGIN, f"http://{host}").lower() != f"http://{host}":
        raise RefusalError(403, "foreign-origin", "Only Umpi's own page may call this.")
