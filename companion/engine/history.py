"""One game's events, and the state that results from applying them in order, undo included.

A history runs from one game's start to the next one's. The choices made on the start screen
therefore belong to the game before, so that they too are journalled and can be undone.
"""

import uuid
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce

from companion.engine.events import (
    Choices,
    Chose,
    Closed,
    Event,
    Observation,
    Start,
    StoredEvent,
    Taught,
    Undo,
    convert,
    decode_event,
)
from companion.engine.game import AnyGame, Catalogue, Progress
from companion.engine.group import GROUP, league_of
from companion.engine.referee import AnyReferee, Result

MOST_CHOICES = 100  # there are about ten, and each state holds a copy


@dataclass(frozen=True)
class GameState:
    game: str = ""  # its name in the catalogue
    referee: AnyReferee | None = None
    is_closed: bool = True
    choices: Choices = field(default_factory=dict)
    group: str | None = None  # that started the game. None in a journal from before groups
    lessons: Taught | None = None


@dataclass(frozen=True)
class GameHistory:
    games: Catalogue = field(compare=False, repr=False)
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    events: tuple[Event, ...] = ()
    state: GameState = field(default_factory=GameState)
    # For each press that has not been undone: the state before it, and its index in `events`.
    earlier: tuple[tuple[GameState, int], ...] = ()

    @property
    def game(self) -> AnyGame:
        """Only once a game has been started."""
        return self.games[self.state.game]

    @property
    def referee(self) -> AnyReferee | None:
        """Of the game on the screen, finished or not."""
        return None if self.state.is_closed else self.state.referee

    @property
    def progress(self) -> Progress | None:
        """Of the game on the screen."""
        return self.game.progress(self.referee) if self.referee else None

    @property
    def result(self) -> Result | None:
        referee, group = self.state.referee, self.state.group
        result = referee.result if referee else None
        if result is None or group is None:
            return result
        players = self.game.progress(referee).players
        return replace(result, league=league_of(group, result.league, players))

    @property
    def is_undone(self) -> bool:
        """Whether every press has been undone, even the one that started the game."""
        return not self.earlier

    def after(self, event: Event) -> "GameHistory":
        """An event that changes nothing is not kept, so UNDO always undoes something."""
        if isinstance(event, Undo):
            return self._undo(event) if self._can_undo else self
        history = self._with(event)
        return self if history.state == self.state else history

    @property
    def _can_undo(self) -> bool:
        """UNDO never reaches back to the last group. And a game that has once been left keeps its
        start, or UNDO would erase one game after another."""
        last = self.events[self.earlier[-1][1]] if self.earlier else None
        if isinstance(last, Start):
            return not any(isinstance(event, Closed) for event in self.events)
        return last is not None and not (isinstance(last, Chose) and GROUP in last.choices)

    def after_stored(self, events: Iterable[StoredEvent]) -> "GameHistory":
        """Replays a whole game, in linear time. Raises ValueError if it is no possible game."""
        try:
            decoded = tuple(self._decoded(list(events)))
            undone = _undone_places(decoded)
            state, earlier = GameState(), []
            for place, event in enumerate(decoded):
                if place not in undone:
                    if not isinstance(event, Observation):
                        earlier.append((state, place))
                    state = self._next_state(state, event)
                    if len(state.choices) > MOST_CHOICES:
                        raise ValueError(f"it has over {MOST_CHOICES} choices")
        except (ArithmeticError, LookupError, TypeError) as error:
            raise ValueError(repr(error)) from None
        return replace(self, events=decoded, state=state, earlier=tuple(earlier))

    def _decoded(self, events: Sequence[StoredEvent]) -> Iterator[Event]:
        start = next((event for event in events if event.kind == Start.KIND), None)
        game = self.games[start.data["game"]] if start else None
        for stored in game.upgrade(events) if game else events:
            yield self._decode(stored, game.event_types if game else ())

    def _decode(self, stored: StoredEvent, game_events: Iterable[type[Event]]) -> Event:
        if stored.kind == Start.KIND:
            name = stored.data["game"]
            setup = convert(stored.data["setup"], self.games[name].setup_type)
            choices = convert(stored.data["choices"], Choices)
            group = convert(stored.data["group"], str) if "group" in stored.data else None
            return Start(name, setup, choices, group)
        return decode_event(stored, game_events)

    def _with(self, event: Event) -> "GameHistory":
        state = self._next_state(self.state, event)
        earlier = self.earlier
        if not isinstance(event, Observation):
            earlier += ((self.state, len(self.events)),)
        return replace(self, events=(*self.events, event), state=state, earlier=earlier)

    def _next_state(self, state: GameState, event: Event) -> GameState:
        match event:
            case Start(game=name, setup=setup, choices=choices, group=group):
                return GameState(name, self.games[name].begin(setup), False, choices, group)
            case Chose(choices=choices) if GROUP in choices:
                return replace(state, choices=choices)
            case Chose(choices=choices):
                return replace(state, choices=state.choices | choices)
            case Taught():
                return replace(state, lessons=event)
            case Closed():
                return replace(state, is_closed=True)
        return replace(state, referee=state.referee.after(event)) if state.referee else state

    def _undo(self, event: Undo) -> "GameHistory":
        before, index = self.earlier[-1]
        # A press can be taken back, but what has happened on the table since cannot.
        observations = (later for later in self.events[index:] if isinstance(later, Observation))
        state = reduce(self._next_state, observations, before)
        return replace(self, events=(*self.events, event), state=state, earlier=self.earlier[:-1])


def _undone_places(events: tuple[Event, ...]) -> set[int]:
    """Of each undo, and of the press that it took back."""
    undone: set[int] = set()
    presses: list[int] = []
    for place, event in enumerate(events):
        if isinstance(event, Undo):
            undone |= {place, presses.pop()} if presses else {place}
        elif not isinstance(event, Observation):
            presses.append(place)
    return undone
