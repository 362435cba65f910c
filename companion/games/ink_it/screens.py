"""Ink It's screens."""

from dataclasses import replace

from companion.engine.referee import Call
from companion.engine.view import Lives, TableMap, View, ViewContext
from companion.engine.words import Words
from companion.games.ink_it.observations import SeenSheet
from companion.games.ink_it.referee import InkItReferee
from companion.games.ink_it.rules import TURNS, InkIt, Phase
from companion.games.ink_it.sheets import LETTER, OVER_LIMIT
from companion.ui.oled.typesetting import can_set
from companion.ui.screens import common
from companion.ui.screens.troubles import explain
from firmware.buttons import Button
from vision.sheets.results import SheetFoul

_LINE_CHARACTERS = 16  # beside the numeral
_MOST_COUNTS = _LINE_CHARACTERS // 2


def view(referee: InkItReferee, context: ViewContext) -> View:
    game, say = referee.game, context.say
    if game.is_over:
        return _end(game, context)
    if context.call:
        screen = _call(referee, context.call, say)
    elif game.phase is Phase.DRAWING:
        screen = _drawing(referee, context)
    else:
        screen = _discovery(game, say)
    title = screen.title or say("Turn {turn}/{turns}", turn=game.turn, turns=TURNS)
    return replace(screen, title=title, lives=Lives(game.lives, game.starting_lives))


def decoys(count: int, say: Words) -> str:
    return say.counted("{n} decoy", "{n} decoys", count) if count else say("no decoy")


def _drawing(referee: InkItReferee, context: ViewContext) -> View:
    game, say = referee.game, context.say
    sheets = _sheets_shown(referee)
    seen = say("Sheets {seen}/{expected}", seen=len(sheets), expected=game.sheets_expected)
    trouble = explain(context.trouble, say)[0] if context.trouble else ""
    if any(sheet.count for sheet in sheets):
        counts = " ".join(_count(sheet) for sheet in sheets[:_MOST_COUNTS])
        lines = (trouble or seen, counts)
    else:
        lines = (_captaincy(game, context), trouble or seen)
    return View(
        "drawing",
        numeral=str(game.limit),
        lines=(say.counted("stamp at most", "stamps at most", game.limit), *lines),
        hints={Button.OK: say("all drawn"), Button.MENU: ""},
    )


def _sheets_shown(referee: InkItReferee) -> list[SeenSheet]:
    """Left to right. A blank sheet is a legal drawing, but may also be the pad."""
    in_play = list(referee.sheets.in_play.values())
    inked = [sheet for sheet in in_play if sheet.count]
    blank = [sheet for sheet in in_play if not sheet.count]
    room = max(0, referee.game.sheets_expected - len(inked))
    return sorted(inked + blank[:room], key=lambda sheet: sheet.centre)


def _count(sheet: SeenSheet) -> str:
    return "?" if not sheet.sure else "+" if sheet.count > 9 else str(sheet.count)


def _captaincy(game: InkIt, context: ViewContext) -> str:
    say, (first, *others) = context.say, game.captains
    name = context.names[first] if first < len(context.names) else ""
    if name and can_set(name):
        team = f"{name[:10]} +{len(others)}" if others else name
        named = say("Captain {name}", name=team)
        return named if len(named) <= _LINE_CHARACTERS else f"► {team}"
    if game.turn == 1:
        return say.counted("Pick a captain", "Pick {n} captains", game.captain_count)
    return say.counted("Next captain", "Next {n} captains", game.captain_count)


def _discovery(game: InkIt, say: Words) -> View:
    if game.phase is Phase.PAIRING:
        adding = say.counted("Mix in {n} extra word", "Mix in {n} extra words", game.decoys)
        return View(
            "pairing",
            headline=say("Match the words"),
            lines=(adding if game.decoys else say("to the drawings"),),
            hints={Button.OK: say("drumroll"), Button.UNDO: ""},
        )
    if game.phase is Phase.LONE_ERROR:
        return View(
            "lone-error",
            headline=say("Only 1 error?"),
            lines=(say("A swap makes 2"),),
            hints={Button.OK: say("yes"), Button.NO: say("make it 2")},
        )
    return View(
        "reveal",
        numeral=str(game.turn_errors),
        lines=(
            say.counted("error", "errors", game.turn_errors),
            say.counted("{n} life left", "{n} lives left", game.lives),
        ),
        hints={Button.NO: say("+1 error"), Button.OK: say("next")},
    )


def _call(referee: InkItReferee, call: Call, say: Words) -> View:
    sheet = referee.sheets.seen[call.subject]
    headlines: dict[str, str] = {
        OVER_LIMIT: f"{referee.sheets.proven_count(sheet)} > {referee.game.limit}",
        SheetFoul.WRONG_INK: say("Wrong ink"),
        SheetFoul.SMEAR: say("Was it dragged?"),
        SheetFoul.FOREIGN_MARK: say("A pen mark?"),
        LETTER: say("A letter or a number?"),
    }
    titles: dict[str, str] = {OVER_LIMIT: say("Too many stamps"), SheetFoul.WRONG_INK: say("Foul")}
    penalty = say("-1 life") if referee.game.foul_costs_life else say("redo")
    others = tuple(other.corners for other in referee.sheets.seen)
    return View(
        f"call-{call.kind}",
        titles.get(call.kind, say("Have a look")),
        headline=headlines[call.kind],
        figure=TableMap(referee.view_height, call.spot, others, sheet.corners),
        hints={Button.OK: penalty, Button.NO: say("ignore")},
        is_call=True,
    )


def _end(game: InkIt, context: ViewContext) -> View:
    say, record = context.say, context.record
    score = say.counted("{n} error", "{n} errors", game.lives_lost)
    if record.played > 1 and record.best_merit is not None:
        score = say("{score}, best {best}", score=score, best=-record.best_merit)
    return common.end_view(game.phase is Phase.WON, score, common.wins(record, say), say)
