"""Joins Shape it's rules, referee, eye and screens."""

from companion.eyes.shape_it import ShapeItEye
from companion.games.base import Game, Option, Table, players_option
from companion.referee.match import Facts
from companion.referee.shape_it import GAME, ShapeItMatch
from companion.rules.shape_it import PLAYERS, Mode
from companion.screens import common, shape_it
from companion.screens.words import Words


def _setup(table: Table) -> Facts:
    return {
        "players": table.players(PLAYERS),
        "mode": table.choices.get("mode", Mode.NORMAL),
        "camera": table.has_camera,
    }


def _options(say: Words) -> list[Option]:
    modes = {
        Mode.NORMAL: say("Normal: 3 lives"),
        Mode.HARD: say("Hard: 2 lives"),
        Mode.SUDDEN_DEATH: say("Sudden death"),
    }
    return [players_option(PLAYERS, say), Option("mode", say("Mode"), modes)]


def _summary(setup: Facts, say: Words) -> str:
    return f"{common.players(setup['players'], say)}, {shape_it.mode_names(say)[setup['mode']]}"


SHAPE_IT = Game(
    GAME,
    "Shape it",
    _setup,
    _options,
    _summary,
    ShapeItMatch.begin,
    shape_it.view,
    lambda home: ShapeItEye(home.pieces),
    shape_it.action_label,
)
