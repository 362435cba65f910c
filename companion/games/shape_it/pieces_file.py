"""Shape it's learnt pieces on disk."""

import json
import zipfile
import zlib
from pathlib import Path

from companion.storage.files import write_whole
from vision.pieces.storage import MOST_BYTES, VERSION


def keep_pieces(path: Path, content: bytes) -> None:
    """Keeps the set-up before too, since UNDO can return to it, and any file of a newer Umpi's."""
    if path.exists() and not _is_known_format(path):
        return
    write_whole(path, content)
    others = filter(_is_known_format, set(path.parent.glob("*.pieces")) - {path})
    for stale in sorted(others, key=lambda other: other.stat().st_mtime)[:-1]:
        stale.unlink()


def _is_known_format(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive, archive.open("pieces.json") as document:
            return bool(json.loads(document.read(MOST_BYTES))["version"] <= VERSION)
    except (zipfile.BadZipFile, zlib.error, LookupError, RuntimeError, TypeError, ValueError):
        return False
