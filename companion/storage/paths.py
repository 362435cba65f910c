"""The one folder where Umpi keeps things, and how files are put there safely."""

import fcntl
import itertools
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from platformdirs import user_data_path


class UmpiError(Exception):
    """Something that the user can mend. The message says what."""


class NewerDataError(UmpiError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} comes from a newer Umpi and was left untouched. Upgrade Umpi.")
        self.path = path


@dataclass(frozen=True)
class Paths:
    folder: Path

    @classmethod
    def find(cls) -> "Paths":
        # Absolute, because importing lgpio can change the working directory.
        return cls(Path(os.environ.get("UMPI_HOME") or user_data_path("umpi")).absolute())

    @property
    def settings(self) -> Path:
        return self.folder / "settings.toml"

    @property
    def kit(self) -> Path:
        return self.folder / "kit.json"

    @property
    def journal(self) -> Path:
        return self.folder / "journal.sqlite3"

    @property
    def pieces(self) -> Path:
        return self.folder / "pieces"

    @property
    def frames(self) -> Path:
        return self.folder / "frames"

    @property
    def recaps(self) -> Path:
        return self.folder / "recaps"

    @property
    def phones(self) -> Path:
        return self.folder / "phones.json"

    @property
    def webcam_demo(self) -> Path:
        return self.folder / "webcam-demo"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps a second Umpi out. Locking the folder itself works on a full disk too."""
        self.folder.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(self.folder, os.O_RDONLY)
        try:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise UmpiError(f"Another Umpi is using {self.folder}. Stop it first.") from None
            yield
        finally:
            os.close(descriptor)


def write_whole(path: Path, content: bytes, mode: int = 0o666) -> None:
    with whole_file(path, mode) as file:
        file.write(content)


@contextmanager
def whole_file(path: Path, mode: int = 0o666) -> Iterator[IO[bytes]]:
    """After a failure or a power cut, the file is either the old one or the new one."""
    temporary = path.parent / f".{path.name}.part"
    try:
        with open(temporary, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    except OSError as error:
        is_ours = error.filename in (None, temporary, str(temporary))
        raise OSError(error.errno, error.strerror, path if is_ours else error.filename) from None
    finally:
        with suppress(OSError):
            temporary.unlink()
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def set_aside(path: Path) -> Path:
    """Renames a damaged file, so that Umpi can start afresh and nothing is lost."""
    names = (path.with_name(f"{path.name}.damaged-{n}") for n in itertools.count(1))
    return path.rename(next(name for name in names if not name.exists()))
