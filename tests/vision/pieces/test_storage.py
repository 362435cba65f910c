import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from companion.simulator.scenes.geometry import Pose
from tests.vision.pieces.table import BAR, DISC, PLANK, RING, TRIANGLE, WatchedTable, fair
from vision.pieces.storage import MOST_BYTES
from vision.pieces.tracker import PieceTracker, TrackerError
from vision.table.problems import Problem


@pytest.fixture(scope="module")
def saved():
    return WatchedTable().tracker.to_bytes()


def edited(data, edit=lambda document: None, **replacements):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    document = json.loads(files["pieces.json"])
    edit(document)
    result = io.BytesIO()
    with zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in {**files, "pieces.json": json.dumps(document), **replacements}.items():
            archive.writestr(name, content)
    return result.getvalue()


@pytest.mark.parametrize("taught", [True, False])
def test_a_game_goes_on_after_a_restart(taught):
    table = WatchedTable(patterned=True, taught=taught)
    table.put(PLANK, 0, 0)
    table.put(TRIANGLE, -70, 30, flip=True)
    table.follow()
    table.scene.camera = replace(table.scene.camera, aim=Pose(6, 4, 1))
    table.put(BAR, 0, 0, 70)
    table.follow()
    table.take_away(RING)
    table.follow()
    before = table.tracker.layout.pieces

    table.tracker = PieceTracker.from_bytes(table.tracker.to_bytes())
    assert [replace(p, symmetry=0) for p in table.tracker.layout.pieces] == [
        replace(p, symmetry=0) for p in before
    ]
    assert table.follow() == fair()
    table.put(RING, 70, -50)
    table.put(DISC, 70, 50)
    assert table.follow() == fair(RING, DISC)
    table.put(PLANK, -20, -80)
    assert table.follow() == ({PLANK}, {("covered", PLANK)})


def test_a_failed_set_up_is_saved_too():
    tracker = PieceTracker.from_bytes(PieceTracker(np.zeros((60, 80, 3), np.uint8)).to_bytes())
    assert (tracker.layout.problem, tracker.setup_problem) == (Problem.NO_SET_UP, Problem.DARK)


def test_newer_data_is_refused_as_such(saved):
    with pytest.raises(TrackerError, match="newer"):
        PieceTracker.from_bytes(edited(saved, lambda document: document.update(version=2)))


DAMAGE = {
    "empty": lambda data: b"",
    "cut short": lambda data: data[: len(data) // 2],
    "bytes lost": lambda data: data[:9000] + bytes(50) + data[9050:],
    "no picture": lambda data: edited(data, **{"table.jpg": b"text"}),
    "too much inside": lambda data: edited(data, padding=bytes(MOST_BYTES)),
    "wrong size": lambda data: edited(data, lambda d: d.update(size=[100, 900])),
    "no camera": lambda data: edited(data, lambda d: d.update(camera=[[0] * 3] * 3)),
    "no pose": lambda data: edited(data, lambda d: d["pieces"][0].update(pose=[float("nan")] * 6)),
    "a piece twice": lambda data: edited(data, lambda d: d["pieces"].append(d["pieces"][0])),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damaged_data_is_refused(saved, damage):
    with pytest.raises(TrackerError, match="damaged"):
        PieceTracker.from_bytes(DAMAGE[damage](saved))


def test_oversized_data_is_refused_unread():
    with pytest.raises(TrackerError, match="larger"):
        PieceTracker.from_bytes(bytes(MOST_BYTES + 1))
