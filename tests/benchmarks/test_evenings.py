from dataclasses import replace

import msgspec
import pytest

from benchmarks import live
from benchmarks.evenings import suite
from benchmarks.evenings.record import Delay, GameRecord, Incident, Outcome
from companion.app.game_controller import GameController
from companion.engine.observer import Reading
from companion.games.ink_it.observations import SheetsSeen
from companion.games.ink_it.observer import InkItObserver
from companion.games.ink_it.referee import InkItReferee
from tests.observations import sheet


def record(*incidents, game="shape-it", is_fair=True, is_set_up=True):
    happened = [Incident(outcome, kind, 0, "", None) for outcome, kind in incidents]
    return GameRecord(game, 0, is_fair, is_set_up, happened)


def see(monkeypatch, *sheets):
    """Whatever is on the table."""

    def read(observer, picture, task, options):
        return Reading(SheetsSeen(task.turn, False, 0.75, sheets)), observer

    monkeypatch.setattr(InkItObserver, "read", read)


def test_planted_fouls_are_called_in_a_whole_game_of_shape_it(tmp_path):
    played = suite.play("shape-it", 1, False, tmp_path)
    assert len(played.kinds(Outcome.CALLED)) >= 2
    assert not played.kinds(Outcome.STUCK) + played.kinds(Outcome.UNPRESSED)
    assert all(0.4 < delay.waited_s < 5 for delay in played.call_delays)


def test_a_deluded_observer_leaves_its_false_call_and_misses_with_pictures(tmp_path, monkeypatch):
    see(monkeypatch, sheet(1, x=-1, fouls=["wrong-ink"]))
    played = suite.play("ink-it", 1, False, tmp_path)
    assert played.kinds(Outcome.FALSE_CALL) == ["wrong-ink"]
    assert "over-limit" in played.kinds(Outcome.DOUBTED)
    assert all((tmp_path / incident.picture).exists() for incident in played.incidents)


def test_a_life_lost_without_a_press_and_a_dead_button_are_noticed(tmp_path, monkeypatch):
    see(monkeypatch)
    monkeypatch.setattr(GameController, "press", lambda *_: None)
    monkeypatch.setattr(
        InkItReferee, "after", lambda referee, _: InkItReferee(type(referee.game)(16, lives_lost=1))
    )
    played = suite.play("ink-it", 1, True, tmp_path)
    assert played.kinds(Outcome.UNPRESSED)
    assert played.kinds(Outcome.STUCK) == ["drawing"]


def test_false_calls_count_only_in_fair_games_that_were_watched():
    covered, letter = (Outcome.FALSE_CALL, "covered"), (Outcome.FALSE_CALL, "letter")
    tally = suite.tally(
        [
            record(covered, covered, letter),
            record(letter),
            record(),
            record(),
            record(is_set_up=False),
            record(covered, (Outcome.CALLED, "flipped"), (Outcome.MISSED, "letter"), is_fair=False),
        ]
    )
    measures = (suite.ACCUSED_GAMES, suite.INTERRUPTED_GAMES)
    assert [tally.percent(measure) for measure in measures] == [25, 50]
    assert tally.percent("fair games with a false call [covered]") == 25
    assert tally.percent("fair games with a false call [letter]") == 50
    assert (tally.percent(suite.OTHERS_CALLED), tally.percent(suite.LETTERS_CAUGHT)) == (100, 0)


@pytest.mark.parametrize(("incidents", "is_met"), [([], True), ([(Outcome.STUCK, "guess")], False)])
def test_one_stuck_game_misses_the_target(incidents, is_met):
    assert suite.report([record(*incidents)]) is is_met


def test_the_games_of_a_stopped_run_can_be_read(tmp_path):
    played = replace(record((Outcome.FALSE_CALL, "letter")), call_delays=[Delay(0.6, 0.1)])
    line, file = msgspec.json.encode(played), tmp_path / "evenings.jsonl"
    file.write_bytes(line + b"\n" + line[:20])
    assert suite.read_records(file) == [played]


@pytest.mark.parametrize(
    ("timings", "job"), [(live.time_sheets, live.NEW_SHEET), (live.time_pieces, live.MOVED_PIECE)]
)
def test_live_play_is_timed_beside_the_textbook(timings, job):
    assert {timing.job for timing in timings(0)} == {job, live.WATCHING}
