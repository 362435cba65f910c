"""Joins Shape it's rules, referee, observer and screens."""

import secrets
from pathlib import Path

from companion.engine.game import (
    Game,
    Option,
    Progress,
    Recap,
    SetupContext,
    players_label,
    players_option,
)
from companion.engine.words import Words
from companion.games.shape_it import evidence, lessons, screens
from companion.games.shape_it.events import EVENT_TYPES, ShapeItSetup
from companion.games.shape_it.observations import (
    GAME,
    Cleared,
    FollowPieces,
    LearnPieces,
    Learnt,
    PiecesSeen,
    SeeEmptyTable,
    ShapeItSeen,
    ShapeItTask,
)
from companion.games.shape_it.observer import ShapeItObserver
from companion.games.shape_it.referee import ShapeItReferee
from companion.games.shape_it.rules import PLAYERS, Mode, RoundPhase


def _setup(context: SetupContext) -> ShapeItSetup:
    mode = Mode(str(context.choices.get("mode", Mode.NORMAL)))
    return ShapeItSetup(context.players(PLAYERS), mode, context.has_camera, secrets.token_hex(4))


def _options(say: Words) -> list[Option]:
    modes = {
        Mode.NORMAL: say("Normal: 3 lives"),
        Mode.HARD: say("Hard: 2 lives"),
        Mode.SUDDEN_DEATH: say("Sudden death"),
    }
    return [players_option(PLAYERS, say), Option("mode", say("Mode"), modes)]


def _summary(setup: ShapeItSetup, say: Words) -> str:
    return f"{players_label(setup.players, say)}, {screens.mode_names(say)[setup.mode]}"


def _describe(seen: ShapeItSeen) -> str:
    if isinstance(seen, Cleared):
        return "nothing to follow"
    if isinstance(seen, Learnt):
        return f"{len(seen.pieces)} pieces, moved []"
    fouls = sorted(f"{foul.piece} {foul.kind}" for foul in seen.fouls)
    fouls += ["letter"] if seen.letters else []
    return ", ".join([f"{len(seen.pieces)} pieces", f"moved {sorted(seen.moved)}", *fouls])


def _round_of(seen: ShapeItSeen) -> int | None:
    return seen.counts_in_round if isinstance(seen, PiecesSeen) else None


def _progress(referee: ShapeItReferee) -> Progress:
    """Any picture of the table during a round would give the figure an "up"."""
    phase = referee.game.phase
    is_outside_rounds = referee.is_setting_up or phase is RoundPhase.OVER
    return Progress(
        players=referee.game.players,
        phase="set-up" if referee.is_setting_up else phase,
        rounds_done=referee.round - (phase is RoundPhase.MOVING),
        phones_see_table=is_outside_rounds,
        oled_shows_table=is_outside_rounds,
        rounds_revealed=referee.round - (phase is not RoundPhase.OVER),
        # If OK's check failed, the last move may be read during the count.
        awaits_picture=phase is RoundPhase.GUESS,
    )


SHAPE_IT = Game[ShapeItSetup, ShapeItReferee, ShapeItTask, ShapeItSeen](
    name=GAME,
    title="Shape it",
    players=PLAYERS,
    options=_options,
    setup=_setup,
    summary=_summary,
    begin=ShapeItReferee.begin,
    observer=ShapeItObserver,
    view=screens.view,
    lessons=lessons.lessons,
    progress=_progress,
    correction=screens.correction,
    call_name=screens.call_name,
    evidence=evidence.call_picture,
    recap=Recap("grid", _round_of, evidence.recap_picture),
    describe=_describe,
    setup_type=ShapeItSetup,
    event_types=EVENT_TYPES,
    task_types=(SeeEmptyTable, LearnPieces, FollowPieces),
    difficulty="mode",
    illustrations=Path(__file__).with_name("illustrations.svg"),
    action_label=screens.action_label,
    action_warning=screens.action_warning,
)
