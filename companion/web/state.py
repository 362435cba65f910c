"""What a page is told of the game. Nothing here may give away a letter, a card or the figure."""

from dataclasses import asdict
from typing import Any

from companion.app.loop import Shown
from companion.engine.game import teachings
from companion.engine.history import GameHistory
from companion.engine.view import Shapes, View
from companion.engine.words import words_for
from companion.storage.settings import Settings
from companion.ui.access import Right
from companion.ui.screens import lock
from companion.ui.screens.pairing import SECRET_VIEWS
from companion.web.evidence import has_picture
from companion.web.illustrations import illustration_of
from companion.web.snapshots import Snapshot
from firmware.buttons import Button

VERSION = 1
# The other settings name devices, paths and ports. A mistake there would need a keyboard to mend.
_PHONE_SETTINGS = (
    "language",
    "sound",
    "refereeing",
    "letters",
    "player_names",
    "mains_hz",
    "keep_frames",
)
GUEST_SETTINGS = ("language", "player_names")  # all that the owner's lock leaves

Json = dict[str, Any]


def describe(now: Snapshot, rights: frozenset[Right], album_changes: int) -> Json:
    """A table screen is told only of the game in hand."""
    shown, call, speech = now.shown, now.shown.call, now.speech
    say, is_watching = words_for(shown.settings.language), Right.WATCH in rights
    picture = f"{now.screen}-{now.readings}" if has_picture(shown) else None
    progress = shown.history.progress
    state = {
        "version": VERSION,
        "screen": now.screen,
        "language": say.language,
        "view": _view(shown.view if is_watching else lock.in_use_view(say)),
        "illustration": illustration_of(shown) if is_watching else None,
        "speech": speech and {"run": now.run, **asdict(speech)},
        "game": _game(shown.history),
        "album": {
            "changes": album_changes,
            "rounds_shown": progress.rounds_shown if progress else 0,
            "rounds_revealed": progress.rounds_revealed if progress else 0,
        },
        "call": {"kind": call.kind, "picture": picture} if call else None,
        "titles": {name: game.title for name, game in shown.history.games.items()},
    }
    return state | _for_a_phone(shown, rights) if Right.PLAY in rights else state


def _for_a_phone(shown: Shown, rights: frozenset[Right]) -> Json:
    say, settings, games = words_for(shown.settings.language), shown.settings, shown.history.games
    return {
        "camera_trouble": shown.camera_trouble,
        "kits": [
            {"game": name, "is_taught": name in shown.taught_games} | _words(each.instruction(say))
            for name, each in teachings(games).items()
        ],
        "house_rules": [
            {"key": option.key, "game": game.title, "label": option.labels[True]}
            for game in games.values()
            for option in game.options(say)
            if option.key in game.house_rules
        ],
        "is_locked": Right.MANAGE not in rights,
        "may_show_table": may_show_table(shown.history),
        "takes_photo": takes_photo(shown),
        "settings": {key: settings.value_of(key) for key in phone_settings(settings)},
    }


def phone_settings(settings: Settings) -> tuple[str, ...]:
    return (*_PHONE_SETTINGS, *settings.house_rules)


def _words(view: View) -> Json:
    return {"title": view.title, "how": " ".join(view.lines)}


def may_show_table(history: GameHistory) -> bool:
    progress = history.progress
    return progress is None or progress.phones_see_table


def takes_photo(shown: Shown) -> bool:
    progress = shown.history.progress
    referee = shown.history.referee
    is_watched = referee is not None and referee.watch is not None
    return progress is not None and progress.takes_photo and is_watched and shown.game_has_camera


def _view(view: View) -> Json:
    if view.name in SECRET_VIEWS:  # the code proves that its reader is at the table
        view = View(SECRET_VIEWS[view.name], hints={Button.OK: view.hints[Button.OK]})
    figure = view.figure
    return {
        "name": view.name,
        "title": view.title,
        "lives": asdict(view.lives) if view.lives else None,
        "numeral": view.numeral,
        "headline": view.headline,
        "lines": [line for line in view.lines if line],
        "items": view.items,
        "selected": view.selected,
        "hints": dict(view.hints),
        "is_call": view.is_call,
        "is_festive": view.is_festive,
        "map": asdict(where) if (where := view.map) else None,
        "shapes": figure.shapes if isinstance(figure, Shapes) else None,
    }


def _game(history: GameHistory) -> Json | None:
    referee, progress = history.referee, history.progress
    if referee is None or progress is None:
        return None
    result = referee.result
    return {
        "id": history.id,
        "name": history.state.game,
        "players": progress.players,
        "round": referee.round,
        "phase": progress.phase,
        "lives": referee.lives,
        "result": {"won": result.won, "score": result.score} if result else None,
    }
