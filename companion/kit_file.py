"""Stamp kits on disk."""

from pathlib import Path

from companion.home import NewerDataError, UmpiError, write_whole
from vision.sheets.kit import Kit, KitError, NewerKitError

MAX_KIT_BYTES = 1_000_000


class DamagedKitError(UmpiError):
    def __init__(self, path: Path, cause: object) -> None:
        cause = str(cause).rstrip(".")
        super().__init__(f"{path} is no usable kit: {cause}. Make one with `umpi learn`.")


def load_kit(path: Path) -> Kit:
    with path.open("rb") as file:
        content = file.read(MAX_KIT_BYTES + 1)
    if len(content) > MAX_KIT_BYTES:
        raise DamagedKitError(path, f"it is over {MAX_KIT_BYTES:,} bytes")
    try:
        return Kit.from_json(content.decode("utf-8-sig"))
    except NewerKitError:
        raise NewerDataError(path) from None
    except UnicodeDecodeError:
        raise DamagedKitError(path, "it is not UTF-8 text") from None
    except KitError as error:
        raise DamagedKitError(path, error) from None


def save_kit(path: Path, kit: Kit) -> None:
    write_whole(path, kit.to_json().encode())
