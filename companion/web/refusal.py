"""Refusing a request, and reading what one holds."""

import json
from typing import Any, TypeVar

from aiohttp import web

T = TypeVar("T")


class RefusalError(Exception):
    """The page translates `reason`; `advice` is for whoever reads the JSON."""

    def __init__(self, status: int, reason: str, advice: str) -> None:
        super().__init__(advice)
        self.status = status
        self.reason = reason
        self.advice = advice

    def response(self) -> web.Response:
        return web.json_response({"error": self.reason, "advice": self.advice}, status=self.status)


def malformed(advice: str) -> RefusalError:
    return RefusalError(400, "malformed", advice)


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
