import pytest

from companion.examples import example
from companion.games.catalogue import GAMES
from companion.storage.settings import save_settings
from firmware.buttons import Button
from firmware.camera.virtual import VirtualCamera

OK, NO, UNDO, MENU = Button


@pytest.mark.parametrize("keeps_frames", [False, True])
def test_no_whole_picture_outlives_its_game(start_app, paths, keeps_frames):
    def pictures():
        return [path for folder in (paths.pieces, paths.frames) for path in folder.rglob("*.*")]

    save_settings(paths.settings, {"keep_frames": keeps_frames}, GAMES)
    camera = VirtualCamera(example("shape-empty"))
    table = start_app(camera)
    table.pick("Game", "Shape it")
    table.press(OK)
    for photo in ("shape-empty", "shape-circle"):
        camera.show(example(photo))
        table.press(OK)
        table.wait(2)
    theirs = pictures()
    assert {path.suffix for path in theirs} >= {".jpg", ".pieces"}
    table.pick("Back to start screen")
    assert pictures() == (theirs if keeps_frames else [])  # they are kept for a report
    table.press(OK, NO, OK)
    table.wait(3.2)
    table.press(OK)
    assert table.shown.history.referee.round == 2
    assert pictures() == []
