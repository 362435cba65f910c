"""The companion on a phone."""

import io
import zipfile

import cv2
import pytest
from PIL import ExifTags, Image
from playwright.sync_api import expect

from companion.examples import example
from firmware.buttons import Button
from firmware.camera.virtual import VirtualCamera
from tests.browser import PHONE, chromium, visiting
from tests.served import real_table

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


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
        page.locator(".cards [type=file]").set_input_files(phone_photo("ink-stamps"))
        expect(page.locator("#toast")).to_have_text("The stamps are learnt.")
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
        visitor.press("no", "drawing")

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
    table.press(Button.OK)
    table.pick("Abandon the game")
    code = "".join(table.show_code().split())
    with visiting(browser, f"{table.address}/{code}", **PHONE) as visitor:
        page = visitor.page
        page.get_by_role("link", name="Games").tap()
        page.evaluate(_NOTE_ADDRESSES)
        for _ in range(3):
            visitor.button("Recap").tap()
            visitor.sees_picture(".history img")
        assert (page.evaluate("addresses.length"), page.evaluate(_HELD_PICTURES)) == (3, 1)
        page.get_by_role("link", name="Play").tap()
        expect(page.locator(".history img")).to_have_count(0)
        assert page.evaluate(_HELD_PICTURES) == 0
