"""The screens about teaching the stamps."""

from companion.engine.view import View
from companion.engine.words import Words
from companion.ui.screens.common import notice_view
from firmware.buttons import Button
from vision.sheets.learning import LearnFailure
from vision.sheets.results import Ink, Stamp


def explain(trouble: str, say: Words) -> tuple[str, str] | None:
    explanations: dict[str, tuple[str, str]] = {
        LearnFailure.NO_SHEET: (say("No sheet"), say("Lay it in full view")),
        LearnFailure.SEVERAL_SHEETS: (say("Many sheets"), say("Leave only one")),
        LearnFailure.MISSING_STAMP: (say("Too few"), say("Use all four stamps")),
        LearnFailure.EXTRA_STAMP: (say("Too many"), say("Each stamp only once")),
        LearnFailure.NOT_APART: (say("Too close"), say("Stamp them well apart")),
        LearnFailure.WRONG_INK: (say("Wrong ink"), say("Each in its own ink")),
    }
    return explanations.get(trouble)


def teach_view(say: Words) -> View:
    return View(
        "teach",
        say("Teach the stamps"),
        lines=(say("Show one sheet with each stamp once, well apart"),),
        hints={Button.OK: say("done"), Button.NO: say("skip")},
    )


def stamps_learnt_view(say: Words) -> View:
    return notice_view(say("Stamps learnt"), say("Take the sheet away"))


def replaced_ink_view(stamp: Stamp, say: Words) -> View:
    findings = {
        Stamp.CIRCLE: say("The circle is not red"),
        Stamp.SQUARE: say("The square is not blue"),
        Stamp.TRIANGLE: say("The triangle is not green"),
        Stamp.RECTANGLE: say("The rectangle is not yellow"),
    }
    hints = {Button.OK: say("yes"), Button.NO: say("no")}
    return View(
        "replaced-ink", headline=say("A new ink pad?"), lines=(findings[stamp],), hints=hints
    )


def drifted_ink_view(ink: Ink, say: Words, may_teach: bool) -> View:
    titles = {
        Ink.RED: say("Red has changed"),
        Ink.BLUE: say("Blue has changed"),
        Ink.GREEN: say("Green has changed"),
        Ink.YELLOW: say("Yellow has changed"),
    }
    if not may_teach:
        lines = (titles[ink], say("The stamps need teaching again"))
        return View("drifted-ink", lines=lines, hints={Button.OK: ""})
    hints = {Button.OK: say("yes"), Button.NO: say("later")}
    return View("drifted-ink", lines=(titles[ink], say("Teach the stamps again?")), hints=hints)


def keep_stamps_view(say: Words) -> View:
    return View(
        "keep-stamps",
        say("I know your stamps"),
        headline=say("Keep them?"),
        hints={Button.OK: say("yes"), Button.NO: say("no")},
    )
