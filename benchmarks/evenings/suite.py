"""Plays the games, and holds what happened against the targets."""

import math
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import msgspec
import numpy as np

from benchmarks.evenings.ink_it import InkItPlayers
from benchmarks.evenings.players import StuckError
from benchmarks.evenings.record import QUESTIONS, Delay, GameRecord, Outcome
from benchmarks.evenings.shape_it import ShapeItPlayers
from benchmarks.running import Options, over_seeds
from benchmarks.tally import Note, Tally, Target, table
from companion.games.catalogue import GAMES
from companion.games.ink_it.fouls import ACCUSATIONS, LETTER, OVER_LIMIT, foul_behind
from companion.games.ink_it.game import INK_IT
from companion.games.shape_it.game import SHAPE_IT
from companion.storage.paths import Paths
from companion.storage.settings import save_settings

USUAL_SEEDS = 200
FOULS_EVERY = 4  # of the seeds, one in so many is also played with planted fouls
PI_SLOWNESS = 10  # a Zero 2 W beside a desktop core: assumed, not measured
PLAYERS: dict[str, type[InkItPlayers | ShapeItPlayers]] = {
    INK_IT.name: InkItPlayers,
    SHAPE_IT.name: ShapeItPlayers,
}

ACCUSED_GAMES = "fair games with a false accusation"
INTERRUPTED_GAMES = "fair games with any interruption"
LETTERS_CAUGHT = "characters caught by the round's end"
QUIET_GAMES = "fair games never interrupted"
QUIET_TURNS = "fair turns that end with one OK"
ACCUSED_TURNS = "fair turns with an accusation"
OVER_LIMIT_RAISED = "a stamp too many: called or asked about"
OVER_LIMIT_CALLED = "a stamp too many: called outright"
OVER_LIMIT_SILENT = "a stamp too many: passed without a word"
OTHERS_CALLED = "other planted fouls called"
SILENT = "other planted fouls passed without a word"
COUNTS_RIGHT = "rounds ending on the right count"
BROKEN = "games stuck or changed without a press"
TARGETS = {
    INK_IT.name: {
        QUIET_GAMES: Target(low=75),
        QUIET_TURNS: Target(low=95),
        ACCUSED_TURNS: Target(high=0),
        OVER_LIMIT_RAISED: Target(low=96),
        OVER_LIMIT_CALLED: Target(low=85),
        OVER_LIMIT_SILENT: Target(high=2.5),
        OTHERS_CALLED: Target(low=85),
        BROKEN: Target(high=0),
    },
    SHAPE_IT.name: {
        COUNTS_RIGHT: Target(low=95),
        ACCUSED_GAMES: Target(high=2),
        INTERRUPTED_GAMES: Target(high=10),
        OTHERS_CALLED: Target(low=95),
        SILENT: Target(high=1),
        LETTERS_CAUGHT: Target(low=75),
        BROKEN: Target(high=0),
    },
}


def run(options: Options) -> bool:
    seeds, pictures = options.seeds(USUAL_SEEDS), options.out / "evenings"
    shutil.rmtree(pictures, ignore_errors=True)
    pictures.mkdir()
    lines = options.out / "evenings.jsonl"
    games = [options.game] if options.game else list(PLAYERS)
    with lines.open("wb", buffering=0) as file:
        for played in over_seeds(partial(_play_seed, pictures, games), seeds, options, "seed"):
            file.write(msgspec.json.Encoder().encode_lines(played))
    print(f"Rendered games; {options.describe(seeds)}")
    is_met = report(read_records(lines))
    print(f"Each false call and miss is in {lines}, with its picture in {pictures}")
    return is_met


def read_records(lines: Path) -> list[GameRecord]:
    """A run that was stopped may have left half a line, which is ignored."""
    whole_lines, _, _ = lines.read_bytes().rpartition(b"\n")
    return msgspec.json.Decoder(GameRecord).decode_lines(whole_lines)


def play(game: str, seed: int, is_fair: bool, pictures: Path) -> GameRecord:
    record, began = GameRecord(game, seed, is_fair), time.process_time()
    with TemporaryDirectory() as folder:
        paths = Paths(Path(folder))
        save_settings(paths.settings, {"first_start_done": True, "keep_frames": False}, GAMES)
        players = PLAYERS[game](Random(record.name), paths, record, pictures)
        with closing(players.umpi):
            try:
                players.play()
            except StuckError:
                players.note(Outcome.STUCK, players.screen)
    record.cpu_s = time.process_time() - began
    return record


