"""Reads the JSON that a request holds, and refuses what is malformed."""

from typing import TypeVar

import msgspec
from aiohttp import web

from companion.web.refusal import malformed

T = TypeVar("T")


async def read_message(request: web.Request, expected: type[T]) -> T:
    try:
        return msgspec.json.decode((await request.read()).decode("utf-8-sig"), type=expected)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise malformed(f"Send one JSON object, as the manual describes: {error}.") from None
