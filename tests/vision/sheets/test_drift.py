"""Inks that change in the course of a game."""

from dataclasses import replace

import numpy as np

from tests.vision.sheets.tables import SOLID, photo, press, sheet, taught
from vision.sheets.live import LiveSheetReader
from vision.sheets.results import Ink, SheetFoul

RED, BLUE, GREEN, YELLOW = SOLID.inks


def lay(reader, number, yellow):
    """Each sheet replaces the last, somewhere else on the table."""
    box = replace(SOLID, inks=(RED, BLUE, GREEN, yellow))
    drawing = press("rectangle", -12, -15, 20 * number), press("circle", 14, 14)
    return reader.read(photo(sheet(*drawing, at=(110 * (number % 3 - 1), 0, 5), box=box)))


def muddied(share):
    return tuple((np.power(YELLOW, 1 - share) * np.power(BLUE, share)).tolist())


def test_a_pad_that_slowly_picks_up_another_colour_is_followed():
    reader = LiveSheetReader(taught())
    for number, share in enumerate((0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4)):
        reading = lay(reader, number, muddied(share))
        (found,) = reading.sheets
        assert (found.count, found.sure, found.fouls, reading.drifted) == (2, True, (), ())


def test_a_pad_that_cannot_be_followed_is_named_until_it_is_right_again():
    reader = LiveSheetReader(taught())
    readings = [lay(reader, number, BLUE) for number in range(3)]
    assert [each.drifted for each in readings] == [(), (), (Ink.YELLOW,)]
    assert readings[-1].sheets[0].fouls == (SheetFoul.WRONG_INK,)
    assert lay(reader, 3, YELLOW).drifted == ()
