import gc
import weakref

import numpy as np

from tests.vision.pieces.table import PLANK, WatchedTable, fair
from vision.pieces.faces import Face
from vision.pieces.working_size import at_working_size
from vision.table.empty import EmptyTable


def living_faces():
    return weakref.WeakSet(thing for thing in gc.get_objects() if type(thing) is Face)


def test_a_finished_game_leaves_no_face_behind():
    earlier = living_faces()
    table = WatchedTable(patterned=True)
    table.put(PLANK, 0, 0)
    assert table.follow() == fair(PLANK)
    table.tracker.to_bytes()
    faces = living_faces() - earlier
    assert faces
    del table
    assert not faces


def test_a_lean_view_works_out_the_same_colours_again():
    watched = WatchedTable()
    empty, picture = at_working_size(watched.empty), at_working_size(watched.picture())
    everywhere = np.ones(empty.shape[:2], bool)
    view = EmptyTable(empty, everywhere).view(picture, everywhere, ~everywhere)
    assert view.lean().colours is not view.colours
    assert np.array_equal(view.lean().colours, view.colours)


def test_a_fork_leaves_the_original_as_it_was():
    table = WatchedTable()
    original, saved = table.tracker, table.tracker.to_bytes()
    table.put(PLANK, 0, 0, flip=True)
    for _ in range(2):
        table.tracker = original.fork()
        assert table.follow() == ({PLANK}, {("flipped", PLANK)})
    assert original.to_bytes() == saved
