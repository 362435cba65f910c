"""Damaged files, full disks and newer data, from start-up to the screen."""

import json
import resource
import shutil
import signal
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from companion.app.disk_queue import CATCH_UP_S
from companion.engine.events import Closed
from companion.games.catalogue import GAMES
from companion.games.ink_it.kit_file import load_kit
from companion.storage import storage as storage_module
from companion.storage.errors import NewerDataError
from companion.storage.journal import Journal
from companion.storage.rescue import Rescued, rescue
from companion.storage.settings import save_settings
from companion.storage.storage import Storage
from firmware.buttons import Button, Press
from tests.fakes.waiting import wait_until
from tests.observations import ink_game, ok

OK = Button.OK
NEWER_KIT = json.dumps({"version": 99, "more": "x" * 900_000})
NAMES = {"journal": "Game journal", "kit": "Stamp kit", "settings": "Settings"}


@contextmanager
def full_disk():
    """No file of this process can grow, whoever runs the tests."""
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def dismiss(table):
    """The notice's words."""
    view = table.shown.view
    table.wait(1.2)
    table.press(OK)
    return view.headline, *view.lines


def contents(paths):
    return {path.name: path.read_bytes() for path in paths.folder.iterdir()}


@pytest.mark.parametrize("what", NAMES)
@pytest.mark.parametrize("content", [b"", b"\0" * 5000, b"\x89 not this at all \xff" * 300])
def test_a_damaged_file_is_set_aside_and_the_game_is_played(paths, start_app, what, content):
    path = getattr(paths, what)
    path.write_bytes(content)
    table = start_app()
    told = (NAMES[what], "Damaged, and set aside")
    assert dismiss(table) == (("Damaged journal", "Games left: 0") if what == "journal" else told)
    table.press(OK)
    assert path.with_name(f"{path.name}.damaged-1").read_bytes() == content
    assert start_app().shown.view.name == "resume"


def store_won_games(paths, count):
    games = [ok(ink_game(), 15).after(Closed()) for _ in range(count)]
    with closing(Journal(paths.journal)) as journal:
        for game in games:
            journal.save(game)
    return [game.id for game in reversed(games)]


def spoil(paths, statement):
    with closing(sqlite3.connect(paths.journal)) as database, database:
        database.execute(statement)


def stored_ids(storage):
    return [game.id for game in storage.journal.games(999)]


@pytest.mark.parametrize("game", [1, 3])
@pytest.mark.parametrize(
    "change",
    [
        "UPDATE events SET data = '{{' WHERE position = 1 AND game = {}",
        "UPDATE events SET kind = 'nonsense' WHERE position = 1 AND game = {}",
        "DELETE FROM events WHERE position > 9 AND game = {}",
        "UPDATE games SET checksum = checksum + 1 WHERE number = {}",
    ],
)
def test_one_bad_row_costs_only_its_game(paths, start_app, change, game):
    ids = store_won_games(paths, 3)
    spoil(paths, change.format(game))
    table = start_app()
    assert dismiss(table) == ("Damaged journal", "1 game lost")
    del ids[-game]
    assert stored_ids(table.storage) == ids
    assert table.loop.app.records["ink-it"].won == 2


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE games SET won = 0 WHERE number = 2",
        "UPDATE games SET started = '1999' WHERE number = 3",
        f"UPDATE games SET id = '{'f' * 32}' WHERE number = 1",
        "DELETE FROM games",
        "PRAGMA user_version = 7",
        "PRAGMA user_version = 11",
    ],
)
def test_games_keep_their_ids_and_dates_through_damage_beside_their_events(paths, change):
    store_won_games(paths, 3)
    with closing(Journal(paths.journal)) as journal:
        before = journal.games(9)
    spoil(paths, change)
    with closing(Storage(paths, GAMES)) as storage:
        assert storage.journal.games(9) == before
        assert [fault.rescued.kept for fault in storage.take_faults()] == [3]


def test_a_newer_journal_is_refused_though_its_number_is_one_bit_from_ours(paths):
    store_won_games(paths, 1)
    spoil(paths, "PRAGMA user_version = 7")
    spoil(paths, "PRAGMA application_id = 7")
    with pytest.raises(NewerDataError):
        Storage(paths, GAMES)


def test_what_is_saved_lies_in_the_one_file_that_is_checked(paths, start_app, tmp_path):
    table = start_app()
    table.press(OK)
    with closing(Journal(Path(shutil.copy(paths.journal, tmp_path / "alone")))) as alone:
        assert alone.last_history(GAMES) == table.shown.history


