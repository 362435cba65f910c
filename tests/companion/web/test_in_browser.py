"""The companion on a phone."""

import io
import time
import zipfile
from contextlib import ExitStack
from unittest.mock import patch

import cv2
import pytest
from PIL import ExifTags, Image
from playwright.sync_api import expect

from companion.app.press_guard import GUARD_S
from companion.examples import example
from companion.web.routes import history
from firmware.buttons import Button
from firmware.camera.virtual import VirtualCamera
from tests.browser import PHONE, chromium, visiting
from tests.served import real_table

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser, table):
    """Opens the page on one more paired phone."""

    def visit(prepare=lambda page: None, **device):
        visitor = stack.enter_context(visiting(browser, "about:blank", **PHONE | device))
        prepare(visitor.page)
        visitor.page.goto(f"{table.address}/{''.join(table.show_code().split())}")
        visitor.sees("pairing-code")
        table.press(Button.OK)
        return visitor

    with ExitStack() as stack:
        yield visit


def phone_photo(name):
    """Too large for Umpi as it is, and stored on its side."""
    picture = cv2.resize(example(name)[..., ::-1], None, fx=3, fy=3)
    exif, file = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Orientation] = 6
    Image.fromarray(picture).transpose(Image.Transpose.ROTATE_90).save(file, "JPEG", exif=exif)
    return {"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": file.getvalue()}


def test_a_phone_pairs_by_code_stands_in_for_the_camera_and_is_forgotten(browser, table):
    with visiting(browser, table.address, **PHONE) as visitor:
        page = visitor.page
        for typed in ("12", table.show_code()):
            page.get_by_label("Code on Umpi’s screen").fill(typed)
            visitor.button("Pair").tap()
            if typed == "12":
                expect(page.locator(".trouble")).to_contain_text("not the code")
        visitor.sees("pairing-code")
        visitor.press("ok", "start")

        page.get_by_role("link", name="Set-up").tap()
        page.locator("textarea").fill("<img src=x>\n\n Zoé ")
        visitor.button("Save the names").tap()
        expect(page.locator("#toast")).to_have_text("Saved.")
        expect(page.locator(".status")).to_contain_text("Not taught yet")
        page.locator(".cards [type=file]").set_input_files(phone_photo("ink-stamps"))
        expect(page.locator("#toast")).to_have_text("The stamps are learnt.")
        expect(page.locator(".status")).to_contain_text("knows your stamps")
        with page.expect_download() as report:
            page.get_by_role("link", name="Download the report").tap()
        assert "kit.json" in zipfile.ZipFile(report.value.path()).namelist()
        assert visitor.fits_its_window()

        page.get_by_role("link", name="Play").tap()
        visitor.press("ok")
        visitor.sees("drawing", "Turn 1/5", "<img src=x>")
        page.locator(".stand-in [type=file]").set_input_files(phone_photo("ink-turn-1"))
        visitor.sees("call-over-limit", "6 > 5")
        visitor.sees_picture(".evidence img")
        assert visitor.fits_its_window()
        visitor.press("no")
        visitor.sees("drawing", "Stamps 3 6 4")

        table.pick("Options", "Forget the phones")
        table.press(Button.OK)
        expect(page.get_by_role("heading", name="Pair this phone")).to_be_visible()


def test_a_phone_pairs_by_qr_code_aims_and_finds_umpi_again_after_a_restart(browser, paths):
    camera = VirtualCamera(example("ink-turn-2"))
    with visiting(browser, "about:blank", **PHONE) as visitor:
        page = visitor.page
        with real_table(paths, camera) as table:
            page.goto(f"{table.address}/{''.join(table.show_code().split())}")
            visitor.sees("pairing-code")
            assert page.url == f"{table.address}/"
            visitor.press("ok", "start")
            page.get_by_role("link", name="Set-up").tap()
            visitor.sees_picture(".live")
            visitor.button("Check light, focus and height").tap()
            expect(page.locator(".advice")).to_contain_text("The picture is sharp.")
            visitor.button("Done").tap()
            visitor.sees("start")
            table.press(Button.OK)
            expect(page.locator(".live")).to_be_hidden()
            with visitor.asked("takes over Umpi’s screen", agrees=False):
                visitor.button("Check light, focus and height").tap()
            assert table.view.name == "drawing"
            page.get_by_role("link", name="Play").tap()
        expect(page.locator("#offline")).to_contain_text("cannot be reached")
        with real_table(paths, camera, table.port):
            visitor.sees("resume", "Resume?")
            visitor.press("ok", "drawing")
            visitor.button("Français").tap()
            visitor.sees("drawing", "Tour 1/5")
            expect(page.get_by_role("link", name="Jouer")).to_be_visible()


# The browser's own test of an address: a revoked one loads nothing.
_HELD_PICTURES = """async () => {
  const loads = (src) => Object.assign(new Image(), { src }).decode().then(() => 1, () => 0);
  return (await Promise.all(addresses.map(loads))).reduce((sum, one) => sum + one, 0);
}"""
_NOTE_ADDRESSES = """() => {
  const create = URL.createObjectURL;
  window.addresses = [];
  URL.createObjectURL = (blob) => addresses[addresses.push(create(blob)) - 1];
}"""


