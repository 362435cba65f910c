"""Puts the page together around a loop that has not started yet."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from companion.home import Home
from companion.loop import Loop
from companion.web import guard, server
from companion.web.audience import Audience
from companion.web.link import Link, Now
from companion.web.phones import CODE_DIGITS, Phones
from companion.web.recaps import Photographer, Recaps
from companion.web.routes.history import History
from companion.web.routes.pairing import Pairing
from companion.web.routes.playing import Playing
from companion.web.routes.set_up import SetUp
from companion.web.state import Json, describe

_STATIC = Path(__file__).with_name("static")


class Page:
    def __init__(self, loop: Loop, home: Home, phones: Phones | None) -> None:
        """With no `phones` nobody pairs, so serve it on loopback only."""
        self.link = Link(loop)
        self.audience = Audience(self._describe, phones)
        self.extras: dict[str, Callable[[Now], object]] = {}  # more fields of the state
        self._door = server.Door()
        recaps = Recaps(home.recaps)
        loop.outputs.append(Photographer(recaps, self.link.darkroom.submit).see)
        self.link.listeners.append(self.audience.refresh)

        self.app = web.Application(
            middlewares=[guard.guard(phones, self._door.note_request)],
            client_max_size=guard.MAX_MESSAGE_BYTES,
        )
        self.app.on_response_prepare.append(guard.add_headers)
        self.app.add_routes(
            [
                web.get("/", _index, name=f"{guard.OPEN}:index"),
                web.get(f"/{{code:[0-9]{{{CODE_DIGITS}}}}}", _index, name=f"{guard.OPEN}:code"),
                web.get("/static/{path:.+}", static_files(_STATIC), name=f"{guard.OPEN}:static"),
                web.get("/api/state", self._state),
                web.get("/api/events", self.audience.serve, name=f"{guard.LASTING}:events"),
                *Playing(self.link).routes(),
                *SetUp(self.link).routes(),
                *History(self.link, home, recaps).routes(),
            ]
        )
        if phones:
            phones.on_forgetting = self.audience.refresh
            self.app.add_routes(Pairing(phones).routes())

    @contextmanager
    def served(self, host: str, port: int) -> Iterator[int]:
        """Gives the port. Raises OSError if it is taken."""
        with self.link.darkroom, server.serving(self.app, self._door, host, port) as port:
            yield port

    def _describe(self) -> Json:
        now = self.link.now
        return describe(now) | {name: extra(now) for name, extra in self.extras.items()}

    async def _state(self, request: web.Request) -> web.Response:
        return web.json_response(self._describe())


async def _index(request: web.Request) -> web.FileResponse:
    return web.FileResponse(_STATIC / "index.html")


def static_files(folder: Path) -> Handler:
    """Serves the files that the package holds. No other name ever reaches the file system."""
    paths = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*.*")}

    async def serve(request: web.Request) -> web.FileResponse:
        if path := paths.get(request.match_info["path"]):
            return web.FileResponse(path, headers={"Cache-Control": "no-cache"})
        raise web.HTTPNotFound

    return serve