def report(records: Sequence[GameRecord]) -> bool:
    """Prints the figures, and says whether every target is met."""
    by_game = {game: [record for record in records if record.game == game] for game in PLAYERS}
    tallies = {game: tally(played) for game, played in by_game.items()}
    print(table(tallies, TARGETS))
    print(f"From the hands' leaving: median and 95th percentile, here and {PI_SLOWNESS}x slower")
    for game, played in by_game.items():
        print(f"  {game}, to the count: {_spread([d for r in played for d in r.reading_delays])}")
        print(f"  {game}, to a call: {_spread([d for r in played for d in r.call_delays])}")
    for game, played in by_game.items():
        fair, cpu_s = sum(r.is_fair for r in played), sum(r.cpu_s for r in played)
        print(
            f"{game}: {fair} fair games and {len(played) - fair} with fouls, {cpu_s:.0f} s of CPU"
        )
    return not any(each.short_of(TARGETS[game]) for game, each in tallies.items())


def tally(records: Sequence[GameRecord]) -> Tally:
    counts = Tally()
    for record in records:
        counts.add(_notes(record))
    # A table that goes without the camera can be accused of nothing, so it is no evidence.
    fair = [r for r in records if r.is_fair and (r.is_set_up or r.game == INK_IT.name)]
    for record in (each for each in fair if each.game == SHAPE_IT.name):
        calls = record.kinds(Outcome.FALSE_CALL)
        is_interrupted = bool(calls or record.kinds(Outcome.FAILED_CHECK))
        is_accused = any(kind not in QUESTIONS for kind in calls)
        counts.add([Note(ACCUSED_GAMES, is_accused), Note(INTERRUPTED_GAMES, is_interrupted)])
    kinds = {kind for record in fair for kind in record.kinds(Outcome.FALSE_CALL)}
    for record in fair:
        calls = record.kinds(Outcome.FALSE_CALL)
        counts.add(Note(f"fair games with a false call [{kind}]", kind in calls) for kind in kinds)
    return counts


def _notes(record: GameRecord) -> Iterator[Note]:
    yield Note(BROKEN, bool(record.kinds(Outcome.STUCK) or record.kinds(Outcome.UNPRESSED)))
    yield Note("games where learning failed", not record.is_set_up)
    yield Note("games with a failed check", bool(record.kinds(Outcome.FAILED_CHECK)))
    if record.is_fair:
        yield from (Note(COUNTS_RIGHT, is_right) for is_right in record.counts_right)
        for turn in record.turns:
            yield Note(QUIET_TURNS, not turn.stops)
            yield Note(f"{QUIET_TURNS} [{turn.old_sheets}]", not turn.stops)
            yield Note(ACCUSED_TURNS, any(stop in ACCUSATIONS for stop in turn.stops))
        if record.turns:
            yield Note(QUIET_GAMES, not any(turn.stops for turn in record.turns))
    for outcome in (Outcome.CALLED, Outcome.DOUBTED, Outcome.MISSED):
        for kind in record.kinds(outcome):
            is_called = outcome is Outcome.CALLED
            if foul_behind(kind) == OVER_LIMIT:
                yield Note(OVER_LIMIT_RAISED, is_called)
                yield Note(OVER_LIMIT_CALLED, is_called and kind == OVER_LIMIT)
                yield Note(OVER_LIMIT_SILENT, outcome is Outcome.MISSED)
            elif kind == LETTER and record.game == SHAPE_IT.name:
                yield Note(LETTERS_CAUGHT, is_called)
            else:
                yield Note(OTHERS_CALLED, is_called)
                yield Note(SILENT, outcome is Outcome.MISSED)
                yield Note(f"planted fouls called [{kind}]", is_called)


def _spread(delays: list[Delay]) -> str:
    waited_s, worked_s = np.transpose(delays or [Delay(math.nan, math.nan)])
    here, on_a_pi = (np.percentile(waited_s + n * worked_s, [50, 95]) for n in (1, PI_SLOWNESS))
    return f"{here[0]:.2f} s and {here[1]:.2f} s; {on_a_pi[0]:.1f} s and {on_a_pi[1]:.1f} s"


def _play_seed(pictures: Path, games: list[str], seed: int) -> list[GameRecord]:
    ways = (True, False) if seed % FOULS_EVERY == 0 else (True,)
    return [play(game, seed, is_fair, pictures) for game in games for is_fair in ways]
