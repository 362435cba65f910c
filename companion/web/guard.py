"""What every request passes first: whose page sent it, who they are, and how large it is."""

import asyncio
import itertools
import socket
from collections.abc import Callable

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler, Middleware
from yarl import URL

from companion.ui.access import BOX, PastGame, Right, Role, Viewer, may
from companion.web import screen_link
from companion.web.refusal import RefusalError
from companion.web.site import Site

COOKIE = "umpi-phone"
FOLLOWERS_BASES = ("/api", screen_link.PATH)  # for a paired phone, and for a table screen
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
_LASTING = "lasting"
_route_numbers = itertools.count()


def needing(right: Right, *routes: web.RouteDef, is_lasting: bool = False) -> list[web.RouteDef]:
    """A route that does not say which right it needs serves nobody.

    One that `is_lasting` may outlive the time-out.
    """
    kind = _LASTING if is_lasting else "brief"
    names = (f"{right}:{kind}:route{number}" for number in _route_numbers)
    return [
        web.route(route.method, route.path, route.handler, **route.kwargs | {"name": name})
        for route, name in zip(routes, names, strict=False)
    ]


def right_of(route: web.AbstractRoute) -> Right | None:
    right = (route.name or "").partition(":")[0]
    return Right(right) if right in tuple(Right) else None


class Door:
    """Tells who sent a request, and refuses what they may not do."""

    def __init__(self, site: Site) -> None:
        self._site = site

    def viewer(self, request: web.Request) -> Viewer:
        """Asked afresh each time, since a pairing can end while a page is open."""
        site, token = self._site, request.cookies.get(COOKIE, "")
        if link := request.match_info.get("token"):
            return Viewer(Role.RECAP_LINK, site.links.game_of(link))
        if code := request.match_info.get("screen"):
            return Viewer(Role.TABLE_SCREEN, site.screen.group_of(code, request.remote or ""))
        if site.phones is None:
            return BOX  # the page stands in for the console
        return Viewer(Role.PHONE, token) if site.phones.knows(token) else Viewer(Role.STRANGER)

    def rights(self, request: web.Request) -> frozenset[Right]:
        viewer, house = self.viewer(request), self._site.snapshots.now.shown.house
        return frozenset(right for right in Right if may(viewer, right, house))

    def require(self, request: web.Request, right: Right, game: PastGame | None = None) -> None:
        if right is Right.ENTER:  # even before the first screen, and by a link that has run out
            return
        viewer = self.viewer(request)
        if viewer.role is Role.STRANGER:
            raise RefusalError(401, "unpaired", "Pair this phone first, from Umpi's options.")
        house = self._site.snapshots.now.shown.house
        if viewer.role is Role.TABLE_SCREEN and not may(viewer, Right.FOLLOW, house):
            raise screen_link.link_ended()
        if not may(viewer, right, house, game):
            raise RefusalError(403, "locked", "The owner has locked the options.")


def guard(site: Site, on_request: Callable[[web.Request], None]) -> Middleware:
    """A site with no phones serves this computer alone, and nobody pairs."""
    names, door = {*_LOOPBACK_NAMES}, Door(site)
    if site.phones:
        own = socket.gethostname().lower().partition(".")[0]
        names |= {own, f"{own}.local"}

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        on_request(request)
        route = request.match_info.route
        try:
            _refuse_foreign(request, names)
            # Only a paired phone is told that there is no such route.
            right = Right.PLAY if request.match_info.http_exception else right_of(route)
            if right is None:
                raise RefusalError(403, "locked", "This route does not say who may use it.")
            door.require(request, right)
            is_lasting = f":{_LASTING}:" in (route.name or "")
            async with asyncio.timeout(None if is_lasting else REQUEST_TIMEOUT_S):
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
