"""What the rest of Umpi needs from a game."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from companion.eyes.sight import Eye
from companion.home import Home
from companion.journal import Record
from companion.referee.match import Event, Facts, Match
from companion.screens import common
from companion.screens.common import Moment
from companion.screens.view import View
from companion.screens.words import Words
from companion.settings import Settings

USUAL_PLAYERS = 4


@dataclass(frozen=True)
class Table:
    """All that can bear on how the next game is set up."""

    choices: Facts
    settings: Settings
    records: Mapping[str, Record]
    last_match: Match | None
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
class Game:
    """The functions that take a match are only ever given one that `begin` made."""

    name: str
    title: str
    setup: Callable[[Table], Facts]
    options: Callable[[Words], list[Option]]
    summary: Callable[[Facts, Words], str]
    begin: Callable[[Facts], Match]
    view: Callable[[Any, Moment], View]
    eye: Callable[[Home], Eye]
    verdict: Callable[[Facts], str]  # the gist of a reading, for `umpi replay` to compare
    action_label: Callable[[Any, Event, Words], str] = lambda match, action, say: action.kind
