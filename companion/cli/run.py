"""`umpi run`: the appliance, on the real drivers that the settings name."""

import logging
import os
import signal
import sys
import time
from argparse import Namespace
from contextlib import ExitStack, closing, suppress
from functools import partial
from importlib.metadata import version

import cv2

from companion.app.allocator import return_frames_to_the_system
from companion.app.appliance import Appliance
from companion.app.loop import Shown
from companion.app.wiring import Wiring
from companion.cli.status import FAIR, REFUSED
from companion.engine.words import words_for
from companion.games.catalogue import GAMES
from companion.storage.errors import NewerDataError
from companion.storage.log import LogFile
from companion.storage.paths import Paths
from companion.storage.settings import SettingError, Settings, salvage_settings
from companion.storage.storage import Storage
from companion.ui.oled import drawing as oled
from companion.ui.screens import faults
from companion.web.appliance import PhonePage, open_phone_page
from firmware.camera.choice import camera_named
from firmware.display.base import Brightness, DisplayError
from firmware.display.oled import Oled, OledDriver
from firmware.gpio import PinFactory, make_pin_factory
from firmware.hotspot import Hotspot
from firmware.power import power_off
from firmware.watchdog import Watchdog
from vision.table.photo import load_photo

log = logging.getLogger(__name__)

REFUSAL_SHOWN_S = 20.0


def run(args: Namespace) -> int:
    logging.basicConfig(level=logging.INFO, format="umpi: %(message)s")
    logging.getLogger("picamera2").setLevel(logging.WARNING)  # it tells of each attempt to open
    paths = Paths.find()
    with paths.locked(), closing(LogFile(paths)) as log_file, ExitStack() as devices:
        log.info("Umpi %s starts", version("umpi"))
        try:
            storage = Storage(paths, GAMES)
        except (SettingError, NewerDataError) as error:
            _refuse(error, paths)
            return REFUSED
        log_file.start()  # only now, since a refusal leaves the folder untouched
        try:
            _serve(storage, devices)
        except Exception:
            log.exception("Umpi has crashed")
            raise
        log.info("Umpi stops")
    return FAIR


def _serve(storage: Storage, devices: ExitStack) -> None:
    settings, page = storage.settings, PhonePage()
    if settings.web:
        hotspot = Hotspot.of_this_box(os.environ)
        page = devices.enter_context(
            open_phone_page(storage.paths, settings.web_port, hotspot=hotspot)
        )
    appliance = build_appliance(storage, page, devices)
    appliance.stop_on_signals()
    appliance.run()


def build_appliance(storage: Storage, page: PhonePage, devices: ExitStack) -> Appliance:
    """A device that fails is logged and left out: nothing stands in for it."""
    settings = storage.settings
    return_frames_to_the_system()
    cv2.setNumThreads(2)  # leaves a small Pi two cores for the camera and the buttons
    sys.setswitchinterval(0.001)  # a press crosses four threads while vision holds the GIL
    display = _display(settings)
    camera = camera_named(
        settings.camera,
        settings.mains_hz,
        storage.paths.folder,
        lambda path: load_photo(path).picture,
    )
    open_pins = partial(make_pin_factory, PinFactory(settings.pin_factory))
    wiring = devices.enter_context(closing(Wiring(settings.pins, open_pins)))

    def choose_driver(shown: Shown) -> None:
        display.use(OledDriver(shown.settings.display))

    appliance = Appliance(
        storage,
        camera,
        display,
        power_off=power_off,
        watchdog=Watchdog(os.environ),
        outputs=[choose_driver, wiring.sound, *page.outputs],
        page_menus=page.menus,
    )
    wiring.connect(appliance.loop)
    devices.enter_context(page.serving(appliance.loop))
    return appliance


def _display(settings: Settings) -> Oled:
    return Oled(OledDriver(settings.display), settings.display_bus, settings.display_address)


def _refuse(error: SettingError | NewerDataError, paths: Paths) -> None:
    """Says why on the OLED too, for those who have no terminal."""
    log.error("%s", error)
    settings = salvage_settings(paths.settings)
    is_newer_data = isinstance(error, NewerDataError)
    culprit = error.path.name if isinstance(error, NewerDataError) else error.key
    say = words_for(settings.language)
    view = faults.refusal_view(is_newer_data, culprit or paths.settings.name, say)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the panel is blanked
    with closing(_display(settings)) as display, suppress(DisplayError, KeyboardInterrupt):
        display.show(oled.draw(view), Brightness.FULL)
        time.sleep(REFUSAL_SHOWN_S)
