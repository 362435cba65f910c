"""A reading that the loop drops must change nothing. These tests use the real tracker."""

import pytest

from companion.examples import example
from firmware.buttons import Button
from firmware.camera.virtual import VirtualCamera
from vision.pieces.tracker import PieceTracker

OK, NO, UNDO, MENU = Button


@pytest.fixture
def camera():
    return VirtualCamera(example("shape-empty"))


@pytest.fixture
def table(start_app, camera):
    """One move into the first round, with a token just spent, for UNDO to take back."""
    table = start_app(camera)
    table.press(MENU, OK, MENU, OK, OK)
    for photo, presses in (("empty", [OK]), ("circle", [OK]), ("circle", [OK]), ("move-1", [])):
        camera.show(example(f"shape-{photo}"))
        table.press(*presses)
        table.wait(2)
    table.press(MENU, OK)
    assert table.shown.view.numeral == "1/5"
    return table


@pytest.mark.parametrize("why", ["undo", "slow"])
@pytest.mark.parametrize(
    ("photo", "screen", "moves"), [("flipped", "call-flipped", 1), ("move-2", "moving", 2)]
)
def test_what_a_dropped_reading_saw_is_seen_again(
    table, camera, monkeypatch, why, photo, screen, moves
):
    follow, dropped = PieceTracker.follow, []

    def follow_and_be_dropped(tracker, picture):
        layout = follow(tracker, picture)
        if not dropped:
            dropped.append(layout)
            if why == "undo":
                table.press(UNDO)
            else:
                table.now += 16
        return layout

    monkeypatch.setattr(PieceTracker, "follow", follow_and_be_dropped)
    camera.show(example(f"shape-{photo}"))
    table.wait(6)
    assert dropped[0].moved or dropped[0].fouls
    assert table.shown.view.name == screen
    assert len(table.shown.history.referee.pieces.counted_moves) == moves
