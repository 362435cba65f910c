"""Whole games on the virtual table, from the pointer through the camera to the recap."""

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from firmware.buttons import Button
from tests.browser import DESKTOP, PHONE
from tests.companion.simulator.virtual_table.page.gestures import drag, slide_finger, spot
from tests.served import Phone

pytestmark = pytest.mark.browser

OLED_ALPHAS = """canvas => [...canvas.getContext("2d").getImageData(0, 0, 128, 64).data]
    .filter((_, place) => place % 4 === 3)"""


def test_a_game_of_ink_it_by_mouse_and_keyboard(visit, table):
    visitor = visit(**DESKTOP)
    page = visitor.page
    visitor.sees("start")
    oled = np.reshape(page.locator(".console canvas").evaluate(OLED_ALPHAS), (64, 128))
    assert np.array_equal(oled > 0, np.asarray(table.loop.shown.image))

    visitor.play("Play Ink It!")
    visitor.sees("drawing", "Turn 1/5")
    paper = page.locator(".takes-stamps .rim")
    for step, stamp in enumerate(["Circle", "Square", "Triangle"] * 2):
        visitor.button(f"{stamp} stamp").click()
        page.mouse.click(*spot(paper, 0.22 + 0.28 * (step % 3), 0.3 + 0.4 * (step // 3)))
    visitor.sees("call-over-limit", "6 > 5")
    visitor.sees_picture(".evidence img")
    expect(page.locator(".seen .called text")).to_have_text("6 !")
    for advice in (".coach", ".evidence"):
        expect(page.locator(advice)).to_be_in_viewport(ratio=1)
    visitor.uphold(then="drawing")
    expect(page.locator(".sheet").first).to_have_accessible_name(
        "Sheet 1 is void. Take a new sheet."
    )
    expect(page.locator(".seen .badge")).to_have_text(["0", "0"])
    visitor.button("New sheet").click()
    expect(page.locator(".is-void")).to_have_count(0)

    page.locator(".takes-stamps").focus()
    for key in ("4", "r", "Space", "1", *["ArrowUp"] * 5, "Enter"):
        page.keyboard.press(key)
    visitor.button("Let the others stamp").click()
    visitor.sees("drawing", "Sheets 3/3", "2 5 5")
    page.keyboard.press("o")
    visitor.sees("pairing")
    choices = page.locator(".pairs select")
    expect(choices.first).to_be_focused()
    word = Phone(table.port).state["table"]["sheets"][2]["word"]
    with page.expect_response("**/table/edit"):
        choices.last.select_option(word)
    visitor.press("ok", "reveal")
    page.reload()
    expect(page.locator(".coach")).to_contain_text("1 error: press NO once")
    visitor.press("no")
    visitor.press("ok", "lone-error")
    visitor.press("ok", "drawing")

    for turn in range(2, 6):
        visitor.sees("drawing", f"Turn {turn}/5")
        page.mouse.click(*spot(paper, 0.15 * turn, 0.5))
        expect(page.locator(".sheet").first).to_have_accessible_name(
            "Sheet 1, 1 impression. Arrows aim, Space stamps."
        )
        visitor.press("ok", "review")  # the other sheets are blank
        visitor.press("ok", "pairing")
        visitor.press("ok", "reveal")
        visitor.press("ok")
    visitor.sees("end", "You won!")
    expect(page.locator(".ending img")).to_have_attribute("alt", "Ink It! Won, 1 error")
    with page.expect_download() as saved:
        page.get_by_role("link", name="Save the picture").click()
    with Image.open(saved.value.path()) as recap:
        assert recap.height > recap.width == 1200  # five rows of sheets

    page.get_by_role("link", name="Games").click()
    visitor.button("Album").click()
    visitor.sees_picture(".history img")
    page.once("dialog", lambda question: question.accept())
    visitor.button("Delete").click()
    expect(page.get_by_text("No game has been played yet.")).to_be_visible()


def test_a_game_of_shape_it_on_a_french_phone(visit):
    visitor = visit(locale="fr-FR", **PHONE)
    page = visitor.page
    visitor.play("Jouer à Shape it")
    visitor.sees("clear-table")
    visitor.press("ok", "lay-circle")
    visitor.button("cœur").tap()
    heart = page.get_by_role("application", name="cœur")
    expect(heart).to_be_visible()
    visitor.press("ok")
    visitor.sees("pieces-learnt", "7 pièces")
    visitor.press("ok")
    visitor.sees("moving", "0/4")

    middle = spot(page.locator(".board"))  # first, since this may scroll
    slide_finger(page, spot(heart), middle)
    visitor.sees("moving", "1/4")
    visitor.button("Retourner").click()
    visitor.sees("call-flipped")
    visitor.sees_picture(".evidence img")
    assert visitor.fits_its_window()
    heart.press("f")
    visitor.sees("moving", "1/4")

    stick = page.get_by_role("application", name="bâton")
    drag(page, spot(stick), spot(heart, 0.5, 0.7))
    visitor.sees("moving", "2/4")
    for key in ("r", "r", "r", "ArrowUp"):
        stick.press(key)
    expect(page.get_by_role("slider", name="Tourner")).to_have_value("45")
    for answer in ("ok", "no", "ok", "ok", "ok", "ok"):
        visitor.press("ok", "guess")
        visitor.press(answer)
    visitor.sees("end")
    expect(page.locator(".ending img")).to_have_attribute("alt", "Shape it Gagnée, 5 cartes")
    assert visitor.fits_its_window()


def test_a_piece_that_is_turned_and_turned_back_is_let_go(visit, table):
    visitor = visit(**DESKTOP)
    page = visitor.page
    visitor.play("Play Shape it")
    visitor.sees("clear-table")
    visitor.press("no", "moving")
    page.locator(".piece").first.focus()
    slider = page.get_by_role("slider", name="Turn")
    page.mouse.move(*spot(slider))
    page.mouse.down()
    for share in (0.8, 0.5):
        page.mouse.move(*spot(slider, share))
    page.mouse.up()
    expect(slider).to_have_value("0")
    Phone(table.port).post("/table/game", {"game": "ink-it", "players": 4})
    visitor.sees("drawing")
    expect(page.locator(".piece")).to_have_count(0)


def test_pieces_must_be_chosen_and_can_leave_the_table_in_sudden_death(visit, table):
    table.pick("Game", "Shape it")
    table.pick("Mode", "Sudden death")
    table.press(Button.OK, Button.OK)
    visitor = visit(**DESKTOP)
    page = visitor.page
    visitor.sees("lay-circle")
    chosen = page.locator(".tray [aria-pressed=true]")
    for left in reversed(range(7)):
        chosen.first.click()
        expect(chosen).to_have_count(left)
    page.locator("[data-button=ok]").click()
    expect(page.locator("#toast")).to_have_text("Choose your pieces first.")
    visitor.button("star").click()
    visitor.press("no", "moving")

    drag(page, spot(page.locator(".piece")), spot(page.locator(".board"), 0.5, -0.05))
    expect(page.locator(".piece")).to_have_count(0)
    visitor.button("Off the table: star. Put it back").click()
    expect(page.locator(".piece")).to_have_count(1)
    visitor.press("ok", "guess")
    expect(page.locator(".coach")).to_contain_text("NO ends the game")


def test_watching_a_game_and_taking_over(visit):
    visitor = visit(**PHONE)
    page = visitor.page
    visitor.button("Watch a game").first.tap()
    visitor.sees("pairing")
    visitor.button("Take over").tap()
    expect(page.get_by_role("heading", name="Sit back")).to_be_hidden()
    with visitor.asked("will be lost"):
        visitor.button("Leave the game").tap()
    visitor.play("Play Ink It!")
    visitor.sees("drawing")
    page.get_by_label("Ink", exact=True).select_option("green")
    page.touchscreen.tap(*spot(page.locator(".sheet .rim").first))
    visitor.sees("call-wrong-ink")
    assert (visitor.small_targets(), visitor.fits_its_window()) == ([], True)
    visitor.press("no", "drawing")
    visitor.button("Sheet 2").tap()
    page.get_by_label("Ink", exact=True).select_option("")
    page.get_by_role("switch", name="Drag it").check()
    second = page.locator(".sheet .rim").nth(1)
    drag(page, spot(second, 0.35, 0.5), spot(second, 0.6, 0.55))
    visitor.sees("call-smear")
    page.get_by_role("switch", name="A hand").check()
    expect(page.locator(".hand")).to_have_css("opacity", "1")
