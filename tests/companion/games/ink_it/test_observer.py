from dataclasses import replace

import numpy as np
import pytest

from companion.engine.observer import ReadOptions
from companion.games.ink_it.observations import ReadSheets
from companion.games.ink_it.observer import InkItObserver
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
        self.observer, self.known, self.reading = InkItObserver(), [], SheetsReading()

    def look(self, *sheets, turn, drawing=True, read=None, saw_every_sheet=False):
        picture = np.full((480, 640, 3), 220, np.uint8)
        for mark in (mark for each in sheets for mark in each.impressions):
            picture[mark.y : mark.y + 24, mark.x : mark.x + 24] = (170, 90, 40)
        self.reading = SheetsReading(sheets if read is None else read)
        task = ReadSheets(turn, drawing, saw_every_sheet, tuple(self.known))
        reading, self.observer = self.observer.read(picture, task, ReadOptions())
        return reading.observation.sheets

    def retire(self, *sheets):
        self.known = [facts.drawing for facts in self.look(*sheets, turn=1)]


@pytest.fixture
def table(monkeypatch):
    table = Table()
    monkeypatch.setattr("vision.sheets.live.LiveSheetReader.read", lambda *_: table.reading)
    return table


def test_a_sheet_that_the_reader_missed_last_turn_is_still_left_over(table):
    table.look(sheet(3), turn=1, drawing=False, read=())
    old, new = table.look(sheet(3), sheet(3, x=400), turn=2)
    assert (old.left_over, new.left_over) == (True, False)
    assert not table.look(sheet(4), turn=2)[0].left_over


def test_undoing_into_discovery_does_not_make_this_turns_sheets_old(table):
    table.look(turn=1, drawing=False)
    table.look(sheet(3), turn=2)
    table.look(sheet(3), turn=1, drawing=False)
    assert not table.look(sheet(3), turn=2)[0].left_over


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
    assert (facts.ruling, facts.new_ink) == (0, is_new_ink)


@pytest.mark.parametrize(("drawing", "ruling"), [(True, None), (False, 0)])
def test_a_sheet_is_forgotten_once_cleared_away_but_not_while_cards_hide_it(table, drawing, ruling):
    table.retire(sheet(3))
    table.look(turn=1, drawing=drawing)
    assert table.look(sheet(2, x=400), turn=2)[0].ruling == ruling


@pytest.mark.parametrize(
    ("read", "certain", "fouls", "least_count"),
    [
        ((WRONG_INK,), 4, ["wrong-ink"], 4),
        ((WRONG_INK, SMEAR), 4, ["smear"], 0),
        ((SheetFoul.FOREIGN_MARK,), 4, ["foreign-mark"], 0),
        ((SheetFoul.FOREIGN_MARK,), 3, [], 0),
    ],
)
def test_unexplained_ink_is_a_question_and_no_accusation(table, read, certain, fouls, least_count):
    (facts,) = table.look(sheet(4, fouls=read, sure=False, least_count=certain), turn=1)
    assert (facts.fouls, facts.least_count) == (tuple(fouls), least_count)


def test_retired_sheets_are_not_read_again_until_the_next_turn_disturbs_the_table(table):
    def counts(*sheets, **context):
        seen = table.look(*sheets, read=(sheet(1),), saw_every_sheet=True, **context)
        return [facts.least_count for facts in seen]

    table.retire(sheet(3))
    assert counts(sheet(3, x=400), turn=1, drawing=False) == [3]
    assert counts(sheet(3, x=400), turn=2) == [3]
    assert counts(sheet(3, x=400), sheet(1), turn=2) == [1]


@pytest.mark.parametrize(
    ("table_now", "left_over"),
    [
        ([sheet(5, x=400, sure=False)], [True]),
        ([sheet(5, x=400)], [False]),
        ([sheet(2), sheet(5, x=400, sure=False)], [True, False]),
    ],
    ids=["misread on a pile", "cleanly read", "beside the old one"],
)
def test_a_doubtful_sheet_that_comes_as_old_ones_go_is_one_of_them(table, table_now, left_over):
    table.retire(sheet(2))
    table.look(sheet(2), turn=1, drawing=False)
    *others, last = table_now
    marks = tuple(replace(mark, stamp=Stamp.CIRCLE) for mark in last.impressions)
    seen = table.look(*others, replace(last, impressions=marks), turn=2)
    assert [facts.left_over for facts in seen] == left_over


def test_an_old_tangle_that_is_read_another_way_is_still_old(table):
    table.retire(sheet(4))
    table.look(sheet(4), turn=1, drawing=False)
    table.look(sheet(4), turn=2)
    marks = tuple(replace(mark, x=mark.x + 12, y=300 - mark.y) for mark in sheet(3).impressions)
    (facts,) = table.look(sheet(3, impressions=marks, inked_area=576 * 4), turn=2)
    assert (facts.ruling, facts.new_ink) == (0, False)
