"""Games on the virtual table, under the real loop and the real vision."""

from itertools import islice
from random import Random

import pytest

from companion.simulator.scenes.geometry import Pose
from companion.simulator.scenes.piece_labels import covers
from companion.simulator.virtual_table import box
from companion.simulator.virtual_table.autoplay import DemoPlayers
from companion.simulator.virtual_table.contents import EditError, Switch
from companion.simulator.virtual_table.dealer import Dealer
from companion.simulator.virtual_table.overlay import overlay
from companion.simulator.virtual_table.table import MAX_IMPRESSIONS
from companion.ui.controls.next_game import NextGame
from firmware.buttons import Button

OK, NO, UNDO, MENU = Button
SHAPE_IT = (MENU, OK, MENU, OK, OK)


def go_on(game, times):
    for _ in range(times):
        game.press(OK)
        game.wait(4)


@pytest.mark.parametrize(
    ("presses", "foul", "score"), [([OK], "call-over-limit", 2), (SHAPE_IT, "call-flipped", 5)]
)
def test_a_watched_game_is_won_after_a_foul_that_the_camera_finds(
    game, table, camera, presses, foul, score
):
    game.press(*presses)
    screens = set()
    for pause_s in DemoPlayers(game.loop, table, camera).play(game.shown.history.id):
        game.wait(pause_s)
        screens.add(game.shown.view.name)
        assert game.now < 600
    assert foul in screens
    assert (game.shown.history.result.won, game.shown.history.result.score) == (True, score)


@pytest.mark.parametrize(
    ("how", "call"), [({"ink": "blue"}, "wrong-ink"), ({"drag": (18, 5)}, "smear")]
)
def test_a_foul_stamp_is_called_until_the_sheet_is_renewed(game, table, how, call):
    game.press(OK)
    table.stamp(1, "circle", Pose(), **how)
    game.wait(3)
    assert game.shown.call.kind == call
    table.renew_sheet(1)
    game.wait(3)
    assert game.shown.call is None


