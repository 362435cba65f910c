"""Strangers share the box: each route asks who is there, and a game belongs to its group."""

import io
import json
import socket
import zipfile

import pytest
from aiohttp import web

from companion.app.appliance import Appliance
from companion.games.catalogue import GAMES
from companion.simulator.stepped import SteppedApp
from companion.storage.settings import SettingError, load_settings
from companion.storage.storage import Storage
from companion.ui.access import BOX, House, PastGame, Right, Role, Viewer, may
from companion.web.guard import right_of
from companion.web.page import Page
from companion.web.phones import Phones
from companion.web.site import Site
from firmware.buttons import Button
from firmware.display.virtual import VirtualDisplay
from tests.fakes.waiting import wait_until
from tests.served import LOOPBACK, Phone, running

OK, NO, UNDO, MENU = Button
CODE = (MENU, OK, NO, NO, UNDO)
PHONE, SCREEN = Viewer(Role.PHONE, "a phone"), Viewer(Role.TABLE_SCREEN, "ours")


def lock(table):
    table.loop.ask(lambda app: app.change_settings({"lock_code": 41223})).result()
    table.press(MENU, NO)


def press(phone, *buttons):
    for button in buttons:
        screen = phone.state["screen"]
        assert phone.post("/api/press", {"button": button, "screen": screen}).status == 200
        wait_until(lambda screen=screen: phone.state["screen"] != screen)


def test_every_route_says_which_right_it_needs_and_few_are_open(paths):
    page = Page(SteppedApp(paths, None).loop, Site(paths, Phones(paths.phones)))
    rights = {route: right_of(route) for route in page.app.router.routes()}
    assert None not in rights.values()
    opened = {route.resource.canonical for route in rights if rights[route] is Right.ENTER}
    assert opened == {
        *("/", "/{code}", "/R{token}", "/{screen}", "/api/pair"),
        *("/static/{path}", "/illustrations/{game}.svg"),
    }


def test_a_route_that_does_not_say_serves_nobody(paths):
    async def forgetful(request):
        return web.json_response({})

    site = Site(paths, phones=None)
    appliance = Appliance(Storage(paths, GAMES), None, VirtualDisplay(), outputs=site.outputs)
    page = Page(appliance.loop, site)
    page.app.add_routes([web.get("/api/new", forgetful)])
    with socket.create_server((LOOPBACK, 0)) as listener, page.served(listener), running(appliance):
        assert Phone(listener.getsockname()[1]).get("/api/new").status == 403


@pytest.mark.parametrize(
    ("viewer", "house", "rights"),
    [
        (Viewer(Role.STRANGER), House("ours", False), "enter"),
        (Viewer(Role.RECAP_LINK, "theirs"), House("ours", False), "enter see_recap"),
        (Viewer(Role.RECAP_LINK, "another"), House("ours", False), "enter"),
        (SCREEN, House("ours", False), "enter follow watch"),
        (SCREEN, House("ours", True, BOX), "enter follow"),
        (SCREEN, House("their group", False), "enter"),
        (PHONE, House("ours", False), "enter see_recap caption follow watch play press manage"),
        (PHONE, House("ours", True), "enter follow watch play press"),
        (PHONE, House("their group", True), "enter see_recap caption follow watch play press"),
        (PHONE, House("ours", True, BOX), "enter follow play"),
        (PHONE, House("ours", True, PHONE), " ".join(Right)),
    ],
)
def test_who_may_do_what(viewer, house, rights):
    game = PastGame("theirs", "their group")
    assert [right for right in Right if may(viewer, right, house, game)] == rights.split()


def test_under_the_lock_a_phone_sees_only_its_own_groups_games(table, phone):
    def play_and_leave():
        table.press(OK)
        game_id = phone.state["game"]["id"]
        table.pick("Back to start screen")
        return game_id

    theirs = play_and_leave()
    table.press(NO, NO)  # the next group
    ours = play_and_leave()
    assert [game["id"] for game in phone.get("/api/games").json["games"]] == [ours, theirs]
    lock(table)
    assert [game["id"] for game in phone.get("/api/games").json["games"]] == [ours]
    assert phone.get(f"/api/games/{ours}").status == 200
    for path in (f"/api/games/{theirs}", f"/api/games/{theirs}/1.jpg"):
        assert phone.get(path).refusal == (403, "locked")


def test_options_unlocked_at_the_box_are_not_live_on_a_phone(table, phone):
    lock(table)
    table.pick("Options", "Unlock")
    table.press(*CODE)
    state = phone.state
    assert (state["view"]["name"], state["view"]["items"]) == ("options-in-use", [])
    for path, body in (("/api/press", {"button": "ok"}), ("/api/pick", {"item": 0})):
        assert phone.post(path, body | {"screen": state["screen"]}).refusal == (403, "locked")
    table.press(NO)
    assert phone.state["view"]["name"] == "start"


def test_options_unlocked_on_a_phone_are_that_phones_until_the_box_is_touched(table, phone):
    other = table.paired_phone()
    lock(table)
    press(phone, MENU, UNDO, OK, MENU, OK, *CODE)
    table.sees("menu")
    assert "Remove the lock" in phone.state["view"]["items"]
    assert other.state["view"]["name"] == "options-in-use"
    table.press(OK)
    assert (table.view.name, phone.state["is_locked"]) == ("start", True)


@pytest.mark.parametrize(
    "line", ['lock_code = "41324"', "lock_code = 41324x", "lock code = 41324", "lock_code: 41324"]
)
def test_a_mistyped_code_is_in_no_message_and_no_report(paths, phone, line):
    paths.settings.write_text(f"version = 2\n{line}\n")
    with pytest.raises(SettingError) as refusal:
        load_settings(paths.settings, GAMES)
    paths.log.write_text("ERROR 'lock_code' must be a whole number, not '41324'.\n")
    answer = phone.ask("PATCH", "/api/settings", {"language": "fr"})
    with zipfile.ZipFile(io.BytesIO(phone.get("/api/report.zip").body)) as report:
        reported = [report.read(name).decode() for name in report.namelist()]
    assert answer.status == 507
    assert "41324" not in " ".join([str(refusal.value), answer.body.decode(), *reported])


def test_the_report_is_of_the_last_game_that_was_played(table, phone):
    table.press(OK, OK)
    table.pick("Back to start screen")
    table.press(OK)
    with zipfile.ZipFile(io.BytesIO(phone.get("/api/report.zip").body)) as report:
        kinds = [event["kind"] for event in json.loads(report.read("report.json"))["events"]]
    assert kinds == ["start", "drawing-done", "closed"]
