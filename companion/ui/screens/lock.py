"""The screens of the owner's lock."""

from companion.engine.view import View
from companion.engine.words import Words
from companion.ui.screens.common import notice_view
from firmware.buttons import Button


def code_view(title: str, entered: int, presses: int, say: Words) -> View:
    lines = (say("Any {n} presses", n=presses), say("Wait to cancel"))
    stars = "*" * entered + "-" * (presses - entered)
    return View("lock-code", title, headline=stars, lines=lines, repeats=tuple(Button))


def in_use_view(say: Words) -> View:
    return View("options-in-use", lines=(say("The owner is changing the options"),))


def locked_view(say: Words) -> View:
    return notice_view(say("Locked"), say("Keep the code safe"))


def differ_view(say: Words) -> View:
    return notice_view(say("Not locked"), say("The two codes differ"))


def wrong_view(say: Words) -> View:
    return notice_view(say("Wrong code"), say("Ask the owner"))


def wait_view(say: Words) -> View:
    return notice_view(say("Too many tries"), say("Wait a minute"))
