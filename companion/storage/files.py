"""Writes files so that a power cut cannot leave half of one."""

import itertools
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO


def write_whole(path: Path, content: bytes, mode: int = 0o666) -> None:
    with whole_file(path, mode) as file:
        file.write(content)


@contextmanager
def whole_file(path: Path, mode: int = 0o666) -> Iterator[IO[bytes]]:
    """After a failure or a power cut, the file is either the old one or the new one.

    A symbolic link is followed, and a device or a pipe is written to: neither is replaced.
    """
    if path.exists() and not path.is_file():
        with path.open("wb") as device:
            yield device
        return
    target = Path(os.path.realpath(path))
    temporary = target.parent / f".{target.name}.part"
    try:
        with open(temporary, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    except OSError as error:
        is_ours = error.filename in (None, temporary, str(temporary))
        raise OSError(error.errno, error.strerror, path if is_ours else error.filename) from None
    finally:
        with suppress(OSError):
            temporary.unlink()
    sync_folder(target.parent)


def sync_folder(folder: Path) -> None:
    """Makes its renamings outlast a power cut."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def set_aside(path: Path, replacement: bytes | None = None) -> Path:
    """Moves a damaged file, so that Umpi can start afresh and nothing is lost.

    With a replacement the name is never free, since a missing file means the defaults.
    """
    aside = aside_name(path)
    if replacement is None:
        return path.rename(aside)
    write_whole(aside, path.read_bytes())
    write_whole(path, replacement)
    return aside


def aside_name(path: Path) -> Path:
    names = (path.with_name(f"{path.name}.damaged-{n}") for n in itertools.count(1))
    return next(name for name in names if not name.exists())
