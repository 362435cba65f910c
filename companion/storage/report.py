"""The archive of one game, for a bug report. `docs/formats.md` describes it."""

import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import IO, Any

import msgspec

from companion.engine.events import StoredEvent
from companion.storage.errors import NewerDataError, UmpiError
from companion.storage.frames import MAX_BYTES, MAX_FRAMES
from companion.storage.frames import VERSION as FRAMES_VERSION
from companion.storage.journal import Journal
from companion.storage.log import recent_log
from companion.storage.paths import Paths
from companion.storage.settings import MAY_HOLD_THE_CODE

VERSION = 3
MANIFEST = "report.json"
CONTENTS = (
    "It holds the last game's journal, the whole pictures that the camera read in it, the stamp"
    " kit, the settings with any player names, and Umpi's recent log. It holds no pairing secret"
    " and no lock code."
)
MAX_ARCHIVE_BYTES = MAX_BYTES + 100_000_000  # packed or unpacked
MAX_ENTRIES = 2 * MAX_FRAMES + 10
MAX_ENTRY_BYTES = 30_000_000
MAX_JSON_BYTES = 5_000_000  # once parsed, JSON can take twenty times its size
MAX_EVENTS = 10_000  # a long game has a few hundred
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, LookupError)


def write_report(paths: Paths, file: IO[bytes]) -> int:
    """Returns how many pictures it holds. It can run beside a live game."""
    game_id, events, journal_trouble = _last_game(paths)
    manifest = {
        "version": VERSION,
        "umpi": version("umpi"),
        "events": msgspec.to_builtins(events),
        "journal_trouble": journal_trouble,
    }
    pictures = 0
    with zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
        archive.writestr(MANIFEST, json.dumps(manifest), zipfile.ZIP_DEFLATED)
        archive.writestr(paths.log.name, _without_the_code(recent_log(paths)), zipfile.ZIP_DEFLATED)
        with suppress(OSError):  # the log says why Umpi cannot read it either
            settings = paths.settings.read_text("utf-8", "replace").replace("\0", "")
            archive.writestr(paths.settings.name, MAY_HOLD_THE_CODE.sub("", settings))
        with suppress(OSError):
            archive.writestr(paths.kit.name, paths.kit.read_bytes())
        for notes in sorted(paths.frames.glob(f"{game_id or '*'}/*.json")):
            # Skips a picture that the cap has just removed, or that a power cut left half kept.
            with suppress(FileNotFoundError, ValueError):
                text, jpeg = notes.read_bytes(), notes.with_suffix(".jpg").read_bytes()
                json.loads(text)
                archive.writestr(f"frames/{notes.stem}.jpg", jpeg)
                archive.writestr(f"frames/{notes.name}", text, zipfile.ZIP_DEFLATED)
                pictures += 1
    return pictures


def _without_the_code(log: str) -> str:
    """Earlier releases quoted a mistyped `lock_code`."""
    return "".join(line for line in log.splitlines(keepends=True) if "lock_code" not in line)


def _last_game(paths: Paths) -> tuple[str | None, list[StoredEvent], str | None]:
    """A report matters most when something is broken, so a bad journal does not stop it."""
    if not paths.journal.exists():
        return None, [], None
    try:
        with closing(Journal(paths.journal)) as journal:
            game_id = journal.last_played_id() or journal.last_id()
            return game_id, journal.events(game_id) if game_id else [], None
    except (UmpiError, OSError) as error:
        return None, [], str(error)


class Report:
    """An archive from anywhere. Nothing in it is ever unpacked to disk."""

    def __init__(self, path: Path, archive: zipfile.ZipFile) -> None:
        self._path = path
        self._archive = archive
        entries = archive.infolist()
        sizes = [entry.file_size for entry in entries]
        if len(entries) > MAX_ENTRIES:
            raise _too_large(path, f"{MAX_ENTRIES} files")
        if sum(sizes) > MAX_ARCHIVE_BYTES or max(sizes, default=0) > MAX_ENTRY_BYTES:
            raise _too_large(path, f"{MAX_ARCHIVE_BYTES:,} bytes, {MAX_ENTRY_BYTES:,} in one file")
        if {entry.compress_type for entry in entries} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            raise ValueError("it is packed by another method than deflate")
        self.manifest = self._parsed(MANIFEST, VERSION)
        if len(self.manifest["events"]) > MAX_EVENTS:
            raise _too_large(path, f"{MAX_EVENTS:,} events")
        if damaged := archive.testzip():
            raise ValueError(f"{damaged!r} fails its checksum")

    @property
    def frames(self) -> list[str]:
        names = self._archive.namelist()
        return sorted(n[:-5] for n in names if n.startswith("frames/") and n.endswith(".json"))

    def content(self, name: str) -> bytes:
        with self._archive.open(name) as entry:
            return entry.read(MAX_ENTRY_BYTES)

    def notes(self, name: str) -> dict[str, Any]:
        return self._parsed(name, FRAMES_VERSION)

    def _parsed(self, name: str, latest_version: int) -> dict[str, Any]:
        if self._archive.getinfo(name).file_size > MAX_JSON_BYTES:
            raise _too_large(self._path, f"{MAX_JSON_BYTES:,} bytes in a JSON file")
        parsed: dict[str, Any] = json.loads(self.content(name))
        if parsed["version"] > latest_version:
            raise NewerDataError(self._path)
        return parsed


@contextmanager
def open_report(path: Path) -> Iterator[Report]:
    """Whatever proves malformed, on opening or in use, becomes one clear error."""
    if path.stat().st_size > MAX_ARCHIVE_BYTES:
        raise _too_large(path, f"{MAX_ARCHIVE_BYTES:,} bytes")
    try:
        with zipfile.ZipFile(path) as archive:
            yield Report(path, archive)
    except (*_DAMAGE, TypeError, AttributeError, ArithmeticError) as error:
        raise UmpiError(f"{path} is damaged, or is no Umpi report: {error}") from None


def _too_large(path: Path, limit: str) -> UmpiError:
    return UmpiError(f"{path} is too large for an Umpi report. The limit is {limit}.")
