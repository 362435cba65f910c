"""Joins Ink It's rules, referee, eye and screens."""

from companion.eyes.ink_it import InkItEye
from companion.games.base import Game, Option, Table, players_option
from companion.referee.ink_it import GAME, InkItMatch
from companion.referee.match import Facts
from companion.rules.ink_it import DECOYS, PLAYERS, suggested_decoys
from companion.screens import common, ink_it
from companion.screens.words import Words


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


INK_IT = Game(
    GAME,
    "Ink It!",
    _setup,
    _options,
    _summary,
    InkItMatch.begin,
    ink_it.view,
    lambda _: InkItEye(),
    _verdict,
)
