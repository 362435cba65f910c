"""The screens that pair a phone, link a table screen, or give a phone the game's pictures."""

import re

import segno
from PIL import Image, ImageOps

from companion.engine.view import Bitmap, View
from companion.engine.words import Words
from companion.ui.screens.common import notice_view
from firmware.buttons import Button
from firmware.display.base import HEIGHT

# No page may repeat these views. Each is told of under the other name, without its words.
SECRET_VIEWS = {
    "pairing-qr": "pairing-code",
    "pairing-address": "pairing-code",
    "screen-qr": "screen-link",
    "screen-address": "screen-link",
    "wifi-qr": "wifi-code",
    "wifi-name": "wifi-code",
}
_MODULE_PX = 2


def qr_code(address: str, path: str) -> Bitmap:
    """Any IPv4 address and 14 capitals or digits fit 25 modules, which leaves a lit margin.

    Some phones open only a lower-case "http", so that is a segment of its own.
    """
    return _qr_code(["http", f"://{address}/{path}"])


def wifi_qr_code(name: str, password: str) -> Bitmap | None:
    """The package's name and password just fit. An owner's longer ones have to be typed."""
    name, password = (re.sub(r'([\\;,:"])', r"\\\1", each) for each in (name, password))
    try:
        return _qr_code(["WIFI:T:WPA", f";S:{name};P:", password, ";;"])
    except segno.DataOverflowError:
        return None


def _qr_code(segments: list[str]) -> Bitmap:
    symbol = segno.make_qr(segments, version=2)  # type: ignore[arg-type]
    side = len(symbol.matrix)
    dark = Image.frombytes("L", (side, side), b"".join(symbol.matrix))
    lit = dark.point([255] + [0] * 255).resize((side * _MODULE_PX,) * 2, Image.Resampling.NEAREST)
    framed = ImageOps.expand(lit, (HEIGHT - lit.height) // 2, fill=255)
    return Bitmap(framed.width, framed.height, framed.tobytes())


def qr_view(qr: Bitmap, code: str, paired: int, say: Words) -> View:
    status = say.counted("{n} paired", "{n} paired", paired) if paired else say("Scan me")
    return View(
        "pairing-qr",
        headline=_spaced(code),
        lines=(status, say("MENU: URL")),
        figure=qr,
        hints={Button.OK: say("done")},
    )


def pictures_view(qr: Bitmap, minutes: int, say: Words) -> View:
    lines = (say("Scan me: your pictures"), say("for {n} min", n=minutes))
    return View("pictures-qr", lines=lines, figure=qr, hints={Button.OK: say("done")})


def address_view(address: str, code: str, say: Words) -> View:
    hints = {Button.OK: say("done"), Button.MENU: "QR"}
    return View("pairing-address", address, headline=_spaced(code), hints=hints)


def screen_qr_view(qr: Bitmap, say: Words) -> View:
    lines = (say("Scan me on a tablet"), say("MENU: URL"))
    return View("screen-qr", lines=lines, figure=qr, hints={Button.OK: say("done")})


def screen_address_view(address: str, code: str, say: Words) -> View:
    hints = {Button.OK: say("done"), Button.MENU: "QR"}
    return View(
        "screen-address", say("Type this address"), lines=(address, f"/{code}"), hints=hints
    )


def wifi_qr_view(qr: Bitmap, say: Words) -> View:
    lines = (say("Scan to join Wi-Fi"), say("MENU: text"))
    return View("wifi-qr", lines=lines, figure=qr, hints={Button.OK: say("joined")})


def wifi_name_view(name: str, password: str, say: Words) -> View:
    hints = {Button.OK: say("joined"), Button.MENU: "QR"}
    return View("wifi-name", say("Wi-Fi and password"), lines=(name, password), hints=hints)


def no_network_view(can_make_one: bool, say: Words) -> View:
    advice = say("See Options, Wi-Fi") if can_make_one else say("Umpi needs Wi-Fi")
    return notice_view(say("No network"), advice)


def no_own_wifi_view(say: Words) -> View:
    return notice_view(say("Wi-Fi is off"), say("Run: umpi doctor"))


def no_page_view(say: Words) -> View:
    return notice_view(say("No page"), say("The log says why"))


def forget_view(phones: int, say: Words) -> View:
    headline = say.counted("Forget {n} phone?", "Forget {n} phones?", phones)
    hints = {Button.OK: say("yes"), Button.NO: say("no")}
    return View("forget-phones", headline=headline, hints=hints)


def _spaced(code: str) -> str:
    return f"{code[:3]}\N{NO-BREAK SPACE}{code[3:]}"
