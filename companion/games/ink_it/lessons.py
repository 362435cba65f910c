"""Teaches a first game of Ink It, each step when it is needed."""

from collections.abc import Iterator

from companion.engine.game import Lesson
from companion.engine.words import Words
from companion.games.ink_it.referee import InkItReferee
from companion.games.ink_it.rules import InkIt, TurnPhase


def lessons(referee: InkItReferee, say: Words) -> Iterator[Lesson]:
    game = referee.game
    if game.phase is TurnPhase.DRAWING and game.turn == 1:
        yield from _setting_up(game, say)
        yield from _drawing(game, say)
    elif game.phase is TurnPhase.DRAWING:
        yield from _next_turn(game, say)
    elif game.phase is TurnPhase.PAIRING:
        yield from _pairing(game, say)


def _setting_up(game: InkIt, say: Words) -> Iterator[Lesson]:
    yield Lesson(
        "goal",
        say("You are one team"),
        say("Draw secret words with stamps. Survive 5 turns to win."),
    )
    yield Lesson(
        "inks",
        say("Each stamp has an ink"),
        say("Circle red, square blue, triangle green, rectangle yellow."),
    )
    yield Lesson(
        "pads",
        say("Ink pads at the side"),
        say("Out of the camera’s view. Put each stamp back by its pad."),
    )
    yield Lesson(
        "cards",
        say("Cards at the side too"),
        say("Stack the turn cards, 5 on top. Shuffle the words, face down."),
    )
    captains = game.captain_count
    yield Lesson(
        "captain",
        say.counted("Choose a captain", "Choose {n} captains", captains),
        say("A captain does not stamp, but guesses the drawings."),
    )


def _drawing(game: InkIt, say: Words) -> Iterator[Lesson]:
    yield Lesson(
        "deal",
        say("The captain deals"),
        say.counted(
            "To each other player: one secret word card and one sheet.",
            "To each other player: {n} secret word cards and {n} sheets.",
            game.drawings_each,
        ),
    )
    yield Lesson(
        "limit",
        say("Draw your word"),
        say("Stamp {n} times at most on a sheet. Shapes may overlap.", n=game.limit),
    )
    yield Lesson(
        "fouls", say("Not allowed"), say("Letters, dragging a stamp, or talking about your word.")
    )
    if game.foul_costs_life:
        yield Lesson("house-rule", say("House rule"), say("Here, a foul costs the team one life."))
    yield Lesson(
        "lay",
        say("Finished sheets"),
        say("Go under the camera, facing the captain, however far away."),
    )


def _pairing(game: InkIt, say: Words) -> Iterator[Lesson]:
    yield Lesson(
        "collect",
        say("Hand in the words"),
        say("Give them face down to the captain, who shuffles them."),
    )
    if game.decoys:
        adding = say.counted(
            "The captain mixes in {n} more word, unseen. It has no drawing.",
            "The captain mixes in {n} more words, unseen. They have no drawing.",
            game.decoys,
        )
        yield Lesson("decoys", say("Decoys"), adding)
    yield Lesson(
        "guess",
        say("The captain guesses"),
        say("Read the words aloud. Put one by each drawing. No helping!"),
    )
    cost = say("Each drawing with a wrong word costs one of your {n} lives.", n=game.lives)
    yield Lesson("errors", say("Count the errors"), cost)
    hands = say.counted(
        "Drum while I count. Then hands up if your word is well placed!",
        "Drum while I count. Then hands up if all your words are right!",
        game.drawings_each,
    )
    yield Lesson("drumroll", say("Next, the drumroll"), hands)


def _next_turn(game: InkIt, say: Words) -> Iterator[Lesson]:
    yield Lesson(
        "fewer",
        say("It gets harder"),
        say("Remove the top turn card. Each turn has one stamp fewer."),
    )
    passing = say.counted(
        "The next player on the left. Deal new words and sheets.",
        "The next {n} players on the left. Deal new words and sheets.",
        game.captain_count,
    )
    yield Lesson("next-captain", say("Change captain"), passing)
