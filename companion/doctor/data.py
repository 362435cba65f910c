"""Checks of the settings, the kit, the journal and the room left for them."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from companion.doctor.findings import Finding, Machine, Verdict
from companion.storage.errors import NewerDataError, UmpiError
from companion.storage.settings import SettingError, load_settings

MEGABYTE = 1_000_000
FULL_BYTES = 10 * MEGABYTE  # a game's journal may no longer fit
LOW_BYTES = 500 * MEGABYTE  # an upgrade, with a game's pictures, may no longer fit


def check_settings(machine: Machine) -> Iterator[Finding]:
    from companion.games.catalogue import GAMES

    load = partial(load_settings, games=GAMES)
    yield _examine(machine.paths.settings, load, "The defaults apply.")


def check_kit(machine: Machine) -> Iterator[Finding]:
    from companion.games.ink_it.kit_file import load_kit

    yield _examine(machine.paths.kit, load_kit, "No stamps are taught yet.")


def check_journal(machine: Machine) -> Iterator[Finding]:
    from companion.games.catalogue import GAMES
    from companion.storage.journal import Journal
    from companion.storage.journal_file import check_header

    def read(path: Path) -> None:
        with closing(Journal(path, read_only=True)) as journal:
            journal.check(GAMES)
            journal.last_history(GAMES)
        check_header(path)

    yield _examine(machine.paths.journal, read, "No game is stored yet.")


def _examine(path: Path, read: Callable[[Path], object], if_missing: str) -> Finding:
    try:
        if not (path.is_symlink() or path.exists()):
            return Finding(Verdict.OK, if_missing)
        read(path)
    except NewerDataError as error:
        return Finding(Verdict.FAIL, str(error), "Or move that file away to start afresh.")
    except SettingError as error:
        remedy = f"Correct that {'line' if error.key else 'file'}, then restart Umpi."
        return Finding(Verdict.FAIL, str(error), remedy)
    except UmpiError as error:
        remedy = "Restart Umpi: it sets a damaged file aside, and keeps what can still be read."
        return Finding(Verdict.FAIL, str(error), remedy)
    except OSError as error:
        remedy = "It must be a file that belongs to the user who runs Umpi."
        return Finding(Verdict.FAIL, f"{path} cannot be read: {error.strerror}.", remedy)
    return Finding(Verdict.OK, f"{path} is sound.")


def check_disk(machine: Machine) -> Iterator[Finding]:
    free = shutil.disk_usage(nearest_existing(machine.paths.folder)).free
    detail = f"{free // MEGABYTE:,} MB are free."
    if free >= LOW_BYTES:
        yield Finding(Verdict.OK, detail)
    else:
        yield Finding(
            Verdict.FAIL if free < FULL_BYTES else Verdict.WARN,
            detail,
            "Make room: sudo apt-get clean; sudo journalctl --vacuum-size=20M",
        )


def nearest_existing(folder: Path) -> Path:
    """The folder or, before the first start, the one in which it will be made."""
    return next(place for place in (folder, *folder.parents) if place.exists())
