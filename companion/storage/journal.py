"""The journal: every game's events, in SQLite. `docs/formats.md` describes it."""

import json
import sqlite3
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from companion.engine.events import (
    Chose,
    Closed,
    Observation,
    Start,
    StoredEvent,
    Taught,
    Undo,
    encode_event,
)
from companion.engine.game import Catalogue
from companion.engine.history import GameHistory
from companion.engine.referee import Record
from companion.engine.refereeing import LevelSet
from companion.engine.validation import check_playable
from companion.storage.journal_file import (
    SQLITE_ERRORS,
    DamagedJournalError,
    explained,
    migrate,
    open_journal,
)

GameId = Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{32}\Z")]  # it names folders too
_Flag = Literal[0, 1]
_LABEL_POSITION = -1  # of a row in `events` that repeats a game's id and date
_NOT_PLAY = tuple(each.KIND for each in (Start, Observation, Taught, LevelSet, Chose, Closed, Undo))
_GROUP = (
    "(SELECT ifnull(json_extract(data, '$.group'), '') FROM events"
    " WHERE events.game = number AND kind = 'start')"
)
BAD_ROW_ERRORS = (ValueError, RecursionError, msgspec.MsgspecError)


@dataclass(frozen=True)
class StoredGame:
    id: GameId
    started: str  # UTC, by a clock that may have been wrong
    game: str
    won: bool | None  # None for a game that was not finished
    score: int | None


class GameRow(msgspec.Struct, array_like=True, frozen=True):
    number: int
    id: GameId
    started: str
    game: str
    undone: _Flag
    league: str | None
    won: _Flag | None
    score: int | None
    merit: int | None
    checksum: int | None = None  # version 1 has none


EventRow = tuple[int, str, str]  # position, kind, data


