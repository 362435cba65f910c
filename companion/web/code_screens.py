"""The screens that show a code: a QR code first, and at MENU the address to type."""

from collections.abc import Callable

from companion.engine.view import View
from companion.ui.controls.controller import App, Controller
from companion.ui.screens import pairing
from companion.web.phones import Phones
from firmware.buttons import Button

CODE_LIFE_S = 3 * 60


class CodeScreen(Controller):
    keeps_camera_beneath = True

    def __init__(
        self,
        app: App,
        qr: Callable[[], View],
        address: Callable[[], View],
        on_closing: Callable[[], None] = lambda: None,
    ) -> None:
        self._app = app
        self._views = [qr, address]
        self._on_closing = on_closing
        self._closes_at = app.clock() + CODE_LIFE_S

    def view(self) -> View:
        return self._views[0]()

    def press(self, button: Button) -> None:
        if button is Button.MENU:
            self._views.reverse()
        else:
            self._close()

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


def link_screen(app: App, code: str, address: str) -> CodeScreen:
    """For the table screen."""
    qr = pairing.qr_code(address, code)
    return CodeScreen(
        app,
        lambda: pairing.screen_qr_view(qr, app.say),
        lambda: pairing.screen_address_view(address, code, app.say),
    )
