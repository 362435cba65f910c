"""Everything that the rest of Umpi needs from a game. Each game's `game.py` fills it in."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

from companion.engine.events import Choices, Event, SetupT, StoredEvent
from companion.engine.observer import Observer, Reading, Task
from companion.engine.preparation import PreparationTask
from companion.engine.referee import AnyReferee, Call, Record
from companion.engine.teaching import Teaching
from companion.engine.view import View
from companion.engine.words import Words
from vision.types import Picture

RefereeT = TypeVar("RefereeT", bound=AnyReferee)
TaskT = TypeVar("TaskT", bound=Task)
SeenT = TypeVar("SeenT", bound=Event)

USUAL_PLAYERS = 4


@dataclass(frozen=True)
class SetupContext:
    """All that can bear on how the next game is set up."""

    choices: Choices  # the group's, and the owner's for each house rule that it has left alone
    is_known: bool  # the group has played this game before
    has_camera: bool

    def players(self, allowed: range) -> int:
        return max(allowed[0], min(int(self.choices.get("players", USUAL_PLAYERS)), allowed[-1]))


@dataclass(frozen=True)
class ViewContext:
    """What a game's screen needs besides the game's own state."""

    say: Words
    call: Call | None = None  # the one that the players are to see now
    trouble: str | None = None
    names: tuple[str, ...] = ()
    record: Record = field(default_factory=Record)


@dataclass(frozen=True)
class Option:
    """A line of the start screen's menu."""

    key: str  # a field of the game's set-up
    title: str
    labels: Mapping[Any, str]  # by value


@dataclass(frozen=True)
class Lesson:
    """One screen of a first game's teaching."""

    name: str  # the same in every language
    title: str  # one line
    text: str  # three lines at most


def players_label(count: int, say: Words) -> str:
    return say.counted("{n} player", "{n} players", count)


def players_option(allowed: range, say: Words) -> Option:
    return Option("players", say("Players"), {n: players_label(n, say) for n in allowed})


@dataclass(frozen=True)
class Correction:
    """A line of a game's menu, with which the players put Umpi right."""

    title: str
    labels: Mapping[Event, str]  # the values to choose from, by the event that sets each
    current: int  # the index of today's value


@dataclass(frozen=True)
class Progress:
    """How far a game has come, and whether its table may be shown without spoiling it."""

    players: int
    phase: str
    rounds_done: int  # those whose drawing or moving is over
    phones_see_table: bool
    oled_shows_table: bool
    rounds_revealed: int = 0  # those whose words are no secret any more
    rounds_shown: int = 0  # those whose pictures may be shown while the game goes on
    takes_photo: bool = False  # a phone's photo can stand in for the camera
    awaits_picture: bool = False  # any new reading is a better picture of the round just done


@dataclass(frozen=True)
class Recap(Generic[RefereeT, SeenT]):
    """How each round is pictured, for the page to show after the game."""

    layout: Literal["rows", "grid"]  # a round's picture is a row of squares, or one square
    round_of: Callable[[SeenT], int | None]  # the round in which an observation was made
    # It is given the referee as it was just before the press that ended the round.
    picture: Callable[[RefereeT, Reading[SeenT]], Picture | None]


@dataclass(frozen=True)
class Game(Generic[SetupT, RefereeT, TaskT, SeenT]):
    """The type parameters are the game's set-up, referee, camera tasks and observations."""

    name: str
    title: str
    players: range

    # Before the game.
    options: Callable[[Words], list[Option]]
    setup: Callable[[SetupContext], SetupT]
    summary: Callable[[SetupT, Words], str]
    begin: Callable[[SetupT], RefereeT]

    # During it.
    observer: Callable[[Path], Observer[TaskT, SeenT]]  # from a folder for its own files
    view: Callable[[RefereeT, ViewContext], View]
    lessons: Callable[[RefereeT, Words], Iterable[Lesson]]  # all that a newcomer needs just now
    progress: Callable[[RefereeT], Progress]
    correction: Callable[[RefereeT, Words], Correction | None]
    call_name: Callable[[str, Words], str]  # of a kind of call, for the offer to drop it
    # What draws the page's picture of a call, or None if no picture may be shown.
    evidence: Callable[[RefereeT, Call, Reading[SeenT] | None], Callable[[], Picture] | None]

    # After it, and for reading it back from disk.
    recap: Recap[RefereeT, SeenT]
    describe: Callable[[SeenT], str]  # an observation in one line, for `umpi replay` to compare
    setup_type: type[SetupT]
    event_types: tuple[type[Event], ...]
    task_types: tuple[type[TaskT], ...]

    teaching: Teaching[Any] | None = None
    difficulty: str | None = None  # the key of the option that the greeting asks about
    illustrations: Path | None = None  # an SVG file, with a `<view>` named after a lesson or a view
    # By the key of each option that is a house rule: its comment in a new settings file.
    house_rules: Mapping[str, str] = field(default_factory=dict)
    action_label: Callable[[RefereeT, Event, Words], str] = lambda referee, action, say: action.KIND
    # What an action would cost the players, if they should be asked first.
    action_warning: Callable[[Event, Words], str | None] = lambda action, say: None
    # Converts a game's events from earlier versions of the journal, one for one.
    upgrade: Callable[[Sequence[StoredEvent]], Iterable[StoredEvent]] = iter


AnyGame = Game[Any, Any, Any, Any]
Catalogue = Mapping[str, AnyGame]  # by name


def teachings(games: Catalogue) -> dict[str, Teaching[Any]]:
    """By the name of each game that has a kit."""
    return {name: game.teaching for name, game in games.items() if game.teaching}


def game_of(task: Task, games: Catalogue) -> str:
    """The name of the game whose kit the task is read with."""
    if isinstance(task, PreparationTask):
        return task.game or next(iter(teachings(games)), "")
    return task.OBSERVER