@pytest.mark.parametrize("is_reader", [False, True])
def test_a_write_that_a_power_cut_left_half_done_is_taken_back(paths, tmp_path, is_reader):
    ids = store_won_games(paths, 30)
    with closing(sqlite3.connect(paths.journal)) as database:
        database.execute("PRAGMA cache_size = 1")  # so that the file itself changes at once
        database.execute("UPDATE events SET data = data || data")
        cut = shutil.copytree(paths.folder, tmp_path / "cut") / paths.journal.name
    assert cut.read_bytes() != paths.journal.read_bytes()
    with closing(Journal(cut, read_only=is_reader)) as journal:
        journal.check(GAMES)
        assert [game.id for game in journal.games(99)] == ids


@pytest.mark.parametrize(
    "spoilt",
    [lambda _: b"", lambda sound: bytes(len(sound)), lambda sound: sound[:512] + bytes(512)],
)
@pytest.mark.parametrize("is_edited_by_hand", [False, True])
def test_settings_that_the_card_loses_come_back_as_they_last_were(
    paths, start_app, spoilt, is_edited_by_hand
):
    paths.settings.unlink()
    chosen = {"first_start_done": True, "lock_code": 41324, "web": False}
    with closing(Storage(paths, GAMES)) as storage:
        storage.save_settings({} if is_edited_by_hand else chosen)
    if is_edited_by_hand:
        save_settings(paths.settings, chosen, GAMES)
        Storage(paths, GAMES).close()
    sound = paths.settings.read_bytes()
    paths.settings.write_bytes(spoilt(sound))
    table = start_app()
    assert dismiss(table) == ("Damaged settings", "Last good ones used")
    assert (table.shown.settings.lock_code, table.shown.settings.web) == (41324, False)
    assert paths.settings.read_bytes() == sound
    assert Path(f"{paths.settings}.damaged-1").read_bytes() == spoilt(sound)


def test_the_games_on_both_sides_of_a_broken_page_are_kept(paths):
    ids = store_won_games(paths, 30)
    content = bytearray(paths.journal.read_bytes())
    pages = [at for at in range(0, len(content), 4096) if b"revealed" in content[at : at + 4096]]
    content[pages[1] : pages[1] + 4096] = b"\xff" * 4096
    paths.journal.write_bytes(content)
    with closing(Storage(paths, GAMES)) as storage:
        kept, [fault] = stored_ids(storage), storage.take_faults()
    assert (kept[0], kept[-1], fault.rescued) == (
        ids[0],
        ids[-1],
        Rescued(len(kept), 30 - len(kept)),
    )
    assert 15 < len(kept) < 30


def test_a_large_journal_is_checked_beside_the_game(paths, start_app, monkeypatch):
    monkeypatch.setattr(storage_module, "QUICK_CHECK_BYTES", 0)
    monkeypatch.setattr(storage_module, "LATE_CHECK_S", 0)
    store_won_games(paths, 2)
    spoil(paths, "UPDATE events SET data = '{' WHERE game = 1")
    table = start_app()
    wait_until(lambda: table.wait(CATCH_UP_S) or table.shown.view.name == "notice")
    assert dismiss(table) == ("Damaged journal", "1 game lost")


def test_a_power_cut_in_the_middle_of_a_rescue_loses_nothing(paths, start_app):
    ids = store_won_games(paths, 2)
    rescue(paths.journal, GAMES)
    paths.journal.rename(f"{paths.journal}.damaged-1")
    assert stored_ids(start_app().storage) == ids


def test_undo_goes_back_into_the_game_before_and_no_further(paths, start_app):
    ids = store_won_games(paths, 3)
    for _ in range(2):
        table = start_app()
        table.press(OK)
        table.press(*[Button.UNDO] * 60)
    assert (table.shown.history.id, table.shown.view.name) == (ids[0], "drawing")
    assert (stored_ids(table.storage), table.loop.app.records["ink-it"].won) == (ids, 2)


