"""The screens that show a code: a QR code first, and at MENU the address to type."""

from collections.abc import Callable
from functools import partial

from companion.engine.view import View
from companion.ui.controls.controller import App, Controller
from companion.ui.screens import pairing
from companion.web.phones import Phones
from firmware.buttons import Button
from firmware.hotspot import Hotspot

CODE_LIFE_S = 3 * 60


class CodeScreen(Controller):
    keeps_camera_beneath = True

    def __init__(
        self,
        app: App,
        qr: Callable[[], View],
        address: Callable[[], View],
        on_closing: Callable[[], None] = lambda: None,
        on_ok: Callable[[], None] = lambda: None,
    ) -> None:
        self._app = app
        self._views = [qr, address]
        self._on_closing = on_closing
        self._on_ok = on_ok
        self._closes_at = app.clock() + CODE_LIFE_S

    def view(self) -> View:
        return self._views[0]()

    def press(self, button: Button) -> None:
        if button is Button.MENU:
            self._views.reverse()
        else:
            self._close()
        if button is Button.OK:
            self._on_ok()

    def tick(self, is_on_top: bool) -> None:
        if not is_on_top or self._app.clock() > self._closes_at:
            self._close()

    def _close(self) -> None:
        self._on_closing()
        self._app.screens.close(self)


def pairing_screen(app: App, phones: Phones, address: str) -> CodeScreen:
    """Any number of phones can use its code, but only while it is on the screen."""
    code = phones.offer_code()
    qr = pairing.qr_code(address, code)
    return CodeScreen(
        app,
        lambda: pairing.qr_view(qr, code, phones.paired_by_code, app.say),
        lambda: pairing.address_view(address, code, app.say),
        phones.withdraw_code,
    )


def joining_screen(app: App, hotspot: Hotspot, then: Callable[[], None]) -> CodeScreen:
    """For Umpi's own Wi-Fi."""
    qr = pairing.wifi_qr_code(hotspot.name, hotspot.password)
    words = partial(pairing.wifi_name_view, hotspot.name, hotspot.password, app.say)
    return CodeScreen(
        app, partial(pairing.wifi_qr_view, qr, app.say) if qr else words, words, on_ok=then
    )


def link_screen(app: App, code: str, address: str) -> CodeScreen:
    """For the table screen."""
    qr = pairing.qr_code(address, code)
    return CodeScreen(
        app,
        lambda: pairing.screen_qr_view(qr, app.say),
        lambda: pairing.screen_address_view(address, code, app.say),
    )
