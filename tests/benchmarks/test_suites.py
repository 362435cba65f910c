import json
import pkgutil
from dataclasses import replace
from functools import partial

import cv2
import pytest

from benchmarks import export, layouts, sheets, textbook
from benchmarks.__main__ import SUITES, main
from benchmarks.running import Options
from companion.simulator.scenes.geometry import Pose
from companion.simulator.scenes.inking import Pressing
from companion.simulator.scenes.kit import StampKit
from companion.simulator.scenes.renderer import Renderer
from companion.simulator.scenes.scene import Scene
from companion.simulator.scenes.sheets import PaperSheet
from companion.simulator.scenes.table import Table
from samples.albums import game_album, sheets_album
from samples.seeds import HELD_OUT, TUNING


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_every_listed_suite_exists():
    assert all(callable(pkgutil.resolve_name(name)) for name in SUITES.values())


@pytest.mark.parametrize("words", [["sheet"], ["--seeds", "0"], ["--taught", "--untaught"]])
def test_bad_arguments_are_refused(words):
    with pytest.raises(SystemExit, match="2"):
        main(words)


def test_seeds_are_held_out_unless_tuning_is_asked_for():
    assert Options().seeds(5) == HELD_OUT[:5]
    assert Options(tuning=True, count=2).seeds(5) == TUNING[:2]


def test_the_textbook_counts_separate_impressions_and_merges_overlapping_ones():
    stamps = [Pressing("circle", Pose(x, 0)) for x in (-25, 10, 20)]
    scene = Scene(
        Table("felt", (20,) * 3, (30,) * 3), sheets=[PaperSheet(StampKit()).stamped(*stamps)]
    )
    (sheet,) = textbook.read_sheets(scene.camera.jpeg(Renderer().render(scene))).sheets
    assert [mark.ink for mark in sheet.impressions] == ["red", "red"]


def test_a_reader_short_of_its_targets_fails_and_leaves_evidence(tmp_path, capsys):
    suite = replace(
        sheets.SUITE,
        album=partial(sheets_album, photos=3),
        readers=dict.fromkeys(sheets.SUITE.readers, sheets.by_the_textbook),
    )
    assert not suite.run(Options(tuning=True, count=1, untaught=False, out=tmp_path))
    assert "SHORT" in capsys.readouterr().out
    lines = lines_of(tmp_path / "sheets.jsonl")
    assert [line["reader"] for line in lines] == ["taught"] * 3 + ["textbook"] * 3
    assert any(line["missed"] for line in lines)
    assert cv2.imread(str(tmp_path / "sheets-misses.jpg")).any()


@pytest.mark.parametrize(
    ("suite", "album", "things"),
    [(sheets.SUITE, sheets_album, "sheets"), (layouts.SUITE, game_album, "pieces")],
)
def test_umpis_answers_are_scored_and_recorded(suite, album, things):
    results = replace(suite, album=partial(album, photos=2)).read(["taught"], seed=3)
    lines = [json.loads(result.line) for result in results]
    assert [line["crash"] for line in lines] == [None, None]
    assert any(line["answer"][things] for line in lines)


def test_a_crash_is_a_recorded_miss():
    def crashing(teaching, photos):
        yield textbook.read_sheets(photos[0])
        raise ZeroDivisionError

    suite = replace(sheets.SUITE, album=partial(sheets_album, photos=2))
    results = replace(suite, readers={"taught": crashing}).read(["taught"], seed=0)
    assert [result.notes[-1].happened for result in results] == [False, True]
    assert "ZeroDivisionError" in json.loads(results[1].line)["crash"]


def test_an_export_is_a_folder_of_photos_with_a_label_for_each(tmp_path):
    export.main(["layouts", str(tmp_path), "2"])
    folder = tmp_path / "game0002"
    labelled = [line["photo"] for line in lines_of(folder / "truth.jsonl")]
    assert sorted(path.name for path in folder.glob("*.jpg")) == [*labelled, "empty.jpg"]
