"""Where each file lies, in the one folder that Umpi keeps things in."""

import fcntl
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from companion.storage.errors import UmpiError

_SAME_FILE_ENDINGS = r"($|/|-wal$|-shm$|-journal$|\.1$|\.last-good$|\.damaged-)"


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
    def last_good_settings(self) -> Path:
        return self.folder / "settings.toml.last-good"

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
    def screen(self) -> Path:
        return self.folder / "screen.json"

    @property
    def log(self) -> Path:
        return self.folder / "umpi.log"

    @property
    def webcam_demo(self) -> Path:
        return self.folder / "webcam-demo"

    def refuse_to_overwrite(self, out: Path, but: Path | None = None) -> None:
        """Raises UmpiError if a command's output would replace something that Umpi keeps."""
        target = os.path.realpath(out)
        files = (self.settings, self.kit, self.journal, self.phones, self.screen, self.log)
        for kept in {*files, self.pieces, self.frames, self.recaps} - {but}:
            # What follows may be a file in that folder, or the ending of one that belongs to it.
            if re.match(re.escape(os.path.realpath(kept)) + _SAME_FILE_ENDINGS, target):
                raise UmpiError(f"{out} is where Umpi keeps its own data. Choose another name.")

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
