"""Limits guesses at a code that is short enough to type."""

from collections import deque
from collections.abc import Callable

from companion.web.refusal import RefusalError

GUESSES_WINDOW_S = 60.0
MAX_GUESSES_EACH = 5  # wrong ones, from one address, within the window
MAX_GUESSES_IN_ALL = 20


class GuessLimit:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._wrong: deque[tuple[float, str]] = deque()

    def check(self, address: str) -> None:
        """Raises RefusalError if that address may not guess just now."""
        while self._wrong and self._clock() - self._wrong[0][0] >= GUESSES_WINDOW_S:
            self._wrong.popleft()
        own = sum(guesser == address for _, guesser in self._wrong)
        if own >= MAX_GUESSES_EACH or len(self._wrong) >= MAX_GUESSES_IN_ALL:
            raise RefusalError(429, "many-guesses", "Too many wrong codes. Wait a minute.")

    def note_wrong(self, address: str) -> None:
        self._wrong.append((self._clock(), address))
