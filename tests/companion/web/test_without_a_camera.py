"""A whole game from a phone's photos, and the link that shows it afterwards."""

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from companion.examples import example
from companion.games.ink_it.kit_file import save_kit
from companion.ui import cutouts
from companion.web.guest_links import LINK_LIFE_MINUTES, MAX_LINKS, GuestLinks
from companion.web.refusal import RefusalError
from firmware.buttons import Button
from tests.browser import PHONE, chromium, visiting
from tests.fakes.waiting import wait_until
from tests.served import PATIENCE_S, Phone, real_table
from vision.sheets.learning import learn_kit

OK, NO, UNDO, MENU = Button
TURNS = [  # the photo, how it is turned and scaled, and its counts
    ("ink-turn-1-redone", 0, 1.0, "345"),
    ("ink-turn-2", 180, 0.85, "234"),
    ("ink-turn-3", 12, 0.9, "234"),
    ("ink-turn-4", -20, 0.8, "222"),
    ("ink-turn-5", 165, 0.95, "111"),
]


@pytest.fixture(autouse=True)
def _short_countdown(monkeypatch):
    monkeypatch.setattr("companion.ui.controls.dialogs.COUNTDOWN_S", 0)


def photo(name, degrees=0, scale=1):
    picture = example(name)
    height, width, _ = picture.shape
    framing = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, scale)
    return cutouts.jpeg(
        cv2.warpAffine(picture, framing, (width, height), borderMode=cv2.BORDER_REPLICATE)
    )


def end_turn(table):
    for screen in ("pairing", "reveal"):
        table.press(OK)
        table.sees(screen)
    table.press(OK)


def scan(table):
    """The path that the OLED's QR code holds."""
    table.pick("Your pictures")
    qr = table.view.figure
    dots = np.frombuffer(qr.pixels, np.uint8).reshape(qr.height, qr.width)
    seen = cv2.resize(np.pad(dots, 8, constant_values=255), None, None, 4, 4, cv2.INTER_NEAREST)
    link = cv2.QRCodeDetector().detectAndDecode(seen)[0]
    assert link.startswith(table.address)
    table.press(OK)
    return link[len(table.address) :]


def test_a_whole_game_from_photos_framed_anyhow_with_a_restart_and_a_guests_link(paths):
    save_kit(paths.kit, learn_kit(example("ink-stamps")))

    def send(name, degrees, scale, counts):
        assert phone.post("/api/photo", photo(name, degrees, scale)).json == {"things": 3}
        if name == "ink-turn-3":
            table.sees("call-over-limit")
            table.press(NO)
        wait_until(lambda: sorted(table.view.lines[-1].split()[1:]) == [*counts], PATIENCE_S)
        assert table.view.lines[-2] == "Sheets 3/3"

    with real_table(paths) as table:
        phone = table.paired_phone()
        table.press(OK)
        send(*TURNS[0])
    with real_table(paths) as table:
        phone.port = table.port
        assert (table.view.name, phone.state["takes_photo"]) == ("resume", False)
        table.press(OK)
        assert phone.state["takes_photo"]
        end_turn(table)
        for turn in TURNS[1:]:
            send(*turn)
            end_turn(table)
        assert (table.view.headline, table.view.lines) == ("You won!", ("MENU: your pictures",))

        guest, link = Phone(table.port), scan(table)
        rounds = guest.get(f"{link}/recap").json["rounds"]
        assert rounds == [{"lives_lost": 0, "has_picture": True}] * 5
        assert guest.get(f"{link}/recap/1.jpg").status == 200
        for path in ("/api/state", "/api/games", f"/api/games/{phone.state['game']['id']}"):
            assert guest.get(path).refusal == (401, "unpaired")
        assert guest.get(f"/R{'A' * 13}/recap").refusal == (404, "link")
        table.press(UNDO)
        assert guest.get(f"{link}/recap/1.jpg").refusal == (409, "in-play")


@pytest.mark.browser
def test_a_guests_phone_shows_the_recap_and_nothing_else(table, phone):
    table.press(OK)
    phone.post("/api/photo", photo("ink-turn-2"))
    for _ in range(5):
        end_turn(table)
    with chromium() as browser, visiting(browser, table.address + scan(table), **PHONE) as guest:
        expect(guest.page.locator(".recap img")).to_have_attribute("alt", "Ink It! Won, 0 errors")
        expect(guest.page.get_by_role("link")).to_have_text(["Save the picture"])
        guest.page.goto(f"{table.address}/R{'A' * 13}")
        expect(guest.page.get_by_text("This link has run out")).to_be_visible()


def test_a_link_runs_out_with_time_or_behind_many_newer_ones():
    now = 0
    links = GuestLinks(lambda: now)
    tokens = [links.make(str(game)).removeprefix("R") for game in range(MAX_LINKS + 1)]
    assert links.game_of(tokens[1]) == "1"
    with pytest.raises(RefusalError):
        links.game_of(tokens[0])
    now = 60 * LINK_LIFE_MINUTES
    with pytest.raises(RefusalError):
        links.game_of(tokens[-1])
