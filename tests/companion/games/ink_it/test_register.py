from dataclasses import replace
from functools import cache

import pytest

from companion.games.ink_it.observations import ReadSheets
from companion.games.ink_it.register import SheetRegister
from tests.vision.sheets.tables import photo, press, sheet, taught
from vision.sheets.reader import read_sheets

PRESSES = (press("circle", -14, -10), press("rectangle", 8, 12, 30), press("square", 16, -14))


@cache
def look(presses=PRESSES, at=(0, 0, 7), moment=0):
    (found,) = read_sheets(photo(sheet(*presses, at=at), moment=moment), taught()).sheets
    return found


def unclear(found, **changes):
    fingerprint = replace(found.fingerprint, is_clear=False, **changes)
    return replace(found, sure=False, fingerprint=fingerprint)


def last_identity(*looks, lay_there=False):
    """Each look is a turn, and the one sheet in view."""
    register = SheetRegister()
    for turn, found in looks:
        (identity,), register = register.identify(
            [found], ReadSheets(turn, True), lambda _, turn=turn: lay_there and turn > 1
        )
        register = register.after_the_check_of(turn)
    return identity


def copy(presses=PRESSES, **how):
    return look(tuple(replace(each, seed=each.seed + 1) for each in presses), **how)


@pytest.mark.parametrize(("turn", "may_be_old"), [(1, False), (2, True)])
def test_only_a_likeness_to_an_earlier_turns_sheet_casts_doubt(turn, may_be_old):
    assert last_identity((1, look()), (turn, unclear(copy()))).may_be_old is may_be_old


def test_the_last_groups_sheet_stays_in_doubt_when_it_is_seen_poorly():
    register, task = SheetRegister(), ReadSheets(1, True)
    _, register = register.identify([look()], task, lambda _: True)
    (identity,), _ = register.identify([unclear(copy())], task, lambda _: False)
    assert identity.may_be_old


def test_a_smaller_drawing_is_no_old_sheet_however_poor_the_light():
    assert not last_identity((1, unclear(look())), (2, unclear(copy(PRESSES[:2])))).may_be_old


def test_a_sheet_first_seen_under_something_is_new_once_it_shows():
    other = look((press("triangle", 0, 0),))
    covered = (2, replace(other, covered=True))
    assert last_identity((1, look()), covered).may_be_old
    assert not last_identity((1, look()), covered, (2, other)).may_be_old


def test_a_sure_look_takes_the_place_of_a_poor_one():
    register, task, better = SheetRegister(), ReadSheets(1, True), look(moment=1)
    for found in (unclear(look()), better, unclear(look(moment=2))):
        _, register = register.identify([found], task, lambda _: False)
    assert list(register.fingerprints.values()) == [better.fingerprint]


@pytest.mark.parametrize("was_clear", [True, False])
def test_only_clear_looks_prove_that_a_sheet_was_swapped_where_it_lay(was_clear):
    first = look() if was_clear else unclear(look(), marks=())
    assert last_identity((1, first), (2, copy()), lay_there=True).may_be_old is not was_clear
