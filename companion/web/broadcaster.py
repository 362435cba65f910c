"""Pushes the state to every open page. A slow one gets only the newest, and delays nobody."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress

from aiohttp import WSCloseCode, web

from companion.ui.access import Right
from companion.web.guard import Door
from companion.web.refusal import RefusalError
from companion.web.state import Json

MAX_PAGES = 32
BEAT_S = 10.0  # the state is sent at least this often, so that a page can tell a dead line
SEND_TIMEOUT_S = 10.0
_OLED_FIRST_S = 0.02  # sending to many phones would compete with the thread that paints it
_MAX_INCOMING_BYTES = 128  # pages only listen


class Broadcaster:
    def __init__(self, describe: Callable[[frozenset[Right]], Json], door: Door) -> None:
        self._describe = describe
        self._door = door
        self._pages: set[asyncio.Event] = set()
        self._texts: dict[frozenset[Right], str] = {}  # the state, by its readers' rights
        self._events: asyncio.AbstractEventLoop | None = None

    @property
    def count(self) -> int:
        return len(self._pages)

    def refresh(self) -> None:
        """From any thread. It returns at once."""
        if self._events:
            with suppress(RuntimeError):  # the server has stopped
                self._events.call_soon_threadsafe(
                    self._events.call_later, _OLED_FIRST_S, self._wake
                )

    async def serve(self, request: web.Request) -> web.StreamResponse:
        if self.count >= MAX_PAGES:
            raise RefusalError(503, "crowded", f"{MAX_PAGES} pages are open already. Close one.")
        self._events = asyncio.get_running_loop()
        socket = web.WebSocketResponse(
            timeout=1, heartbeat=2 * BEAT_S, max_msg_size=_MAX_INCOMING_BYTES, compress=False
        )
        news = asyncio.Event()
        self._pages.add(news)
        try:
            await socket.prepare(request)
            sending = asyncio.create_task(self._send(request, socket, news))
            try:
                await socket.receive()
                await socket.close(code=WSCloseCode.UNSUPPORTED_DATA, message=b"Send no messages.")
            finally:
                sending.cancel()
        finally:
            self._pages.discard(news)
        return socket

    def _wake(self) -> None:
        self._texts = {}
        for news in self._pages:
            news.set()

    async def _send(
        self, request: web.Request, socket: web.WebSocketResponse, news: asyncio.Event
    ) -> None:
        try:
            while Right.FOLLOW in (rights := self._door.rights(request)):
                news.clear()
                if rights not in self._texts:
                    self._texts[rights] = json.dumps(self._describe(rights))
                async with asyncio.timeout(SEND_TIMEOUT_S):
                    await socket.send_str(self._texts[rights])
                with suppress(TimeoutError):
                    await asyncio.wait_for(news.wait(), BEAT_S)
        except (TimeoutError, ConnectionError, RefusalError):
            pass
        if request.transport:  # a polite close would wait for a phone that does not answer
            request.transport.abort()
