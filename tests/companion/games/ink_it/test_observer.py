from dataclasses import replace

import pytest

from companion.engine.observer import ReadOptions
from companion.examples import example
from companion.games.ink_it.observations import ReadSheets
from companion.games.ink_it.observer import InkItObserver
from firmware.camera.base import preview_of
from vision.sheets import live
from vision.sheets.learning import learn_kit
from vision.sheets.results import SheetFoul


@pytest.fixture(scope="module")
def options():
    return ReadOptions(learn_kit(example("ink-stamps")), game_id="first")


@pytest.fixture
def looks(tmp_path, options):
    """Each call is a fresh start of Umpi."""

    def looks(photo, times=1, turn=1, drawing=True, **changes):
        observer, task, readings = InkItObserver(tmp_path), ReadSheets(turn, drawing), []
        for _ in range(times):
            reading, observer = observer.read(example(photo), task, replace(options, **changes))
            observer.save()
            readings.append(reading)
        return readings

    return looks


def numbers(readings):
    return {sheet.number for sheet in readings[-1].observation.sheets}


def doubts(readings):
    return [sheet.may_be_old for sheet in readings[-1].observation.sheets]


def test_only_a_sheet_that_could_be_called_is_read_again(looks, monkeypatch):
    to_sheet, read = live.to_sheet, []
    monkeypatch.setattr(live, "to_sheet", lambda *a: read.append(to_sheet(*a)) or read[-1])
    readings = looks("ink-turn-1", 3)
    assert [reading.is_provisional for reading in readings] == [True, False, False]
    assert [sheet.count for sheet in read[3:]] == [6, 6]
    assert max(sheet.least_count for sheet in readings[-1].observation.sheets) == 6


@pytest.mark.parametrize("wrong_look", [0, 1])
def test_what_only_one_look_finds_is_not_called(looks, monkeypatch, wrong_look):
    to_sheet, sixes = live.to_sheet, []

    def misread(*args):
        sheet = to_sheet(*args)
        sixes.extend([sheet] * (sheet.count == 6))
        is_wrong = sheet.count == 6 and len(sixes) - 1 == wrong_look
        return replace(sheet, fouls=(SheetFoul.WRONG_INK,)) if is_wrong else sheet

    monkeypatch.setattr(live, "to_sheet", misread)
    for reading in looks("ink-turn-1", 3)[1:]:
        (six,) = (sheet for sheet in reading.observation.sheets if sheet.count == 6)
        assert (six.fouls, six.least_count, reading.is_provisional) == ((), 6, False)


@pytest.mark.parametrize(
    ("start", "light", "may_be_old"), [("ink-turn-2", 0.6, True), ("ink-turn-1", 1, False)]
)
def test_unknown_sheets_that_lay_there_as_the_turn_began_may_be_old(
    looks, start, light, may_be_old
):
    preview = (preview_of(example(start)) * light).astype("uint8")
    assert doubts(looks("ink-turn-2", round_start=preview)) == [may_be_old] * 3


def test_sheets_from_a_turn_that_the_camera_missed_may_be_old(looks):
    looks("ink-turn-1-redone", drawing=False)
    assert doubts(looks("ink-turn-2", turn=2)) == [False] * 3
    assert doubts(looks("ink-turn-4", turn=3)) == [True] * 3
    assert doubts(looks("ink-turn-5", turn=3)) == [False] * 3


@pytest.mark.parametrize("is_check", [True, False])
def test_the_check_that_ends_a_turn_is_enough_to_know_the_next_turns_sheets(looks, is_check):
    looks("ink-turn-1", is_urgent=is_check)
    assert doubts(looks("ink-turn-2", turn=2)) == [not is_check] * 3


def test_sheets_are_known_after_a_restart_and_in_a_phones_photo(looks):
    first = numbers(looks("ink-turn-1"))
    assert len(first & numbers(looks("ink-turn-1-redone"))) == 2
    assert numbers(looks("ink-turn-1", is_upload=True)) == first


def test_only_the_last_games_sheets_stay_on_disk(looks, tmp_path):
    looks("ink-turn-2")
    looks("ink-turn-4", game_id="second")
    assert [path.name for path in tmp_path.iterdir()] == ["second.sheets"]


@pytest.mark.parametrize("keep", [0, 5, 3000])
def test_a_damaged_file_leaves_the_sheets_to_be_asked_about(looks, tmp_path, keep):
    looks("ink-turn-4", drawing=False)
    file = tmp_path / "first.sheets"
    file.write_bytes(file.read_bytes()[:keep])
    assert doubts(looks("ink-turn-4", turn=2)) == [True] * 3
