"""The screen that pairs phones. A code works only while it is on the screen."""

from companion.engine.view import View
from companion.ui.controls.controller import App, Controller
from companion.ui.screens import pairing
from companion.web.phones import Phones
from firmware.buttons import Button

CODE_LIFE_S = 3 * 60


class PairingController(Controller):
    """Any number of phones can use its code. MENU shows the address, for typing."""

    keeps_camera_beneath = True

    def __init__(self, app: App, phones: Phones, address: str) -> None:
        self._app = app
        self._phones = phones
        self._address = address
        self._code = phones.offer_code()
        self._qr = pairing.qr_code(address, self._code)
        self._shows_address = False
        self._closes_at = app.clock() + CODE_LIFE_S

    def view(self) -> View:
        if self._shows_address:
            return pairing.address_view(self._address, self._code, self._app.say)
        return pairing.qr_view(self._qr, self._code, self._phones.paired_by_code, self._app.say)

    def press(self, button: Button) -> None:
        if button is Button.MENU:
            self._shows_address = not self._shows_address
        else:
            self._close()

    def tick(self, is_on_top: bool) -> None:
        if not is_on_top or self._app.clock() > self._closes_at:
            self._close()

    def _close(self) -> None:
        self._phones.withdraw_code()
        self._app.screens.close(self)
