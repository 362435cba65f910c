"""Stamp kits on disk."""

from pathlib import Path

from companion.storage.errors import DamagedKitError, NewerDataError
from companion.storage.files import write_whole
from vision.sheets.kit import MAX_KIT_CHARACTERS, Kit, KitError, NewerKitError


def load_kit(path: Path) -> Kit:
    try:
        with path.open(encoding="utf-8-sig") as file:
            return Kit.from_json(file.read(MAX_KIT_CHARACTERS + 1))
    except NewerKitError:
        raise NewerDataError(path) from None
    except UnicodeDecodeError:
        raise DamagedKitError(path, "it is not UTF-8 text") from None
    except KitError as error:
        raise DamagedKitError(path, error) from None


def save_kit(path: Path, kit: Kit) -> None:
    write_whole(path, kit.to_json().encode())
