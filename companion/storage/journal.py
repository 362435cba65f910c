"""The journal: every game's events, in SQLite. `docs/formats.md` describes it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import msgspec

from companion.engine.events import StoredEvent, encode_event
from companion.engine.history import GameHistory
from companion.engine.referee import Record
from companion.storage.errors import NewerDataError, UmpiError
from companion.storage.files import set_aside

VERSION = 1
_SCHEMA = f"""
BEGIN;
CREATE TABLE games (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    started TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    game TEXT, undone INTEGER, league TEXT, won INTEGER, score INTEGER, merit INTEGER
);
CREATE INDEX results ON games (league, won, merit);
CREATE TABLE events (
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    position INTEGER NOT NULL,
    kind TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (game, position)
);
PRAGMA user_version = {VERSION};
COMMIT;
"""
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class JournalError(UmpiError):
    """It cannot be read or written just now, as on a full disk."""


class DamagedJournalError(JournalError):
    pass


@dataclass(frozen=True)
class StoredGame:
    id: str
    started: str  # UTC, by a clock that may have been wrong
    game: str
    won: bool | None  # None for a game that was not finished
    score: int | None


class Journal:
    """Opens on first use, and again after a failure. For one thread at a time."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._connection: sqlite3.Connection | None = None

    def save(self, history: GameHistory) -> None:
        """Appends whichever of the game's events are not stored yet, in one transaction."""
        result = history.result
        summary = (result.league, result.won, result.score, result.merit) if result else (None,) * 4
        with self._transaction() as database:
            database.execute("INSERT OR IGNORE INTO games (id) VALUES (?)", (history.id,))
            [(number,)] = database.execute(
                "UPDATE games SET game = ?, undone = ?, league = ?, won = ?, score = ?, merit = ?"
                " WHERE id = ? RETURNING number",
                (history.state.game, history.is_undone, *summary, history.id),
            )
            [(stored,)] = database.execute("SELECT count(*) FROM events WHERE game = ?", (number,))
            database.executemany(
                "INSERT INTO events VALUES (?, ?, ?, ?)",
                [
                    (number, position, event.kind, msgspec.json.encode(event.data).decode())
                    for position, event in enumerate(
                        map(encode_event, history.events[stored:]), stored
                    )
                ],
            )

    def last_id(self) -> str | None:
        query = "SELECT id FROM games WHERE NOT undone ORDER BY number DESC LIMIT 1"
        with self._transaction() as database:
            return next((game_id for (game_id,) in database.execute(query)), None)

    def events(self, game_id: str) -> list[StoredEvent]:
        query = (
            "SELECT kind, data FROM events WHERE game = (SELECT number FROM games WHERE id = ?)"
            " ORDER BY position"
        )
        with self._transaction() as database:
            rows = database.execute(query, (game_id,)).fetchall()
        try:
            return [StoredEvent(kind, msgspec.json.decode(data, type=dict)) for kind, data in rows]
        except (msgspec.DecodeError, TypeError) as error:
            raise DamagedJournalError(f"{self.path} is damaged: {error}") from None

    def records(self) -> dict[str, Record]:
        """By league. Each group has its own, so only those of the latest games are given."""
        query = (
            "SELECT league, count(*), sum(won), max(merit) FROM games"
            " WHERE league IN (SELECT league FROM games ORDER BY number DESC LIMIT 100)"
            " GROUP BY league"
        )
        with self._transaction() as database:
            return {league: Record(*figures) for league, *figures in database.execute(query)}

    def games(self, limit: int, offset: int = 0) -> list[StoredGame]:
        """The newest first."""
        query = (
            "SELECT id, started, game, won, score FROM games WHERE game != '' AND NOT undone"
            " ORDER BY number DESC LIMIT ? OFFSET ?"
        )
        with self._transaction() as database:
            return [
                StoredGame(game_id, started, game, None if won is None else bool(won), score)
                for game_id, started, game, won, score in database.execute(query, (limit, offset))
            ]

    def delete(self, game_id: str) -> None:
        with self._transaction() as database:
            database.execute("DELETE FROM games WHERE id = ?", (game_id,))

    def set_aside(self) -> Path:
        self.close()
        aside = set_aside(self.path)
        for suffix in ("-wal", "-shm"):
            if (beside := Path(f"{self.path}{suffix}")).exists():
                beside.rename(f"{aside}{suffix}")
        return aside

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            self._connection = self._connection or self._open()
            with self._connection:
                yield self._connection
        except sqlite3.Error as error:
            self.close()
            raise _explained(self.path, error) from None

    def _open(self) -> sqlite3.Connection:
        if self.path.exists() and not self.path.stat().st_size:
            raise DamagedJournalError(f"{self.path} is empty.")
        try:
            return self._connect("NORMAL")
        except sqlite3.OperationalError:
            # Only this mode needs no shared-memory file, so a full disk can still resume.
            return self._connect("EXCLUSIVE")

    def _connect(self, locking_mode: str) -> sqlite3.Connection:
        is_new = not self.path.exists()
        database = sqlite3.connect(self.path, check_same_thread=False)
        try:
            database.execute(f"PRAGMA locking_mode = {locking_mode}")
            version = _version(database, self.path)
            database.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
            )
            if version == 0:
                database.executescript(_SCHEMA)
        except BaseException:
            database.close()
            if is_new:
                self.path.unlink(missing_ok=True)  # or the next attempt would call it damaged
            raise
        return database


def check_journal(path: Path) -> None:
    """Reads the whole file and changes nothing. Raises JournalError or NewerDataError."""
    if not path.exists():
        return
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
            is_blank = _version(database, path) == 0
            [(verdict,)] = database.execute("PRAGMA quick_check(1)")
    except sqlite3.Error as error:
        raise _explained(path, error) from None
    if is_blank or verdict != "ok":
        raise DamagedJournalError(f"{path} is {'empty' if is_blank else f'damaged: {verdict}'}.")


def _version(database: sqlite3.Connection, path: Path) -> int:
    [(version,)] = database.execute("PRAGMA user_version")
    if version > VERSION:
        raise NewerDataError(path)
    return int(version)


def _explained(path: Path, error: sqlite3.Error) -> JournalError:
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    if code in _DAMAGE_CODES:
        return DamagedJournalError(f"{path} is damaged: {error}.")
    return JournalError(f"{path} cannot be used: {error}.")