def test_the_referee_learns_nothing_but_by_the_camera(game, table, camera):
    game.press(OK)
    table.switch(Switch.HAND, True)
    for step in range(6):
        table.stamp(1, "circle", Pose(25 * (step % 3 - 1), 25 * (step // 3)))
    game.wait(3)
    assert 6 not in [sheet.count for sheet in game.shown.history.referee.in_view]

    for switch in Switch:
        table.switch(switch, switch is not Switch.HAND)
    game.wait(3)
    [called] = [sheet for sheet in overlay(game.shown, camera)["sheets"] if sheet["is_called"]]
    assert called["count"] == 6
    middle = [sum(axis) / 4 for axis in zip(*called["corners"], strict=True)]
    assert middle == pytest.approx(table.contents.sheets[1].pose.point, abs=1.5)


def test_the_overlay_goes_when_the_table_changes(game, table, camera):
    game.press(OK)
    game.wait(2)
    assert len(overlay(game.shown, camera)["sheets"]) == 3
    table.stamp(0, "circle", Pose())
    assert overlay(game.shown, camera) is None


def test_the_hand_stops_a_reading(game, table):
    game.press(OK)
    table.let_others_stamp(5)
    game.wait(2)
    table.switch(Switch.HAND, True)
    go_on(game, 1)
    assert game.shown.view.headline == "Hand in view"


def test_each_turn_has_fresh_sheets_and_an_undo_brings_back_the_old(game, table):
    game.press(OK)
    table.let_others_stamp(5)
    first = table.contents
    go_on(game, 3)
    assert [len(sheet.impressions) for sheet in table.contents.sheets] == [0, 0, 0]
    game.press(UNDO)
    assert table.contents == first


def test_learning_the_pieces_again_can_be_undone(game, table):
    game.press(*SHAPE_IT)
    go_on(game, 3)
    table.move_piece(0, Pose(), flipped=False)
    figure = table.contents.pieces
    game.press(MENU)
    game.press(*[MENU] * game.shown.view.items.index("Learn pieces again"), OK)
    assert table.contents.pieces == figure  # it asks first
    game.press(OK)
    assert table.contents.pieces == ()
    game.press(UNDO)
    assert table.contents.pieces == figure


def test_a_watched_games_players_keep_out_of_the_visitors_menu_and_next_game(game, table, camera):
    game.press(OK)
    script = DemoPlayers(game.loop, table, camera).play(game.shown.history.id)
    next(script)
    game.press(MENU)
    before = game.shown.serial
    for _ in range(30):
        next(script)
        game.loop.step()
    assert (game.shown.view.name, game.shown.serial) == ("menu", before)
    game.press(UNDO, OK, OK)  # abandons it, and starts another
    assert list(script) == []


def test_a_watched_games_players_wait_for_it_to_reach_the_screen(game, table, camera):
    NextGame(game.loop.app).start()
    script = DemoPlayers(game.loop, table, camera).play(game.loop.app.history.id)
    next(script)
    game.loop.step()
    list(islice(script, 2))
    assert table.contents.sheets[0].impressions


def test_a_covered_piece_that_is_put_back_goes_under_and_its_cover_may_then_move(game, table):
    game.press(*SHAPE_IT)
    go_on(game, 3)
    home = table.contents.pieces[0].pose
    for piece, pose, call in (
        (1, home.shifted(30, 20), None),
        (0, Pose(-40, 30), "covered"),
        (0, home.shifted(3, -2), None),
        (1, Pose(40, 30), None),
    ):
        table.move_piece(piece, pose, flipped=False)
        game.wait(3)
        assert (game.shown.call and game.shown.call.kind) == call


def test_an_undo_after_a_guess_brings_back_the_same_cards(start_app, table):
    game = start_app()
    game.outputs.append(Dealer(table).see)
    game.press(*SHAPE_IT)
    first = table.contents.cards
    go_on(game, 2)
    second = table.contents.cards
    game.press(UNDO)
    assert table.contents.cards == first != second
    game.press(NO)
    assert table.contents.cards == second


@pytest.mark.parametrize("first", [0, 7, 9])
def test_any_seven_pieces_are_learnt(game, table, first):
    game.press(*SHAPE_IT)
    go_on(game, 1)
    table.lay_circle(range(first, first + 7))
    scene = table.contents.scene()
    assert not any(covers(scene, piece) for piece in scene.pieces)
    go_on(game, 1)
    assert game.shown.view.headline == "7 pieces"


@pytest.mark.parametrize("limit", range(1, 6))
def test_the_other_players_keep_to_the_limit_and_the_camera_sees_seven_sheets(table, limit):
    table.deal_sheets(7, 2, limit)
    table.let_others_stamp(limit)
    assert len(set(table.contents.cards)) == 9
    for sheet in table.contents.sheets:
        assert 0 < len(sheet.impressions) <= limit
        assert box.CAMERA.sees(sheet.corners, margin_px=30)


def test_every_word_can_be_stamped():
    assert all(box.drawing_of(word, 5, Random(0)) for word in box.WORDS)


def test_an_edit_that_does_not_fit_changes_nothing(table):
    table.deal_sheets(1, 0, 5)
    for _ in range(MAX_IMPRESSIONS):
        table.stamp(0, "square", Pose())
    before = table.contents
    for edit in (
        lambda: table.stamp(0, "square", Pose()),
        lambda: table.renew_sheet(-1),
        lambda: table.pair(0, "unicorn"),
        lambda: table.bring_back(0),
        lambda: table.move_piece(0, Pose(), False),
        lambda: table.lay_circle([1, 1]),
        lambda: table.lay_circle([99]),
        lambda: table.lay_circle(range(8)),
    ):
        with pytest.raises(EditError):
            edit()
    assert table.contents is before
