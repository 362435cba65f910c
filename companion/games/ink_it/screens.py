"""Ink It's screens."""

from collections.abc import Sequence
from dataclasses import replace

from companion.engine.events import Event
from companion.engine.game import Correction, ViewContext
from companion.engine.referee import Call
from companion.engine.view import Lives, SheetEvidence, TableMap, View
from companion.engine.words import Words
from companion.games.ink_it.events import TurnSet
from companion.games.ink_it.fouls import ACCUSATIONS, LETTER, MAYBE_OVER_LIMIT, OVER_LIMIT
from companion.games.ink_it.observations import SeenSheet, Showing
from companion.games.ink_it.referee import InkItReferee
from companion.games.ink_it.rules import TURNS, InkIt, TurnPhase, limit_in
from companion.games.ink_it.standing import Standing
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
        screen = _new_or_old(referee, say) if referee.to_ask_about else _review(referee, say)
    elif game.phase is TurnPhase.DRAWING and referee.awaits_redo:
        screen = _redo(game, say)
    elif game.phase is TurnPhase.DRAWING:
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
        MAYBE_OVER_LIMIT: say("Doubtful counts"),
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
        heading, *rows = _counts(sheets, game, seen, say)
        lines = (trouble or heading, *rows[:2])
    elif game.turn == 1 and referee.refereeing.uses_camera:
        lines = (_captaincy(game, context), trouble or seen)
    else:
        lines = (trouble or _captaincy(game, context), card)
    at_most = say.counted("stamp at most", "stamps at most", game.limit)
    turn = say.counted(
        "Turn {turn}: one stamp at most",
        "Turn {turn}: {n} stamps at most",
        game.limit,
        turn=game.turn,
    )
    return View(
        "drawing",
        numeral=str(game.limit),
        lines=(at_most, *lines)[-_LINES:],
        hints={Button.OK: say("all drawn"), Button.MENU: ""},
        spoken=common.sentences(turn, _captaincy(game, context, is_spoken=True)),
        is_spoken_once=True,
    )


def _counts(sheets: Sequence[SeenSheet], game: InkIt, seen: str, say: Words) -> list[str]:
    """From left to right. A long row leaves no room for its label, which then goes above it."""
    counts = " ".join("+" if sheet.count > 9 else str(sheet.count) for sheet in sheets)
    labelled = say("Stamps {counts}", counts=counts)
    if len(labelled) <= _LINE_CHARACTERS:
        return [seen, labelled]
    heading = say("Stamps on {seen}/{expected}:", seen=len(sheets), expected=game.sheets_expected)
    return [heading, *wrap(counts, _LINE_CHARACTERS)]


def _redo(game: InkIt, say: Words) -> View:
    """Everybody has seen the fouled drawing, the captain too, so its word is spent."""
    advice = say("Captain, give that player a new sheet and a new word.")
    return View(
        "drawing",
        say("Redo: {limit} at most", limit=game.limit),
        lines=(advice,),
        hints={Button.OK: say("all drawn"), Button.MENU: ""},
        spoken=advice,
    )


def _new_or_old(referee: InkItReferee, say: Words) -> View:
    sheets = referee.to_ask_about
    question = say.counted("A new sheet?", "New sheets?", len(sheets))
    return View(
        "new-or-old",
        say("Have a look"),
        headline=question,
        spoken=question,
        figure=_drawing_of(referee, sheets[0]) if len(sheets) == 1 else _map(referee, sheets),
        hints={Button.OK: say("yes"), Button.NO: say("no")},
    )


def _review(referee: InkItReferee, say: Words) -> View:
    """Says how many of the drawings were checked, which was not, and what to do about it."""
    checked = referee.checked
    advice, marked = _advice(referee, say)
    total = len(checked) + referee.unchecked
    return View(
        "review",
        say("Checked {checked} of {total}", checked=len(checked), total=total),
        lines=(advice,),
        spoken=common.sentences(advice),
        figure=_map(referee, marked),
        hints={Button.OK: say("go on"), Button.NO: say("back")},
    )


def _advice(referee: InkItReferee, say: Words) -> tuple[str, list[SeenSheet]]:
    """For the likeliest cause, with the sheets that it is about."""
    blank, checked = referee.sheets(Standing.UNSEEN), referee.checked
    hidden = [
        sheet
        for sheet in (*referee.in_play, *referee.doubtful, *blank)
        if sheet.showing is not Showing.WHOLE and sheet not in checked
    ]
    if hidden and hidden[0].showing is Showing.CUT:
        return say("Slide this one fully into view"), hidden[:1]
    if hidden:
        return say("Something lies on this sheet: take it off"), hidden[:1]
    if referee.awaits_redo:
        return say("1 is lacking: redo it on a new sheet"), referee.sheets(Standing.VOID)
    if blank:
        return say("Left blank? That is allowed"), blank
    if referee.is_photographed:
        return say("Send one photo of all the sheets"), []
    if old := referee.sheets(Standing.OLD):
        return say.counted(
            "This is old. Lay the new ones in view",
            "These are old. Lay the new ones in view",
            len(old),
        ), old
    return say("Lay the rest in view. Blank is fine too"), []


