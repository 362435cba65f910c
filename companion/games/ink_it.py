"""Joins Ink It's rules, referee, eye and screens."""

from companion.eyes.ink_it import InkItEye
from companion.eyes.sight import Sight
from companion.games.base import Game, Option, Progress, Recap, Table, players_option
from companion.referee.ink_it import GAME, InkItMatch
from companion.referee.match import Facts
from companion.referee.play import Play
from companion.rules.ink_it import DECOYS, PLAYERS, Phase, suggested_decoys
from companion.screens import common, ink_it
from companion.screens.words import Words
from companion.web import cutouts
from vision.sheets.results import SheetsReading
from vision.types import Picture

_RECAP_SHEET_SIDE_PX = 300
_MOST_RECAP_SHEETS = 10


def _setup(table: Table) -> Facts:
    players, last = table.players(PLAYERS), table.last_match
    decoys = suggested_decoys(players, first_game=GAME not in table.records)
    left_over = last.sheets.seen if isinstance(last, InkItMatch) else ()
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


def _progress(match: InkItMatch) -> Progress:
    """The table holds word cards, which a phone could read and the OLED is too coarse to show."""
    is_drawing = match.game.phase is Phase.DRAWING
    return Progress(
        players=match.game.players,
        phase=match.game.phase,
        rounds_done=match.round - is_drawing,
        phones_see_table=match.game.is_over,
        oled_shows_table=True,
        takes_photo=is_drawing,
    )


def _recap_picture(play: Play, sight: Sight) -> Picture | None:
    # The press that ended drawing retired the turn's sheets, so ask the state before it.
    match, reading = play.earlier[-1][0].match, sight.reading
    if not isinstance(match, InkItMatch) or not isinstance(reading, SheetsReading):
        return None
    if sight.picture is None or sight.facts is None:
        return None
    in_play = [sheet.drawing for sheet in match.sheets.in_play.values() if sheet.count]
    sheets = sorted(
        sheet.corners
        for sheet, facts in zip(reading.sheets, sight.facts["sheets"], strict=True)
        if facts["drawing"] in in_play
    )[:_MOST_RECAP_SHEETS]
    return cutouts.sheets_in_a_row(sight.picture, sheets, _RECAP_SHEET_SIDE_PX) if sheets else None


INK_IT = Game(
    name=GAME,
    title="Ink It!",
    setup=_setup,
    options=_options,
    summary=_summary,
    begin=InkItMatch.begin,
    view=ink_it.view,
    eye=lambda _: InkItEye(),
    verdict=_verdict,
    progress=_progress,
    recap=Recap("rows", lambda facts: facts.get("turn"), _recap_picture),
)
