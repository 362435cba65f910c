"""Joins Shape it's rules, referee, eye and screens."""

import secrets

from companion.eyes.shape_it import ShapeItEye
from companion.eyes.sight import Sight
from companion.games.base import Game, Option, Progress, Recap, Table, players_option
from companion.referee.match import Facts
from companion.referee.play import Play
from companion.referee.shape_it import GAME, ShapeItMatch
from companion.rules.shape_it import PLAYERS, Mode, Phase
from companion.screens import common, shape_it
from companion.screens.words import Words
from companion.web import cutouts
from vision.pieces.results import Layout
from vision.types import Picture

_RECAP_SIDE_PX = 560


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


def _progress(match: ShapeItMatch) -> Progress:
    """Any picture of the table during a round would give the figure an "up"."""
    phase = match.game.phase
    is_outside_rounds = match.is_setting_up or phase is Phase.OVER
    return Progress(
        players=match.game.players,
        phase="set-up" if match.is_setting_up else phase,
        rounds_done=match.round - (phase is Phase.MOVING),
        phones_see_table=is_outside_rounds,
        oled_shows_table=is_outside_rounds,
        # OK waits for no reading, so the last move may be read during the count.
        awaits_picture=phase is Phase.GUESS,
    )


def _recap_picture(_: Play, sight: Sight) -> Picture | None:
    pieces = sight.reading.pieces if isinstance(sight.reading, Layout) else ()
    if not pieces or sight.picture is None or sight.facts is None:
        return None
    return cutouts.pieces_alone(sight.picture, pieces, _RECAP_SIDE_PX)


SHAPE_IT = Game(
    name=GAME,
    title="Shape it",
    setup=_setup,
    options=_options,
    summary=_summary,
    begin=ShapeItMatch.begin,
    view=shape_it.view,
    eye=lambda home: ShapeItEye(home.pieces),
    verdict=_verdict,
    progress=_progress,
    recap=Recap("grid", lambda facts: facts.get("counts_in_round"), _recap_picture),
    action_label=shape_it.action_label,
)
