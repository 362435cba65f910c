"""The buttons, and the evidence for a call."""

import asyncio
from concurrent.futures import Future

from aiohttp import web
from msgspec import Struct

from companion.ui.access import Right
from companion.web.bridge import LoopBridge
from companion.web.evidence import draw_evidence, has_picture
from companion.web.guard import FOLLOWERS_BASES, Door, needing
from companion.web.messages import read_message
from companion.web.refusal import RefusalError
from firmware.buttons import Button


class _PressMessage(Struct, frozen=True):
    button: Button
    screen: str
    by_hand: bool = False


class _PickMessage(Struct, frozen=True):
    item: int  # its place in the menu
    screen: str


class Playing:
    def __init__(self, bridge: LoopBridge, door: Door) -> None:
        self._door = door
        self._bridge = bridge
        self._drawn: tuple[object, Future[bytes]] | None = None  # once, for every phone

    def routes(self) -> list[web.RouteDef]:
        presses = web.post("/api/press", self._press), web.post("/api/pick", self._pick)
        pictures = (web.get(f"{base}/evidence.jpg", self._evidence) for base in FOLLOWERS_BASES)
        return [*needing(Right.PRESS, *presses), *needing(Right.WATCH, *pictures)]

    async def _press(self, request: web.Request) -> web.Response:
        message = await read_message(request, _PressMessage)
        press = message.button, message.screen, message.by_hand
        return _answer(await self._bridge.press(*press, self._door.viewer(request)))

    async def _pick(self, request: web.Request) -> web.Response:
        message = await read_message(request, _PickMessage)
        return _answer(
            await self._bridge.pick(message.item, message.screen, self._door.viewer(request))
        )

    async def _evidence(self, request: web.Request) -> web.Response:
        now = self._bridge.now
        if not has_picture(now.shown):
            raise RefusalError(404, "no-picture", "No call has a picture just now.")
        key = (now.shown.call, now.readings)
        if self._drawn is None or self._drawn[0] != key:
            self._drawn = key, self._bridge.picture_thread.submit(draw_evidence, now.shown)
        picture = await asyncio.shield(asyncio.wrap_future(self._drawn[1]))
        return web.Response(body=picture, content_type="image/jpeg")


def _answer(has_counted: bool) -> web.Response:
    if not has_counted:
        raise RefusalError(409, "outdated", "The screen has changed since. Look, then press.")
    return web.json_response({})
