"""One game's events and the state that they fold into, undo included.

A play runs from one game's start to the next: the choices made on the start screen belong to
the game before, so that they too are journalled and can be undone.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import reduce

from companion.referee.match import SEEN, Event, Facts, Match, Result

START = "start"
CHOSE = "chose"
CLOSED = "closed"  # left for the start screen, finished or not
UNDO = "undo"

Begin = Callable[[str, Facts], Match]  # from a game's name and set-up


@dataclass(frozen=True)
class State:
    game: str = ""
    match: Match | None = None
    is_closed: bool = True
    choices: Facts = field(default_factory=dict)


@dataclass(frozen=True)
class Play:
    id: str
    begin: Begin = field(compare=False)
    events: tuple[Event, ...] = ()
    state: State = field(default_factory=State)
    # For each press that still stands: the state before it, and its place among the events.
    earlier: tuple[tuple[State, int], ...] = ()

    @property
    def match(self) -> Match | None:
        """The game on the screen, finished or not."""
        return None if self.state.is_closed else self.state.match

    @property
    def result(self) -> Result | None:
        return self.state.match.result if self.state.match else None

    @property
    def is_undone(self) -> bool:
        """Nothing of it stands, not even its start."""
        return not self.earlier

    def after_all(self, events: Iterable[Event]) -> "Play":
        """Keeps every event, as when they come from the journal."""
        return reduce(Play._with, events, self)

    def after(self, event: Event) -> "Play":
        """An event that changes nothing is not kept, so UNDO always undoes something."""
        play = self._with(event)
        is_idle = self.is_undone if event.kind == UNDO else play.state == self.state
        return self if is_idle else play

    def _with(self, event: Event) -> "Play":
        if event.kind == UNDO:
            return self._undo(event)
        state = self._next_state(self.state, event)
        earlier = self.earlier
        if event.kind != SEEN:
            earlier += ((self.state, len(self.events)),)
        return replace(self, events=(*self.events, event), state=state, earlier=earlier)

    def _next_state(self, state: State, event: Event) -> State:
        data = event.data
        if event.kind == START:
            match = self.begin(data["game"], data["setup"])
            return State(data["game"], match, False, data["choices"])
        if event.kind == CHOSE:
            return replace(state, choices={**state.choices, **data})
        if event.kind == CLOSED:
            return replace(state, is_closed=True)
        return replace(state, match=state.match.after(event)) if state.match else state

    def _undo(self, event: Event) -> "Play":
        if not self.earlier:
            return self
        before, place = self.earlier[-1]
        # A press can be taken back; what happened on the table since cannot.
        readings = (later for later in self.events[place:] if later.kind == SEEN)
        state = reduce(self._next_state, readings, before)
        return replace(self, events=(*self.events, event), state=state, earlier=self.earlier[:-1])
