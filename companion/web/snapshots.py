"""Keeps what the loop last showed, for the server's thread to read."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass

from companion.app.loop import Shown
from companion.ui.sounds import Tune
from companion.web.announcer import Announcer, Speech
from companion.web.refusal import RefusalError


@dataclass(frozen=True, eq=False)
class Snapshot:
    shown: Shown
    screen: str  # names this screen, and none of an earlier run
    readings: int  # changes with the evidence
    tunes: int  # how many were played: a phone may be sent only the last of several screens
    last_tune: Tune
    speech: Speech | None
    run: str  # differs after a restart


class Snapshots:
    def __init__(self) -> None:
        self.listeners: list[Callable[[], None]] = []  # called on the loop's thread
        self._run = secrets.token_hex(4)
        self._now: Snapshot | None = None
        self._announcer = Announcer()

    @property
    def now(self) -> Snapshot:
        if self._now is None:
            raise RefusalError(503, "busy", "Umpi is starting. Try again.")
        return self._now

    def serial_of(self, screen: str) -> int | None:
        """None for a name that this run did not give."""
        run, _, serial = screen.partition("-")
        is_own = run == self._run and serial.isascii() and serial.isdecimal() and len(serial) < 20
        return int(serial) if is_own else None

    def take(self, shown: Shown) -> None:
        last = self._now or Snapshot(shown, "", 0, 0, (), None, self._run)
        self._now = Snapshot(
            shown,
            f"{self._run}-{shown.serial}",
            last.readings + (shown.evidence is not last.shown.evidence),
            last.tunes + bool(shown.tune),
            shown.tune or last.last_tune,
            self._announcer.speech_for(shown),
            self._run,
        )
        for listener in self.listeners:
            listener()
