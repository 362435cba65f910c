"""What a game's referee must offer: its calls, its result, and what each press does."""

import math
from dataclasses import dataclass
from typing import Any, Protocol, Self, TypeVar

from companion.engine.events import Event, Overruled, Upheld
from companion.engine.observer import Task
from companion.engine.refereeing import Refereeing
from companion.engine.view import Spot

SeenT_contra = TypeVar("SeenT_contra", bound=Event, contravariant=True)

_SAME_SPOT_WIDTHS = 0.03  # a call that has moved less than this is still the same call


@dataclass(frozen=True)
class Call:
    """A foul, or a question, that the players are asked to rule on."""

    kind: str
    subject: int  # which sheet or piece it is about
    spot: Spot
    patience_s: float = 0  # how long it must last before it is shown

    def continues(self, earlier: "Call | None") -> bool:
        return (
            earlier is not None
            and self.kind == earlier.kind
            and math.dist(self.spot, earlier.spot) < _SAME_SPOT_WIDTHS
        )

    def upheld(self) -> Upheld:
        return Upheld(self.kind, self.subject)

    def overruled(self) -> Overruled:
        return Overruled(self.kind, self.subject)


@dataclass(frozen=True)
class Result:
    won: bool
    score: int
    league: str  # results are compared only within a league: a game, or one of its modes
    merit: int | None  # the score turned so that higher is better; None cannot set a record


@dataclass(frozen=True)
class Record:
    """All the finished games of one league."""

    played: int = 0
    won: int = 0
    best_merit: int | None = None


class Referee(Protocol[SeenT_contra]):
    """One game in progress, as an immutable value. `after` gives the next one."""

    @property
    def round(self) -> int: ...

    @property
    def lives(self) -> int: ...

    @property
    def refereeing(self) -> Refereeing: ...

    @property
    def call(self) -> Call | None:
        """While there is one, OK and NO rule on it and the phase cannot end."""

    @property
    def result(self) -> Result | None: ...

    @property
    def watch(self) -> Task | None:
        """What the camera reads whenever the table has changed and is still again."""

    @property
    def check(self) -> Task | None:
        """What the camera must read afresh before OK takes effect."""

    @property
    def check_is_optional(self) -> bool:
        """Whether the next OK goes on after a failed check, instead of trying again."""

    @property
    def counts_down(self) -> bool:
        """Whether OK starts a three-second countdown, unless its check leads to a call."""

    @property
    def actions(self) -> tuple[Event, ...]:
        """What the menu offers now."""

    def on_ok(self, checked: SeenT_contra | None) -> tuple[Event, ...]:
        """The events that OK causes. `checked` is what the check saw, if there was one."""

    def on_no(self) -> tuple[Event, ...]: ...

    def after(self, event: Event) -> Self:
        """The next state. After an UNDO, it also gets the observations made in later phases."""


AnyReferee = Referee[Any]
