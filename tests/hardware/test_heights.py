"""The guide, the stand's model and the benchmark use the same cameras at the same heights."""

import json
import re

import pytest

from benchmarks import heights
from benchmarks.heights import MODULES, HeightTrial
from samples.sheet_labels import label_sheets
from tests.hardware.documents import HARDWARE, tables

each_module = pytest.mark.parametrize("module", MODULES, ids=lambda module: module.name)


def test_the_guide_gives_the_benchmarks_modules():
    assert tables("camera.md")[0] == [
        [
            module.name,
            "{}° × {}°".format(*module.field_of_view),
            "{} × {}".format(*module.size),
            f"{module.height_mm / 10:.0f}",
            " × ".join(f"{side / 10:.0f}" for side in module.area_mm),
            f"{module.px_per_mm:.1f}",
        ]
        for module in MODULES
    ]


def test_the_stand_is_modelled_for_the_same_modules():
    source = (HARDWARE / "models" / "dimensions.scad").read_text(encoding="utf-8")
    modelled = json.loads(re.search(r"^cameras = ([^;]*);", source, re.MULTILINE)[1])
    expected = [[module.name, list(module.field_of_view), module.height_mm] for module in MODULES]
    assert [row[:3] for row in modelled] == expected


@each_module
def test_the_play_area_is_seen_with_room_to_spare(module):
    width, depth = module.area_mm
    assert 1.08 < min(width / 600, depth / 450) < 1.12


@each_module
def test_a_stamp_is_drawn_at_the_size_asked_for(module):
    teaching, table = heights.scenes(module, stamp_mm=10, seed=0)
    (sheet,) = label_sheets(teaching[0])
    (circle,) = (mark for mark in sheet["impressions"] if mark["stamp"] == "circle")
    root_of_area_mm = 8.86
    assert circle["size"] == pytest.approx(root_of_area_mm * module.px_per_mm, rel=0.05)
    assert table.camera.size == module.size
    assert len(table.sheets) == heights.SHEETS_PER_KIT


@pytest.mark.parametrize(
    ("works_from_mm", "found"), [(11, HeightTrial(12, 13, 14)), (99, HeightTrial(20, 12, 14))]
)
def test_the_search_stops_at_the_first_size_that_is_counted(monkeypatch, works_from_mm, found):
    def verdicts(module, stamp_mm, seeds):
        misses = 1 if stamp_mm >= works_from_mm else 2
        return [True] * (14 - misses) + [False] * misses

    monkeypatch.setattr(heights, "verdicts", verdicts)
    assert heights.smallest_countable(MODULES[0], seeds=[0, 1]) == found