def test_the_browser_holds_only_the_recap_that_is_shown(browser, table):
    for _ in range(2):
        table.press(Button.OK)
        table.pick("Back to start screen")
    code = "".join(table.show_code().split())
    with visiting(browser, f"{table.address}/{code}", **PHONE) as visitor:
        page = visitor.page
        page.get_by_role("link", name="Games").tap()
        page.evaluate(_NOTE_ADDRESSES)
        for game in (0, 1, 0):
            visitor.button("Album").nth(game).tap()
            visitor.sees_picture(".history img")
        assert (page.evaluate("addresses.length"), page.evaluate(_HELD_PICTURES)) == (3, 1)
        page.get_by_role("link", name="Play").tap()
        expect(page.locator(".history img")).to_have_count(0)
        assert page.evaluate(_HELD_PICTURES) == 0


def test_names_outlive_a_change_of_language_and_are_refused_with_the_reason(visit, paths):
    visitor = visit()
    page, toast = visitor.page, visitor.page.locator("#toast")
    page.get_by_role("link", name="Set-up").tap()
    page.locator("textarea").fill("Zoé\n李明")
    visitor.button("Français").tap()
    visitor.button("Enregistrer les noms").tap()
    expect(toast).to_contain_text("李明")
    tabs = page.locator("nav").bounding_box()
    message, buttons = toast.bounding_box(), page.locator("main").bounding_box()
    assert tabs["y"] + tabs["height"] <= message["y"] <= buttons["y"] - message["height"]

    page.locator("textarea").fill("Zoé")
    paths.settings.write_text(paths.settings.read_text().replace("sound = true", "sound = yes"))
    visitor.button("Enregistrer les noms").tap()
    expect(toast).to_contain_text("sound")
    expect(page.locator("textarea")).to_have_value("Zoé")


def test_menu_rows_are_tapped_and_all_is_large_enough_and_fits_with_large_text(visit, table):
    table.press(Button.OK)
    table.pick("Back to start screen")
    visitor = visit(viewport={"width": 320, "height": 640})
    page = visitor.page
    visitor.sees("start")
    visitor.press("menu", "menu")
    for label in ("Players", "6 players"):
        visitor.button(label).tap()
    visitor.sees("start", "6 players")
    visitor.press("menu", "menu")
    for text_size in ("100%", "200%"):
        page.evaluate("size => document.documentElement.style.fontSize = size", text_size)
        for tab, button in (("Set-up", "Save the names"), ("Games", "Album"), ("Play", "Game")):
            page.get_by_role("link", name=tab).tap()
            expect(visitor.button(button)).to_be_visible()
            assert (visitor.small_targets(), visitor.fits_its_window()) == ([], True)


def test_a_deleted_game_leaves_every_phone_and_their_lists_stay_unfolded(visit, table, monkeypatch):
    monkeypatch.setattr(history, "GAMES_A_PAGE", 2)
    for _ in range(4):
        table.press(Button.OK)
        table.pick("Back to start screen")
    phones = [visit(), visit()]
    for phone in phones:
        phone.page.get_by_role("link", name="Games").tap()
        phone.button("Older games").tap()
        expect(phone.button("Album")).to_have_count(4)
    phones[1].button("Album").first.tap()
    phones[1].sees_picture(".history img")
    with phones[0].asked("Delete this game"):
        phones[0].button("Delete").first.tap()
    for phone in phones:
        expect(phone.button("Album")).to_have_count(3)
        expect(phone.page.locator(".history img")).to_have_count(0)


def test_of_two_phones_that_press_ok_a_moment_apart_only_the_first_counts(visit, table):
    first, second = visit(), visit()
    table.press(Button.OK)
    now = time.monotonic()
    with (
        patch("companion.app.press_guard.GUARD_S", GUARD_S),
        patch.object(table.loop, "_clock", lambda: now),
    ):
        for apart_s in (0.1, 0.3, 0.5):
            first.sees("drawing")
            now += 5
            first.press("ok", "pairing")
            second.sees("pairing")  # so its press names the new screen
            now += apart_s
            with second.page.expect_response("**/api/press") as pressed:
                second.page.locator("[data-button=ok]").tap()
            assert (pressed.value.status, table.view.name) == (409, "pairing")
            table.press(Button.UNDO)
    expect(second.page.locator("#toast")).to_contain_text("that press did not count")


def test_an_older_browser_with_no_websocket_polls(visit, table):
    lacking = "delete window.WebSocket; delete AbortSignal.timeout; delete Array.prototype.at"
    visitor = visit(lambda page: page.add_init_script(lacking))
    visitor.sees("start")
    visitor.press("ok", "drawing")
    expect(visitor.page.locator("#offline")).to_be_empty()


def test_a_websocket_that_passes_nothing_on_gives_way_to_polling(visit, table):
    visitor = visit(lambda page: page.route_web_socket("**/api/events", lambda _: None))
    table.press(Button.OK)
    visitor.sees("drawing")


def test_a_browser_that_cannot_run_the_page_is_told_why(browser, table):
    with visiting(browser, table.address, java_script_enabled=False, **PHONE) as visitor:
        expect(visitor.page.get_by_text("It needs JavaScript")).to_be_visible()
