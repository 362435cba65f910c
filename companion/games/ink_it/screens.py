"""Ink It's screens."""

from collections.abc import Sequence
from dataclasses import replace

from companion.engine.events import Event
from companion.engine.game import Correction
from companion.engine.referee import Call
from companion.engine.view import Lives, SheetEvidence, TableMap, View, ViewContext
from companion.engine.words import Words
from companion.games.ink_it.events import TurnSet
from companion.games.ink_it.referee import InkItReferee
from companion.games.ink_it.rules import TURNS, InkIt, Phase, limit_in
from companion.games.ink_it.sheets import LETTER, OVER_LIMIT, TrackedSheet
from companion.ui.oled.typesetting import can_set, wrap
from companion.ui.screens import common
from companion.ui.screens.troubles import explain
from firmware.buttons import Button
from firmware.camera.base import CameraTrouble
from vision.sheets.results import SheetFoul

_LINES, _LINE_CHARACTERS = 3, 16  # beside the numeral


def view(referee: InkItReferee, context: ViewContext) -> View:
    game, say = referee.game, context.say
    if game.is_over:
        return _end(game, context)
    if context.call:
        screen = _call(referee, context.call, say)
    elif referee.is_reviewing:
        screen = _review(referee, say)
    elif game.phase is Phase.DRAWING:
        screen = _drawing(referee, context)
    else:
        screen = _discovery(game, say)
    title = screen.title or say("Turn {turn}/{turns}", turn=game.turn, turns=TURNS)
    return replace(screen, title=title, lives=Lives(game.lives, game.starting_lives))


def decoys(count: int, say: Words) -> str:
    return say.counted("{n} decoy", "{n} decoys", count) if count else say("no decoy")


def correction(referee: InkItReferee, say: Words) -> Correction:
    turns = range(1, TURNS + 1)
    labels: dict[Event, str] = {
        TurnSet(turn): say("Turn {turn}: card {limit}", turn=turn, limit=limit_in(turn))
        for turn in turns
    }
    return Correction(say("Go to another turn"), labels, turns.index(referee.round))


def call_name(kind: str, say: Words) -> str:
    names: dict[str, str] = {
        OVER_LIMIT: say("Too many stamps"),
        SheetFoul.WRONG_INK: say("Wrong ink"),
        SheetFoul.SMEAR: say("Dragged stamps"),
        SheetFoul.FOREIGN_MARK: say("Pen marks"),
        LETTER: say("Letters and numbers"),
    }
    return names[kind]


def _drawing(referee: InkItReferee, context: ViewContext) -> View:
    game, say, sheets = referee.game, context.say, referee.in_play
    seen = say("Sheets {seen}/{expected}", seen=len(sheets), expected=game.sheets_expected)
    is_old_news = referee.is_photographed and context.trouble == CameraTrouble.ABSENT
    trouble = explain(context.trouble, say)[0] if context.trouble and not is_old_news else ""
    card = say("Card {limit} on top", limit=game.limit)
    lines: tuple[str, ...]
    if sheets:
        lines = (trouble or seen, *_count_rows(sheets)[:2])
    elif game.turn == 1 and referee.refereeing.uses_camera:
        lines = (_captaincy(game, context), trouble or seen)
    else:
        lines = (trouble or _captaincy(game, context), card)
    at_most = say.counted("stamp at most", "stamps at most", game.limit)
    return View(
        "drawing",
        numeral=str(game.limit),
        lines=(at_most, *lines)[-_LINES:],
        hints={Button.OK: say("all drawn"), Button.MENU: ""},
    )


def _review(referee: InkItReferee, say: Words) -> View:
    """Says how many of the drawings were checked, and what to do about the others."""
    sheets, may_be_new = referee.in_play, len(referee.may_be_new)
    checked = sum(sheet.is_checked for sheet in sheets)
    unsure = [sheet for sheet in sheets if not sheet.is_checked]
    advice: tuple[str, ...]
    if may_be_new:
        advice = (say.counted("{n} sheet looks old", "{n} sheets look old", may_be_new),)
    elif any(not sheet.seen.whole for sheet in unsure):
        advice = (say("Slide each sheet fully into view"),)
    elif unsure:
        row = next(row for row in _count_rows(sheets) if "?" in row)
        advice = (say("Please count each ?"), row)
    elif referee.is_photographed:
        advice = (say("Send one photo of all the sheets"),)
    else:
        advice = (say("Lay the others under the camera"),)
    total = checked + referee.unchecked
    return View(
        "review",
        headline=say("Checked {checked} of {total}", checked=checked, total=total),
        lines=advice,
        hints={Button.OK: say("go on"), Button.NO: say("count") if may_be_new else say("back")},
    )


def _count_rows(sheets: Sequence[TrackedSheet]) -> list[str]:
    readings = (sheet.seen for sheet in sheets)
    counts = ("?" if not s.sure else "+" if s.count > 9 else str(s.count) for s in readings)
    return wrap(" ".join(counts), _LINE_CHARACTERS)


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
    sheet = referee.tracker.in_view[call.subject]
    headlines: dict[str, str] = {
        OVER_LIMIT: f"{sheet.proven_count} > {referee.game.limit}",
        SheetFoul.WRONG_INK: say("Wrong ink"),
        SheetFoul.SMEAR: say("Was it dragged?"),
        SheetFoul.FOREIGN_MARK: say("A pen mark?"),
        LETTER: say("A letter or a number?"),
    }
    titles: dict[str, str] = {OVER_LIMIT: say("Too many stamps"), SheetFoul.WRONG_INK: say("Foul")}
    penalty = say("-1 life") if referee.game.foul_costs_life else say("redo")
    return View(
        f"call-{call.kind}",
        say("A new sheet?") if call.is_doubtful else titles.get(call.kind, say("Have a look")),
        headline=headlines[call.kind],
        figure=_evidence(referee, call),
        hints={
            Button.OK: penalty,
            Button.NO: say("old one") if call.is_doubtful else say("ignore"),
        },
        is_call=True,
    )


def _evidence(referee: InkItReferee, call: Call) -> SheetEvidence | TableMap:
    sheets = [sheet.seen for sheet in referee.tracker.in_view]
    called = sheets[call.subject]
    where = TableMap(
        referee.view_height, call.spot, tuple(s.corners for s in sheets), called.corners
    )
    impressions = called.drawing.impressions
    # The drawing of a letter would tell the captain which letter it is.
    if called.letter or not impressions or not all(each.outline for each in impressions):
        return where
    is_about_ink = call.kind == SheetFoul.WRONG_INK
    return SheetEvidence(
        where,
        tuple(each.outline for each in impressions),
        is_numbered=call.kind == OVER_LIMIT,
        filled=tuple(n for n, each in enumerate(impressions) if is_about_ink and each.is_wrong_ink),
    )


def _end(game: InkIt, context: ViewContext) -> View:
    say, record = context.say, context.record
    score = say.counted("{n} error", "{n} errors", game.lives_lost)
    if record.played > 1 and record.best_merit is not None:
        score = say("{score}, best {best}", score=score, best=-record.best_merit)
    return common.end_view(game.phase is Phase.WON, score, common.wins(record, say), say)
