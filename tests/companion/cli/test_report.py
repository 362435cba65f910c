import json
import zipfile
from pathlib import Path

import pytest

from companion.examples import example, example_bytes
from companion.storage import frames
from companion.storage.report import MAX_ENTRIES, MAX_ENTRY_BYTES
from firmware.buttons import Button
from firmware.camera.virtual import VirtualCamera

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
    assert others == {"report.json", "settings.toml"}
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
    for changes, named in (
        ({"report.json": "[]"}, "is damaged"),
        ({"report.json": "[" * 100_000}, "is damaged"),
        ({"frames/00001.jpg": "words"}, "is damaged"),
        ({"frames/00001.json": json.dumps({"version": 1, "task": 3})}, "is damaged"),
        ({"report.json": json.dumps({"version": 2})}, "newer Umpi"),
        ({"frames/big.jpg": bytes(MAX_ENTRY_BYTES + 1)}, "too large"),
        ({str(n): "" for n in range(MAX_ENTRIES)}, "too large"),
    ):
        outcome = umpi("replay", rewrite(changes))
        assert (outcome.status, named in outcome.err) == (2, True)


def test_frames_are_capped_kept_for_one_game_and_can_be_turned_off(
    table, camera, paths, monkeypatch
):
    def kept():
        return sorted(int(path.stem) for path in paths.frames.rglob("*.jpg"))

    monkeypatch.setattr(frames, "MAX_FRAMES", 4)
    camera.show(example("shape-move-3"))
    table.wait(2)
    assert kept() == [1, 2, 4, 5]
    table.press(MENU, UNDO, OK, OK, OK)
    table.wait(2)
    assert kept() == [1]
    table.loop.app.change_settings({"keep_frames": False})
    table.press(OK)
    table.wait(2)
    assert kept() == []


def test_there_is_nothing_to_report_before_the_first_start(umpi):
    assert umpi("report").status == 2
