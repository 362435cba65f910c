"""Files that a release wrote. They are never regenerated: a new format needs a migration."""

import shutil
import sqlite3
import tomllib
from contextlib import closing
from pathlib import Path

import pytest

from companion.cli.main import main
from companion.engine.history import GameHistory
from companion.engine.referee import Record
from companion.examples import example
from companion.games.catalogue import GAMES
from companion.simulator.stepped import SteppedApp
from companion.storage.paths import Paths
from companion.storage.storage import Storage
from companion.web.phones import Phones
from firmware.buttons import Button
from firmware.camera.virtual import VirtualCamera

SAMPLES = Path(__file__).with_name("v1")


@pytest.fixture
def paths(tmp_path):
    return Paths(shutil.copytree(SAMPLES, tmp_path / "home"))


def test_the_settings_kit_phones_and_finished_game_open_whole(paths):
    with closing(SteppedApp(paths, None)) as table:
        storage = table.storage
        finished = storage.journal.games(9)[-1]
        history = GameHistory(GAMES).after_stored(storage.journal.events(finished.id))
    assert (storage.settings.player_names[0], storage.settings.letters) == ("Zoé", "strict")
    assert set(storage.kits) == {"ink-it"}
    assert storage.records == {"ink-it": Record(played=1, won=1, best_merit=-2)}
    assert (history.result.won, history.result.score) == (True, 2)
    assert Phones(paths.phones).knows("sample")


def test_a_game_of_shape_it_resumes_with_its_pieces_known(paths):
    camera = VirtualCamera(example("shape-move-1"))
    with closing(SteppedApp(paths, camera)) as table:
        table.press(Button.OK)
        table.wait(2)
        assert table.shown.view.numeral == "1/2"
        camera.show(example("shape-move-2"))
        table.wait(2)
        assert table.shown.view.numeral == "2/2"


def test_a_report_replays(capsys):
    assert main(["replay", str(SAMPLES / "report.zip")]) == 0
    assert "0 of 1 verdicts differ" in capsys.readouterr().out


def test_once_converted_a_game_cannot_turn_into_another_unnoticed(paths):
    with closing(Storage(paths, GAMES)) as storage:
        storage.save_history(storage.history)
    with closing(sqlite3.connect(paths.journal)) as database, database:
        database.execute("UPDATE events SET data = replace(data, '0.3', '0.7') WHERE game = 1")
        assert database.execute("PRAGMA journal_mode").fetchone() == ("delete",)
    with closing(Storage(paths, GAMES)) as storage:
        assert [fault.rescued.lost for fault in storage.take_faults()] == [1]


def test_the_first_write_makes_the_latest_version_and_loses_nothing(paths):
    def contents(storage):
        games = storage.journal.games(9)
        return storage.settings, games, [storage.journal.events(game.id) for game in games]

    def versions():
        with closing(sqlite3.connect(paths.journal)) as database:
            [(journal,)] = database.execute("PRAGMA user_version")
        return journal, tomllib.loads(paths.settings.read_text("utf-8"))["version"]

    with closing(Storage(paths, GAMES)) as storage:
        before = contents(storage)
        assert versions() == (1, 1)
        storage.save_history(storage.history)
        storage.save_settings({"letters": "strict"})
    assert versions() == (3, 3)
    with closing(Storage(paths, GAMES)) as storage:
        assert (contents(storage), storage.take_faults()) == (before, [])
