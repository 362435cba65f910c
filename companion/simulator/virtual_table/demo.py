"""Joins the virtual table to the real appliance and to the page."""

import base64
from collections.abc import Iterator
from contextlib import contextmanager
from random import Random

from companion.appliance import Appliance
from companion.home import Home
from companion.kit_file import save_kit
from companion.simulator.scenes.generate.drawings import teaching_sheet
from companion.simulator.scenes.renderer import Renderer
from companion.simulator.virtual_table import box
from companion.simulator.virtual_table.camera import TableCamera
from companion.simulator.virtual_table.dealer import Dealer
from companion.simulator.virtual_table.routes import TableRoutes
from companion.simulator.virtual_table.table import Things, VirtualTable
from companion.store import Store
from companion.web.link import Now
from companion.web.page import Page
from companion.web.state import Json
from firmware.camera.base import Camera
from firmware.display.virtual import VirtualDisplay
from vision.sheets.kit import Kit
from vision.sheets.learning import learn_kit

LOOPBACK = "127.0.0.1"


def learn_virtual_stamps() -> Kit:
    """From a rendered teaching sheet, as the first start would."""
    things = Things(sheets=(teaching_sheet(Random(0), box.KIT),))
    return learn_kit(Renderer().render(things.scene()))


@contextmanager
def virtual_demo(home: Home, port: int, rng: Random) -> Iterator[tuple[Appliance, int]]:
    """Gives an appliance to run, and the port. `home` must be a new one."""
    table = VirtualTable(rng)
    camera = TableCamera(table)
    save_kit(home.kit, learn_virtual_stamps())
    appliance, page = _appliance_with_page(home, camera, Dealer(table))
    routes = TableRoutes(page, table, camera)
    page.app.add_routes(routes.routes())
    page.extras["table"] = routes.describe
    table.on_change = page.audience.refresh
    with page.served(LOOPBACK, port) as port:
        try:
            yield appliance, port
        finally:
            routes.show.stop()


@contextmanager
def camera_demo(home: Home, port: int, camera: Camera) -> Iterator[tuple[Appliance, int]]:
    """The real box under a real camera: only the OLED and the buttons are virtual."""
    appliance, page = _appliance_with_page(home, camera)
    with page.served(LOOPBACK, port) as port:
        yield appliance, port


def _appliance_with_page(
    home: Home, camera: Camera, dealer: Dealer | None = None
) -> tuple[Appliance, Page]:
    store = Store(home)
    store.settings = store.settings.changed({"first_start_done": True})
    appliance = Appliance(store, camera, VirtualDisplay())
    if dealer:  # before the page, which then never shows a new turn over old sheets
        appliance.loop.outputs.append(dealer.see)
    page = Page(appliance.loop, home, phones=None)
    page.extras["console"] = _console
    return appliance, page


def _console(now: Now) -> Json:
    return {
        "oled": base64.b64encode(now.shown.image.tobytes()).decode(),  # a bit a pixel, by rows
        "tunes": now.tunes,
        "last_tune": now.last_tune,
    }
