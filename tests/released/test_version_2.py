"""The files whose format has a version 2. Once released, they are never regenerated."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from companion.cli.main import main
from companion.engine.history import GameHistory
from companion.engine.referee import Record
from companion.games.catalogue import GAMES
from companion.storage.paths import Paths
from companion.storage.storage import Storage

SAMPLES = Path(__file__).with_name("v2")
NEW_KINDS = {
    *("review-begun", "review-left", "counted-as-new", "turn-set"),
    *("lay-again", "moves-set", "level-set", "call-dropped"),
}


@pytest.fixture
def storage(tmp_path):
    with closing(Storage(Paths(shutil.copytree(SAMPLES, tmp_path / "home")), GAMES)) as storage:
        yield storage


def test_the_settings_open_whole(storage):
    settings = storage.settings
    assert (settings.refereeing, settings.lock_code) == ("counts", 12341)
    assert settings.player_names == ("Zoé", "Tom")


def test_the_journal_opens_whole_with_every_new_kind_of_event(storage):
    stored = [storage.journal.events(game.id) for game in storage.journal.games(9)]
    begun, won, left = (GameHistory(GAMES).after_stored(events) for events in stored)
    assert storage.take_faults() == []
    assert {event.kind for events in stored for event in events} >= NEW_KINDS
    assert storage.records == {"ink-it:4:c0ffee01": Record(played=1, won=1, best_merit=-1)}
    assert (begun.referee.round, begun.referee.refereeing.level) == (1, "counts")
    assert (won.result.score, won.state.referee.refereeing.dropped) == (1, {"smear"})
    assert (left.state.group, left.state.referee.pieces.count) == ("c0ffee00", 3)


def test_a_report_replays(capsys):
    assert main(["replay", str(SAMPLES / "report.zip")]) == 0
    assert "0 of 1 verdicts differ" in capsys.readouterr().out
