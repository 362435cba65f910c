"""Shape it's screens. During a round they never show the figure: that would suggest an "up"."""

import cmath
import math
from dataclasses import replace

from companion.engine.events import Event
from companion.engine.game import Correction, ViewContext
from companion.engine.referee import Call
from companion.engine.view import Lives, PieceEvidence, PlacedPiece, Shapes, TableMap, View
from companion.engine.words import Words
from companion.games.shape_it.events import MovesSet, SetUpAgain, SpendExtraMove, SpendSilence
from companion.games.shape_it.moves import COVERED, FLIPPED, MISSING, Foul, Move
from companion.games.shape_it.observations import PieceOutline
from companion.games.shape_it.poses import PiecePose
from companion.games.shape_it.referee import (
    EXTRA_MOVE,
    LETTER,
    MOVE_TOO_MANY,
    PUT_BACK,
    ShapeItReferee,
    Stage,
)
from companion.games.shape_it.rules import CARDS_TO_WIN, PIECES, Deck, Mode, RoundPhase, ShapeIt
from companion.ui.screens import common
from companion.ui.screens.troubles import explain
from firmware.buttons import Button


def view(referee: ShapeItReferee, context: ViewContext) -> View:
    game, say = referee.game, context.say
    if game.phase is RoundPhase.OVER:
        return _end(game, context)
    if referee.is_setting_up:
        return _set_up(referee, context)
    if context.call:
        screen = _call(referee, context.call, say)
    elif game.phase is RoundPhase.MOVING:
        screen = _moving(referee, context)
    else:
        hints = {Button.OK: say("yes"), Button.NO: say("no"), Button.UNDO: ""}
        screen = View("guess", headline=say("Same word?"), hints=hints)
    title = screen.title or say("Round {round}", round=game.round)
    return replace(screen, title=title, lives=Lives(game.lives, game.starting_lives))


def mode_names(say: Words) -> dict[Mode, str]:
    return {
        Mode.NORMAL: say("normal"),
        Mode.HARD: say("hard"),
        Mode.SUDDEN_DEATH: say("one life"),
    }


def action_label(referee: ShapeItReferee, action: Event, say: Words) -> str:
    if isinstance(action, SpendExtraMove):
        return say("Extra move: {left} left", left=referee.game.extra_moves)
    if isinstance(action, SpendSilence):
        return say("Silence: {left} left", left=referee.game.silences)
    return say("Learn pieces again")


def action_warning(action: Event, say: Words) -> str | None:
    if isinstance(action, SetUpAgain):
        return say("You will clear the figure, and lay a new circle.")
    return None


def correction(referee: ShapeItReferee, say: Words) -> Correction | None:
    if referee.stage is not Stage.WATCHED or referee.game.phase is not RoundPhase.MOVING:
        return None
    allowed = referee.game.moves_allowed
    labels: dict[Event, str] = {
        MovesSet(count): say.counted("{n} move made", "{n} moves made", count)
        for count in range(allowed + 1)
    }
    return Correction(say("Correct the count"), labels, min(referee.pieces.count, allowed))


def call_name(kind: str, say: Words) -> str:
    return {
        FLIPPED: say("Piece flipped"),
        COVERED: say("It was underneath"),
        MISSING: say("Out of view"),
        LETTER: say("Letters and numbers"),
        MOVE_TOO_MANY: say("Too many moves"),
        EXTRA_MOVE: say("Too many moves"),
    }[kind]


def _deck(game: ShapeIt, say: Words) -> str:
    return {
        Deck.GREEN: say("Deck 1, green"),
        Deck.PINK: say("Deck 2, pink"),
        Deck.ORANGE: say("Deck 3, orange"),
    }[game.deck]


def _set_up(referee: ShapeItReferee, context: ViewContext) -> View:
    say = context.say
    if referee.stage is Stage.CONFIRM:
        outlines = referee.outlines
        seen = say.counted("{n} piece", "{n} pieces", len(outlines))
        is_whole_set = len(outlines) == PIECES
        return View(
            "pieces-learnt",
            headline=seen if is_whole_set else say("{seen}, not 7", seen=seen),
            lines=(say("One shape looks odd"),) if referee.has_odd_outline else (),
            figure=Shapes(outlines),
            hints={Button.OK: say("go on"), Button.NO: say("again")},
        )
    is_clearing = referee.stage is Stage.CLEAR_TABLE
    step = say("Clear the table") if is_clearing else say("Lay the circle")
    return View(
        str(referee.stage),
        explain(context.trouble, say)[0] if context.trouble else say("Set-up"),
        headline=step,
        spoken=common.sentences(step),
        hints={Button.OK: say("done"), Button.NO: say("no camera")},
    )


