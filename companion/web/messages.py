"""Reads the JSON that a request holds, and refuses what is malformed."""

import json
from typing import Any, TypeVar

from aiohttp import web

from companion.web.refusal import malformed

T = TypeVar("T")


async def read_object(request: web.Request) -> dict[str, Any]:
    try:
        message = json.loads(await request.read())
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict):
        raise malformed("Send one JSON object.")
    return message


def field(message: dict[str, Any], name: str, kind: type[T]) -> T:
    value = message.get(name)
    if type(value) is not kind:
        raise malformed(f"'{name}' must be of type {kind.__name__}.")
    return value


def choice(message: dict[str, Any], name: str, allowed: tuple[T, ...]) -> T:
    for value in allowed:
        if message.get(name) == value:
            return value
    raise malformed(f"'{name}' must be one of: {', '.join(map(str, allowed))}.")
