from firmware.buttons import Button
from tests.fakes.waiting import wait_until

OK, NO, UNDO, MENU = Button


def choose(box, mode_steps):
    box.switch_on()
    box.press(MENU, OK, MENU, OK)
    box.press(MENU, MENU, OK, UNDO, UNDO, OK)
    box.press(MENU, MENU, MENU, OK, *[MENU] * mode_steps, OK, OK)
    box.sees("clear-table")


def set_up(box):
    box.press(OK)
    box.sees("lay-circle")
    box.lay("shape-circle")
    box.press(OK)
    box.sees("pieces-learnt", "7 pieces")
    box.press(OK)
    box.sees("moving", "Round 1", "Deck 1, green", "0/2")


def guess(box, *answers):
    for answer in answers:
        box.sees("moving")
        box.press(OK)
        box.sees("guess")
        box.press(answer)


def test_a_won_game_with_a_foul_put_right_a_token_and_a_restart(box):
    choose(box, mode_steps=0)
    set_up(box)
    box.lay("shape-move-1")
    box.sees("moving", "1/2")
    box.lay("shape-flipped")
    box.sees("call-flipped")
    box.rule(OK)
    box.sees("call-put-back", lives=3)
    box.lay("shape-move-1")
    box.sees("moving", "1/2")

    box.restart()
    box.sees("resume", "Shape it · 2 players")
    box.press(OK)
    box.waits_for_a_reading()
    box.lay("shape-move-2")
    box.sees("moving", "2/2")
    box.lay("shape-move-3")
    box.sees("call-extra-move", "3 > 2")
    box.rule(OK)
    box.sees("moving", "3/3")
    assert box.loop.shown.history.referee.game.extra_moves == 4
    guess(box, OK, NO)
    box.sees("moving", "Round 3", "Deck 3, orange", "0/2", "1/5 cards won", lives=2)
    guess(box, OK, OK, OK, OK)
    box.sees("end", "You won!", "5 cards won")


def test_a_lost_game_can_be_undone(box):
    choose(box, mode_steps=1)
    set_up(box)
    guess(box, NO)
    wait_until(lambda: box.loop.shown.history.referee.seen_in_round == 2)
    box.lay("shape-move-1")
    box.sees("moving", "Round 2", "Deck 2, pink", "1/2", lives=1)
    guess(box, NO)
    box.sees("end", "Game over", "0 cards won")
    box.press(UNDO)
    box.sees("guess", lives=1)


def test_a_sudden_death_streak_goes_past_five_cards(box):
    choose(box, mode_steps=2)
    set_up(box)
    box.press(MENU, OK)
    box.sees("moving", "0/3", "0 in a row")
    guess(box, *[OK] * 6, NO)
    box.sees("end", "6 in a row", "Your best: 6")