def _moving(referee: ShapeItReferee, context: ViewContext) -> View:
    game, say = referee.game, context.say
    is_watched = referee.stage is Stage.WATCHED
    if game.mode is Mode.SUDDEN_DEATH:
        cards = say("{cards} in a row", cards=game.cards)
    else:
        cards = say("{cards}/{goal} cards won", cards=game.cards, goal=CARDS_TO_WIN)
    made = f"{referee.pieces.count}/" if is_watched else ""
    moves = say("moves made") if is_watched else say("moves at most")
    return View(
        "moving",
        numeral=f"{made}{game.moves_allowed}",
        lines=(
            moves,
            _deck(game, say),
            explain(context.trouble, say)[0] if context.trouble else cards,
        ),
        hints={Button.OK: say("ready"), Button.MENU: say("tokens")},
        spoken=common.sentences(say("Round {round}", round=game.round), _deck(game, say)),
        is_spoken_once=True,
    )


def _call(referee: ShapeItReferee, call: Call, say: Words) -> View:
    over = f"{referee.pieces.count} > {referee.game.moves_allowed}"
    put_back = say("put back")
    title, headline, upheld = {
        FLIPPED: (say("Foul"), say("Piece flipped"), put_back),
        COVERED: (say("Foul"), say("It was underneath"), put_back),
        MISSING: (say("Out of view"), say("Slide it back in"), say("go on")),
        LETTER: (say("Have a look"), say("A letter or a number?"), say("yes")),
        MOVE_TOO_MANY: (say("Too many moves"), over, put_back),
        EXTRA_MOVE: (say("Use a token?"), over, say("yes")),
        PUT_BACK: (say("Foul"), say("Put it back"), say("go on as it lies")),
    }[call.kind]
    overruled = say("no") if call.kind == LETTER else say("ignore")
    hints = {Button.OK: upheld} | ({} if call.kind == PUT_BACK else {Button.NO: overruled})
    figure = _evidence(referee, call)
    count = say("That makes {n} moves", n=referee.pieces.count)
    spoken = (
        common.sentences(count, title) if headline == over else common.sentences(title, headline)
    )
    return View(
        f"call-{call.kind}",
        title,
        headline=headline,
        figure=figure,
        hints=hints,
        spoken=spoken,
        is_call=True,
    )


def _evidence(referee: ShapeItReferee, call: Call) -> PieceEvidence | TableMap:
    kind = referee.upheld.kind if call.kind == PUT_BACK and referee.upheld else call.kind
    where = TableMap(referee.view_height, call.spot)
    if kind == LETTER:  # even one of its pieces would hint at which letter it is
        return where
    pieces, outline = referee.pieces, referee.outlines[call.subject]
    changes: tuple[Move | Foul, ...] = (*pieces.moves, *pieces.open_fouls)
    home = [change.before for change in changes if change.piece == call.subject][-1]
    now = _placed(outline, pieces.poses[call.subject]) if call.subject in pieces.poses else None
    return PieceEvidence(where, now, _placed(outline, home))


def _placed(outline: PieceOutline, pose: PiecePose) -> PlacedPiece:
    edges = [[complex(x, y) for x, y in edge] for edge in outline]
    centre, turn = sum(edges[0]) / len(edges[0]), cmath.rect(1, math.radians(pose.angle))

    def place(point: complex) -> tuple[float, float]:
        offset = point - centre
        turned = (-offset.conjugate() if pose.flipped else offset) * turn
        return turned.real, turned.imag

    return PlacedPiece(pose.spot, [[place(point) for point in edge] for edge in edges])


def _end(game: ShapeIt, context: ViewContext) -> View:
    say, record = context.say, context.record
    if game.mode is not Mode.SUDDEN_DEATH:
        cards = say.counted("{n} card won", "{n} cards won", game.cards)
        return common.end_view(game.is_won, cards, common.wins(record, say), say)
    best = say("Your best: {cards}", cards=max(game.cards, record.best_merit or 0))
    screen = common.end_view(game.is_won, say("Sudden death"), best, say)
    streak = say("{cards} in a row", cards=game.cards)
    return replace(screen, headline=streak, spoken=common.sentences(streak, best))
