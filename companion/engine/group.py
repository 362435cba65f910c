"""The people at the table. Their choices and their record are theirs, and end when they leave."""

import secrets
import zlib
from collections.abc import Iterable

from companion.engine.events import Choices, Chose

GROUP = "group"  # the choice that names a group. Making it forgets every earlier choice
FIRST_GROUP = ""  # whoever plays before any group has been greeted
_NOT_OUR_NAMES = "declined_names"
_KNOWS = "knows"  # the game that the group said it had played before, or "" if it had not


def new_name() -> str:
    return secrets.token_hex(4)


def new_group(game: str, players: int, has_played: bool) -> Chose:
    known = game if has_played else ""
    return Chose({GROUP: new_name(), "game": game, "players": players, _KNOWS: known})


def unnamed_group(choices: Choices) -> Chose:
    """For whoever comes next, until they have answered the greeting."""
    kept: Choices = {key: choices[key] for key in ("game", "players") if key in choices}
    return Chose({GROUP: new_name(), **kept})


def declining(names: tuple[str, ...]) -> Chose:
    return Chose({_NOT_OUR_NAMES: _fingerprint(names)})


def names_of(choices: Choices, saved: tuple[str, ...]) -> tuple[str, ...]:
    """The saved names, unless the group has said that those very ones are not theirs."""
    return () if choices.get(_NOT_OUR_NAMES) == _fingerprint(saved) else saved


def _fingerprint(names: tuple[str, ...]) -> int:
    return zlib.crc32("\n".join(names).encode())


def group_of(choices: Choices) -> str:
    return str(choices.get(GROUP, FIRST_GROUP))


def league_of(group: str, league: str, players: int) -> str:
    """A result is compared only with those of the same group, with as many players."""
    return f"{league}:{players}:{group}"


def knows(game: str, choices: Choices, leagues: Iterable[str]) -> bool:
    """Whether the group said so, or has finished that game. `leagues` are those with a record."""
    groups = (_group_in(league) for league in leagues if league.startswith(game))
    return choices.get(_KNOWS) == game or group_of(choices) in groups


def wants_lessons(game: str, choices: Choices, leagues: Iterable[str]) -> bool:
    """Newcomers to one game are taken for newcomers to the others."""
    return choices.get(_KNOWS) == "" and not knows(game, choices, leagues)


def _group_in(league: str) -> str:
    return league.rpartition(":")[2] if ":" in league else FIRST_GROUP
