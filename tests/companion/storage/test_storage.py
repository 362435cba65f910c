"""Damaged files, full disks and newer data, from start-up to the screen."""

import resource
import signal
import sqlite3
from contextlib import closing, contextmanager

import pytest

from companion.storage.errors import NewerDataError
from firmware.buttons import Button

OK = Button.OK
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
    assert dismiss(table) == (NAMES[what], "Damaged, and set aside")
    table.press(OK)
    assert path.with_name(f"{path.name}.damaged-1").read_bytes() == content
    assert start_app().shown.view.name == "resume"


@pytest.mark.parametrize("change", ["data = '{'", "data = '{}'", "kind = 'nonsense'"])
def test_a_journal_with_an_impossible_game_is_set_aside(paths, start_app, change):
    table = start_app()
    table.press(OK, OK)
    table.close()
    with closing(sqlite3.connect(paths.journal)) as database, database:
        database.execute(f"UPDATE events SET {change} WHERE position = 1")
    assert dismiss(start_app()) == ("Game journal", "Damaged, and set aside")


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
        table.press(OK, OK)  # the first start
        table.press(OK, OK, OK)  # the greeting
    assert (notices, table.shown.view.name) == ({"Game journal", "Settings"}, "drawing")
    assert contents(paths) == {}


@pytest.mark.parametrize("what", NAMES)
def test_newer_data_is_refused_and_nothing_is_touched(paths, start_app, what):
    paths.kit.write_text("damaged, but not ours to move")
    if what == "journal":
        with closing(sqlite3.connect(paths.journal)) as database:
            database.execute("PRAGMA user_version = 2")
    else:
        getattr(paths, what).write_text('{"version": 99}' if what == "kit" else "version = 2")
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
