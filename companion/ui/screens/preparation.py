"""The screens of the first start and of aiming."""

from companion.engine.view import View
from companion.engine.words import LANGUAGE_NAMES, Words
from companion.ui.oled.figures import live_picture
from companion.ui.screens.troubles import explain
from firmware.buttons import Button
from vision.types import Picture


def language_view(say: Words) -> View:
    return View(
        "language",
        "Language / Langue",
        items=tuple(LANGUAGE_NAMES.values()),
        selected=list(LANGUAGE_NAMES).index(say.language),
        hints={Button.OK: say("pick"), Button.MENU: "↓"},
        repeats=(Button.MENU,),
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


def aim_view(preview: Picture | None, trouble: str | None, seen: str, say: Words) -> View:
    seen = seen or say("Whole table in view?")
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
