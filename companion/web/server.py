"""Runs the page's server on a thread of its own, and turns surplus connections away."""

import asyncio
import logging
import socket
import threading
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import cast
from weakref import WeakSet

from aiohttp import web
from aiohttp.http import HttpProcessingError

log = logging.getLogger(__name__)
# Anybody on the network can send broken HTTP, and its traceback would quote their cookies.
log.addFilter(
    lambda line: not (line.exc_info and isinstance(line.exc_info[1], HttpProcessingError))
)

MAX_CONNECTIONS = 192  # a browser opens up to six, and its WebSocket
MAX_CONNECTIONS_EACH = 64  # from one address
IDLE_TIMEOUT_S = 15.0  # without a whole request's head
_STOP_TIMEOUT_S = 2.0
_CROWDED = (
    b"HTTP/1.1 503 Service Unavailable\r\nContent-Type: text/plain\r\nConnection: close\r\n\r\n"
    b"Too many connections are open. Close a page and try again.\n"
)


class ConnectionLimiter:
    """aiohttp sets no limit on connections, nor on how long one may wait to ask anything."""

    def __init__(self) -> None:
        self._have_asked: WeakSet[object] = WeakSet()

    def note_request(self, request: web.Request) -> None:
        self._have_asked.add(request.protocol.transport or self)

    def admit(self, transport: asyncio.Transport, server: web.Server) -> None:
        addresses = Counter(_address(other.transport) for other in server.connections)
        is_crowded = addresses.total() >= MAX_CONNECTIONS
        if is_crowded or addresses[_address(transport)] >= MAX_CONNECTIONS_EACH:
            transport.write(_CROWDED)
            transport.close()
            return
        handler = server()
        transport.set_protocol(handler)
        handler.connection_made(transport)
        asyncio.get_running_loop().call_later(IDLE_TIMEOUT_S, self._drop_if_silent, transport)

    def _drop_if_silent(self, transport: asyncio.Transport) -> None:
        if transport not in self._have_asked:
            transport.close()


class _Arrival(asyncio.Protocol):
    def __init__(self, limiter: ConnectionLimiter, server: web.Server) -> None:
        self._limiter = limiter
        self._server = server

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._limiter.admit(cast(asyncio.Transport, transport), self._server)


def _address(transport: asyncio.BaseTransport | None) -> str:
    peer = transport and transport.get_extra_info("peername")
    return str(peer[0]) if peer else ""


@contextmanager
def serving(
    app: web.Application, limiter: ConnectionLimiter, listener: socket.socket
) -> Iterator[None]:
    stop: Future[None] = Future()
    thread = threading.Thread(
        target=lambda: asyncio.run(_serve(app, limiter, listener, stop)), name="page", daemon=True
    )
    thread.start()
    try:
        yield
    finally:
        stop.set_result(None)
        thread.join(_STOP_TIMEOUT_S)


async def _serve(
    app: web.Application, limiter: ConnectionLimiter, listener: socket.socket, stop: Future[None]
) -> None:
    runner = web.AppRunner(
        app,
        access_log=None,  # a QR code's address holds the pairing code
        logger=log,
        auto_decompress=False,
        keepalive_timeout=IDLE_TIMEOUT_S,
        shutdown_timeout=0.1,
    )
    await runner.setup()
    server = cast(web.Server, runner.server)
    listening = await asyncio.get_running_loop().create_server(
        lambda: _Arrival(limiter, server), sock=listener
    )
    await asyncio.wrap_future(stop)
    listening.close()
    await runner.cleanup()
