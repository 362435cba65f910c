"""The screens that greet a new group, and teach it."""

from dataclasses import replace

from companion.engine.game import Lesson
from companion.engine.view import View
from companion.engine.words import Words
from companion.ui.oled.typesetting import can_set
from companion.ui.screens import common
from firmware.buttons import Button

_MOST_NAMES = 3  # a line each


def choice_view(name: str, menu: View, say: Words) -> View:
    return replace(menu, name=name, hints={Button.OK: say("pick"), Button.MENU: say("other")})


def played_before_view(game: str, say: Words) -> View:
    hints = {Button.OK: say("yes"), Button.NO: say("teach us")}
    return View("played-before", game, headline=say("Played it before?"), hints=hints)


def names_view(names: tuple[str, ...], say: Words) -> View:
    hints = {Button.OK: say("yes"), Button.NO: say("no")}
    shown = [name if can_set(name) else "…" for name in names]
    lines = tuple(shown) if len(shown) <= _MOST_NAMES else (*shown[: _MOST_NAMES - 1], "…")
    return View("same-names", say("Are these your names?"), lines=lines, hints=hints)


def lesson_view(lesson: Lesson, say: Words) -> View:
    hints = {Button.OK: say("next"), Button.NO: say("skip all")}
    return View(
        "lesson",
        lesson.title,
        lines=(lesson.text,),
        hints=hints,
        spoken=common.sentences(lesson.title, lesson.text),
        lesson=lesson.name,
        has_ruled_title=True,
    )
