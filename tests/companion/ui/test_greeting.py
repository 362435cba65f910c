"""One group leaves and the next sits down."""

import pytest

from companion.app.controller_stack import LONG_REST_S
from companion.engine.group import new_group
from companion.games.catalogue import GAMES
from companion.storage.settings import load_settings, save_settings
from firmware.buttons import Button

OK, NO, UNDO, MENU = Button


@pytest.fixture
def table(start_app):
    return start_app()


def sit_down(table, players=4, has_played=True):
    """For Ink It."""
    assert table.shown.view.name == "which-game"
    table.press(OK)
    table.press(*[MENU if players > 4 else UNDO] * abs(players - 4), OK)
    assert table.shown.view.name == "played-before"
    table.press(OK if has_played else NO)
    assert table.shown.view.name == "how-hard"
    table.press(OK)


def win(table, errors=0):
    if table.shown.view.name == "lesson":
        table.press(NO)
    for turn in range(5):
        table.press(OK, OK)
        table.wait(3.2)
        table.press(*[NO] * errors * (turn == 0), OK)
    assert table.shown.view.headline == "You won!"


def rest(table):
    table.now += LONG_REST_S
    table.loop.step()


def game(table):
    return table.shown.history.referee.game


def test_newcomers_get_no_decoys_whoever_played_before_and_two_in_their_second_game(table):
    table.press(OK)
    win(table)
    table.press(NO)
    sit_down(table, players=5, has_played=False)
    assert (table.shown.view.name, game(table).players, game(table).decoys) == ("lesson", 5, 0)
    win(table)
    table.press(OK, OK)
    assert (table.shown.view.name, game(table).players, game(table).decoys) == ("drawing", 5, 2)


def test_a_group_that_has_played_before_gets_decoys_and_no_lesson(table):
    rest(table)
    sit_down(table)
    assert (table.shown.view.name, game(table).decoys) == ("drawing", 2)


def test_the_greeting_offers_each_games_difficulty(table):
    table.press(NO, OK, OK, OK, UNDO, OK)
    assert game(table).decoys == 1
    table.pick("New game")
    table.press(OK, MENU, OK, OK, NO, MENU, OK)
    assert game(table).lives == 2


def test_a_house_rule_is_in_sight_and_leaves_with_its_group(table, paths):
    table.pick("House rule", "Foul: lose a life")
    assert "Foul: lose a life" in table.shown.view.lines
    rest(table)
    sit_down(table)
    assert not game(table).foul_costs_life
    assert not load_settings(paths.settings, GAMES).house_rules["foul_costs_life"]


def test_the_owners_house_rule_is_shown_to_each_group_before_it_starts(start_app, paths):
    save_settings(paths.settings, {"foul_costs_life": True}, GAMES)
    table = start_app()
    table.press(NO)
    sit_down(table)
    assert (table.shown.view.name, table.shown.view.lines[-1]) == ("start", "Foul: lose a life")


def test_the_record_is_the_groups_own_for_that_many_players_even_after_a_restart(start_app):
    table = start_app()
    table.press(NO)
    sit_down(table)
    win(table)
    table = start_app()
    table.press(OK, OK)
    win(table, errors=2)
    assert (table.shown.view.title, *table.shown.view.lines) == (
        "2 errors, best 0",
        "2 wins out of 2",
    )
    table.press(OK)
    table.pick("Players", "5 players")
    table.press(OK)
    win(table, errors=2)
    assert (table.shown.view.title, table.shown.view.lines) == ("2 errors", ())
    table.press(NO)
    sit_down(table)
    win(table, errors=3)
    assert (table.shown.view.title, table.shown.view.lines) == ("3 errors", ())


def test_a_strangers_game_offers_a_new_one_and_is_not_lost_to_a_break(table):
    table.press(OK, OK, MENU)
    rest(table)
    assert (table.shown.view.name, table.shown.view.hints[NO]) == ("resume", "new game")
    table.press(OK)
    assert table.shown.view.name == "pairing"
    rest(table)
    table.press(NO)
    sit_down(table, players=3)
    assert (table.shown.view.name, game(table).players) == ("drawing", 3)


def test_backing_out_of_the_greeting_changes_nothing(table):
    table.press(OK, OK)
    before = table.shown.history
    table.pick("New game")
    assert table.shown.view.name == "warning"
    table.press(OK)
    table.press(OK, OK, UNDO, NO, NO)
    assert (table.shown.view.name, table.shown.history) == ("pairing", before)


@pytest.mark.parametrize(("answer", "captain"), [(OK, "Captain Zoé"), (NO, "Pick a captain")])
def test_the_last_groups_names_are_kept_only_if_asked(start_app, paths, answer, captain):
    save_settings(paths.settings, {"player_names": ("Zoé", "Léo")}, GAMES)
    table = start_app()
    table.press(NO)
    sit_down(table)
    assert table.shown.view.lines == ("Zoé", "Léo")
    table.press(answer)
    assert captain in table.shown.view.lines
    assert load_settings(paths.settings, GAMES).player_names == ("Zoé", "Léo")


def test_a_name_that_the_font_lacks_is_never_drawn_as_boxes(start_app, paths):
    save_settings(paths.settings, {"player_names": ("李明", "Léo")}, GAMES)
    table = start_app()
    table.press(NO)
    sit_down(table)
    assert table.shown.view.lines == ("…", "Léo")
    table.press(OK)
    assert "Pick a captain" in table.shown.view.lines


def test_undo_turns_back_a_lesson_before_it_touches_the_game(table):
    table.press(NO)
    sit_down(table, has_played=False)
    first = table.shown.view
    table.press(OK, OK, UNDO, UNDO)
    assert table.shown.view == first


def test_skipped_lessons_come_back_from_the_menu(table):
    table.press(NO)
    sit_down(table, has_played=False)
    table.press(NO, OK)
    assert table.shown.view.name == "pairing"
    table.pick("Explain the game")
    assert table.shown.view.title == "Hand in the words"


@pytest.mark.parametrize("arrival", ["after a rest", "at NO"])
@pytest.mark.parametrize("presses", [[NO], [NO, UNDO, UNDO, UNDO], [OK, OK, OK, UNDO, UNDO, UNDO]])
@pytest.mark.parametrize("restarts", [False, True])
def test_a_new_group_never_gets_back_to_the_last_ones_game(start_app, arrival, presses, restarts):
    table = start_app()
    table.press(OK)
    win(table)
    theirs = table.shown.history.id
    rest(table) if arrival == "after a rest" else table.press(NO)
    for button in [*presses, UNDO]:
        table.press(button)
        table = start_app() if restarts else table
        assert table.shown.history.referee is None or table.shown.history.id != theirs


def test_lessons_go_on_from_where_they_were_after_a_restart(start_app):
    table = start_app()
    table.press(NO)
    sit_down(table, has_played=False)
    table.press(OK, OK)
    third, table = table.shown.view, start_app()
    table.press(OK)
    assert table.shown.view == third
    table.press(NO)
    table = start_app()
    table.press(OK)
    assert table.shown.view.name == "drawing"


@pytest.mark.parametrize("game", GAMES)
def test_no_lesson_covers_a_screen_on_which_a_press_scores(table, game):
    table.loop.app.record(new_group(game, 4, has_played=False))
    table.press(OK)
    lessons = 0
    while not table.shown.history.result:
        referee = table.shown.history.referee
        if table.shown.view.name == "lesson":
            lessons += 1
            (no,) = referee.on_no()
            assert referee.after(no).lives == referee.lives
        table.press(OK)
        table.wait(3.2)
    assert lessons > 8
