"""Teaches a first game of Shape it, each step when it is needed."""

from collections.abc import Iterator

from companion.engine.game import Lesson
from companion.engine.words import Words
from companion.games.shape_it.referee import ShapeItReferee, Stage
from companion.games.shape_it.rules import CARDS_TO_WIN, PIECES, TOKENS, Mode, RoundPhase, ShapeIt


def lessons(referee: ShapeItReferee, say: Words) -> Iterator[Lesson]:
    game = referee.game
    if game.round == 1 and game.phase is RoundPhase.MOVING:
        yield Lesson(
            "goal",
            say("You are one team"),
            say("Move shapes until you all see the same word in them."),
        )
        # With no camera there is no set-up, and the circle is laid as the round begins.
        if referee.stage is not Stage.CLEAR_TABLE:
            yield Lesson(
                "circle",
                say("Pick any {n} pieces", n=PIECES),
                say("In a circle, a hand apart. All plain side up, or all patterned."),
            )
        if not referee.is_setting_up:
            yield from _first_round(say)
            yield Lesson("score", say("If your words agree"), _stakes(game, say))
    elif game.phase is RoundPhase.MOVING and not referee.is_setting_up:
        yield from _next_round(game, say)


def _first_round(say: Words) -> Iterator[Lesson]:
    yield Lesson(
        "deal",
        say("Deal 5 word cards"),
        say("From deck 1, the green one, face up, beside the pieces."),
    )
    yield Lesson(
        "move",
        say("One move, or none"),
        say("In any order, each may move one piece to suggest a word."),
    )
    yield Lesson(
        "stacking",
        say("Any way you like"),
        say("Pieces may lie on others. The table has no top or bottom."),
    )
    yield Lesson(
        "fouls",
        say("Not allowed"),
        say("Hints, letters, flips, moving a piece from under another."),
    )
    yield Lesson(
        "thumbs",
        say("See a word?"),
        say("Do not say it: put your thumb up, and wait for the others."),
    )
    yield Lesson(
        "tokens",
        say("Stuck? Use a token"),
        say("The team has {n} for the whole game. Press MENU to use one.", n=TOKENS),
    )
    yield Lesson(
        "together",
        say("When all are ready"),
        say("I count 3, 2, 1, then you all say your word together."),
    )


def _stakes(game: ShapeIt, say: Words) -> str:
    if game.mode is Mode.SUDDEN_DEATH:
        return say("Keep that card, and play on. One miss ends the game.")
    return say("Keep that card: {n} cards win. If not, you lose a life.", n=CARDS_TO_WIN)


def _next_round(game: ShapeIt, say: Words) -> Iterator[Lesson]:
    yield Lesson(
        "next-deck",
        say("Each new round"),
        say("Leave the pieces. Deal 5 new words from the deck that I name."),
    )
    if game.extra_moves:
        uses = say(
            "Stuck? It lets one more piece move. You have {n}: see MENU.", n=game.extra_moves
        )
        yield Lesson("extra-move", say("Extra move token"), uses)
    if game.silences:
        uses = say("No idea? Sit out the guess. You have {n}: see MENU.", n=game.silences)
        yield Lesson("silence", say("Silence token"), uses)
