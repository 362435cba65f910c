"""Trading the code on the OLED for a cookie."""

import asyncio

from aiohttp import web
from msgspec import Struct

from companion.ui.access import Right
from companion.web.guard import COOKIE, needing
from companion.web.messages import read_message
from companion.web.phones import Phones

_COOKIE_LIFE_S = 365 * 24 * 3600


class _PairMessage(Struct, frozen=True):
    code: str


class Pairing:
    def __init__(self, phones: Phones) -> None:
        self._phones = phones

    def routes(self) -> list[web.RouteDef]:
        return needing(Right.ENTER, web.post("/api/pair", self._pair))

    async def _pair(self, request: web.Request) -> web.Response:
        code = (await read_message(request, _PairMessage)).code
        token = self._phones.pair(code, request.remote or "")
        await asyncio.to_thread(self._phones.save)
        response = web.json_response({})
        response.set_cookie(COOKIE, token, max_age=_COOKIE_LIFE_S, httponly=True, samesite="Strict")
        return response
