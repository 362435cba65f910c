"""Which phones may look: the codes that pair them, and the file that remembers them."""

import hashlib
import json
import logging
import secrets
import threading
import time
from collections.abc import Callable
from pathlib import Path

from companion.storage.errors import NewerDataError
from companion.storage.files import set_aside, write_whole
from companion.web.guesses import GuessLimit
from companion.web.refusal import RefusalError

log = logging.getLogger(__name__)

VERSION = 1
MAX_PHONES = 64  # one more, and the oldest is forgotten
CODE_DIGITS = 6
_MAX_FILE_BYTES = 64_000


class Phones:
    """Safe from any thread. Only `save` and `close` touch the disk, once it is made.

    Raises NewerDataError or OSError.
    """

    def __init__(self, path: Path, clock: Callable[[], float] = time.monotonic) -> None:
        self.on_forgetting: Callable[[], None] = lambda: None
        self.paired_by_code = 0
        self._path = path
        self._digests = _load(path)
        self._is_pending = False
        self._code: str | None = None
        self._guesses = GuessLimit(clock)
        self._changing, self._saving = threading.Lock(), threading.Lock()

    @property
    def count(self) -> int:
        return len(self._digests)

    def knows(self, token: str) -> bool:
        return _digest(token) in self._digests

    def offer_code(self) -> str:
        self.paired_by_code = 0
        self._code = f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}"
        return self._code

    def withdraw_code(self) -> None:
        self._code = None

    def pair(self, guess: str, address: str) -> str:
        """The phone's token. Raises RefusalError."""
        with self._changing:
            self._guesses.check(address)
            code, typed = self._code, "".join(filter(str.isalnum, guess))
            if code is None or not secrets.compare_digest(_digest(typed), _digest(code)):
                self._guesses.note_wrong(address)
                raise RefusalError(403, "wrong-code", "That is not the code on Umpi's screen.")
            token = secrets.token_urlsafe(32)
            self._digests = (*self._digests, _digest(token))[-MAX_PHONES:]
            self.paired_by_code += 1
            return token

    def forget_all(self) -> None:
        with self._changing:
            self._digests = ()
        self.on_forgetting()

    def save(self) -> None:
        """Forgetting removes the file, which works on a full disk too."""
        with self._saving:
            try:
                if digests := self._digests:
                    content = json.dumps({"version": VERSION, "phones": digests})
                    write_whole(self._path, content.encode(), mode=0o600)
                else:
                    self._path.unlink(missing_ok=True)
                self._is_pending = False
            except OSError as error:
                log.warning("The list of phones was not saved: %s", error)
                self._is_pending = True

    def close(self) -> None:
        """Tries once more to write what a full disk has refused."""
        if self._is_pending:
            self.save()


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _load(path: Path) -> tuple[str, ...]:
    if not path.exists():
        return ()
    with path.open("rb") as file:
        content = file.read(_MAX_FILE_BYTES)
    try:
        stored = json.loads(content)
    except (ValueError, RecursionError):
        stored = None
    match stored:
        case {"version": int(version)} if version > VERSION:
            raise NewerDataError(path)
        case {"version": 1, "phones": list(digests)}:
            return tuple(map(str, digests))
    log.warning("The list of phones is damaged, and kept as %s. Pair them again.", set_aside(path))
    return ()
