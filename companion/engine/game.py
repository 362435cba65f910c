"""What the rest of Umpi needs from a game."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from companion.engine.history import GameHistory
from companion.engine.observer import Observer, Reading
from companion.engine.referee import Event, Facts, Referee
from companion.engine.view import View
from companion.engine.words import Words
from companion.storage.journal import Record
from companion.storage.paths import Paths
from companion.storage.settings import Settings
from companion.ui.screens import common
from companion.ui.screens.common import ViewContext
from vision.types import Picture

USUAL_PLAYERS = 4


@dataclass(frozen=True)
class SetupContext:
    """All that can bear on how the next game is set up."""

    choices: Facts
    settings: Settings
    records: Mapping[str, Record]
    last_referee: Referee | None
    has_camera: bool

    def players(self, allowed: range) -> int:
        return max(allowed[0], min(int(self.choices.get("players", USUAL_PLAYERS)), allowed[-1]))


@dataclass(frozen=True)
class Option:
    """A line of the start screen's menu. Its key is one of the set-up's."""

    key: str
    title: str
    labels: Mapping[Any, str]  # by value
    is_setting: bool = False  # kept in the settings file, not with the game


def players_option(allowed: range, say: Words) -> Option:
    return Option("players", say("Players"), {n: common.players(n, say) for n in allowed})


@dataclass(frozen=True)
class Progress:
    """Where a match stands, and what may be shown of its table."""

    players: int
    phase: str
    rounds_done: int  # those whose drawing or moving is over
    phones_see_table: bool
    oled_shows_table: bool
    takes_photo: bool = False  # a phone's photo can stand in for the camera
    awaits_picture: bool = False  # any new reading is a better picture of the round just done


@dataclass(frozen=True)
class Recap:
    """How a game's rounds are pictured for afterwards."""

    layout: Literal["rows", "grid"]  # a round's picture is a row of squares, or one square
    round_of: Callable[[Facts], int | None]  # the round in which a reading was taken
    picture: Callable[[GameHistory, Reading], Picture | None]  # of the round just done


@dataclass(frozen=True)
class Game:
    """The functions that take a match are only ever given one that `begin` made."""

    name: str
    title: str
    setup: Callable[[SetupContext], Facts]
    options: Callable[[Words], list[Option]]
    summary: Callable[[Facts, Words], str]
    begin: Callable[[Facts], Referee]
    view: Callable[[Any, ViewContext], View]
    observer: Callable[[Paths], Observer]
    verdict: Callable[[Facts], str]  # the gist of a reading, for `umpi replay` to compare
    progress: Callable[[Any], Progress]
    recap: Recap
    action_label: Callable[[Any, Event, Words], str] = lambda referee, action, say: action.kind
