"""Puts the page together around a loop that has not started yet."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from companion.app.loop import Loop
from companion.storage.paths import Paths
from companion.web import guard, guest_links, server
from companion.web.bridge import LoopBridge, Snapshot
from companion.web.broadcaster import Broadcaster
from companion.web.guest_links import GuestLinks
from companion.web.phones import CODE_DIGITS, Phones
from companion.web.recaps import RecapRecorder, Recaps
from companion.web.routes.history import PastGames
from companion.web.routes.pairing import Pairing
from companion.web.routes.playing import Playing
from companion.web.routes.set_up import SetUp
from companion.web.state import Json, describe

_STATIC = Path(__file__).with_name("static")


class Page:
    def __init__(self, loop: Loop, paths: Paths, phones: Phones | None) -> None:
        """With no `phones` nobody pairs, so serve it on loopback only."""
        self.bridge = LoopBridge(loop)
        self.broadcaster = Broadcaster(self._describe, phones)
        self.extras: dict[str, Callable[[Snapshot], object]] = {}  # more fields of the state
        self.guest_links = GuestLinks()
        self._limiter = server.ConnectionLimiter()
        recaps = Recaps(paths.recaps)
        loop.outputs.append(RecapRecorder(recaps, self.bridge.picture_thread.submit).see)
        self.bridge.listeners.append(self.broadcaster.refresh)
        games = PastGames(self.bridge, paths, recaps, self.guest_links, self.broadcaster.refresh)
        self.extras["deletions"] = lambda _: games.deletions

        self.app = web.Application(
            middlewares=[guard.guard(phones, self._limiter.note_request)],
            client_max_size=guard.MAX_MESSAGE_BYTES,
        )
        self.app.on_response_prepare.append(guard.add_headers)
        self.app.add_routes(
            [
                web.get("/", _index, name=f"{guard.OPEN}:index"),
                web.get(f"/{{code:[0-9]{{{CODE_DIGITS}}}}}", _index, name=f"{guard.OPEN}:code"),
                web.get(guest_links.PATH, _guest_page, name=f"{guard.OPEN}:guest"),
                web.get("/static/{path:.+}", static_files(_STATIC), name=f"{guard.OPEN}:static"),
                web.get("/api/state", self._state),
                web.get("/api/events", self.broadcaster.serve, name=f"{guard.LASTING}:events"),
                *Playing(self.bridge).routes(),
                *SetUp(self.bridge).routes(),
                *games.routes(),
            ]
        )
        if phones:
            phones.on_forgetting = self.broadcaster.refresh
            self.app.add_routes(Pairing(phones).routes())

    @contextmanager
    def served(self, host: str, port: int) -> Iterator[int]:
        """Gives the port. Raises OSError if it is taken."""
        with (
            self.bridge.picture_thread,
            server.serving(self.app, self._limiter, host, port) as port,
        ):
            yield port

    def _describe(self) -> Json:
        now = self.bridge.now
        return describe(now) | {name: extra(now) for name, extra in self.extras.items()}

    async def _state(self, request: web.Request) -> web.Response:
        return web.json_response(self._describe())


async def _index(request: web.Request) -> web.FileResponse:
    return web.FileResponse(_STATIC / "index.html")


async def _guest_page(request: web.Request) -> web.FileResponse:
    return web.FileResponse(_STATIC / "guest.html")


def static_files(folder: Path) -> Handler:
    """Serves the files that the package holds. No other name ever reaches the file system."""
    paths = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*.*")}

    async def serve(request: web.Request) -> web.FileResponse:
        if path := paths.get(request.match_info["path"]):
            return web.FileResponse(path, headers={"Cache-Control": "no-cache"})
        raise web.HTTPNotFound

    return serve
