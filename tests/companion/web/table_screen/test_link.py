"""The table screen's link: it cannot press, outlive its group, or see a secret."""

import json

import pytest

from companion.simulator.stepped import SteppedApp
from companion.ui.access import Right
from companion.web.guard import right_of
from companion.web.guesses import GUESSES_WINDOW_S, MAX_GUESSES_EACH, MAX_GUESSES_IN_ALL
from companion.web.page import Page
from companion.web.refusal import RefusalError
from companion.web.screen_link import ScreenLink
from companion.web.site import Site
from firmware.buttons import Button
from tests.served import Phone, real_table
from tests.table_screen import link_of

OK, NO, UNDO, MENU = Button


@pytest.fixture
def screen(table):
    return Phone(table.port)


def lose(table):
    table.loop.ask(lambda app: app.change_settings({"refereeing": "score"})).result()
    while table.view.name != "end":
        if table.view.name == "countdown":
            table.sees("reveal")
        table.press(NO if table.view.name == "reveal" and table.view.numeral != "3" else OK)


def test_every_menu_gives_the_groups_one_link_even_under_the_lock(table, screen, monkeypatch):
    monkeypatch.setattr("companion.ui.controls.dialogs.COUNTDOWN_S", 0.1)
    table.loop.ask(lambda app: app.change_settings({"lock_code": 41223})).result()
    link = link_of(table)
    table.press(OK)
    assert link_of(table) == link
    lose(table)
    assert link_of(table) == link
    assert screen.get(f"{link}/state").json["view"]["name"] == "end"
    table.press(NO)
    for rest in ("/state", "/album", "/album/1.jpg", "/evidence.jpg", "/events"):
        assert screen.get(link + rest).refusal == (404, "screen-link")
    table.press(NO)
    newcomers = link_of(table)
    assert newcomers != link
    assert screen.get(f"{newcomers}/album").refusal == (403, "locked")


def test_no_route_under_the_link_can_change_the_game(paths):
    page = Page(SteppedApp(paths, None).loop, Site(paths, None))
    routes = [each for each in page.app.router.routes() if "{screen}" in each.resource.canonical]
    looking = {Right.ENTER, Right.FOLLOW, Right.WATCH, Right.SEE_RECAP}
    assert {right_of(each) for each in routes} == {*looking, Right.CAPTION}


def test_it_is_told_no_code_no_setting_and_not_the_owners_options(table, screen):
    settings = {"player_names": ["Zoé"]}
    table.loop.ask(lambda app: app.change_settings(settings)).result()
    link = link_of(table)
    code = "".join(table.show_code().split())
    states = [screen.get(f"{link}/state").json]
    table.press(OK)
    table.pick("Show on a screen")
    table.press(MENU)
    states.append(screen.get(f"{link}/state").json)
    assert [state["view"]["name"] for state in states] == ["pairing-code", "screen-link"]
    told = "".join(json.dumps(states, ensure_ascii=False).split())
    assert [secret for secret in (code, link[1:], "Zoé") if secret in told] == []
    press = {"button": "ok", "screen": states[-1]["screen"]}
    assert screen.post("/api/press", press).refusal == (401, "unpaired")

    table.press(OK)
    table.loop.ask(lambda app: app.change_settings({"lock_code": 11111})).result()
    table.pick("Options", "Unlock")
    table.press(*[OK] * 5)
    assert screen.get(f"{link}/state").json["view"]["name"] == "options-in-use"


def test_a_paired_phone_opens_it_and_it_outlasts_a_restart(paths):
    with real_table(paths) as table:
        assert Phone(table.port).get("/screen").status == 401
        link = table.paired_phone().get("/screen").headers["Location"]
        assert link == link_of(table)
    with real_table(paths) as table:
        assert Phone(table.port).get(f"{link}/state").status == 200


def test_guesses_are_limited_and_shut_out_no_screen_that_is_open(tmp_path):
    now = 0.0
    link = ScreenLink(tmp_path / "screen.json", lambda: now)
    code = link.code_for("ours")

    def refusal(guess, address):
        with pytest.raises(RefusalError) as refused:
            link.group_of(guess, address)
        return refused.value.reason

    assert link.group_of(code, "television") == "ours"
    assert {refusal("x", "guesser") for _ in range(MAX_GUESSES_EACH)} == {"screen-link"}
    assert refusal(code, "guesser") == "many-guesses"
    for address in range(MAX_GUESSES_IN_ALL):
        refusal("x", str(address))
    assert refusal(code, "tablet") == "many-guesses"
    assert link.group_of(code, "television") == "ours"
    now += GUESSES_WINDOW_S
    assert link.group_of(code, "tablet") == "ours"
