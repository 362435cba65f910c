"""The list of earlier games, their deletion, and the archive for a bug report."""

import asyncio
import io
import shutil
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import IO, Any, cast

from aiohttp import web

from companion.storage.report import write_report
from companion.storage.storage import Stored
from companion.ui.access import Right
from companion.web.bridge import LoopBridge
from companion.web.broadcaster import SEND_TIMEOUT_S
from companion.web.guard import Door, needing
from companion.web.refusal import RefusalError, malformed
from companion.web.routes.albums import GAME, Albums
from companion.web.site import Site

GAMES_A_PAGE = 20


class PastGames:
    def __init__(
        self,
        bridge: LoopBridge,
        site: Site,
        door: Door,
        albums: Albums,
        on_deletion: Callable[[], None],
    ) -> None:
        self.deletions = 0  # every open page lists the games afresh when this changes
        self._door = door
        self._albums = albums
        self._on_deletion = on_deletion
        self._bridge = bridge
        self._paths = site.paths
        self._recaps = site.recaps
        self._reporting = asyncio.Lock()

    def routes(self) -> list[web.RouteDef]:
        report = web.get("/api/report.zip", self._report, allow_head=False)
        return [
            *needing(Right.PLAY, web.get("/api/games", self._list)),
            *needing(Right.MANAGE, web.delete(GAME, self._delete)),
            # It holds whole pictures of other people's table.
            *needing(Right.MANAGE, report, is_lasting=True),
        ]

    async def _list(self, request: web.Request) -> web.Response:
        offset = request.query.get("offset", "0")
        if not (offset.isdecimal() and len(offset) < 10):
            raise malformed("'offset' must be a whole number, under a billion.")
        sees_all = Right.MANAGE in self._door.rights(request)
        wanted = (
            GAMES_A_PAGE + 1,
            int(offset),
            None if sees_all else self._bridge.now.shown.house.group,
        )
        games = await self._bridge.read(lambda storage: storage.journal.games(*wanted))
        listed = [asdict(game) for game in games[:GAMES_A_PAGE]]
        return web.json_response({"games": listed, "has_more": len(games) > GAMES_A_PAGE})

    async def _delete(self, request: web.Request) -> web.Response:
        game_id = await self._albums.past_game(request)
        # The pictures first: that may make the room that the journal needs.
        await self._bridge.in_picture_thread(partial(self._delete_pictures, game_id))
        try:
            await self._bridge.write(lambda app: app.delete_game(game_id), Stored.JOURNAL)
        finally:  # a deletion that a full disk refuses is made later
            self.deletions += 1
            self._on_deletion()
        return web.json_response({})

    def _delete_pictures(self, game_id: str) -> None:
        self._recaps.forget(game_id)
        shutil.rmtree(self._paths.frames / game_id, ignore_errors=True)

    async def _report(self, request: web.Request) -> web.StreamResponse:
        if self._reporting.locked():
            raise RefusalError(429, "busy", "A report is being sent already. Try again.")
        response = web.StreamResponse()
        response.content_type = "application/zip"
        response.headers["Content-Disposition"] = 'attachment; filename="umpi-report.zip"'
        async with self._reporting:
            await response.prepare(request)
            download = cast(IO[bytes], _Download(response, asyncio.get_running_loop()))
            try:
                await asyncio.to_thread(write_report, self._paths, download)
            except (OSError, RuntimeError):  # cut the line, so that half an archive is no download
                if request.transport:
                    request.transport.abort()
        return response


class _Download(io.RawIOBase):
    """Sends the archive as it is written, since it may be larger than a small Pi's memory."""

    def __init__(self, response: web.StreamResponse, events: asyncio.AbstractEventLoop) -> None:
        self._response = response
        self._events = events

    def write(self, content: Any) -> int:
        sending = asyncio.wait_for(self._response.write(bytes(content)), SEND_TIMEOUT_S)
        asyncio.run_coroutine_threadsafe(sending, self._events).result(2 * SEND_TIMEOUT_S)
        return len(content)
