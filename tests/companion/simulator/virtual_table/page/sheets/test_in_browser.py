"""Ink It's sheets, lists and UNDO in a player's hands."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser import DESKTOP, PHONE
from tests.companion.simulator.virtual_table.page.gestures import (
    drag,
    lying,
    slide_finger,
    spot,
)
from tests.fakes.waiting import wait_until
from tests.served import PATIENCE_S, Phone

pytestmark = pytest.mark.browser


def test_no_slip_of_the_hand_costs_a_sheet_or_the_game(visit, table):
    visitor = visit(**DESKTOP)
    page, sheets = visitor.page, visitor.page.locator(".sheet")

    def holds(*counts):
        def impressions():
            return [sheet["impressions"] for sheet in Phone(table.port).state["table"]["sheets"]]

        wait_until(lambda: impressions() == list(counts), PATIENCE_S)

    with page.expect_response("**/table/players"):
        page.get_by_label("Lay the table for").select_option("5")
    visitor.sees("start", "5 players")
    visitor.press("ok", "drawing")
    word = page.locator(".word").inner_text()
    page.mouse.click(*spot(page.locator(".sheet .rim").nth(1)))
    expect(page.locator("#toast")).to_have_text("That is another player’s sheet.")
    visitor.button("Let the others stamp").click()
    holds(0, 5, 5, 5)
    expect(sheets.first).to_be_focused()  # the button is spent

    page.keyboard.press("Space")
    expect(sheets.first).to_have_accessible_name(re.compile("1 impression"))
    page.keyboard.press("u")
    expect(sheets.first).to_have_accessible_name(re.compile("0 impressions"))
    page.keyboard.press("u")
    holds(0, 0, 0, 0)
    visitor.button("Let the others stamp").click()
    holds(0, 5, 5, 5)
    visitor.press("ok", "review")
    visitor.press("undo", "drawing")
    for leave in (page.locator("[data-button=undo]"), visitor.button("Leave the game")):
        with visitor.asked("will be lost", agrees=False):
            leave.click()

    sheets.first.press("Space")
    holds(1, 5, 5, 5)
    while not visitor.button("New sheet").evaluate("it => it === document.activeElement"):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    holds(0, 5, 5, 5)
    assert page.locator(".word").inner_text() == word
    page.keyboard.press("u")
    holds(1, 5, 5, 5)


def test_undo_waits_for_an_edit_that_is_on_its_way(visit, table):
    visitor = visit(**DESKTOP)
    page, held = visitor.page, []
    visitor.play("Play Ink It!")
    visitor.sees("drawing")
    page.route("**/table/edit", lambda route: held.append(route), times=1)
    page.locator(".takes-stamps").press("Space")
    page.keyboard.press("u")
    page.wait_for_timeout(300)
    with page.expect_response(lambda answer: answer.request.post_data == '{"do":"undo"}'):
        held[0].continue_()
    state = Phone(table.port).state
    assert (state["view"]["name"], state["table"]["sheets"][0]["impressions"]) == ("drawing", 0)


def test_keys_in_a_list_spare_the_other_choices_and_press_the_buttons(visit, table):
    visitor = visit(**DESKTOP)
    page = visitor.page
    page.get_by_label("Lay the table for").press("o")
    visitor.sees("drawing")
    ink = page.get_by_label("Ink", exact=True)
    ink.select_option("red")
    page.locator(".sheet").first.press("Space")
    visitor.button("Let the others stamp").click()
    visitor.sees("drawing", "Sheets 3/3")
    ink.press("o")
    visitor.sees("pairing")
    assert ink.input_value() == "red"  # and not "Own ink", which O would jump to

    first, second = page.locator(".pairs select").all()
    first.press("ArrowDown")
    chosen = [first.input_value()]
    for key in ("ArrowDown", "ArrowUp", "End", "Home", "ArrowDown"):
        second.press(key)
    chosen.append(second.input_value())
    assert len({"", *chosen}) == 3
    expect(second.locator("option:disabled")).to_contain_text("(sheet 2)")
    second.press("o")
    visitor.sees("reveal")
    assert [sheet["guess"] for sheet in lying(table)] == [None, *chosen]


def test_a_reload_and_the_next_turn_keep_the_seat_and_the_tools(visit):
    visitor = visit(**DESKTOP)
    page = visitor.page
    visitor.play("Play Ink It!")
    visitor.button("Square stamp").click()
    page.get_by_label("Ink", exact=True).select_option("green")
    page.locator(".takes-stamps").press("Space")
    expect(page.locator(".seen .called")).to_have_count(1)
    for name in ("Sheet 3", "Zoom"):  # away from the called sheet
        visitor.button(name).click()
    page.get_by_role("switch", name="Drag it").check()
    page.get_by_role("switch", name="What Umpi saw").uncheck()
    page.reload()
    for name in ("Sheet 3", "Zoom", "Square stamp"):
        expect(visitor.button(name)).to_have_attribute("aria-pressed", "true")
    expect(page.get_by_label("Ink", exact=True)).to_have_value("green")
    expect(page.get_by_role("switch", name="Drag it")).to_be_checked()
    expect(page.locator(".seen")).to_be_hidden()

    visitor.press("no", "drawing")
    for screen in ("review", "pairing", "reveal", "drawing"):
        visitor.press("ok", screen)
    expect(visitor.button("Sheet 3")).to_have_attribute("aria-pressed", "true")
    with visitor.asked("will be lost"):
        visitor.button("Leave the game").click()
    visitor.play("Play Ink It!")
    expect(visitor.button("Sheet 1")).to_have_attribute("aria-pressed", "true")


def test_old_sheets_are_left_moved_lifted_and_copied(visit, table):
    visitor = visit(**DESKTOP)
    page, old = visitor.page, visitor.page.locator(".sheet.is-old")
    visitor.play("Play Ink It!")
    page.get_by_role("switch", name="Leave old sheets").check()
    page.locator(".takes-stamps").press("Space")
    visitor.button("Let the others stamp").click()
    visitor.sees("drawing", "Sheets 3/3")
    for screen in ("pairing", "reveal", "drawing"):
        visitor.press("ok", screen)
    expect(old).to_have_count(3)
    before = lying(table, "old_sheets")[0]

    mine = page.get_by_role("application", name="Sheet 1 of turn 1")
    with page.expect_response("**/table/edit"):
        drag(page, spot(mine), spot(mine, 0.2, 0.5))
    page.get_by_role("switch", name="Move sheets").check()
    for key in ("r", "ArrowUp", "l"):
        mine.press(key)
    expect(old).to_have_count(2)
    page.keyboard.press("Space")
    expect(old).to_have_count(3)
    after = lying(table, "old_sheets")[-1]
    assert (after["id"], after["ink"]) == (before["id"], before["ink"])
    assert np.subtract(after["pose"], before["pose"]) == pytest.approx([-32, -5, 15], abs=3)

    visitor.button("Lift all").click()
    expect(page.locator(".sheet")).to_have_count(0)
    visitor.button("Put all back").click()
    expect(page.locator(".sheet")).to_have_count(6)
    assert lying(table, "old_sheets")[-1] == after

    visitor.button("Sheet 1 of turn 1").click()
    visitor.button("Copy onto my sheet").click()
    page.get_by_role("switch", name="Move sheets").uncheck()
    expect(page.locator(".takes-stamps")).to_have_accessible_name(re.compile("1 impression"))


def test_a_finger_moves_a_sheet_and_drags_it_off_the_table_on_a_french_phone(visit, table):
    visitor = visit(locale="fr-FR", **PHONE)
    page = visitor.page
    visitor.play("Jouer à Ink It!")
    page.get_by_role("switch", name="Déplacer les feuilles").tap()
    mine, board = page.get_by_role("application", name="Feuille 1."), page.locator(".board")
    board.scroll_into_view_if_needed()  # now, so that it does not scroll between two spots
    with page.expect_response("**/table/edit"):
        slide_finger(page, spot(mine, 0.5, 0.45), spot(board, 0.5, 0.2))
    assert lying(table)[0]["pose"][:2] == pytest.approx([0, -122], abs=10)
    assert (visitor.small_targets(), visitor.fits_its_window()) == ([], True)

    slide_finger(page, spot(mine), spot(board, 0.5, 1.1))
    expect(mine).to_have_count(0)
    page.get_by_role("switch", name="Déplacer les feuilles").tap()
    visitor.button("Reposer cette feuille").tap()
    page.locator(".takes-stamps").tap()
    expect(page.locator(".takes-stamps")).to_have_accessible_name(re.compile("1 empreinte"))
