"""Files that a release wrote. They are never regenerated: a new format needs a migration."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from companion.cli.main import main
from companion.examples import example
from companion.games.catalogue import new_play
from companion.home import Home
from companion.journal import Record
from companion.rehearsal import Rehearsal
from companion.web.phones import Phones
from firmware.buttons import Button
from firmware.camera.virtual import VirtualCamera

SAMPLES = Path(__file__).with_name("v1")


@pytest.fixture
def home(tmp_path):
    return Home(shutil.copytree(SAMPLES, tmp_path / "home"))


def test_the_settings_kit_phones_and_finished_game_open_whole(home):
    with closing(Rehearsal(home, None)) as table:
        store = table.store
        finished = store.journal.games(9)[-1]
        play = new_play().after_all(store.journal.events(finished.id))
    assert (store.settings.player_names[0], store.settings.letters) == ("Zoé", "strict")
    assert store.kit is not None
    assert store.records == {"ink-it": Record(played=1, won=1, best_merit=-2)}
    assert (play.result.won, play.result.score) == (True, 2)
    assert Phones(home.phones).knows("sample")


def test_a_game_of_shape_it_resumes_with_its_pieces_known(home):
    camera = VirtualCamera(example("shape-move-1"))
    with closing(Rehearsal(home, camera)) as table:
        table.press(Button.OK)
        table.wait(2)
        assert table.shown.view.numeral == "1/2"
        camera.show(example("shape-move-2"))
        table.wait(2)
        assert table.shown.view.numeral == "2/2"


def test_a_report_replays(capsys):
    assert main(["replay", str(SAMPLES / "report.zip")]) == 0
    assert "0 of 1 verdicts differ" in capsys.readouterr().out
