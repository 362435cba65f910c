"""The journal as a file: its tables in each version, opening it, and recognising damage."""

import sqlite3
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

from companion.storage.errors import NewerDataError, UmpiError
from companion.storage.files import write_whole

# What each version adds to the one before. Stored journals are compared with these very words.
_STEPS = (
    (
        """CREATE TABLE games (
            number INTEGER PRIMARY KEY,
            id TEXT NOT NULL UNIQUE,
            started TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
            game TEXT, undone INTEGER, league TEXT, won INTEGER, score INTEGER, merit INTEGER
        )""",
        "CREATE INDEX results ON games (league, won, merit)",
        """CREATE TABLE events (
            game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
            position INTEGER NOT NULL,
            kind TEXT NOT NULL,
            data TEXT NOT NULL,
            PRIMARY KEY (game, position)
        )""",
    ),
    ("ALTER TABLE games ADD COLUMN checksum INTEGER",),
    (),  # only the rows of `events` differ
)
VERSION = len(_STEPS)
PAGE_BYTES = 4096
SIDE_FILES = ("-wal", "-shm", "-journal")  # SQLite's own, named after the journal
_CACHE_KB = 256  # SQLite's default of 2 MB would fill up, game after game
_FIXED_HEADER = slice(0, 18), slice(20, 24)  # SQLite's name, the page's size and its shares
_FILE_FORMATS = slice(18, 20)  # 1, or 2 with the write-ahead log of versions 1 and 2
# These come from the disk or from another program. Any other error comes from the file's contents.
_PASSING_CODES = (
    *(sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM),
    *(sqlite3.SQLITE_READONLY, sqlite3.SQLITE_BUSY, sqlite3.SQLITE_PROTOCOL),
)
# Python raises the second when SQLite's message quotes damaged text.
SQLITE_ERRORS = (sqlite3.Error, UnicodeDecodeError)


class JournalError(UmpiError):
    """It cannot be read or written just now, as on a full disk."""


class DamagedJournalError(JournalError):
    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(f"{path} is damaged: {str(cause).rstrip('.')}.")


def explained(path: Path, error: Exception) -> JournalError:
    if getattr(error, "sqlite_errorcode", 0) & 0xFF in _PASSING_CODES:
        return JournalError(f"{path} cannot be used: {error}.")
    return DamagedJournalError(path, error)


def open_journal(path: Path, read_only: bool) -> sqlite3.Connection:
    """Makes the file if there is none. An older version stays as it is until `migrate`."""
    if not (path.exists() or read_only):
        for suffix in SIDE_FILES:
            Path(f"{path}{suffix}").unlink(missing_ok=True)  # of a journal that was removed
        write_whole(path, blank_journal())
    # Even a reader opens it for writing, to take back a write that a power cut left half done.
    address = f"{path.absolute().as_uri()}?mode=rw"
    database = sqlite3.connect(address, uri=True, isolation_level=None, check_same_thread=False)
    try:
        _check_version(database, path)
        database.executescript(
            f"PRAGMA cache_size = -{_CACHE_KB}; PRAGMA query_only = {read_only};"
            " PRAGMA synchronous = EXTRA; PRAGMA foreign_keys = ON;"
        )
    except BaseException:
        database.close()
        raise
    return database


def migrate(database: sqlite3.Connection, to: int = VERSION) -> bool:
    """Returns whether it was older."""
    [(version,)] = database.execute("PRAGMA user_version")
    for statements in _STEPS[version:to]:
        for statement in statements:
            database.execute(statement)
    if version < to:
        database.execute(f"PRAGMA user_version = {to}")
        database.execute(f"PRAGMA application_id = {to}")  # a second copy, to tell a flipped bit
    return bool(version < to)


@cache
def blank_journal() -> bytes:
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"PRAGMA page_size = {PAGE_BYTES}")
        migrate(database)
        return database.serialize()


def check_header(path: Path) -> None:
    """SQLite takes some damage here for a read-only file.

    Never call it while this process has the journal open: closing any descriptor of a file drops
    all the process's locks on it.
    """
    with path.open("rb") as file:
        header = file.read(_FIXED_HEADER[-1].stop)
    is_usual = all(header[part] == blank_journal()[part] for part in _FIXED_HEADER)
    if not (is_usual and set(header[_FILE_FORMATS]) <= {1, 2}):
        raise DamagedJournalError(path, "its header is wrong" if header else "it is empty")


def _check_version(database: sqlite3.Connection, path: Path) -> None:
    [(version,)] = database.execute("PRAGMA user_version")
    if version > VERSION and not _is_flipped_version(database, version):
        raise NewerDataError(path)
    if not (1 <= version <= VERSION and _tables(database) >= _tables_of(version)):
        raise DamagedJournalError(path, f"its tables are not those of its version, {version}")


def _is_flipped_version(database: sqlite3.Connection, version: int) -> bool:
    """Whether its copy differs, and it is one bit away from a version that has these tables."""
    with suppress(*SQLITE_ERRORS):
        [(copy,)] = database.execute("PRAGMA application_id")
        return copy != version and any(
            (version ^ known).bit_count() == 1 and _tables(database) == _tables_of(known)
            for known in range(1, VERSION + 1)
        )
    return False


def _tables(database: sqlite3.Connection) -> set[str]:
    rows = database.execute("SELECT type, name, tbl_name, sql FROM sqlite_schema").fetchall()
    return {"".join(" ".join(map(str, row)).split()) for row in rows}


@cache
def _tables_of(version: int) -> set[str]:
    with closing(sqlite3.connect(":memory:")) as database:
        migrate(database, version)
        return _tables(database)
