import numpy as np
import pytest

from vision.table.sunlight import Sunlight

SHAPE = (216, 288)


@pytest.mark.parametrize("colour", [(120, 150, 180), (8, 5, 70)], ids=["pale", "dark red"])
def test_stripes_of_sun_are_noticed_on_any_table_and_a_dimmer_lamp_is_not(colour):
    table, bare = np.full((*SHAPE, 3), colour, np.uint8), np.ones(SHAPE, bool)
    is_shaded = (np.arange(SHAPE[0]) % 16 < 11)[:, None, None]
    assert Sunlight.on(table, (table * 0.7).astype(np.uint8), bare) is None
    sun = Sunlight.on(table, (table * np.where(is_shaded, 0.7, 1)).astype(np.uint8), bare)
    assert sun.depth == pytest.approx(-np.log(0.7), abs=0.06)
