"""A few cases of the suites `damage` and `kills`."""

from random import Random

import pytest

from benchmarks.durability.damage import (
    RELEASED,
    Damage,
    Outcome,
    Trial,
    random_damage,
    todays_journal,
)
from benchmarks.durability.kills import kill_often

SOUND = RELEASED.read_bytes()


@pytest.mark.parametrize(
    ("damage", "outcome"),
    [
        (Damage(0, 3), Outcome.ALL_KEPT),  # SQLite no longer knows the file
        (Damage(18, 0), Outcome.ALL_KEPT),  # it takes the file for read-only
        (Damage(19, 1), Outcome.ALL_KEPT),  # it would rewrite the header
        (Damage(60, 2), Outcome.ALL_KEPT),  # the version is in the millions
        (Damage(63, 0), Outcome.ALL_KEPT),
        (Damage(63, 1), Outcome.NEWER),
        (Damage(SOUND.index(b"CREATE TABLE events") + 3, 7), Outcome.ALL_KEPT),
        (Damage(SOUND.index(b"%Y-%m"), 7), Outcome.ALL_KEPT),  # it parses, but is no UTF-8
        (Damage(SOUND.index(b"merit INTEGER"), 0), Outcome.ALL_KEPT),
        (Damage(SOUND.index(b'"players"') + 3, 0), Outcome.LOSS_TOLD),
        (Damage(SOUND.rindex(b'{"game":"shape-it"}') + 15, 0), Outcome.LOSS_TOLD),
        (Damage(len(SOUND) // 2, None), Outcome.LOSS_TOLD),
    ],
)
def test_damage_to_a_released_journal(damage, outcome):
    assert Trial(SOUND).run(damage) is outcome


def test_random_damage_to_todays_journal_never_goes_unnoticed():
    sound = todays_journal(2)
    trial = Trial(sound)
    outcomes = {trial.run(random_damage(Random(seed), sound)) for seed in range(10)}
    assert (
        {Outcome.LOSS_TOLD} <= outcomes <= {Outcome.HARMLESS, Outcome.ALL_KEPT, Outcome.LOSS_TOLD}
    )


def test_a_kill_loses_no_press_that_was_shown_as_saved():
    kills = list(kill_often(range(8)))
    assert {screen.is_saved for kill in kills for screen in kill.screens} == {True, False}
    assert [kill.broken for kill in kills] == [[]] * 8
