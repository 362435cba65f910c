"""`umpi demo`: the same program on any computer, played in the browser."""

import errno
import logging
import tempfile
import threading
import webbrowser
from argparse import Namespace
from contextlib import ExitStack
from pathlib import Path
from random import Random

from companion.app.appliance import Appliance
from companion.cli.status import FAIR, FLAGGED
from companion.simulator.terminal.demo import play_in_terminal
from companion.simulator.virtual_table.demo import LOOPBACK, camera_demo, virtual_demo
from companion.storage.errors import UmpiError
from companion.storage.paths import Paths
from firmware.camera.webcam import Webcam


def run(args: Namespace) -> int:
    if args.terminal:
        return FAIR if play_in_terminal() else FLAGGED
    logging.basicConfig(level=logging.WARNING, format="umpi: %(message)s")
    with ExitStack() as stack:
        try:
            appliance, port = _build(args, stack)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise
            raise UmpiError(f"Port {args.port} is taken. Try: umpi demo --port 0") from None
        appliance.stop_on_signals()
        address = f"http://{LOOPBACK}:{port}/"
        appliance.loop.step()  # so that the page has a screen to show
        print(f"Umpi is at {address}  (Ctrl-C stops it)", flush=True)
        if not args.no_browser:  # some browsers do not return until they are closed
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        appliance.run()
    return FAIR


def _build(args: Namespace, stack: ExitStack) -> tuple[Appliance, int]:
    if args.webcam is None:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="umpi-demo-"))
        return stack.enter_context(virtual_demo(Paths(Path(folder)), args.port, Random()))
    paths = Paths(Paths.find().webcam_demo)
    stack.enter_context(paths.locked())
    return stack.enter_context(camera_demo(paths, args.port, Webcam(args.webcam)))
