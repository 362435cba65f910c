"""Whether open pages delay a button: the time from a journalled press to its frame."""

import asyncio
import queue
import socket
import statistics
import tempfile
import threading
import time
from contextlib import ExitStack
from pathlib import Path

import aiohttp

from benchmarks.appliance.suite import PRESS_MS
from benchmarks.running import Options, fresh_processes
from companion.app.appliance import Appliance
from companion.games.catalogue import GAMES
from companion.storage.paths import Paths
from companion.storage.settings import save_settings
from companion.storage.storage import Storage
from companion.web.page import Page
from companion.web.site import Site
from firmware.buttons import Button, Press
from firmware.display.virtual import VirtualDisplay

PHONES, TABLE_SCREENS = 16, 12
_PRESSES = 200
_LOOPBACK = "127.0.0.1"
_UPGRADE = (
    b"GET %b/events HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


def run(options: Options) -> bool:
    tails_ms = []
    for pages, are_screens in ((0, False), (PHONES, False), (TABLE_SCREENS, True)):
        delays_ms = _time_presses(pages, are_screens)
        tails_ms.append(statistics.quantiles(delays_ms, n=20)[-1])
        kind = "table screens" if are_screens else "phones"
        crowd = f"{pages} {kind}, one of them stalled" if pages else "no page"
        median_ms = statistics.median(delays_ms)
        print(f"Press to frame, {crowd}: median {median_ms:.1f} ms, p95 {tails_ms[-1]:.1f} ms")
    return max(tails_ms) <= PRESS_MS


def _time_presses(pages: int, are_screens: bool) -> list[float]:
    frames: queue.SimpleQueue[float] = queue.SimpleQueue()
    with ExitStack() as stack:
        elsewhere = stack.enter_context(fresh_processes(1))
        paths = Paths(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        save_settings(paths.settings, {"first_start_done": True}, GAMES)
        display = VirtualDisplay(lambda *_: frames.put(time.perf_counter()))
        site = Site(paths, phones=None)
        appliance = Appliance(Storage(paths, GAMES), None, display, outputs=site.outputs)
        page = Page(appliance.loop, site)
        listener = stack.enter_context(socket.create_server((_LOOPBACK, 0)))
        stack.enter_context(page.served(listener))
        port = listener.getsockname()[1]
        thread = threading.Thread(target=appliance.run)
        thread.start()
        stack.callback(thread.join)
        stack.callback(appliance.stop)
        frames.get()
        if pages:
            base = f"/{appliance.loop.ask(site.screen_code).result()}" if are_screens else "/api"
            elsewhere.submit(_listen, port, base, pages)
        while page.broadcaster.count < pages:
            time.sleep(0.05)
        delays_ms = []
        for button in (Button.OK, Button.UNDO) * (_PRESSES // 2):
            time.sleep(0.06)
            while not frames.empty():
                frames.get()
            pressed_at = time.perf_counter()
            appliance.loop.press(Press(button))
            delays_ms.append(1000 * (frames.get(timeout=10) - pressed_at))
        return delays_ms


def _listen(port: int, base: str, pages: int) -> None:
    """Until the server stops. One page never reads."""

    async def follow() -> None:
        address = f"ws://{_LOOPBACK}:{port}{base}/events"
        async with aiohttp.ClientSession() as session, session.ws_connect(address) as line:
            async for _ in line:
                pass

    async def crowd() -> None:
        await asyncio.gather(*(follow() for _ in range(pages - 1)))

    with socket.socket() as stalled:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
        stalled.connect((_LOOPBACK, port))
        stalled.sendall(_UPGRADE % base.encode())
        asyncio.run(crowd())
