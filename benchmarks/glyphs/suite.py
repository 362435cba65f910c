"""The glyph benchmark: characters caught against pictures flagged, on outlines from the library."""

import json
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from benchmarks.glyphs.contact_sheet import save_contact_sheet
from benchmarks.glyphs.samples import Medium
from benchmarks.glyphs.trials import GlyphTrial, Subject, run_trials
from benchmarks.running import Options, over_seeds
from benchmarks.tally import Note, Tally, Target, table
from vision.glyphs.network import CHARACTERS
from vision.glyphs.recogniser import (
    LEAST_CONFIDENCE_IN_LAYOUT,
    LEAST_CONFIDENCE_IN_MID_ROUND,
    LEAST_CONFIDENCE_ON_SHEET,
    Strictness,
)

SEEDS = 12
MOVES_IN_A_ROUND = 4
LEAST_CONFIDENCE = {
    Medium.SHEETS: LEAST_CONFIDENCE_ON_SHEET,
    Medium.LAYOUTS: LEAST_CONFIDENCE_IN_LAYOUT,
}
THRESHOLDS = (0.3, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.98)
LEAST_CAUGHT = {Medium.SHEETS: 90, Medium.LAYOUTS: 85}
MOST_FLAGGED = 3
AIMLESS = "aimless games with a question"
# Characters that some turn of the table makes into one another. Either name will do.
ALIKE = ("NZ", "69P", "MWE3", "LV71", "CU", "HI", "O0", "S52")


def run(options: Options) -> bool:
    seeds = options.seeds(SEEDS)
    work = partial(run_trials, held_out=not options.tuning)
    trials = [trial for batch in over_seeds(work, seeds, options, "seed") for trial in batch]
    print(f"Outlines without a camera, {options.describe(seeds)}")
    met = True
    for game in Medium:
        own = [trial for trial in trials if trial.game is game]
        tallies = {
            str(setting): _tally(own, least, LEAST_CONFIDENCE_IN_MID_ROUND[setting])
            for setting, least in LEAST_CONFIDENCE[game].items()
        }
        targets = _targets(game)
        met &= not tallies[Strictness.NORMAL].short_of(targets)
        print(f"\n-- {game} --", table(tallies, {Strictness.NORMAL: targets}), sep="\n")
        print("", *_trade_off(own), "", *_by_character(own), "", *_details(own), sep="\n")
        save_contact_sheet(filter(_is_wrong, own), options.out / f"glyphs-{game}-misses.png")
    with (options.out / "glyphs.jsonl").open("w", encoding="utf-8") as file:
        for trial in trials:
            print(json.dumps({k: v for k, v in vars(trial).items() if k != "shapes"}), file=file)
    return met


def _targets(game: Medium) -> dict[str, Target]:
    caught, flagged = Target(low=LEAST_CAUGHT[game]), Target(high=MOST_FLAGGED)
    return {
        f"caught: {Subject.NEW_CHARACTER}": caught,
        f"caught: {Subject.KNOWN_CHARACTER}": caught,
        f"caught: {Subject.ROW}": caught,
        f"caught: {Subject.PACKED_CHARACTER}": Target(low=50),
        f"flagged: {Subject.PACKED_PICTURE}": Target(high=4),
        AIMLESS: Target(high=18),
        f"flagged: {Subject.NEW_PICTURE}": flagged,
        f"flagged: {Subject.VALIDATION_PICTURE}": flagged,
        f"flagged: {Subject.RANDOM}": flagged,
    }


def _is_flagged(trial: GlyphTrial) -> bool:
    return trial.confidence >= LEAST_CONFIDENCE[trial.game][Strictness.NORMAL]


def _is_wrong(trial: GlyphTrial) -> bool:
    return _is_flagged(trial) != bool(trial.truth)


def _tally(trials: Sequence[GlyphTrial], least: float, plain: float) -> Tally:
    tally = Tally()
    asked: dict[str, bool] = {}
    moves = Counter[str]()
    by_design: dict[str, list[Note]] = defaultdict(list)
    for trial in trials:
        flagged, notes = trial.confidence >= least, by_design[trial.name]
        notes.append(Note(f"{'caught' if trial.truth else 'flagged'}: {trial.subject}", flagged))
        if flagged and trial.truth and len(trial.truth) == 1:
            names = next((names for names in ALIKE if trial.truth in names), trial.truth)
            notes.append(Note("named as built, or as its like when turned", trial.text in names))
        if trial.subject is Subject.HALF_MADE:
            moves[trial.name] += 1
            is_asked = (
                flagged if moves[trial.name] % MOVES_IN_A_ROUND == 0 else trial.confidence >= plain
            )
            asked[trial.name] = asked.get(trial.name, False) or is_asked
    for notes in by_design.values():
        tally.add(notes)
    tally.add(Note(AIMLESS, question) for question in asked.values())
    return tally


def _trade_off(trials: Sequence[GlyphTrial]) -> Iterator[str]:
    yield f"{'% at or above a confidence of':<36}" + "".join(f"{t:>7}" for t in THRESHOLDS)
    for subject in Subject:
        if own := [trial.confidence for trial in trials if trial.subject is subject]:
            shares = (statistics.fmean(c >= least for c in own) for least in THRESHOLDS)
            yield f"{subject:<36}" + "".join(f"{100 * share:7.1f}" for share in shares)


def _by_character(trials: Sequence[GlyphTrial]) -> Iterator[str]:
    def cell(character: str, subject: Subject) -> str:
        own = [t for t in trials if t.truth == character and t.subject is subject]
        return f"{sum(map(_is_flagged, own))}/{len(own)}" if own else "-"

    false_alarms = Counter(t.text for t in trials if not t.truth and _is_flagged(t))
    yield f"{'Caught':<8}{'known':>10}{'held out':>10}{'seen in pictures and doodles':>31}"
    for character in CHARACTERS:
        known, new = (cell(character, s) for s in (Subject.KNOWN_CHARACTER, Subject.NEW_CHARACTER))
        yield f"{character:<8}{known:>10}{new:>10}{false_alarms[character]:>31}"


def _details(trials: Sequence[GlyphTrial]) -> Iterator[str]:
    named = [t for t in trials if t.subject not in (Subject.RANDOM, Subject.HALF_MADE)]
    totals = Counter(trial.name for trial in named)
    for title, is_character in (("Most missed", True), ("Most flagged", False)):
        wrong = Counter(t.name for t in named if _is_wrong(t) and bool(t.truth) == is_character)
        yield f"{title}: " + "; ".join(
            f"{name} {n}/{totals[name]}" for name, n in wrong.most_common(8)
        )
    times_ms = [1000 * trial.cpu_s for trial in trials]
    mean, slow = statistics.fmean(times_ms), statistics.quantiles(times_ms, n=100)[-1]
    yield f"CPU time: mean {mean:.2f} ms, 99th percentile {slow:.2f} ms"
