"""The events that every game shares, and how any event is stored as JSON."""

from collections.abc import Iterable
from typing import Any, ClassVar, Generic, TypeVar

import msgspec
from msgspec import Struct

SetupT = TypeVar("SetupT", bound=Struct)

Choices = dict[str, str | int | bool]  # made on the start screen, by the key of each option


class Event(Struct, frozen=True):
    """Something that happened in a game. The journal stores it under `KIND`, with its fields."""

    KIND: ClassVar[str]


class Observation(Event, frozen=True):
    """What the camera saw. It is the only event that no press caused, so UNDO never removes it."""

    KIND = "seen"


class Start(Event, Generic[SetupT], frozen=True, omit_defaults=True):
    KIND = "start"
    game: str
    setup: SetupT
    choices: Choices
    group: str | None = None  # whose record the game counts in. Version 1 has no groups


class Chose(Event, frozen=True):
    KIND = "chose"
    choices: Choices


class Closed(Event, frozen=True):
    """The players left the game for the start screen, whether or not it was finished."""

    KIND = "closed"


class Undo(Event, frozen=True):
    KIND = "undo"


class Taught(Observation, frozen=True):
    """How far the lessons have come. UNDO turns lessons back by rules of its own."""

    KIND = "taught"
    is_on: bool
    read: dict[str, int]  # in order, by name: how many presses the game had when it was read


class Ruling(Event, frozen=True):
    """The players' answer to a call. The fields are those of the call."""

    kind: str
    subject: int


class Upheld(Ruling, frozen=True):
    KIND = "upheld"


class Overruled(Ruling, frozen=True):
    KIND = "overruled"


class StoredEvent(Struct, frozen=True):
    """An event as the journal and the report hold it. `docs/formats.md` lists the kinds."""

    kind: str
    data: dict[str, Any]


def encode_event(event: Event) -> StoredEvent:
    data = event.choices if isinstance(event, Chose) else event
    return StoredEvent(event.KIND, msgspec.to_builtins(data))


def decode_event(stored: StoredEvent, game_events: Iterable[type[Event]]) -> Event:
    """`game_events` are the types of the game in play. Raises ValueError for anything else."""
    shared: list[type[Event]] = [Chose, Closed, Undo, Taught, Upheld, Overruled]
    types = {each.KIND: each for each in (*shared, *game_events)}
    if stored.kind not in types:
        raise ValueError(f"this game has no event {stored.kind!r}")
    data = {"choices": stored.data} if stored.kind == Chose.KIND else stored.data
    return convert(data, types[stored.kind])


T = TypeVar("T")


def convert(data: object, to: type[T]) -> T:
    """Builds a struct from parsed JSON. Raises ValueError, which older msgspec does not."""
    try:
        return msgspec.convert(data, to)
    except msgspec.ValidationError as error:
        raise ValueError(str(error)) from None
