"""The screens that every game shares."""

from companion.engine.referee import Record
from companion.engine.view import View
from companion.engine.words import Words
from firmware.buttons import Button


def start_view(game: str, summary: str, trouble: str, say: Words) -> View:
    hints = {Button.OK: say("play"), Button.MENU: say("change")}
    return View("start", trouble or "Umpi", headline=game, lines=(summary,), hints=hints)


def resume_view(game: str, say: Words) -> View:
    hints = {Button.OK: say("yes"), Button.NO: say("new game")}
    return View("resume", game, headline=say("Resume?"), hints=hints)


def checking_view(say: Words) -> View:
    return View("checking", headline=say("Checking…"), lines=(say("Hands off the table"),))


def countdown_view(seconds_left: int) -> View:
    return View("countdown", numeral=str(seconds_left))


def end_view(won: bool, score: str, record: str, say: Words) -> View:
    headline = say("You won!") if won else say("Game over")
    hints = {Button.OK: say("play again"), Button.UNDO: ""}
    return View("end", score, headline=headline, lines=(record,), hints=hints)


def wins(record: Record, say: Words) -> str:
    return say("Won {won}/{played}", won=record.won, played=record.played)


def notice_view(headline: str, detail: str) -> View:
    return View("notice", headline=headline, lines=(detail,), hints={Button.OK: ""})


def goodbye_view(say: Words) -> View:
    return View("goodbye", headline=say("Goodbye!"), lines=(say("Unplug in 20 seconds"),))


def broken_view(say: Words) -> View:
    hints = {Button.UNDO: "", Button.MENU: ""}
    return View("broken", headline=say("Oops!"), lines=(say("Run: umpi report"),), hints=hints)
