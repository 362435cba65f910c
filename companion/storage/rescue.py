"""Copies every game that can still be read from a damaged journal into a new one."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from companion.engine.game import Catalogue
from companion.engine.history import GameHistory
from companion.engine.validation import check_playable
from companion.storage.files import aside_name, sync_folder, write_whole
from companion.storage.journal import (
    BAD_ROW_ERRORS,
    GameRow,
    checked_events,
    read_history,
    read_label,
    stored_events,
    write_label,
    write_summary,
)
from companion.storage.journal_file import (
    PAGE_BYTES,
    SIDE_FILES,
    SQLITE_ERRORS,
    JournalError,
    blank_journal,
)

_PAGE_COUNT = slice(28, 32)  # in the header. At 0, SQLite goes by the file's length
_MOST_FAILED_READS = 5000  # with growing steps, these pass over some 25,000 rows
_FAILURES_A_STEP = 500  # more rows than a page can hold


@dataclass(frozen=True)
class Rescued:
    kept: int
    lost: int | None  # None where the list of games is itself damaged


def rescue(path: Path, games: Catalogue) -> Rescued:
    """Builds the new journal beside the damaged one, which must be closed, for `finish_rescue`.

    Raises JournalError or OSError, as on a full disk, and has then changed nothing.
    """
    workshop = path.with_name(f".{path.name}.rescuing")
    shutil.rmtree(workshop, ignore_errors=True)
    has_every_game = False
    try:
        workshop.mkdir()
        write_whole(workshop / "new", blank_journal())
        with closing(sqlite3.connect(workshop / "new")) as new, new:
            for copy in _copies(path, workshop):
                has_every_game |= _copy_rows(copy, new)
                if new.execute("SELECT 1 FROM events").fetchone():
                    break
            kept, lost = _keep_sound_games(new, games)
        (workshop / "new").replace(_rescued(path))
    except sqlite3.Error as error:
        raise JournalError(f"{path} is damaged, and cannot be mended now: {error}.") from None
    finally:
        shutil.rmtree(workshop, ignore_errors=True)
    return Rescued(kept, lost if has_every_game else None)


def finish_rescue(path: Path) -> bool:
    """Swaps in the new journal, if one is ready. A power cut only delays this."""
    if not _rescued(path).exists():
        return False
    aside = aside_name(path)
    for suffix in (*SIDE_FILES, ""):  # the journal last, since its move takes that name
        with suppress(FileNotFoundError):
            Path(f"{path}{suffix}").rename(f"{aside}{suffix}")
    sync_folder(path.parent)
    _rescued(path).replace(path)
    sync_folder(path.parent)
    return True


def _rescued(path: Path) -> Path:
    return path.with_name(f".{path.name}.rescued")


def _copies(path: Path, workshop: Path) -> Iterator[Path]:
    """The file with a sound first page, then as it is, in case its tables have been moved.

    That page holds only the header and the tables' definitions, yet SQLite reads nothing without
    them. Version 1's rows fit the latest tables.
    """
    first_page = bytearray(blank_journal()[:PAGE_BYTES])
    first_page[_PAGE_COUNT] = bytes(4)
    for name, start in (("mended", first_page), ("as-it-is", bytearray())):
        copy = workshop / name
        shutil.copyfile(path, copy)
        for suffix in ("-wal", "-journal"):
            with suppress(FileNotFoundError):
                shutil.copyfile(f"{path}{suffix}", f"{copy}{suffix}")
        with copy.open("r+b") as file:
            file.write(start)
        yield copy
        copy.unlink()


def _copy_rows(source: Path, new: sqlite3.Connection) -> bool:
    """Returns whether the whole list of games could be read."""
    with closing(sqlite3.connect(source)) as old:
        old.text_factory = lambda text: text.decode(errors="replace")
        with suppress(*SQLITE_ERRORS):
            old.execute("PRAGMA locking_mode = EXCLUSIVE")  # needs no more room on the disk
        for fields in _readable_rows(old, "games"):
            with suppress(*BAD_ROW_ERRORS):
                row = msgspec.structs.astuple(msgspec.convert(fields, GameRow))
                places = ", ".join("?" * len(row))
                new.execute(f"INSERT OR IGNORE INTO games VALUES ({places})", row)
        for fields in _readable_rows(old, "events"):
            with suppress(*BAD_ROW_ERRORS):
                event = msgspec.convert(fields, tuple[int, int, str, str])
                new.execute("INSERT OR IGNORE INTO events VALUES (?, ?, ?, ?)", event)
        with suppress(*SQLITE_ERRORS, *BAD_ROW_ERRORS):
            rows = old.execute("SELECT * FROM games").fetchall()
            return bool(msgspec.convert(rows, list[GameRow]))
    return False


def _readable_rows(old: sqlite3.Connection, table: str) -> Iterator[tuple[Any, ...]]:
    """A scan stops at a broken page. Searching row by row then gets past it, and repeats some."""
    with suppress(*SQLITE_ERRORS):
        yield from old.execute(f"SELECT * FROM {table}")
        return
    search = f"SELECT rowid, * FROM {table} WHERE rowid > ? LIMIT 1"
    rowid = failures = 0
    while failures < _MOST_FAILED_READS:
        try:
            found = old.execute(search, (rowid,)).fetchone()
        except (*SQLITE_ERRORS, OverflowError):
            found = (rowid,)
        if found is None:
            return
        if found[0] > rowid:
            rowid = found[0]
            yield found[1:]
        else:
            failures += 1
            rowid += 1 + failures // _FAILURES_A_STEP


def _keep_sound_games(new: sqlite3.Connection, games: Catalogue) -> tuple[int, int | None]:
    """Deletes the others. Returns how many games that were played are kept, and how many lost."""
    kept = lost = 0
    has_last_game = has_relisted = False
    query = "SELECT number FROM games UNION SELECT game FROM events ORDER BY 1 DESC"
    for (number,) in new.execute(query).fetchall():
        fields = new.execute("SELECT * FROM games WHERE number = ?", (number,)).fetchone()
        row = msgspec.convert(fields, GameRow) if fields else None
        try:
            if row and row.checksum is not None and not _is_whole(new, row):
                row = _mended(new, row, games)
            if row and row.checksum is not None and has_last_game:
                kept += bool(row.game)  # playing each one through would take a small Pi minutes
            else:
                history = read_history(new, row, games) if row else _relist(new, number, games)
                write_summary(new, number, history)
                kept += bool(history.state.game)
                has_relisted |= row is None
                has_last_game |= not history.is_undone
            write_label(new, number)
        except (*BAD_ROW_ERRORS, sqlite3.IntegrityError):
            new.execute("DELETE FROM events WHERE game = ?", (number,))
            new.execute("DELETE FROM games WHERE number = ?", (number,))
            lost += row is not None
    # A row that has lost its events, and events that have lost their row, may be one game.
    return kept, None if lost and has_relisted else lost


def _is_whole(new: sqlite3.Connection, row: GameRow) -> bool:
    with suppress(*BAD_ROW_ERRORS):
        checked_events(new, row)
        return True
    return False


def _mended(new: sqlite3.Connection, row: GameRow, games: Catalogue) -> GameRow:
    """Writes the row afresh from the events. Its old checksum then says if they were whole."""
    new.execute("DELETE FROM games WHERE number = ?", (row.number,))
    write_summary(new, row.number, _relist(new, row.number, games))
    [fields] = new.execute("SELECT * FROM games WHERE number = ?", (row.number,))
    mended = msgspec.convert(fields, GameRow)
    if row.checksum != mended.checksum:
        raise ValueError("its events or its checksum are damaged")
    return mended


def _relist(new: sqlite3.Connection, number: int, games: Catalogue) -> GameHistory:
    """Gives events a new row, with the id and date on their label, or else dated today."""
    game_id, started = read_label(new, number) or (GameHistory(games).id, None)
    history = GameHistory(games, game_id).after_stored(stored_events(new, number))
    check_playable(history)
    new.execute("INSERT INTO games (number, id) VALUES (?, ?)", (number, game_id))
    new.execute("UPDATE games SET started = ifnull(?, started) WHERE number = ?", (started, number))
    return history
