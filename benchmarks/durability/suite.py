"""Two suites. Neither has a target but that every promise is kept."""

import logging
from collections import Counter
from random import Random

from tqdm import tqdm

from benchmarks.durability.damage import (
    DamageTrial,
    converted_journal,
    random_damage,
    todays_journal,
)
from benchmarks.durability.kills import kill_often
from benchmarks.running import Options

USUAL_DAMAGES = 2000
USUAL_KILLS = 1000


def run_damage(options: Options) -> bool:
    """Half of the damage is done to a journal of today's, and half to a converted one."""
    logging.disable(logging.WARNING)
    failures = 0
    seeds = options.seeds(USUAL_DAMAGES)
    for name, sound, share in (
        ("Today's journal", todays_journal(), seeds[::2]),
        ("Version 1, converted", converted_journal(), seeds[1::2]),
    ):
        trial, outcomes = DamageTrial(sound), Counter[str]()
        for seed in tqdm(share, unit="journal", leave=False, disable=None):
            damage = random_damage(Random(seed), sound)
            try:
                outcomes[trial.run(damage)] += 1
            except Exception as error:
                print(f"FAILED {name}, {damage}: {error!r}")
                failures += 1
        print(f"{name}, {len(share)} flips and cuts:")
        for outcome, count in outcomes.most_common():
            print(f"{count:6} {outcome}")
    print(f"Broken promises: {failures}")
    return not failures


def run_kills(options: Options) -> bool:
    seeds = options.seeds(USUAL_KILLS)
    screens = unsaved_lives = failures = 0
    flips = Counter[str]()
    kills = tqdm(kill_often(seeds), total=len(seeds), unit="kill", leave=False, disable=None)
    for seed, kill in zip(seeds, kills, strict=True):
        screens += sum(screen.is_saved for screen in kill.screens)
        unsaved_lives += not all(screen.is_saved for screen in kill.screens)
        failures += bool(kill.broken)
        flips[kill.after_a_flip] += 1
        for promise in kill.broken:
            print(f"FAILED seed {seed}: {promise}")
    print(f'{len(seeds)} kills, {unsaved_lives} of them after "Not saved" on a full disk')
    print("With a bit flipped after the kill:")
    for outcome, count in sorted(flips.items()):
        print(f"{count:6} {outcome}")
    print(f"Screens shown as saved: {screens}. Kills that lost or damaged anything: {failures}")
    return not failures
