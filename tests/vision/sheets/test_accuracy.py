"""A gate on a few dozen of the benchmark's own scenes, set a little under docs/figures.md."""

import math
from collections import Counter

import numpy as np

from companion.simulator.scenes.renderer import Renderer
from samples.sheet_photos import sheet_set
from vision.sheets.learning import learn_kit
from vision.sheets.reader import read_sheets

SEEDS, PHOTOS = range(8, 17), 4


def lies_at(sheet, label):
    centres = np.mean(sheet.corners, axis=0), np.mean(label["corners"], axis=0)
    return math.dist(*centres) < 0.25 * math.dist(*label["corners"][:2])


def tally_of(labels, reading):
    tally, spare = Counter(), list(reading.sheets)
    for label in labels:
        tally["sheets"] += 1
        if found := next((sheet for sheet in spare if lies_at(sheet, label)), None):
            spare.remove(found)
            tally["found"] += 1
            tally["exact"] += found.count == len(label["impressions"])
            tally["accused"] += found.least_count > len(label["impressions"])
    tally["phantoms"] += sum(sheet.count > 0 for sheet in spare)
    return tally


def test_random_kits_and_tables_are_found_and_counted():
    tally = Counter()
    for seed in SEEDS:
        drawn, renderer = sheet_set(seed, PHOTOS), Renderer()
        kit = learn_kit(renderer.render(drawn.teaching))
        for shot in (shot for shot in drawn.photos if shot.truth["readable"]):
            reading = read_sheets(renderer.render(shot.scene), kit)
            tally += tally_of(shot.truth["sheets"], reading)
    assert tally["sheets"] > 60, tally
    assert tally["found"] >= 0.98 * tally["sheets"], tally
    assert tally["exact"] >= 0.91 * tally["sheets"], tally
    assert tally["phantoms"] == tally["accused"] == 0, tally
