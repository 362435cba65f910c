"""Joins Shape it's rules, referee, eye and screens."""

import secrets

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
        "name": secrets.token_hex(4),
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


def _verdict(facts: Facts) -> str:
    if "pieces" not in facts:
        return "nothing to follow"
    fouls = sorted(f"{foul['piece']} {foul['kind']}" for foul in facts["fouls"])
    fouls += ["letter"] if facts["letters"] else []
    return ", ".join([f"{len(facts['pieces'])} pieces", f"moved {sorted(facts['moved'])}", *fouls])


SHAPE_IT = Game(
    GAME,
    "Shape it",
    _setup,
    _options,
    _summary,
    ShapeItMatch.begin,
    shape_it.view,
    lambda home: ShapeItEye(home.pieces),
    _verdict,
    shape_it.action_label,
)
