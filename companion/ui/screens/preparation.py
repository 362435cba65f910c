"""The screens of the first start, of aiming and of teaching the stamps."""

from companion.engine.view import View
from companion.engine.words import LANGUAGE_NAMES, Words
from companion.ui.oled.figures import live_picture
from companion.ui.screens.common import notice_view
from companion.ui.screens.troubles import explain
from firmware.buttons import Button
from vision.sheets.results import Ink, Stamp
from vision.types import Picture


def language_view(say: Words) -> View:
    return View(
        "language",
        "Language / Langue",
        items=tuple(LANGUAGE_NAMES.values()),
        selected=list(LANGUAGE_NAMES).index(say.language),
        hints={Button.OK: say("pick"), Button.MENU: "↓"},
    )


def screen_view(driver: str, camera_trouble: str | None, say: Words) -> View:
    camera = explain(camera_trouble, say)[0] if camera_trouble else say("Camera found")
    return View(
        "self-test",
        headline=say("Whole border?"),
        lines=(driver.upper(), camera),
        hints={Button.OK: say("yes"), Button.MENU: say("other")},
        has_border=True,
    )


def buttons_view(pressed: tuple[Button, ...], say: Words) -> View:
    """`pressed` ends with the latest."""
    if not pressed:
        return View("buttons", headline=say("Press each button"))
    return View(
        "buttons",
        say("Press each button"),
        headline=pressed[-1].name,
        lines=(f"{len(pressed)}/{len(Button)}",),
        hints={Button.OK: say("done")} if Button.OK in pressed else {},
    )


def aim_view(preview: Picture | None, trouble: str | None, sheets: int, say: Words) -> View:
    seen = say.counted("{n} sheet", "{n} sheets", sheets) if sheets else say("Whole table in view?")
    return View(
        "aim",
        say("Aim"),
        lines=(explain(trouble, say)[0] if trouble else seen,),
        figure=None if preview is None else live_picture(preview),
        hints={Button.OK: say("done")},
    )


def blind_aim_view(trouble: str | None, say: Words) -> View:
    advice = explain(trouble, say) if trouble else (say("To see it, learn the pieces again"),)
    lines = (say("No picture in a round"), *advice)
    return View("aim", say("Aim"), lines=lines, hints={Button.OK: say("done")})


def empty_table_view(say: Words) -> View:
    hints = {Button.OK: say("done"), Button.NO: say("skip")}
    return View("empty-table", say("Set-up"), headline=say("Clear the table"), hints=hints)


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


def drifted_ink_view(ink: Ink, may_teach: bool, say: Words) -> View:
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
