"""The installer's question before it switches to a version: would this one load and start?

Unlike the doctor, it asks nothing of the hardware, which may be unwired or in use.
"""

import pkgutil
import sys
from collections.abc import Iterator
from contextlib import chdir
from importlib import import_module
from tempfile import TemporaryDirectory

import firmware
from companion.doctor.checkup import examine, machine_at
from companion.doctor.system import LIBRARIES
from companion.storage.paths import Paths

PI_LIBRARIES = ("picamera2", "lgpio")


def obstacles(paths: Paths) -> Iterator[str]:
    drivers = [module.name for module in pkgutil.walk_packages(firmware.__path__, "firmware.")]
    # Importing lgpio leaves a pipe in the working directory.
    with TemporaryDirectory() as scratch, chdir(scratch):
        for module in (*LIBRARIES, *PI_LIBRARIES, *drivers, "companion.cli.run"):
            try:
                import_module(module)
            except Exception as error:
                yield f"{module} does not load: {error!r}"
    machine = machine_at(paths)
    for part in ("settings", "kit", "journal"):
        yield from (found.detail for found in examine(machine, part) if found.stops_umpi)


if __name__ == "__main__":
    sys.exit("\n".join(obstacles(Paths.find())) or 0)
