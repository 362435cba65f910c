"""One game's events and the state that they fold into, undo included.

A play runs from one game's start to the next: the choices made on the start screen belong to
the game before, so that they too are journalled and can be undone.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import reduce

from companion.engine.referee import SEEN, Event, Facts, Referee, Result

START = "start"
CHOSE = "chose"
CLOSED = "closed"  # left for the start screen, finished or not
UNDO = "undo"

Begin = Callable[[str, Facts], Referee]  # from a game's name and set-up


@dataclass(frozen=True)
class GameState:
    game: str = ""
    referee: Referee | None = None
    is_closed: bool = True
    choices: Facts = field(default_factory=dict)


@dataclass(frozen=True)
class GameHistory:
    id: str
    begin: Begin = field(compare=False)
    events: tuple[Event, ...] = ()
    state: GameState = field(default_factory=GameState)
    # For each press that still stands: the state before it, and its place among the events.
    earlier: tuple[tuple[GameState, int], ...] = ()

    @property
    def referee(self) -> Referee | None:
        """The game on the screen, finished or not."""
        return None if self.state.is_closed else self.state.referee

    @property
    def result(self) -> Result | None:
        return self.state.referee.result if self.state.referee else None

    @property
    def is_undone(self) -> bool:
        """Nothing of it stands, not even its start."""
        return not self.earlier

    def after_all(self, events: Iterable[Event]) -> "GameHistory":
        """Keeps every event, as when they come from the journal."""
        return reduce(GameHistory._with, events, self)

    def after(self, event: Event) -> "GameHistory":
        """An event that changes nothing is not kept, so UNDO always undoes something."""
        history = self._with(event)
        is_idle = self.is_undone if event.kind == UNDO else history.state == self.state
        return self if is_idle else history

    def _with(self, event: Event) -> "GameHistory":
        if event.kind == UNDO:
            return self._undo(event)
        state = self._next_state(self.state, event)
        earlier = self.earlier
        if event.kind != SEEN:
            earlier += ((self.state, len(self.events)),)
        return replace(self, events=(*self.events, event), state=state, earlier=earlier)

    def _next_state(self, state: GameState, event: Event) -> GameState:
        data = event.data
        if event.kind == START:
            referee = self.begin(data["game"], data["setup"])
            return GameState(data["game"], referee, False, data["choices"])
        if event.kind == CHOSE:
            return replace(state, choices={**state.choices, **data})
        if event.kind == CLOSED:
            return replace(state, is_closed=True)
        return replace(state, referee=state.referee.after(event)) if state.referee else state

    def _undo(self, event: Event) -> "GameHistory":
        if not self.earlier:
            return self
        before, place = self.earlier[-1]
        # A press can be taken back; what happened on the table since cannot.
        readings = (later for later in self.events[place:] if later.kind == SEEN)
        state = reduce(self._next_state, readings, before)
        return replace(self, events=(*self.events, event), state=state, earlier=self.earlier[:-1])