def _captaincy(game: InkIt, context: ViewContext, is_spoken: bool = False) -> str:
    say, (first, *others) = context.say, game.captains
    name = context.names[first] if first < len(context.names) else ""
    if name and can_set(name):
        team = f"{name[:10]} +{len(others)}" if others else name
        named = say("Captain {name}", name=team)
        return named if is_spoken or len(named) <= _LINE_CHARACTERS else f"► {team}"
    if game.turn == 1:
        return say.counted("Pick a captain", "Pick {n} captains", game.captain_count)
    return say.counted("Next captain", "Next {n} captains", game.captain_count)


def _discovery(game: InkIt, say: Words) -> View:
    if game.phase is TurnPhase.PAIRING:
        adding = say.counted("Mix in {n} extra word", "Mix in {n} extra words", game.decoys)
        return View(
            "pairing",
            headline=say("Match the words"),
            lines=(adding if game.decoys else say("to the drawings"),),
            hints={Button.OK: say("drumroll"), Button.UNDO: ""},
            spoken=say("Captain, match the words to the drawings."),
            is_spoken_once=True,
        )
    if game.phase is TurnPhase.LONE_ERROR:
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
        repeats=(Button.NO,),
        spoken=say("Hands up if your word is well placed!"),
        is_spoken_once=True,
    )


def _call(referee: InkItReferee, call: Call, say: Words) -> View:
    sheet, game = referee.in_view[call.subject], referee.game
    is_new = referee.standing_of(sheet) is Standing.NEW
    headlines: dict[str, str] = {
        OVER_LIMIT: f"{sheet.least_count} > {game.limit}",
        MAYBE_OVER_LIMIT: say("{n} stamps?", n=sheet.likely_count),
        SheetFoul.WRONG_INK: say("Wrong ink"),
        SheetFoul.SMEAR: say("Was it dragged?"),
        SheetFoul.FOREIGN_MARK: say("A pen mark?"),
        LETTER: say("A letter or a number?"),
    }
    titles: dict[str, str] = {OVER_LIMIT: say("Too many stamps"), SheetFoul.WRONG_INK: say("Foul")}
    if call.kind in ACCUSATIONS:
        ok, no = say("-1 life") if game.foul_costs_life else say("redo"), say("ignore")
    else:
        ok, no = say("yes, -1 life") if game.foul_costs_life else say("yes"), say("no")
    title = titles.get(call.kind, say("Have a look"))
    too_many = say("I count {n}, and the limit is {limit}", n=sheet.least_count, limit=game.limit)
    return View(
        f"call-{call.kind}",
        title if is_new else say("A new sheet, with"),
        headline=headlines[call.kind],
        spoken=common.sentences(
            title, too_many if call.kind == OVER_LIMIT else headlines[call.kind]
        ),
        figure=_drawing_of(referee, sheet, call.kind),
        hints={Button.OK: ok, Button.NO: no},
        is_call=True,
    )


def _map(referee: InkItReferee, marked: Sequence[SeenSheet]) -> TableMap:
    return TableMap(
        referee.view_height,
        marked[0].centre if marked else None,
        tuple(sheet.corners for sheet in referee.in_view),
        tuple(sheet.corners for sheet in marked),
    )


def _drawing_of(
    referee: InkItReferee, sheet: SeenSheet, kind: str = ""
) -> SheetEvidence | TableMap:
    where, impressions = _map(referee, [sheet]), sheet.impressions
    # The drawing of a letter would tell the captain which letter it is.
    if sheet.letter or not impressions or not all(each.outline for each in impressions):
        return where
    is_about_ink = kind == SheetFoul.WRONG_INK
    return SheetEvidence(
        where,
        tuple(each.outline for each in impressions),
        is_numbered=kind in (OVER_LIMIT, MAYBE_OVER_LIMIT),
        filled=tuple(n for n, each in enumerate(impressions) if is_about_ink and each.is_wrong_ink),
    )


def _end(game: InkIt, context: ViewContext) -> View:
    say, record = context.say, context.record
    score = say.counted("{n} error", "{n} errors", game.lives_lost)
    if record.played > 1 and record.best_merit is not None:
        score = say("{score}, best {best}", score=score, best=-record.best_merit)
    return common.end_view(game.phase is TurnPhase.WON, score, common.wins(record, say), say)
