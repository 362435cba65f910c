from dataclasses import replace

import numpy as np
import pytest

from companion.eyes.ink_it import InkItEye
from companion.eyes.sight import Preferences
from companion.referee.match import Task
from vision.sheets.results import Impression, Ink, Sheet, SheetFoul, SheetsReading, Stamp

WRONG_INK, SMEAR = SheetFoul.WRONG_INK, SheetFoul.SMEAR


def square(x, y, side):
    return (x, y), (x + side, y), (x + side, y + side), (x, y + side)


def sheet(count, x=100, **facts):
    corners = [(x + 20 + 30 * number, 150 + 9 * number**2) for number in range(count)]
    marks = [Impression(Stamp.SQUARE, Ink.BLUE, *at, square(*at, 24)) for at in corners]
    return replace(Sheet(square(x, 100, 160), tuple(marks), count, True, 576 * count), **facts)


class Table:
    """The picture is real, but the reader says what it is told to."""

    def __init__(self):
        self.eye, self.known, self.reading = InkItEye(), [], SheetsReading()

    def look(self, *sheets, turn, drawing=True, read=None):
        picture = np.full((480, 640, 3), 220, np.uint8)
        for mark in (mark for each in sheets for mark in each.impressions):
            picture[mark.y : mark.y + 24, mark.x : mark.x + 24] = (170, 90, 40)
        self.reading = SheetsReading(sheets if read is None else read)
        task = Task("ink-it", "sheets", {"turn": turn, "drawing": drawing, "known": self.known})
        return self.eye.look(picture, task, Preferences()).facts["sheets"]

    def retire(self, *sheets):
        self.known = [facts["drawing"] for facts in self.look(*sheets, turn=1)]


@pytest.fixture
def table(monkeypatch):
    table = Table()
    monkeypatch.setattr("vision.sheets.live.LiveSheetReader.read", lambda *_: table.reading)
    return table


def test_a_sheet_that_the_reader_missed_last_turn_is_still_left_over(table):
    table.look(sheet(3), turn=1, drawing=False, read=())
    old, new = table.look(sheet(3), sheet(3, x=400), turn=2)
    assert (old["left_over"], new["left_over"]) == (True, False)
    assert not table.look(sheet(4), turn=2)[0]["left_over"]


def test_undoing_into_discovery_does_not_make_this_turns_sheets_old(table):
    table.look(turn=1, drawing=False)
    table.look(sheet(3), turn=2)
    table.look(sheet(3), turn=1, drawing=False)
    assert not table.look(sheet(3), turn=2)[0]["left_over"]


@pytest.mark.parametrize(
    ("again", "drawing", "is_new_ink"),
    [
        (sheet(4), True, True),
        (sheet(4), False, False),
        (sheet(4, sure=False), True, False),
        (sheet(4, fouls=(SMEAR,)), True, False),
    ],
)
def test_only_a_clean_reading_brings_an_old_sheet_back(table, again, drawing, is_new_ink):
    table.retire(sheet(3))
    (facts,) = table.look(again, turn=2, drawing=drawing)
    assert (facts["ruling"], facts["new_ink"]) == (0, is_new_ink)


@pytest.mark.parametrize(("drawing", "ruling"), [(True, None), (False, 0)])
def test_a_sheet_is_forgotten_once_cleared_away_but_not_while_cards_hide_it(table, drawing, ruling):
    table.retire(sheet(3))
    table.look(turn=1, drawing=drawing)
    assert table.look(sheet(2, x=400), turn=2)[0]["ruling"] == ruling


def test_two_fouls_at_once_are_a_question_and_no_accusation(table):
    muddled, cheat = table.look(
        sheet(4, fouls=(WRONG_INK, SMEAR)), sheet(4, x=400, fouls=(WRONG_INK,)), turn=1
    )
    assert (muddled["fouls"], muddled["least_count"], muddled["sure"]) == (["smear"], 0, False)
    assert (cheat["fouls"], cheat["least_count"]) == (["wrong-ink"], 4)
