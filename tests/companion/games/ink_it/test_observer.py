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
    return ReadOptions(learn_kit(example("ink-stamps")))


def looks(photo, options, times):
    observer = InkItObserver()
    for _ in range(times):
        reading, observer = observer.read(example(photo), ReadSheets(1, True), options)
        yield reading


def test_only_a_sheet_that_could_be_called_is_read_a_second_time(options, monkeypatch):
    to_sheet, read = live.to_sheet, []
    monkeypatch.setattr(live, "to_sheet", lambda *a: read.append(to_sheet(*a)) or read[-1])
    readings = list(looks("ink-turn-1", options, 3))
    assert [reading.is_provisional for reading in readings] == [True, False, False]
    assert [sheet.count for sheet in read[3:]] == [6]
    assert max(sheet.least_count for sheet in readings[-1].observation.sheets) == 6


@pytest.mark.parametrize("wrong_look", [0, 1])
def test_what_only_one_look_finds_is_not_called_and_leaves_the_sheet_unsure(
    options, monkeypatch, wrong_look
):
    to_sheet, sixes = live.to_sheet, []

    def misread(*args):
        sheet = to_sheet(*args)
        sixes.extend([sheet] * (sheet.count == 6))
        is_wrong = sheet.count == 6 and len(sixes) - 1 == wrong_look
        return replace(sheet, fouls=(SheetFoul.WRONG_INK,)) if is_wrong else sheet

    monkeypatch.setattr(live, "to_sheet", misread)
    for reading in list(looks("ink-turn-1", options, 3))[1:]:
        (six,) = (sheet for sheet in reading.observation.sheets if sheet.count == 6)
        assert (six.fouls, six.sure, six.least_count) == ((), False, 6)


@pytest.mark.parametrize(
    ("start", "light", "left_over"), [("ink-turn-2", 0.6, True), ("ink-turn-1", 1, False)]
)
def test_sheets_that_lay_there_as_the_turn_began_are_left_over(options, start, light, left_over):
    preview = (preview_of(example(start)) * light).astype("uint8")
    (reading,) = looks("ink-turn-2", replace(options, round_start=preview), 1)
    assert [sheet.left_over for sheet in reading.observation.sheets] == [left_over] * 3
