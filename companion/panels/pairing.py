"""The options' lines about phones. A code works only while it is on the screen."""

from collections.abc import Callable
from functools import partial

from companion.desk import Desk
from companion.panels.brief import Question
from companion.panels.panel import Item, Panel
from companion.screens import pairing
from companion.screens.view import View
from companion.web.phones import Phones
from firmware.buttons import Button

CODE_LIFE_S = 3 * 60


def phone_items(
    desk: Desk, phones: Phones, own_address: Callable[[], str | None], port: int
) -> list[Item]:
    def pair() -> None:
        if address := own_address():
            desk.open(PairingPanel(desk, phones, f"{address}:{port}"))
        else:
            desk.open(Question(desk, pairing.no_network_view))

    def forget() -> None:
        phones.forget_all()
        desk.on_disk(lambda _: phones.save())

    question = Question(desk, partial(pairing.forget_view, phones.count), forget)
    forgetting = [Item(desk.say("Forget the phones"), partial(desk.open, question))]
    return [Item(desk.say("Pair a phone"), pair), *(forgetting if phones.count else [])]


def no_page_items(desk: Desk) -> list[Item]:
    return [Item(desk.say("Pair a phone"), lambda: desk.open(Question(desk, pairing.no_page_view)))]


class PairingPanel(Panel):
    """Any number of phones can use its code. MENU shows the address, for typing."""

    lets_camera_through = True

    def __init__(self, desk: Desk, phones: Phones, address: str) -> None:
        self._desk = desk
        self._phones = phones
        self._address = address
        self._code = phones.offer_code()
        self._qr = pairing.qr_code(address, self._code)
        self._shows_address = False
        self._closes_at = desk.clock() + CODE_LIFE_S

    def view(self) -> View:
        if self._shows_address:
            return pairing.address_view(self._address, self._code, self._desk.say)
        return pairing.qr_view(self._qr, self._code, self._phones.paired_by_code, self._desk.say)

    def press(self, button: Button) -> None:
        if button is Button.MENU:
            self._shows_address = not self._shows_address
        else:
            self._close()

    def tick(self, is_on_top: bool) -> None:
        if not is_on_top or self._desk.clock() > self._closes_at:
            self._close()

    def _close(self) -> None:
        self._phones.withdraw_code()
        self._desk.close(self)
