"""Puts the page together around a loop."""

import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from companion.app.loop import Loop
from companion.ui.access import Right
from companion.web import guard, guest_links, illustrations, screen_link, server
from companion.web.bridge import LoopBridge
from companion.web.broadcaster import Broadcaster
from companion.web.guard import FOLLOWERS_BASES, needing
from companion.web.phones import CODE_DIGITS
from companion.web.routes.albums import Albums
from companion.web.routes.history import PastGames
from companion.web.routes.pairing import Pairing
from companion.web.routes.playing import Playing
from companion.web.routes.set_up import SetUp
from companion.web.site import Site
from companion.web.snapshots import Snapshot
from companion.web.state import Json, describe

_STATIC = Path(__file__).with_name("static")


class Page:
    def __init__(self, loop: Loop, site: Site) -> None:
        """The loop must have been built with the site's outputs."""
        self.bridge = LoopBridge(loop, site)
        self._door = door = guard.Door(site)
        self.broadcaster = Broadcaster(self._describe, door)
        self._limiter = server.ConnectionLimiter()
        site.snapshots.listeners.append(self.broadcaster.refresh)
        site.recaps.on_change = self.broadcaster.refresh
        self._site, albums = site, Albums(self.bridge, site, door)
        games = PastGames(self.bridge, site, door, albums, self.broadcaster.refresh)
        self.extras: dict[str, Callable[[Snapshot], object]] = {}  # more fields of a phone's state
        self.extras["deletions"] = lambda _: games.deletions

        self.app = web.Application(
            middlewares=[guard.guard(site, self._limiter.note_request)],
            client_max_size=guard.MAX_MESSAGE_BYTES,
        )
        self.app.on_response_prepare.append(guard.add_headers)
        files = (
            web.get("/", _file("index.html")),
            web.get(f"/{{code:[0-9]{{{CODE_DIGITS}}}}}", _file("index.html")),
            web.get(guest_links.PATH, _file("guest.html")),
            web.get(screen_link.PATH, _file("table-screen.html")),
            web.get(illustrations.PATH, self._illustrations),
            web.get("/static/{path:.+}", static_files(_STATIC)),
        )
        states = (web.get(f"{base}/state", self._state) for base in FOLLOWERS_BASES)
        events = (web.get(f"{base}/events", self.broadcaster.serve) for base in FOLLOWERS_BASES)
        self.app.add_routes(
            [
                *needing(Right.ENTER, *files),
                *needing(Right.FOLLOW, *states),
                *needing(Right.FOLLOW, *events, is_lasting=True),
                *needing(Right.PLAY, web.get("/screen", self._to_table_screen)),
                *Playing(self.bridge, door).routes(),
                *SetUp(self.bridge, door).routes(),
                *albums.routes(),
                *games.routes(),
            ]
        )
        if site.phones:
            site.phones.on_forgetting = self.broadcaster.refresh
            self.app.add_routes(Pairing(site.phones).routes())

    @contextmanager
    def served(self, listener: socket.socket) -> Iterator[None]:
        with self.bridge.picture_thread, server.serving(self.app, self._limiter, listener):
            yield

    def _describe(self, rights: frozenset[Right]) -> Json:
        now = self.bridge.now
        extras = self.extras if Right.PLAY in rights else {}
        state = describe(now, rights, self._site.recaps.changes)
        return state | {name: extra(now) for name, extra in extras.items()}

    async def _state(self, request: web.Request) -> web.Response:
        return web.json_response(self._describe(self._door.rights(request)))

    async def _to_table_screen(self, request: web.Request) -> web.Response:
        code = await self.bridge.ask(self._site.screen_code)
        return web.Response(status=303, headers={"Location": f"/{code}"})

    async def _illustrations(self, request: web.Request) -> web.FileResponse:
        game = self.bridge.now.shown.history.games.get(request.match_info["game"])
        if game is None or game.illustrations is None:
            raise web.HTTPNotFound
        return web.FileResponse(game.illustrations, headers={"Cache-Control": "no-cache"})


def _file(name: str) -> Handler:
    async def serve(request: web.Request) -> web.FileResponse:
        return web.FileResponse(_STATIC / name)

    return serve


def static_files(folder: Path) -> Handler:
    """Serves the files that the package holds. No other name ever reaches the file system."""
    paths = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*.*")}

    async def serve(request: web.Request) -> web.FileResponse:
        if path := paths.get(request.match_info["path"]):
            return web.FileResponse(path, headers={"Cache-Control": "no-cache"})
        raise web.HTTPNotFound

    return serve
