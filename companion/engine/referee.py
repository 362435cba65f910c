"""What every game's referee has in common."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol, Self

Facts = Mapping[str, Any]  # JSON, as the journal stores it
Spot = tuple[float, float]  # a place in the camera's view, in widths of the picture

SEEN = "seen"  # the one kind of event that is no press, and so is never undone
UPHELD = "upheld"
OVERRULED = "overruled"
_SAME_SPOT = 0.03


@dataclass(frozen=True)
class Event:
    kind: str
    data: Facts = field(default_factory=dict)


@dataclass(frozen=True)
class Task:
    """Something for the camera to read. A reading is dropped if its task has since changed."""

    observer: str
    job: str
    brief: Facts = field(default_factory=dict)
    remeter: bool = False  # set focus and exposure afresh first
    handed_in: bool = False  # the picture is a phone's, not the fixed camera's


@dataclass(frozen=True)
class Call:
    kind: str
    subject: int  # the sheet's place in the last reading, or the piece's id
    spot: Spot
    patience_s: float = 0  # how long it must stand before it is shown

    def continues(self, earlier: "Call | None") -> bool:
        return (
            earlier is not None
            and self.kind == earlier.kind
            and math.dist(self.spot, earlier.spot) < _SAME_SPOT
        )

    def ruled(self, verdict: str) -> Event:
        return Event(verdict, {"kind": self.kind, "subject": self.subject})


@dataclass(frozen=True)
class Result:
    won: bool
    score: int
    league: str  # results are compared within one league
    merit: int | None  # higher is better; None cannot be a record


class Referee(Protocol):
    """One game in progress, as an immutable value."""

    @property
    def round(self) -> int: ...

    @property
    def lives(self) -> int: ...

    @property
    def call(self) -> Call | None:
        """While there is one, OK and NO rule on it and the phase cannot end."""

    @property
    def result(self) -> Result | None: ...

    @property
    def watch(self) -> Task | None:
        """What the camera reads whenever the table settles."""

    @property
    def check(self) -> Task | None:
        """What the camera must read afresh before OK takes effect."""

    @property
    def check_is_optional(self) -> bool:
        """Whether the next OK goes on after a failed check, instead of trying again."""

    @property
    def counts_down(self) -> bool:
        """Whether OK starts a three-second count."""

    @property
    def actions(self) -> tuple[Event, ...]:
        """What the menu offers now."""

    def on_ok(self, checked: Facts | None) -> tuple[Event, ...]:
        """`checked` is what the check found, or None if there was none."""

    def on_no(self) -> tuple[Event, ...]: ...

    def after(self, event: Event) -> Self:
        """After an undo, readings that were taken in a later phase are given again."""
