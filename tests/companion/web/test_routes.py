"""What a paired phone can see and do."""

import errno
import io
import sqlite3
import zipfile
from contextlib import closing
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

from companion.examples import example
from companion.games.catalogue import GAMES
from companion.storage.settings import load_settings
from companion.ui import cutouts
from companion.web.routes import history, set_up
from firmware.buttons import Button
from tests.fakes.waiting import wait_until
from tests.served import PATIENCE_S, real_table

OK, NO, UNDO, MENU = Button


def photo(name):
    return cutouts.jpeg(example(name))


def picture(answer):
    assert answer.status == 200
    return cv2.imdecode(np.frombuffer(answer.body, np.uint8), cv2.IMREAD_COLOR)


def test_a_press_sent_twice_counts_once(table, phone):
    press = {"button": "ok", "screen": phone.state["screen"]}
    assert phone.post("/api/press", press).status == 200
    assert phone.post("/api/press", press).refusal == (409, "outdated")
    table.sees("drawing")
    assert phone.state["game"] | {"id": ""} == {
        "id": "",
        "name": "ink-it",
        "players": 4,
        "round": 1,
        "phase": "drawing",
        "lives": 4,
        "result": None,
    }


def test_a_press_from_before_a_restart_does_not_count(paths):
    with real_table(paths) as table:
        phone = table.paired_phone()
        old_run = phone.state["screen"].partition("-")[0]
    with real_table(paths) as table:
        phone.port = table.port
        press = {"button": "ok", "screen": f"{old_run}-{table.loop.shown.serial}"}
        assert phone.post("/api/press", press).refusal == (409, "outdated")


def test_a_phone_changes_only_the_settings_that_are_safe(paths, phone):
    def change(**values):
        return phone.ask("PATCH", "/api/settings", values)

    assert change(language="fr", player_names=["Zoé"]).status == 200
    for unsafe in ({"camera": "/etc/"}, {"pin_ok": 5}, {"web_port": 9000}, {"web": False}):
        assert change(sound=False, **unsafe).refusal == (403, "setting")
    assert change(sound=False, player_names=["x" * 13]).refusal == (400, "setting")
    saved = load_settings(paths.settings, GAMES)
    assert (saved.language, saved.player_names, saved.sound) == ("fr", ("Zoé",), True)


def test_photos_teach_the_stamps_and_stand_in_for_the_camera(paths, table, phone):
    assert phone.post("/api/photo", photo("ink-turn-1")).refusal == (409, "not-drawing")
    refused = phone.post("/api/kit", photo("shape-empty"))
    assert (refused.status, refused.json["advice"]) == (422, "No sheet. Lay it in full view.")
    assert phone.post("/api/kit", photo("ink-stamps")).status == 200
    assert paths.kit.exists()

    table.press(OK)
    assert phone.get("/api/evidence.jpg").status == 404
    assert phone.post("/api/photo", photo("ink-turn-1")).json == {"things": 3}
    table.sees("call-over-limit")
    assert phone.state["call"]["picture"]
    sheet = picture(phone.get("/api/evidence.jpg"))
    assert np.median(sheet) > 230  # paper, and no table


def test_a_photo_that_is_too_large_or_no_photo_is_refused(table, phone):
    table.press(OK)
    huge = cv2.imencode(".png", np.zeros((2100, 2100), np.uint8))[1].tobytes()
    assert phone.post("/api/photo", huge).refusal == (413, "too-large")
    announced = {"Content-Length": str(set_up.MAX_PHOTO_BYTES + 1)}
    assert phone.post("/api/photo", b"", **announced).refusal == (413, "too-large")
    for damaged in (b"", b"<svg/>", photo("ink-turn-1")[:999]):
        assert phone.post("/api/photo", damaged).refusal == (400, "unreadable-file")


def test_the_live_picture_and_advice_help_to_aim_but_not_during_play(watched_table):
    table, phone = watched_table, watched_table.paired_phone()
    table.lay("ink-turn-2")
    for _ in range(2):  # a second tap opens no second step
        assert phone.post("/api/step", {"step": "aim"}).status == 200
    wait_until(lambda: (phone.get("/api/advice").json or {}).get("focus") == "good", PATIENCE_S)
    assert picture(phone.get("/api/live.jpg")).shape[1] == 320
    table.press(OK)
    table.sees("start")
    table.press(OK)
    assert phone.get("/api/live.jpg").refusal == (409, "in-play")


def test_during_shape_it_a_phone_sees_the_called_piece_and_never_the_figure(watched_table):
    table, phone = watched_table, watched_table.paired_phone()
    table.pick("Game", "Shape it")
    table.lay("shape-empty")
    table.press(OK, OK)
    table.sees("lay-circle")
    table.lay("shape-circle")
    assert phone.get("/api/live.jpg").status == 200
    table.press(OK)
    table.sees("pieces-learnt")
    table.press(OK)
    table.lay("shape-flipped")
    table.sees("call-flipped")

    state = phone.state
    assert (state["view"]["shapes"], state["view"]["map"]["sheets"]) == (None, [])
    differs = np.abs(picture(phone.get("/api/evidence.jpg")) - np.array(cutouts.BACKDROP)) > 40
    assert differs.any()
    assert not differs[[0, -1]].any()  # no table around it
    game = f"/api/games/{state['game']['id']}"
    for path in ("/api/live.jpg", game, f"{game}/1.jpg"):
        assert phone.get(path).refusal == (409, "in-play")
    assert phone.post("/api/photo", photo("shape-circle")).refusal == (409, "not-drawing")


