import sqlite3
from contextlib import closing

import pytest

from companion.engine.referee import Record
from companion.games.catalogue import GAMES
from companion.storage.journal import Journal
from companion.storage.journal_file import DamagedJournalError
from tests.observations import ShapeTable, ink_game, no, ok, undo


@pytest.fixture
def journal(tmp_path):
    with closing(Journal(tmp_path / "journal.sqlite3")) as journal:
        yield journal


def rows(journal):
    with closing(sqlite3.connect(journal.path)) as database:
        return database.execute("SELECT * FROM events").fetchall()


def test_an_undo_is_appended_and_nothing_is_rewritten(journal):
    history = ok(ink_game(), 2)
    journal.save(history)
    before = rows(journal)
    journal.save(undo(history))
    assert rows(journal) == [*before, (1, 3, "undo", "{}")]
    assert journal.last_history(GAMES) == undo(history)


def test_the_record_follows_wins_losses_undos_and_deletions(journal):
    flawless, lost = ok(ink_game(), 15), no(ok(ink_game(2), 2), 2)
    scraped = ok(no(ok(ink_game(), 2), 2), 13)
    for history in (flawless, lost, scraped, ink_game()):
        journal.save(history)
    assert journal.records() == {"ink-it": Record(played=3, won=2, best_merit=0)}
    assert [game.won for game in journal.games(10)] == [None, True, False, True]
    journal.save(undo(flawless))
    journal.delete(lost.id)
    assert journal.records() == {"ink-it": Record(played=1, won=1, best_merit=-2)}
    assert journal.events(lost.id) == []


def test_sudden_death_has_a_record_of_its_own(journal):
    for mode, presses in (("normal", 10), ("sudden-death", 15)):
        table = ShapeTable(mode=mode)
        table.ok(presses)
        table.no()
        journal.save(table.history)
    assert journal.records() == {
        "shape-it": Record(1, 1, 5),
        "shape-it sudden-death": Record(1, 1, 7),
    }


def test_a_game_whose_start_was_undone_is_passed_over(journal):
    first = ink_game()
    journal.save(first)
    journal.save(undo(ink_game()))
    assert journal.last_id() == first.id


def test_the_check_finds_damage_anywhere_in_the_file(journal):
    for _ in range(30):
        journal.save(ShapeTable().history)
    journal.check(GAMES)
    journal.close()
    with journal.path.open("r+b") as file:
        file.seek(-8192, 2)
        file.write(b"\xff" * 4096)
    with pytest.raises(DamagedJournalError):
        journal.check(GAMES)
