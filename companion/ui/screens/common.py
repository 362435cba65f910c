"""The screens that every game shares."""

from collections.abc import Callable
from dataclasses import replace

from companion.engine.game import players_label
from companion.engine.referee import Record
from companion.engine.view import View
from companion.engine.words import Words
from companion.ui.screens.troubles import NOT_SAVED, explain
from firmware.buttons import Button


def sentences(*phrases: str) -> str:
    """For the voice, which pauses only at a full stop."""
    return " ".join(each if each[-1] in ".!?" else f"{each}." for each in phrases if each)


def lives_left(lives: int, say: Words) -> str:
    """For the voice, when one has been lost."""
    return say.counted("You have {n} life left.", "You have {n} lives left.", lives)


def start_view(game: str, choices: tuple[str, ...], trouble: str, say: Words) -> View:
    hints = {Button.OK: say("play"), Button.NO: say("new group"), Button.MENU: say("change")}
    if len(choices) > 2:  # the game's name gives up its place to the house rules
        return View("start", trouble or game, lines=choices, hints=hints)
    title = trouble or say("MENU to change")
    return View("start", title, headline=game, lines=choices, hints=hints)


def resume_view(game: str, players: int, say: Words) -> View:
    hints = {Button.OK: say("yes"), Button.NO: say("new game")}
    title = f"{game} · {players_label(players, say)}"
    return View("resume", title, headline=say("Resume?"), hints=hints)


def checking_view(say: Words) -> View:
    return View("checking", headline=say("Checking…"), lines=(say("Hands off the table"),))


def drop_call_view(call_name: Callable[[Words], str], say: Words) -> View:
    return View(
        "drop-call",
        call_name(say),
        headline=say("Stop calling it?"),
        lines=(say("For this game"),),
        hints={Button.OK: say("yes"), Button.NO: say("no")},
    )


def warning_view(action: str, cost: str, say: Words) -> View:
    hints = {Button.OK: say("go on"), Button.NO: say("back")}
    return View("warning", action, lines=(cost,), hints=hints, has_ruled_title=True)


def countdown_view(seconds_left: int) -> View:
    return View("countdown", numeral=str(seconds_left), spoken=str(seconds_left))


def end_view(won: bool, score: str, record: str, say: Words) -> View:
    headline = say("You won!") if won else say("Game over")
    hints = {Button.OK: say("replay"), Button.NO: say("new group")}
    lines = (record,) if record else ()
    spoken = sentences(headline, score)
    return View(
        "end", score, headline=headline, lines=lines, hints=hints, spoken=spoken, is_festive=won
    )


def with_pictures_offered(end: View, say: Words) -> View:
    return replace(end, lines=(*end.lines, say("MENU: your pictures")))


def with_not_saved(end: View, say: Words) -> View:
    """In place of the record, which then lacks this game."""
    return replace(end, lines=explain(NOT_SAVED, say))


def wins(record: Record, say: Words) -> str:
    """Nothing after a first game, where the headline says it all."""
    if record.played < 2:
        return ""
    return say.counted(
        "{n} win out of {games}", "{n} wins out of {games}", record.won, games=record.played
    )


def notice_view(headline: str, detail: str) -> View:
    return View("notice", headline=headline, lines=(detail,), hints={Button.OK: ""})


def goodbye_view(say: Words, is_saved: bool = True) -> View:
    headline = say("Goodbye!") if is_saved else explain(NOT_SAVED, say)[0]
    return View("goodbye", headline=headline, lines=(say("Unplug in 20 seconds"),))


def broken_view(say: Words) -> View:
    hints = {Button.UNDO: "", Button.MENU: ""}
    return View("broken", headline=say("Oops!"), lines=(say("Run: umpi report"),), hints=hints)
