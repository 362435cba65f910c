"""The table screen's link: a code that belongs to one group, and outlasts a restart."""

import logging
import secrets
import time
from collections.abc import Callable
from pathlib import Path
from typing import Literal

import msgspec

from companion.storage.files import write_whole
from companion.web.guesses import GuessLimit
from companion.web.refusal import RefusalError

log = logging.getLogger(__name__)

CODE_DIGITS = 8  # a television's remote control has digits
PATH = f"/{{screen:[0-9]{{{CODE_DIGITS}}}}}"
_MAX_FILE_BYTES = 1_000
_MAX_KNOWN_ADDRESSES = 64


class _Link(msgspec.Struct, frozen=True):
    version: Literal[1]
    group: str
    code: str


class ScreenLink:
    """The loop's thread makes the link, the disk's saves it, and the server's checks it."""

    def __init__(self, path: Path, clock: Callable[[], float] = time.monotonic) -> None:
        self._path = path
        self._link = _load(path)
        self._guesses = GuessLimit(clock)
        # These have given the code, so other people's guesses must not shut them out.
        self._known: set[str] = set()

    def code_for(self, group: str) -> str:
        """Another group's link ends here for good. Call `save` afterwards."""
        if self._link is None or self._link.group != group:
            code = f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}"
            self._link, self._known = _Link(1, group, code), set()
        return self._link.code

    def save(self) -> None:
        try:
            write_whole(self._path, msgspec.json.encode(self._link), mode=0o600)
        except OSError as error:
            log.warning("The table screen's link will not outlast a restart: %s", error)

    def group_of(self, guess: str, address: str) -> str:
        """Raises RefusalError."""
        link, known = self._link, self._known
        if address not in known:
            self._guesses.check(address)
        if link is None or not secrets.compare_digest(guess.encode(), link.code.encode()):
            known.discard(address)
            self._guesses.note_wrong(address)
            raise link_ended()
        if len(known) < _MAX_KNOWN_ADDRESSES:
            known.add(address)
        return link.group


def link_ended() -> RefusalError:
    return RefusalError(404, "screen-link", "This link has ended, or is mistyped.")


def _load(path: Path) -> _Link | None:
    """A link that cannot be read is no loss: the menu gives a new one."""
    try:
        with path.open("rb") as file:
            return msgspec.json.decode(file.read(_MAX_FILE_BYTES), type=_Link)
    except (OSError, ValueError, RecursionError, msgspec.DecodeError):
        return None
