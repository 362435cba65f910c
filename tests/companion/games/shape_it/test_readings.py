"""No move is lost between the camera and the referee. These tests use the real tracker."""

from dataclasses import replace

import pytest

from companion.examples import example
from companion.games.shape_it.events import MovesSet
from firmware.buttons import Button
from firmware.camera.virtual import VirtualCamera
from vision.pieces.results import FoulKind, PieceFoul
from vision.pieces.tracker import PieceTracker
from vision.table.problems import Problem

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
    assert table.shown.history.referee.pieces.count == moves


def test_ok_sees_a_move_too_many_that_was_made_just_before(table, camera):
    table.press(UNDO)
    table.loop.app.record(MovesSet(4))
    camera.show(example("shape-move-2"))
    table.press(OK)
    table.wait(2)
    assert (table.shown.view.name, table.shown.view.headline) == ("call-extra-move", "5 > 4")


@pytest.mark.parametrize(("is_moved_in_time", "moves"), [(False, "0/4"), (True, "1/4")])
def test_a_move_counts_in_a_new_round_only_if_it_was_made_in_it(
    table, camera, is_moved_in_time, moves
):
    table.press(OK)
    table.wait(5)
    if is_moved_in_time:
        table.press(OK)
    camera.show(example("shape-move-2"))
    table.wait(0.2)  # too short for a reading
    if not is_moved_in_time:
        table.press(OK)
    table.wait(2)
    assert (table.shown.view.title, table.shown.view.numeral) == ("Round 2", moves)


def test_a_foul_that_a_second_look_does_not_find_is_not_called(table, camera, monkeypatch):
    follow, looks = PieceTracker.follow, []

    def imagine_a_foul_once(tracker, picture):
        layout = follow(tracker, picture)
        looks.append(layout)
        foul = PieceFoul(FoulKind.COVERED, layout.moved[0])
        return replace(layout, fouls=(foul,)) if len(looks) == 1 else layout

    monkeypatch.setattr(PieceTracker, "follow", imagine_a_foul_once)
    camera.show(example("shape-move-2"))
    table.wait(2)
    assert (len(looks), table.shown.view.name, table.shown.view.numeral) == (2, "moving", "2/5")


def test_a_move_too_many_that_a_second_look_does_not_find_is_not_called(table, camera, monkeypatch):
    table.loop.app.record(MovesSet(5))
    follow, looks, screens = PieceTracker.follow, [], set()

    def imagine_a_move_once(tracker, picture):
        looks.append(picture)
        return follow(tracker, example("shape-move-2") if len(looks) == 1 else picture)

    monkeypatch.setattr(PieceTracker, "follow", imagine_a_move_once)
    table.outputs.append(lambda shown: screens.add((shown.view.name, shown.view.numeral)))
    table.wait(2)
    assert (len(looks), screens) == (2, {("moving", "5/5")})


def amend_layouts(monkeypatch, **fields):
    follow = PieceTracker.follow
    monkeypatch.setattr(PieceTracker, "follow", lambda *args: replace(follow(*args), **fields))


def test_ok_does_not_wait_for_a_hand_that_lies_beside_the_pieces(table, camera, monkeypatch):
    follow, problems = PieceTracker.follow, iter([Problem.HAND])

    def see_a_hand_once(tracker, picture):
        return replace(follow(tracker, picture), problem=next(problems, None))

    monkeypatch.setattr(PieceTracker, "follow", see_a_hand_once)
    table.press(OK)
    table.wait(1)
    assert table.shown.history.referee.game.phase != "moving"


def test_ok_counts_what_shows_and_says_that_a_piece_is_hidden(table, camera, monkeypatch):
    amend_layouts(monkeypatch, has_hand=True, hidden=(0,))
    camera.show(example("shape-move-2"))
    table.press(OK)
    table.wait(2)
    assert table.shown.view.headline == "Piece hidden"
    assert table.shown.history.referee.pieces.count == 2
    table.press(OK)
    assert table.shown.view.name == "countdown"


def test_ok_goes_on_if_no_hand_can_be_taken_off_a_hidden_piece(table, camera, monkeypatch):
    amend_layouts(monkeypatch, hidden=(0,))
    camera.show(example("shape-move-2"))
    table.press(OK)
    table.wait(2)
    assert table.shown.view.name == "countdown"
    assert table.shown.history.referee.pieces.count == 2


def test_a_piece_pushed_half_out_of_view_is_a_move_and_is_asked_for(table, camera, monkeypatch):
    amend_layouts(monkeypatch, moved=(0,), out_of_view=(0,))
    table.press(OK)
    table.wait(2)
    assert table.shown.view.headline == "Slide it back in"
    assert table.shown.history.referee.pieces.count == 2


@pytest.mark.parametrize(("is_back", "screen"), [(True, "countdown"), (False, "call-missing")])
def test_ok_looks_again_for_a_piece_that_was_being_held(table, monkeypatch, is_back, screen):
    table.press(UNDO)
    with monkeypatch.context() as while_held:
        amend_layouts(while_held if is_back else monkeypatch, out_of_view=(0,))
        table.wait(2)
    assert (table.shown.history.referee.call.kind, table.shown.view.name) == ("missing", "moving")
    table.press(OK)
    table.wait(1)
    assert table.shown.view.name == screen


def test_nobody_is_accused_while_a_piece_is_unaccounted_for(table, camera, monkeypatch):
    amend_layouts(monkeypatch, hidden=(0,))
    camera.show(example("shape-flipped"))
    table.wait(2)
    assert (table.shown.call, table.shown.view.lines[-1]) == (None, "Piece hidden")


def test_a_move_made_while_track_was_lost_counts_once_it_is_found(table, camera):
    camera.show(example("shape-move-2")[::2, ::2])
    table.wait(2)
    assert "Lost track" in table.shown.view.lines
    camera.show(example("shape-move-2"))
    table.wait(2)
    assert table.shown.view.numeral == "2/5"
