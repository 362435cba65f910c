"""Joins Shape it's rules, referee, eye and screens."""

import secrets

from companion.engine.game import Game, Option, Progress, Recap, SetupContext, players_option
from companion.engine.history import GameHistory
from companion.engine.observer import Reading
from companion.engine.referee import Facts
from companion.engine.words import Words
from companion.games.shape_it import screens as shape_it
from companion.games.shape_it.observer import ShapeItObserver
from companion.games.shape_it.referee import GAME, ShapeItReferee
from companion.games.shape_it.rules import PLAYERS, Mode, Phase
from companion.ui import cutouts
from companion.ui.screens import common
from vision.pieces.results import Layout
from vision.types import Picture

_RECAP_SIDE_PX = 560


def _setup(table: SetupContext) -> Facts:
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


def _progress(referee: ShapeItReferee) -> Progress:
    """Any picture of the table during a round would give the figure an "up"."""
    phase = referee.game.phase
    is_outside_rounds = referee.is_setting_up or phase is Phase.OVER
    return Progress(
        players=referee.game.players,
        phase="set-up" if referee.is_setting_up else phase,
        rounds_done=referee.round - (phase is Phase.MOVING),
        phones_see_table=is_outside_rounds,
        oled_shows_table=is_outside_rounds,
        # OK waits for no reading, so the last move may be read during the count.
        awaits_picture=phase is Phase.GUESS,
    )


def _recap_picture(_: GameHistory, reading: Reading) -> Picture | None:
    pieces = reading.result.pieces if isinstance(reading.result, Layout) else ()
    if not pieces or reading.picture is None or reading.facts is None:
        return None
    return cutouts.pieces_alone(reading.picture, pieces, _RECAP_SIDE_PX)


SHAPE_IT = Game(
    name=GAME,
    title="Shape it",
    setup=_setup,
    options=_options,
    summary=_summary,
    begin=ShapeItReferee.begin,
    view=shape_it.view,
    observer=lambda paths: ShapeItObserver(paths.pieces),
    verdict=_verdict,
    progress=_progress,
    recap=Recap("grid", lambda facts: facts.get("counts_in_round"), _recap_picture),
    action_label=shape_it.action_label,
)
