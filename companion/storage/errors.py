"""The errors that Umpi explains to its user, instead of showing a traceback."""

from pathlib import Path


class UmpiError(Exception):
    """Something that the user can mend. The message says what."""


class NewerDataError(UmpiError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} comes from a newer Umpi and was left untouched. Upgrade Umpi.")
        self.path = path


class DamagedKitError(UmpiError):
    def __init__(self, path: Path, cause: object) -> None:
        cause = str(cause).rstrip(".")
        super().__init__(f"{path} is no usable kit: {cause}. Make one with `umpi learn`.")
