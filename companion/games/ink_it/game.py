"""Joins Ink It's rules, referee, observer and screens."""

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
from companion.games.ink_it import evidence, lessons, screens
from companion.games.ink_it.events import EVENT_TYPES, InkItSetup
from companion.games.ink_it.observations import GAME, ReadSheets, SheetsSeen
from companion.games.ink_it.observer import InkItObserver
from companion.games.ink_it.referee import InkItReferee
from companion.games.ink_it.rules import DECOYS, PLAYERS, TurnPhase, suggested_decoys
from companion.games.ink_it.teaching import STAMPS
from companion.games.ink_it.upgrade import upgrade


def _setup(context: SetupContext) -> InkItSetup:
    players, choices = context.players(PLAYERS), context.choices
    decoys = suggested_decoys(players, first_game=not context.is_known)
    return InkItSetup(
        players,
        int(choices.get("decoys", decoys)),
        bool(choices["extra_life"]),
        bool(choices["foul_costs_life"]),
    )


def _options(say: Words) -> list[Option]:
    levels = (say("Easy: no decoy"), say("Medium: 1 decoy"), say("Hard: 2 decoys"))
    lives = {False: say("1 life each"), True: say("One spare life")}
    fouls = {False: say("Foul: stamp again"), True: say("Foul: lose a life")}
    return [
        players_option(PLAYERS, say),
        Option("decoys", say("Decoys"), dict(zip(DECOYS, levels, strict=True))),
        Option("extra_life", say("Lives"), lives),
        Option("foul_costs_life", say("House rule"), fouls),
    ]


def _summary(setup: InkItSetup, say: Words) -> str:
    return f"{players_label(setup.players, say)}, {screens.decoys(setup.decoys, say)}"


def _describe(seen: SheetsSeen) -> str:
    sheets = [
        " ".join([str(sheet.count), *sheet.fouls, *["letter"] * sheet.letter])
        for sheet in seen.sheets
    ]
    return f"counts {', '.join(sorted(sheets))}" if sheets else "no sheets"


def _progress(referee: InkItReferee) -> Progress:
    """The table holds word cards, which a phone could read and the OLED is too coarse to show."""
    is_drawing = referee.game.phase is TurnPhase.DRAWING
    return Progress(
        players=referee.game.players,
        phase=referee.game.phase,
        rounds_done=referee.round - is_drawing,
        phones_see_table=referee.game.is_over,
        oled_shows_table=True,
        rounds_revealed=referee.round
        - (referee.game.phase in (TurnPhase.DRAWING, TurnPhase.PAIRING)),
        rounds_shown=referee.round - is_drawing,
        takes_photo=is_drawing,
    )


INK_IT = Game[InkItSetup, InkItReferee, ReadSheets, SheetsSeen](
    name=GAME,
    title="Ink It!",
    players=PLAYERS,
    options=_options,
    setup=_setup,
    summary=_summary,
    begin=InkItReferee.begin,
    observer=InkItObserver,
    view=screens.view,
    lessons=lessons.lessons,
    progress=_progress,
    correction=screens.correction,
    call_name=screens.call_name,
    evidence=evidence.call_picture,
    recap=Recap("rows", lambda seen: seen.turn, evidence.recap_picture),
    describe=_describe,
    setup_type=InkItSetup,
    event_types=EVENT_TYPES,
    task_types=(ReadSheets,),
    teaching=STAMPS,
    difficulty="decoys",
    illustrations=Path(__file__).with_name("illustrations.svg"),
    house_rules={
        "extra_life": "lose only when the errors exceed the number of players.",
        "foul_costs_life": "an upheld foul costs a life, and the sheet is not stamped again.",
    },
    upgrade=upgrade,
)
