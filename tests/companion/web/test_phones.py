import cv2
import numpy as np
import pytest

from companion.engine.words import words_for
from companion.storage.errors import NewerDataError
from companion.ui.oled.drawing import draw
from companion.ui.screens import pairing
from companion.web import guesses
from companion.web import phones as limits
from companion.web.appliance import own_address
from companion.web.code_screens import CODE_LIFE_S
from companion.web.menus import PhoneMenus
from companion.web.phones import Phones
from companion.web.refusal import RefusalError
from companion.web.site import Site
from firmware.buttons import Button
from tests.fakes.clock import FakeClock
from tests.served import Phone, real_table


def refusal(phones, guess, address="phone"):
    with pytest.raises(RefusalError) as caught:
        phones.pair(guess, address)
    return caught.value.reason


@pytest.mark.parametrize("gap", ["", " ", "\N{NO-BREAK SPACE}", "-"])
def test_a_code_pairs_however_it_is_spaced(paths, gap):
    phones = Phones(paths.phones)
    code = phones.offer_code()
    assert phones.knows(phones.pair(f" {code[:3]}{gap}{code[3:]}\n", "phone"))


@pytest.mark.parametrize("guess", ["", "None", "é\ud800"])
def test_nothing_pairs_while_no_code_is_shown(paths, guess):
    assert refusal(Phones(paths.phones), guess) == "wrong-code"


def test_a_guesser_is_shut_out_for_a_minute_and_others_are_not(paths):
    clock = FakeClock()
    phones = Phones(paths.phones, clock)
    code = phones.offer_code()
    assert {refusal(phones, "wrong") for _ in range(guesses.MAX_GUESSES_EACH)} == {"wrong-code"}
    assert refusal(phones, code) == "many-guesses"
    assert phones.pair(code, "neighbour")
    clock.advance(guesses.GUESSES_WINDOW_S)
    assert phones.pair(code, "phone")


def test_changing_address_buys_few_guesses(paths):
    phones = Phones(paths.phones, FakeClock())
    reasons = [refusal(phones, "wrong", address) for address in map(str, range(100))]
    assert reasons.count("wrong-code") == guesses.MAX_GUESSES_IN_ALL


def test_the_oldest_phone_makes_room(paths):
    phones = Phones(paths.phones)
    code = phones.offer_code()
    tokens = [phones.pair(code, "phone") for _ in range(limits.MAX_PHONES + 1)]
    assert [token for token in tokens if not phones.knows(token)] == tokens[:1]


def test_a_phone_that_could_not_be_saved_is_written_at_the_end(tmp_path):
    path = tmp_path / "not yet" / "phones.json"
    phones = Phones(path)
    token = phones.pair(phones.offer_code(), "phone")
    phones.save()
    path.parent.mkdir()
    phones.close()
    assert Phones(path).knows(token)


@pytest.mark.parametrize("content", ["", "[" * 9999, '{"version": 1, "phones": "all"}'])
def test_a_damaged_list_is_set_aside(paths, content):
    paths.phones.write_text(content)
    assert Phones(paths.phones).count == 0
    assert (paths.folder / "phones.json.damaged-1").read_text() == content


def test_a_newer_list_is_left_alone_and_the_game_goes_on_without_the_page(paths):
    paths.phones.write_text('{"version": 2}')
    with pytest.raises(NewerDataError):
        Phones(paths.phones)
    with real_table(paths) as table:
        assert table.port == 0
        assert table.show_code() == "No page"
    assert paths.phones.read_text() == '{"version": 2}'


def test_a_phone_stays_paired_over_a_restart_until_all_are_forgotten(paths):
    with real_table(paths) as table:
        phone = table.paired_phone()
    assert paths.phones.stat().st_mode & 0o777 == 0o600
    assert phone.headers["Cookie"].partition("=")[2] not in paths.phones.read_text()
    with real_table(paths) as table:
        phone.port = table.port
        assert phone.state["view"]["name"] == "start"
        table.pick("Options", "Forget the phones")
        table.press(Button.OK)
        assert phone.get("/api/state").refusal == (401, "unpaired")
    assert not paths.phones.exists()


def test_the_code_works_only_while_it_is_shown_and_no_page_repeats_it(table, phone):
    code = table.show_code()
    for _ in ("the QR code", "the address"):
        assert table.view.headline == code
        view = phone.state["view"]
        assert [view[part] for part in ("name", "headline", "lines")] == ["pairing-code", "", []]
        table.press(Button.MENU)
    cookie = Phone(table.port).pair(code).headers["Set-Cookie"]
    assert {"HttpOnly", "SameSite=Strict"} <= set(cookie.split("; "))
    table.press(Button.NO)
    assert Phone(table.port).pair(code).refusal == (403, "wrong-code")


def test_a_code_left_on_the_screen_runs_out(paths, start_app):
    game, phones = start_app(), Phones(paths.phones)
    PhoneMenus(Site(paths, phones), phones, lambda: "192.168.1.2", 8080).options(game.loop.app)[
        0
    ].pick()
    game.wait(1)
    code = game.shown.view.headline
    assert phones.pair(code, "early")
    game.wait(CODE_LIFE_S)
    assert game.shown.view.name == "start"
    assert refusal(phones, code) == "wrong-code"


def test_with_no_network_the_screen_says_so(paths, start_app, monkeypatch):
    monkeypatch.setattr("socket.if_nameindex", lambda: [(1, "lo"), (2, "wlan-is-down")])
    game = start_app()
    phones = Phones(paths.phones)
    PhoneMenus(Site(paths, phones), phones, own_address, 8080).options(game.loop.app)[0].pick()
    game.wait(1)
    assert game.shown.view.headline == "No network"


@pytest.mark.parametrize("address", ["10.0.0.2:8080", "192.168.100.200:65535"])
def test_the_oled_holds_a_qr_code_that_can_be_read(address):
    view = pairing.qr_view(pairing.qr_code(address, "012345"), "012345", 0, words_for("en"))
    oled = np.kron(np.asarray(draw(view).convert("L")), np.ones((6, 6), np.uint8))
    text, *_ = cv2.QRCodeDetector().detectAndDecode(np.pad(oled, 30))
    assert text == f"http://{address}/012345"
