"""Joins Ink It's rules, referee, eye and screens."""

from companion.engine.game import Game, Option, Progress, Recap, SetupContext, players_option
from companion.engine.history import GameHistory
from companion.engine.observer import Reading
from companion.engine.referee import Facts
from companion.engine.words import Words
from companion.games.ink_it import screens as ink_it
from companion.games.ink_it.observer import InkItObserver
from companion.games.ink_it.referee import GAME, InkItReferee
from companion.games.ink_it.rules import DECOYS, PLAYERS, Phase, suggested_decoys
from companion.ui import cutouts
from companion.ui.screens import common
from vision.sheets.results import SheetsReading
from vision.types import Picture

_RECAP_SHEET_SIDE_PX = 300
_MOST_RECAP_SHEETS = 10


def _setup(table: SetupContext) -> Facts:
    players, last = table.players(PLAYERS), table.last_referee
    decoys = suggested_decoys(players, first_game=GAME not in table.records)
    left_over = last.sheets.seen if isinstance(last, InkItReferee) else ()
    return {
        "players": players,
        "decoys": table.choices.get("decoys", decoys),
        "extra_life": table.settings.extra_life,
        "foul_costs_life": table.settings.foul_costs_life,
        "old_drawings": [sheet.drawing for sheet in left_over if sheet.ruling is not None],
    }


def _options(say: Words) -> list[Option]:
    lives = {False: say("1 life each"), True: say("1 life each, +1")}
    fouls = {False: say("Foul: stamp again"), True: say("Foul: lose a life")}
    return [
        players_option(PLAYERS, say),
        Option("decoys", say("Decoys"), {n: ink_it.decoys(n, say) for n in DECOYS}),
        Option("extra_life", say("Lives"), lives, is_setting=True),
        Option("foul_costs_life", say("House rule"), fouls, is_setting=True),
    ]


def _summary(setup: Facts, say: Words) -> str:
    return f"{common.players(setup['players'], say)}, {ink_it.decoys(setup['decoys'], say)}"


def _verdict(facts: Facts) -> str:
    sheets = [
        f"{len(sheet['drawing']['marks'])}{'' if sheet['sure'] else '?'}"
        + "".join(f" {foul}" for foul in sheet["fouls"] + ["letter"] * sheet["letter"])
        for sheet in facts["sheets"]
    ]
    return f"counts {', '.join(sorted(sheets))}" if sheets else "no sheets"


def _progress(referee: InkItReferee) -> Progress:
    """The table holds word cards, which a phone could read and the OLED is too coarse to show."""
    is_drawing = referee.game.phase is Phase.DRAWING
    return Progress(
        players=referee.game.players,
        phase=referee.game.phase,
        rounds_done=referee.round - is_drawing,
        phones_see_table=referee.game.is_over,
        oled_shows_table=True,
        takes_photo=is_drawing,
    )


def _recap_picture(history: GameHistory, reading: Reading) -> Picture | None:
    # The press that ended drawing retired the turn's sheets, so ask the state before it.
    referee, result = history.earlier[-1][0].referee, reading.result
    if not isinstance(referee, InkItReferee) or not isinstance(result, SheetsReading):
        return None
    if reading.picture is None or reading.facts is None:
        return None
    in_play = [sheet.drawing for sheet in referee.sheets.in_play.values() if sheet.count]
    sheets = sorted(
        sheet.corners
        for sheet, facts in zip(result.sheets, reading.facts["sheets"], strict=True)
        if facts["drawing"] in in_play
    )[:_MOST_RECAP_SHEETS]
    return (
        cutouts.sheets_in_a_row(reading.picture, sheets, _RECAP_SHEET_SIDE_PX) if sheets else None
    )


INK_IT = Game(
    name=GAME,
    title="Ink It!",
    setup=_setup,
    options=_options,
    summary=_summary,
    begin=InkItReferee.begin,
    view=ink_it.view,
    observer=lambda _: InkItObserver(),
    verdict=_verdict,
    progress=_progress,
    recap=Recap("rows", lambda facts: facts.get("turn"), _recap_picture),
)
