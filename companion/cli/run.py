"""`umpi run`: the appliance, on the real drivers that the settings name."""

import logging
import os
import signal
import sys
import time
from argparse import Namespace
from contextlib import ExitStack, closing, suppress
from functools import partial

import cv2

from companion.allocator import return_frames_to_the_system
from companion.appliance import Appliance
from companion.cli.status import FAIR, REFUSED
from companion.home import Home, NewerDataError
from companion.screens import faults, oled
from companion.screens.words import words_for
from companion.settings import SettingError, Settings, salvage_settings
from companion.store import Store
from companion.web.appliance import serving_phones
from companion.wiring import Wiring
from firmware.buttons import PinFactory, make_pin_factory
from firmware.camera.choice import camera_named
from firmware.display.base import Brightness, DisplayError
from firmware.display.oled import Oled, OledDriver
from firmware.power import power_off
from firmware.watchdog import Watchdog
from vision.table.photo import load_photo

log = logging.getLogger(__name__)

REFUSAL_SHOWN_S = 20.0


def run(args: Namespace) -> int:
    logging.basicConfig(level=logging.INFO, format="umpi: %(message)s")
    home = Home.find()
    with home.locked(), ExitStack() as devices:
        try:
            store = Store(home)
        except (SettingError, NewerDataError) as error:
            _refuse(error, home)
            return REFUSED
        appliance = build_appliance(store, devices)
        if store.settings.web:
            devices.enter_context(serving_phones(appliance.loop, home, store.settings.web_port))
        appliance.stop_on_signals()
        appliance.run()
    return FAIR


def build_appliance(store: Store, devices: ExitStack) -> Appliance:
    """A device that fails is logged and left out: nothing stands in for it."""
    settings = store.settings
    return_frames_to_the_system()
    cv2.setNumThreads(2)  # leaves a small Pi two cores for the camera and the buttons
    sys.setswitchinterval(0.001)  # a press crosses four threads while vision holds the GIL
    display = _display(settings)
    camera = camera_named(
        settings.camera, settings.mains_hz, store.home.folder, lambda path: load_photo(path).picture
    )
    appliance = Appliance(
        store,
        camera,
        display,
        power_off=power_off,
        watchdog=Watchdog(os.environ),
    )
    loop = appliance.loop
    loop.outputs.insert(0, lambda shown: display.use(OledDriver(shown.settings.display)))
    open_pins = partial(make_pin_factory, PinFactory(settings.pin_factory))
    devices.enter_context(closing(Wiring(loop, settings.pins, open_pins)))
    return appliance


def _display(settings: Settings) -> Oled:
    return Oled(OledDriver(settings.display), settings.display_bus, settings.display_address)


def _refuse(error: SettingError | NewerDataError, home: Home) -> None:
    """Says why on the OLED too, for those who have no terminal."""
    log.error("%s", error)
    settings = salvage_settings(home.settings)
    is_newer_data = isinstance(error, NewerDataError)
    culprit = error.path.name if isinstance(error, NewerDataError) else error.key
    say = words_for(settings.language)
    view = faults.refusal_view(is_newer_data, culprit or home.settings.name, say)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the panel is blanked
    with closing(_display(settings)) as display, suppress(DisplayError, KeyboardInterrupt):
        display.show(oled.draw(view), Brightness.FULL)
        time.sleep(REFUSAL_SHOWN_S)
