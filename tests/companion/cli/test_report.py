import json
import logging
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from companion.doctor.checkup import examine, machine_at
from companion.engine.events import Chose
from companion.examples import example, example_bytes
from companion.games.catalogue import GAMES
from companion.storage import frames
from companion.storage.log import LogFile
from companion.storage.report import MAX_ENTRIES, MAX_ENTRY_BYTES, MAX_EVENTS, MAX_JSON_BYTES
from companion.storage.settings import save_settings
from firmware.buttons import Button
from firmware.camera.picamera import PiCamera
from firmware.camera.virtual import VirtualCamera
from tests.fakes.libcamera import fake_camera_module

OK, NO, UNDO, MENU = Button


@pytest.fixture
def camera():
    return VirtualCamera(example("shape-empty"))


@pytest.fixture
def table(start_app, camera):
    """Two moves into a game of Shape it."""
    table = start_app(camera)
    table.press(MENU, OK, MENU, OK, OK)
    for photo in ("shape-empty", "shape-circle"):
        camera.show(example(photo))
        table.press(OK)
        table.wait(2)
    table.press(OK)
    for photo in ("shape-move-1", "shape-move-2"):
        camera.show(example(photo))
        table.wait(2)
    return table


def rewrite(changes):
    with zipfile.ZipFile("umpi-report.zip") as archive:
        entries = {name: archive.read(name) for name in archive.namelist()} | changes
    with zipfile.ZipFile("changed.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return "changed.zip"


def test_a_report_replays_to_the_same_verdicts_and_shows_a_difference(umpi, table, paths):
    (paths.folder / "phones.json").write_text("a secret")
    assert "with 4 pictures" in umpi("report").out
    with zipfile.ZipFile("umpi-report.zip") as archive:
        others = {name for name in archive.namelist() if not name.startswith("frames/")}
    assert others == {"report.json", "settings.toml", "umpi.log"}
    same = umpi("replay", "umpi-report.zip")
    assert (same.status, same.out.splitlines()[-1]) == (0, "0 of 4 verdicts differ.")
    other = umpi("replay", rewrite({"frames/00004.jpg": example_bytes("shape-move-1")}))
    assert other.status == 1
    assert "DIFFERS  frames/00004.jpg" in other.out


def test_an_ink_it_game_replays_too(umpi, start_app, camera):
    table = start_app(camera)
    camera.show(example("ink-turn-5"))
    table.press(OK)
    table.wait(2)
    umpi("report")
    outcome = umpi("replay", "umpi-report.zip")
    assert outcome.status == 0
    assert "Ink It!, unfinished in round 1" in outcome.out


def test_damaged_oversized_and_newer_archives_are_refused(umpi, table):
    umpi("report")
    whole = Path("umpi-report.zip").read_bytes()
    middle = len(whole) // 2
    for content in (b"", whole[:middle], whole[:middle] + b"\0" * 99 + whole[middle + 99 :]):
        Path("bad.zip").write_bytes(content)
        assert "is damaged" in umpi("replay", "bad.zip").err
    many_choices = [{"kind": "chose", "data": {str(n): n}} for n in range(200)]
    for changes, named in (
        ({"report.json": "[]"}, "is damaged"),
        ({"report.json": "[" * 100_000}, "is damaged"),
        ({"frames/00001.jpg": "words"}, "is damaged"),
        ({"frames/00001.json": json.dumps({"version": 1, "task": 3})}, "is damaged"),
        ({"report.json": json.dumps({"version": 4})}, "newer Umpi"),
        ({"report.json": json.dumps({"version": 1, "events": [0] * (MAX_EVENTS + 1)})}, "events"),
        ({"report.json": json.dumps({"version": 1, "events": many_choices})}, "choices"),
        ({"report.json": " " * (MAX_JSON_BYTES + 1)}, "too large"),
        ({"frames/big.jpg": bytes(MAX_ENTRY_BYTES + 1)}, "too large"),
        ({str(n): "" for n in range(MAX_ENTRIES)}, "too large"),
    ):
        outcome = umpi("replay", rewrite(changes))
        assert (outcome.status, named in outcome.err) == (2, True)


def test_frames_are_capped_and_can_be_turned_off(table, camera, paths, monkeypatch):
    def kept():
        return sorted(int(path.stem) for path in paths.frames.rglob("*.jpg"))

    monkeypatch.setattr(frames, "MAX_FRAMES", 4)
    camera.show(example("shape-move-3"))
    table.wait(2)
    assert kept() == [1, 2, 4, 5]
    table.press(MENU, UNDO, OK, OK, OK)
    table.wait(2)
    assert len(kept()) == 4  # the cap is for both games together
    table.loop.app.change_settings({"keep_frames": False})
    table.press(OK)
    table.wait(2)
    assert kept() == []


def test_a_games_pictures_stay_until_the_next_has_really_begun(umpi, table, paths):
    played = table.shown.history.id
    table.pick("Back to start screen")
    table.press(OK, OK)
    table.wait(2)
    assert len(list(paths.frames.iterdir())) == 2
    table.press(UNDO, UNDO)
    assert table.shown.history.id == played
    assert "with 4 pictures" in umpi("report").out
    table.loop.app.record(Chose({"game": "ink-it"}))
    table.press(OK)
    for _ in ("Checked 0 of 3", "the drawing ends", "paired", "revealed"):
        assert (paths.frames / played).exists()
        table.press(OK)
        table.wait(4)
    assert table.shown.history.referee.round == 2
    assert [game.name for game in paths.frames.iterdir()] == [table.shown.history.id]


def test_a_report_never_replaces_umpis_own_data_and_follows_a_link(umpi, paths, start_app):
    start_app().close()
    journal = paths.journal.read_bytes()
    Path("to-journal").symlink_to(paths.journal)
    for out in (paths.journal, f"{paths.journal}-wal", paths.kit, f"{paths.log}.1", "to-journal"):
        outcome = umpi("report", "--out", str(out))
        assert (outcome.status, "its own data" in outcome.err) == (2, True)
    assert paths.journal.read_bytes() == journal
    Path("link.zip").symlink_to("real.zip")
    assert umpi("report", "--out", "link.zip").status == 0
    assert Path("link.zip").is_symlink()
    assert zipfile.is_zipfile("real.zip")


def test_a_report_holds_why_the_camera_failed_but_no_lock_code(umpi, paths, start_app, caplog):
    caplog.set_level(logging.INFO)
    save_settings(paths.settings, {"lock_code": 12341}, GAMES)
    with closing(LogFile(paths)) as log_file, fake_camera_module() as module:
        log_file.start()
        module.lacks_memory = True
        table = start_app(PiCamera())
        table.wait(7)
    assert table.shown.view.title == "No memory"
    with paths.locked(), fake_camera_module():
        [finding] = examine(machine_at(paths), "camera")
    assert ("allocate memory" in finding.detail, "Trixie" in finding.remedy) == (True, True)
    umpi("report")
    with zipfile.ZipFile("umpi-report.zip") as archive:
        assert archive.read("umpi.log").count(b"allocate memory") == 1
        assert b"12341" not in archive.read("settings.toml")


def test_there_is_nothing_to_report_before_the_first_start(umpi):
    assert umpi("report").status == 2