def test_a_game_is_listed_recapped_reported_and_deleted_with_its_pictures(paths, table, phone):
    table.press(OK)
    game_id = phone.state["game"]["id"]
    game = f"/api/games/{game_id}"
    phone.post("/api/photo", photo("ink-turn-2"))
    assert phone.ask("DELETE", game).refusal == (409, "in-play")
    table.press(OK)
    table.pick("Back to start screen")

    [listed] = phone.get("/api/games").json["games"]
    assert (listed["id"], listed["game"], listed["won"]) == (game_id, "ink-it", None)
    assert phone.get(game).json["rounds"] == [{"lives_lost": 0, "has_picture": True}]
    height, width, _ = picture(phone.get(f"{game}/1.jpg")).shape
    assert width == 3 * height

    with zipfile.ZipFile(io.BytesIO(phone.get("/api/report.zip").body)) as report:
        assert report.testzip() is None
        assert {"report.json", "frames/00001.jpg"} <= set(report.namelist())
        assert paths.phones.name not in report.namelist()

    assert phone.ask("DELETE", game).status == 200
    assert phone.get("/api/games").json == {"games": [], "has_more": False}
    assert phone.get(game).refusal == (404, "no-game")
    assert list(paths.folder.rglob("*.jpg")) == []


def test_a_damaged_game_has_no_recap_and_can_be_deleted(paths, table, phone):
    table.press(OK)
    game = f"/api/games/{phone.state['game']['id']}"
    table.pick("Back to start screen")
    with closing(sqlite3.connect(paths.journal)) as journal, journal:
        journal.execute("UPDATE events SET data = '{}'")
    assert phone.get(game).refusal == (422, "damaged-game")
    assert phone.ask("DELETE", game).status == 200


def test_a_step_asks_before_it_takes_a_games_screen_and_never_hides_a_call(table, phone):
    table.press(OK)
    assert phone.post("/api/step", {"step": "aim"}).refusal == (409, "interrupts")
    agreed = {"step": "aim", "interrupts": True}
    assert phone.post("/api/step", agreed).status == 200
    table.press(NO)
    phone.post("/api/photo", photo("ink-turn-1"))
    table.sees("call-over-limit")
    assert phone.post("/api/step", agreed).refusal == (409, "call")


def test_a_menus_line_is_picked_only_on_the_screen_that_showed_it(table, phone):
    def pick(item, screen=None):
        return phone.post("/api/pick", {"item": item, "screen": screen or phone.state["screen"]})

    assert pick(0).refusal == (409, "outdated")  # it is no menu
    table.press(MENU)
    menu = phone.state["screen"]
    assert [pick(item).status for item in (-1, 99, 1)] == [409, 409, 200]
    assert pick(1, menu).refusal == (409, "outdated")
    assert table.view.title == "Players"


def test_the_owners_lock_leaves_a_phone_the_language_and_the_names(table, phone):
    table.press(OK)
    game = f"/api/games/{phone.state['game']['id']}"
    table.pick("Back to start screen")
    table.pick("Options", "Lock the options")
    table.press(*[OK] * 11)
    for request in (
        ("PATCH", "/api/settings", {"language": "fr", "sound": False}),
        ("POST", "/api/step", {"step": "teach"}),
        ("POST", "/api/kit", b""),
        ("DELETE", game),
        ("GET", "/api/report.zip"),
        ("GET", "/api/live.jpg"),
    ):
        assert phone.ask(*request).refusal == (403, "locked")
    assert phone.ask("PATCH", "/api/settings", {"player_names": ["Zoé"]}).status == 200
    assert "11111" not in phone.get("/api/state").body.decode()


@pytest.mark.parametrize("name", ["李明", "Zoé 🙂", "👩\N{ZERO WIDTH JOINER}🚀"])
def test_a_name_that_the_oled_cannot_show_is_refused_by_name(phone, name):
    refused = phone.ask("PATCH", "/api/settings", {"player_names": ["Лев", name]})
    assert (refused.refusal, refused.json["name"]) == ((400, "name"), name)


def test_a_change_that_cannot_be_written_is_refused_with_its_cause(paths, phone, monkeypatch):
    def cause():
        refused = phone.ask("PATCH", "/api/settings", {"player_names": ["Zoé"]})
        assert refused.refusal == (507, "not-saved")
        return refused.json["cause"], refused.json["key"]

    sound = paths.settings.read_text("utf-8")
    paths.settings.write_text(sound.replace("sound = true", "sound = yes"), "utf-8")
    assert cause() == ("settings-line", "sound")
    paths.settings.write_text(sound, "utf-8")
    full = Mock(side_effect=OSError(errno.ENOSPC, "No space left on device"))
    monkeypatch.setattr("companion.storage.settings.write_whole", full)
    assert cause() == ("disk-full", "")


def test_games_come_a_page_at_a_time(monkeypatch, table, phone):
    monkeypatch.setattr(history, "GAMES_A_PAGE", 2)
    for _ in range(3):
        table.press(OK)
        table.pick("Back to start screen")
    pages = [phone.get(f"/api/games?offset={offset}").json for offset in (0, 2)]
    assert [(len(page["games"]), page["has_more"]) for page in pages] == [(2, True), (1, False)]
    assert phone.get("/api/games?offset=-1").refusal == (400, "malformed")
