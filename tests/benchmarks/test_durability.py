"""A few cases of the suites `damage` and `kills`."""

from random import Random

import pytest

from benchmarks.durability.damage import (
    Damage,
    DamageOutcome,
    DamageTrial,
    converted_journal,
    random_damage,
    todays_journal,
)
from benchmarks.durability.kills import kill_often

SOUND = converted_journal()


@pytest.mark.parametrize(
    ("damage", "outcome"),
    [
        (Damage(0, 3), DamageOutcome.ALL_KEPT),  # SQLite no longer knows the file
        (Damage(18, 0), DamageOutcome.ALL_KEPT),  # it takes the file for read-only
        (Damage(19, 1), DamageOutcome.ALL_KEPT),  # it would rewrite the header
        (Damage(60, 2), DamageOutcome.ALL_KEPT),  # the version is in the millions
        (Damage(63, 0), DamageOutcome.HARMLESS),  # version 2 has the same tables
        (Damage(63, 1), DamageOutcome.ALL_KEPT),
        (Damage(63, 2), DamageOutcome.ALL_KEPT),  # it claims a newer version
        (Damage(SOUND.index(b"CREATE TABLE events") + 3, 7), DamageOutcome.ALL_KEPT),
        (Damage(SOUND.index(b"%Y-%m"), 7), DamageOutcome.ALL_KEPT),  # it parses, but is no UTF-8
        (Damage(SOUND.index(b"merit INTEGER"), 0), DamageOutcome.ALL_KEPT),
        (Damage(SOUND.index(b'"players"') + 3, 0), DamageOutcome.LOSS_TOLD),
        (Damage(SOUND.rindex(b'{"game":"shape-it"}') + 15, 0), DamageOutcome.LOSS_TOLD),
        (Damage(len(SOUND) // 2, None), DamageOutcome.LOSS_TOLD),
    ],
)
def test_damage_to_a_released_journal(damage, outcome):
    assert DamageTrial(SOUND).run(damage) is outcome


def test_random_damage_to_todays_journal_never_goes_unnoticed():
    sound = todays_journal(2)
    trial = DamageTrial(sound)
    outcomes = {trial.run(random_damage(Random(seed), sound)) for seed in range(10)}
    assert (
        {DamageOutcome.LOSS_TOLD}
        <= outcomes
        <= {DamageOutcome.HARMLESS, DamageOutcome.ALL_KEPT, DamageOutcome.LOSS_TOLD}
    )


def test_a_kill_loses_no_press_that_was_shown_as_saved():
    kills = list(kill_often(range(8)))
    assert {screen.is_saved for kill in kills for screen in kill.screens} == {True, False}
    assert [kill.broken for kill in kills] == [[]] * 8
