"""Refusing a request."""

from aiohttp import web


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
