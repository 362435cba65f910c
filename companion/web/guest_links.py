"""The end screen's QR code: a link that shows one game's recap, for a while, to any phone."""

import base64
import secrets
import time
from collections.abc import Callable

from companion.web.refusal import RefusalError

LINK_LIFE_MINUTES = 15
MAX_LINKS = 32  # one more, and the oldest runs out
_TOKEN_LETTERS = 13  # in capitals, and no more, so that the link's QR code fits the OLED
PATH = f"/R{{token:[A-Z2-7]{{{_TOKEN_LETTERS}}}}}"


class GuestLinks:
    """The loop's thread makes them and the server's reads them. A restart forgets them all."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._links: dict[str, tuple[str, float]] = {}  # by token: the game, and when it runs out

    def make(self, game_id: str) -> str:
        """The link's path, without its first slash."""
        token = base64.b32encode(secrets.token_bytes(_TOKEN_LETTERS)).decode()[:_TOKEN_LETTERS]
        link = token, (game_id, self._clock() + 60 * LINK_LIFE_MINUTES)
        self._links = dict([*self._links.items(), link][-MAX_LINKS:])
        return f"R{token}"

    def game_of(self, token: str) -> str:
        """Raises RefusalError."""
        link = self._links.get(token)
        if link is None or self._clock() >= link[1]:
            raise RefusalError(404, "link", "This link has run out.")
        return link[0]
