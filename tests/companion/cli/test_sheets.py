import math
import shutil
from pathlib import Path

import pytest
from PIL import Image

from vision.sheets.reader import read_sheets


def counts(answer):
    return [sheet["count"] for sheet in sorted(answer["sheets"], key=lambda s: min(s["corners"]))]


def test_the_json_and_the_status_of_an_over_limit_sheet(umpi, kit):
    outcome = umpi("sheets", "ink-turn-1.jpg", "--kit", kit, "--limit", 5, "--json")
    [answer] = outcome.answers
    assert (outcome.status, answer["photo"], answer["problem"]) == (1, "ink-turn-1.jpg", None)
    assert counts(answer) == [3, 6, 4]
    [over] = [sheet for sheet in answer["sheets"] if sheet["over_limit"]]
    assert (over["count"], over["sure"], over["fouls"], over["glyph"]) == (6, True, [], None)
    assert set(over["impressions"][0]) == {"stamp", "ink", "x", "y"}


def test_a_fair_table_and_a_bare_one_are_status_0_and_are_drawn(umpi, kit):
    photos = ["ink-turn-5.jpg", "shape-empty.jpg", "./ink-turn-5.jpg"]
    outcome = umpi("sheets", *photos, "--kit", kit, "--limit", 1, "--draw", "new/folder")
    assert outcome.status == 0
    assert "1 (red circle)" in outcome.out
    assert "shape-empty.jpg: no sheets" in outcome.out
    assert len(list(Path("new/folder").glob("*.jpg"))) == 3


def test_unusable_files_get_a_reason_and_the_others_are_still_read(umpi, kit):
    Path("empty.jpg").touch()
    Path("cut.jpg").write_bytes(Path("ink-turn-5.jpg").read_bytes()[:30_000])
    Path("words.jpg").write_text("not a photo")
    bad = ["empty.jpg", "cut.jpg", "words.jpg", "missing.jpg", "."]
    outcome = umpi("sheets", *bad, "ink-turn-5.jpg", "--kit", kit, "--json")
    *refused, read = outcome.answers
    assert (outcome.status, counts(read)) == (2, [1, 1, 1])
    assert [(a["problem"], a["sheets"]) for a in refused] == [("unreadable-file", [])] * len(bad)
    assert all(answer["advice"] for answer in refused)


@pytest.mark.parametrize("scale", [0.5, 3])
def test_coordinates_are_the_photos_own_whatever_its_size(umpi, kit, scale):
    with Image.open("ink-turn-4.jpg") as photo:
        photo.resize([round(side * scale) for side in photo.size]).save("l’été 2.png", "JPEG")
    answers = umpi("sheets", "ink-turn-4.jpg", "l’été 2.png", "--kit", kit, "--json").answers
    own, scaled = (
        sorted((m["stamp"], m["x"], m["y"]) for s in answer["sheets"] for m in s["impressions"])
        for answer in answers
    )
    assert len(own) == 6
    for (stamp, x, y), (same_stamp, *place) in zip(own, scaled, strict=True):
        assert stamp == same_stamp
        assert math.dist((x * scale, y * scale), place) < 4 * scale


@pytest.mark.parametrize(
    "content", [b"", b"[]", b'{"version": 1}', b"\xff\xfe{\0", b"[" * 200_000, b" " * 2_000_000]
)
def test_an_unusable_kit_is_named(umpi, content):
    Path("bad.json").write_bytes(content)
    outcome = umpi("sheets", "ink-turn-5.jpg", "--kit", "bad.json", "--json")
    assert (outcome.status, outcome.out) == (2, "")
    assert "bad.json is no usable kit" in outcome.err


def test_the_stored_kit_is_used_even_as_notepad_saves_it(umpi, kit, paths):
    shutil.copy(kit, paths.kit)
    clean = umpi("sheets", "ink-turn-2.jpg", "--json")
    paths.kit.write_text(kit.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert umpi("sheets", "ink-turn-2.jpg", "--json") == clean
    paths.kit.write_text("{")
    assert umpi("sheets", "ink-turn-2.jpg").status == 2


@pytest.mark.parametrize("photo", ["ink-turn-5.jpg", "shape-empty.jpg", "missing.jpg"])
def test_learn_writes_nothing_unless_it_sees_each_stamp_once(umpi, photo):
    outcome = umpi("learn", photo, "--out", "new.json")
    assert (outcome.status, Path("new.json").exists()) == (2, False)
    assert photo in outcome.err


@pytest.mark.parametrize("out", ["no/such/folder.json", "copy.jpg", "."])
def test_learn_says_when_it_cannot_write_and_loses_nothing(umpi, out):
    shutil.copy("ink-stamps.jpg", "copy.jpg")
    assert umpi("learn", "copy.jpg", "--out", out).status == 2
    assert Path("copy.jpg").read_bytes() == Path("ink-stamps.jpg").read_bytes()


def test_a_fault_on_one_photo_is_its_problem_and_the_others_are_still_read(umpi, kit, monkeypatch):
    faults = iter([ZeroDivisionError("no room")])

    def faulty(picture, kit):
        for fault in faults:
            raise fault
        return read_sheets(picture, kit)

    monkeypatch.setattr("companion.cli.sheets.read_sheets", faulty)
    outcome = umpi("sheets", "ink-turn-1.jpg", "ink-turn-5.jpg", "--kit", kit, "--json")
    failed, read = outcome.answers
    assert (outcome.status, failed["problem"], failed["sheets"]) == (2, "internal-error", [])
    assert "ZeroDivisionError: no room" in failed["advice"]
    assert counts(read) == [1, 1, 1]


def test_a_drawing_that_cannot_be_written_loses_no_reading(umpi, kit):
    Path("drawn/ink-turn-4-reading.jpg").mkdir(parents=True)
    photos = ["ink-turn-4.jpg", "ink-turn-5.jpg"]
    outcome = umpi("sheets", *photos, "--kit", kit, "--draw", "drawn", "--json")
    assert (outcome.status, [counts(each) for each in outcome.answers]) == (2, [[2] * 3, [1] * 3])
    assert "ink-turn-4-reading.jpg is not written" in outcome.err
    assert Path("drawn/ink-turn-5-reading.jpg").is_file()
