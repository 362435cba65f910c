"""Joins the virtual table to the real appliance and to the page."""

import base64
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from random import Random

from companion.app.appliance import Appliance
from companion.app.loop import Output
from companion.games.catalogue import GAMES
from companion.games.ink_it.kit_file import save_kit
from companion.simulator.scenes.generate.drawings import teaching_sheet
from companion.simulator.scenes.renderer import Renderer
from companion.simulator.virtual_table import box
from companion.simulator.virtual_table.camera import TableCamera
from companion.simulator.virtual_table.contents import TableContents
from companion.simulator.virtual_table.dealer import Dealer
from companion.simulator.virtual_table.routes import TableRoutes
from companion.simulator.virtual_table.table import VirtualTable
from companion.storage.paths import Paths
from companion.storage.storage import Storage
from companion.web.page import Page
from companion.web.site import Site
from companion.web.snapshots import Snapshot
from companion.web.state import Json
from firmware.camera.base import Camera
from firmware.display.virtual import VirtualDisplay
from vision.sheets.kit import Kit
from vision.sheets.learning import learn_kit

LOOPBACK = "127.0.0.1"


def learn_virtual_stamps() -> Kit:
    """From a rendered teaching sheet, as the first start would."""
    scene = replace(TableContents().scene(), sheets=[teaching_sheet(Random(0), box.KIT)])
    return learn_kit(Renderer().render(scene))


@contextmanager
def virtual_demo(paths: Paths, port: int, rng: Random) -> Iterator[tuple[Appliance, int]]:
    """Gives an appliance to run, and the port. The folder must be a new one."""
    table = VirtualTable(rng)
    camera = TableCamera(table)
    save_kit(paths.kit, learn_virtual_stamps())
    # The dealer comes before the page, which then never shows a new turn over old sheets.
    appliance, page = _appliance_with_page(paths, camera, Dealer(table).see)
    routes = TableRoutes(page, table, camera)
    page.app.add_routes(routes.routes())
    page.extras["table"] = routes.describe
    table.on_change = page.broadcaster.refresh
    with socket.create_server((LOOPBACK, port)) as listener, page.served(listener):
        try:
            yield appliance, listener.getsockname()[1]
        finally:
            routes.scripts.stop()


@contextmanager
def camera_demo(paths: Paths, port: int, camera: Camera) -> Iterator[tuple[Appliance, int]]:
    """The real box under a real camera: only the OLED and the buttons are virtual."""
    appliance, page = _appliance_with_page(paths, camera)
    with socket.create_server((LOOPBACK, port)) as listener, page.served(listener):
        yield appliance, listener.getsockname()[1]


def _appliance_with_page(paths: Paths, camera: Camera, *outputs: Output) -> tuple[Appliance, Page]:
    storage, site = Storage(paths, GAMES), Site(paths, phones=None)
    storage.settings = storage.settings.changed({"first_start_done": True})
    appliance = Appliance(storage, camera, VirtualDisplay(), outputs=[*outputs, *site.outputs])
    page = Page(appliance.loop, site)
    page.extras["console"] = _console
    return appliance, page


def _console(now: Snapshot) -> Json:
    return {
        "oled": base64.b64encode(now.shown.image.tobytes()).decode(),  # a bit a pixel, by rows
        "tunes": now.tunes,
        "last_tune": now.last_tune,
    }