class Journal:
    """Opens on first use, and again after a failure. For one thread at a time.

    Its methods raise JournalError, NewerDataError or OSError.
    """

    def __init__(self, path: Path, read_only: bool = False) -> None:
        self.path = path
        self.damage: DamagedJournalError | None = None  # the last that any method met
        self._read_only = read_only
        self._connection: sqlite3.Connection | None = None

    def save(self, history: GameHistory) -> None:
        """Appends whichever of the game's events are not stored yet, in one transaction."""
        with self._transaction(is_write=True) as database:
            # Not before now, so that an upgrade that fails to start can still be rolled back.
            if migrate(database):
                _protect_older_games(database, history.games)
            if row := _game_row(database, history.id):
                number, stored = row.number, len(checked_events(database, row))
            else:
                insert = "INSERT INTO games (id) VALUES (?) RETURNING number"
                [(number,)], stored = database.execute(insert, (history.id,)), 0
                write_label(database, number)
            database.executemany(
                "INSERT INTO events VALUES (?, ?, ?, ?)",
                [
                    (number, position, event.kind, msgspec.json.encode(event.data).decode())
                    for position, event in enumerate(
                        map(encode_event, history.events[stored:]), stored
                    )
                ],
            )
            write_summary(database, number, history)

    def last_id(self, but: Collection[str] = ()) -> str | None:
        query = "SELECT id FROM games WHERE NOT undone ORDER BY number DESC LIMIT ?"
        with self._transaction() as database:
            rows = msgspec.convert(
                database.execute(query, (len(but) + 1,)).fetchall(), list[tuple[GameId]]
            )
        return next((game_id for (game_id,) in rows if game_id not in but), None)

    def last_played_id(self) -> str | None:
        """A game that has only been started, or left, has not been played."""
        query = (
            "SELECT id FROM games WHERE NOT undone AND EXISTS (SELECT 1 FROM events"
            f" WHERE events.game = number AND position >= 0 AND kind NOT IN {_NOT_PLAY})"
            " ORDER BY number DESC LIMIT 1"
        )
        with self._transaction() as database:
            rows = msgspec.convert(database.execute(query).fetchall(), list[tuple[GameId]])
        return rows[0][0] if rows else None

    def group_of(self, game_id: str) -> str | None:
        """None if there is no such game."""
        with self._transaction() as database:
            query = f"SELECT {_GROUP} FROM games WHERE id = ?"
            row = database.execute(query, (game_id,)).fetchone()
        return row[0] if row else None

    def events(self, game_id: str) -> list[StoredEvent]:
        with self._transaction() as database:
            row = _game_row(database, game_id)
            return _decoded(checked_events(database, row)) if row else []

    def last_history(self, games: Catalogue, but: Collection[str] = ()) -> GameHistory | None:
        game_id = self.last_id(but)
        with self._transaction() as database:
            row = _game_row(database, game_id) if game_id else None
            return read_history(database, row, games) if row else None

    def records(self) -> dict[str, Record]:
        """By league. Each group has its own, so only those of the latest games are given."""
        query = (
            "SELECT league, count(*), sum(won), max(merit) FROM games"
            " WHERE league IN (SELECT league FROM games ORDER BY number DESC LIMIT 100)"
            " GROUP BY league"
        )
        with self._transaction() as database:
            rows = database.execute(query).fetchall()
            checked = msgspec.convert(rows, list[tuple[str, int, int, int | None]])
        return {league: Record(played, won, merit) for league, played, won, merit in checked}

    def games(self, limit: int, offset: int = 0, group: str | None = None) -> list[StoredGame]:
        """The newest first: all, or only that group's."""
        query = (
            "SELECT * FROM games WHERE game != '' AND NOT undone"
            f" AND (:group IS NULL OR {_GROUP} = :group)"
            " ORDER BY number DESC LIMIT :limit OFFSET :offset"
        )
        with self._transaction() as database:
            values = {"limit": limit, "offset": offset, "group": group}
            rows = msgspec.convert(database.execute(query, values).fetchall(), list[GameRow])
        return [
            StoredGame(r.id, r.started, r.game, None if r.won is None else bool(r.won), r.score)
            for r in rows
        ]

    def delete(self, game_id: str) -> None:
        with self._transaction(is_write=True) as database:
            database.execute("DELETE FROM games WHERE id = ?", (game_id,))

    def check(self, games: Catalogue) -> None:
        """Reads the whole file, and changes nothing. A press waits for one game at most."""
        with self._transaction() as database:
            numbers = database.execute("SELECT number FROM games").fetchall()
        for number in numbers:
            with self._transaction() as database:
                for fields in database.execute("SELECT * FROM games WHERE number = ?", number):
                    row = msgspec.convert(fields, GameRow)
                    if row.checksum is None:
                        read_history(database, row, games)
                    else:
                        checked_events(database, row)
        with self._transaction() as database:  # quick, now that the file has been read once
            [(verdict,)] = database.execute("PRAGMA integrity_check(1)")
            if verdict != "ok":
                raise ValueError(verdict)
            if database.execute("PRAGMA foreign_key_check").fetchone():
                raise ValueError("some events belong to no game")

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    @contextmanager
    def _transaction(self, is_write: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            self._connection = self._connection or open_journal(self.path, self._read_only)
            if is_write:
                # SQLite takes damage in a write-ahead log for its end, and drops saved games.
                self._connection.execute("PRAGMA journal_mode = DELETE")
            with self._connection:
                self._connection.execute("BEGIN IMMEDIATE" if is_write else "BEGIN")
                yield self._connection
        except (*SQLITE_ERRORS, *BAD_ROW_ERRORS, DamagedJournalError) as error:
            self.close()
            named = error if isinstance(error, DamagedJournalError) else explained(self.path, error)
            if isinstance(named, DamagedJournalError):
                self.damage = named
            raise named from None


def read_history(database: sqlite3.Connection, row: GameRow, games: Catalogue) -> GameHistory:
    """Raises one of `BAD_ROW_ERRORS` unless its rows are whole, and are a possible game."""
    events = _decoded(checked_events(database, row))
    try:
        history = GameHistory(games, row.id).after_stored(events)
        if row.checksum is None:
            check_playable(history)
    except ValueError as error:
        raise ValueError(f"game {row.number} is impossible: {error}") from None
    is_over = history.result is not None
    summary = (row.game, row.undone, row.league is not None, row.won is not None)
    if summary != (history.state.game, history.is_undone, is_over, is_over):
        raise ValueError(f"game {row.number} does not end as its row says")
    return history


def write_summary(database: sqlite3.Connection, number: int, history: GameHistory) -> None:
    result = history.result
    summary = (result.league, result.won, result.score, result.merit) if result else (None,) * 4
    [fields] = database.execute(
        "UPDATE games SET game = ?, undone = ?, league = ?, won = ?, score = ?, merit = ?"
        " WHERE number = ? RETURNING *",
        (history.state.game, history.is_undone, *summary, number),
    )
    _write_checksum(database, msgspec.convert(fields, GameRow))


def write_label(database: sqlite3.Connection, number: int) -> None:
    """The id and the date are all that the events cannot give back if the game's row is lost."""
    database.execute(
        "INSERT OR REPLACE INTO events SELECT number, ?, 'label', json_array(id, started)"
        " FROM games WHERE number = ?",
        (_LABEL_POSITION, number),
    )


def read_label(database: sqlite3.Connection, number: int) -> tuple[str, str] | None:
    query = "SELECT data FROM events WHERE game = ? AND position = ?"
    for (data,) in database.execute(query, (number, _LABEL_POSITION)):
        with suppress(*BAD_ROW_ERRORS):
            return msgspec.json.decode(data, type=tuple[GameId, str])
    return None


def _protect_older_games(database: sqlite3.Connection, games: Catalogue) -> None:
    """Gives them the label and the checksum that earlier versions did not write."""
    for fields in database.execute("SELECT * FROM games").fetchall():
        row = msgspec.convert(fields, GameRow)
        write_label(database, row.number)
        if row.checksum is None:
            read_history(database, row, games)  # a checksum must not vouch for a damaged game
            _write_checksum(database, row)


def _write_checksum(database: sqlite3.Connection, row: GameRow) -> None:
    checksum = _checksum(row, _event_rows(database, row.number))
    database.execute("UPDATE games SET checksum = ? WHERE number = ?", (checksum, row.number))


def stored_events(database: sqlite3.Connection, number: int) -> list[StoredEvent]:
    return _decoded(_event_rows(database, number))


def _game_row(database: sqlite3.Connection, game_id: str) -> GameRow | None:
    fields = database.execute("SELECT * FROM games WHERE id = ?", (game_id,)).fetchone()
    return msgspec.convert(fields, GameRow) if fields else None


def _event_rows(database: sqlite3.Connection, number: int) -> list[EventRow]:
    query = "SELECT position, kind, data FROM events WHERE game = ? AND position >= 0 ORDER BY 1"
    rows = msgspec.convert(database.execute(query, (number,)).fetchall(), list[EventRow])
    if [position for position, _, _ in rows] != list(range(len(rows))):
        raise ValueError(f"game {number} lacks some events")
    return rows


def checked_events(database: sqlite3.Connection, row: GameRow) -> list[EventRow]:
    events = _event_rows(database, row.number)
    if row.checksum not in (None, _checksum(row, events)):
        raise ValueError(f"game {row.number} fails its checksum")
    return events


def _checksum(row: GameRow, events: list[EventRow]) -> int:
    fields = msgspec.structs.astuple(row)[1:-1]  # all but its number and the checksum itself
    return zlib.crc32(json.dumps([fields, events]).encode())


def _decoded(rows: list[EventRow]) -> list[StoredEvent]:
    return [
        StoredEvent(kind, msgspec.json.decode(data, type=dict[str, Any])) for _, kind, data in rows
    ]
