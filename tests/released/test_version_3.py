"""The files that came with version 3 of the journal. Once released, they are never regenerated."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from companion.cli.main import main
from companion.engine.history import GameHistory
from companion.games.catalogue import GAMES
from companion.games.ink_it.register import SheetRegister
from companion.storage.paths import Paths
from companion.storage.storage import Storage
from companion.web.captions import Caption, load_captions
from companion.web.screen_link import ScreenLink

SAMPLES = Path(__file__).with_name("v3")


@pytest.fixture
def paths(tmp_path):
    return Paths(shutil.copytree(SAMPLES, tmp_path / "home"))


def test_the_journal_opens_whole_with_every_new_kind_of_event(paths):
    with closing(Storage(paths, GAMES)) as storage:
        ids = [game.id for game in storage.journal.games(9)]
        stored = [storage.journal.events(each) for each in ids]
        assert storage.take_faults() == []
    begun, _, shaped = (GameHistory(GAMES).after_stored(events) for events in stored)
    kinds = {event.kind for events in stored for event in events}
    assert kinds >= {"counted-as-old", "figure-judged", "taught"}
    assert [sheet.count for sheet in begun.referee.in_play] == [3, 5, 4]
    assert shaped.state.referee.pieces.count == 2  # one piece, moved from two sides

    register = SheetRegister.load(paths.pieces / f"{ids[0]}.sheets")
    assert {each.number for each in register.fingerprints} == set(begun.referee.records)


def test_the_captions_and_the_screens_link_open_whole(paths):
    [captions] = paths.recaps.glob("v1/*/captions.json")
    assert load_captions(captions) == [Caption(1, 0, "Château", "Zoé")]
    assert ScreenLink(paths.screen).code_for("") == "71899039"


def test_a_report_replays(capsys):
    assert main(["replay", str(SAMPLES / "report.zip")]) == 0
    assert "0 of 3 verdicts differ" in capsys.readouterr().out