@pytest.mark.parametrize("moment", ["in a while", "at power-off", "at a stop"])
def test_all_that_a_full_disk_refused_is_written_once_there_is_room(paths, start_app, moment):
    kit = load_kit(Path(__file__).parents[2] / "released/v1/kit.json")
    newer, older = store_won_games(paths, 2)
    table = start_app()
    app = table.loop.app
    with full_disk():
        table.press(OK)
        app.keep_kit("ink-it", kit)
        app.change_settings({"player_names": ["Zoé"]})
        app.delete_game(older)
        table.wait(2 * CATCH_UP_S)
        assert not app.is_saved
    if moment == "in a while":
        table.wait(CATCH_UP_S + 1)
        assert app.is_saved
    elif moment == "at power-off":
        table.loop.press(Press(Button.MENU, held=True))
        table.wait(1)
        assert not table.is_powered
    else:
        table.close()
    after = start_app().storage
    assert (after.kits["ink-it"], after.settings.player_names) == (kit, ("Zoé",))
    assert stored_ids(after) == [app.history.id, newer]


def test_neither_the_end_nor_the_goodbye_hides_that_a_game_is_not_saved(start_app):
    table = start_app()
    with full_disk():
        while not table.shown.history.result:
            table.press(OK)
            table.wait(4)
        end = table.shown.view
        table.loop.press(Press(Button.MENU, held=True))
        table.wait(1)
    assert (end.headline, end.lines[0]) == ("You won!", "Not saved")
    assert (table.is_powered, table.shown.view.headline) == (False, "Not saved")


def test_not_saved_stays_while_anything_at_all_is_pending(paths, start_app):
    table = start_app()
    sound = paths.settings.read_text()
    paths.settings.write_text("web = False")
    table.loop.app.change_settings({"sound": False})
    table.loop.step()
    assert dismiss(table) == ("Settings", "Cannot be saved")
    table.press(OK)
    assert "Not saved" in table.shown.view.lines
    paths.settings.write_text(sound)
    table.wait(CATCH_UP_S + 1)
    assert "Not saved" not in table.shown.view.lines
    assert not start_app().storage.settings.sound


def test_undo_returns_to_the_game_before_on_a_full_disk_too(paths, start_app):
    [before] = store_won_games(paths, 1)
    table = start_app()
    table.press(OK)
    with full_disk():
        table.press(Button.UNDO)
    assert table.shown.history.id == before


def test_damage_in_mid_game_loses_nothing_of_that_game(paths, start_app):
    table = start_app()
    table.press(OK)
    table.storage.journal.close()
    paths.journal.write_bytes(b"\xff" * 5000)
    table.press(OK)
    assert start_app().shown.history == table.shown.history


def test_on_a_full_disk_it_resumes_plays_and_catches_up_later(start_app):
    table = start_app()
    table.press(OK)
    table.close()
    with full_disk():
        table = start_app()
        resume = table.shown.view.name
        table.press(OK, OK)
        notice = dismiss(table)
        table.press(Button.UNDO)
        status = table.shown.view.lines[-1]
    assert (resume, notice, status) == ("resume", ("Game journal", "Cannot be saved"), "Not saved")
    table.press(OK)
    table.close()
    assert start_app().shown.history.events == table.shown.history.events


def test_a_first_start_on_a_full_disk_plays_too(paths, start_app):
    paths.settings.unlink()
    with full_disk():
        table = start_app()
        notices = {dismiss(table)[0], dismiss(table)[0]}
        table.press(OK, OK, OK, OK)  # the language, the screen, and twice for the buttons
        table.press(OK, OK, OK, OK)  # the greeting
    assert (notices, table.shown.view.name) == ({"Game journal", "Settings"}, "drawing")
    assert contents(paths) == {}


@pytest.mark.parametrize("what", NAMES)
def test_newer_data_is_refused_and_nothing_is_touched(paths, start_app, what):
    paths.kit.write_text("damaged, but not ours to move")
    if what == "journal":
        with closing(sqlite3.connect(paths.journal)) as database:
            database.execute("PRAGMA user_version = 4")
    else:
        getattr(paths, what).write_text(NEWER_KIT if what == "kit" else "version = 4")
    before = contents(paths)
    with pytest.raises(NewerDataError, match=what):
        start_app()
    assert contents(paths) == before


def test_a_game_finished_on_a_full_disk_reaches_the_record_later(start_app):
    table = start_app()
    with full_disk():
        table.press(OK)
        dismiss(table)
        for _ in range(5):
            table.press(OK, OK)
            table.wait(3.2)
            table.press(OK)
        table.press(OK, OK)
    table.press(OK)
    assert [record.won for record in start_app().storage.records.values()] == [1]
