"""`umpi run`: the appliance, on the real drivers that the settings name."""

import logging
import os
import signal
import sys
import time
from argparse import Namespace
from contextlib import ExitStack, closing, suppress

import cv2

from companion.allocator import return_frames_to_the_system
from companion.appliance import Appliance
from companion.cli.status import FAIR, REFUSED
from companion.home import Home, NewerDataError, UmpiError
from companion.loop import Loop
from companion.panels.brief import Question
from companion.screens import oled, preparation
from companion.screens.words import words_for
from companion.settings import SettingError, Settings, load_settings
from companion.store import Store
from companion.web.appliance import serving_phones
from firmware.buttons import GpioButtons, PinError, PinFactory, make_pin_factory
from firmware.buzzer import GpioBuzzer
from firmware.camera.choice import camera_named
from firmware.display.base import Brightness, DisplayError
from firmware.display.oled import Oled, OledDriver
from firmware.power import power_off
from firmware.watchdog import Watchdog
from vision.photo import load_photo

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
    _connect_pins(loop, settings, devices)
    return appliance


def _connect_pins(loop: Loop, settings: Settings, devices: ExitStack) -> None:
    try:
        pins = devices.enter_context(closing(make_pin_factory(PinFactory(settings.pin_factory))))
        devices.enter_context(closing(GpioButtons(settings.pins, pins, loop.press)))
    except PinError as error:
        log.error("No buttons: %s", error)
        loop.desk.open(Question(loop.desk, preparation.no_buttons_view))
        return
    try:
        buzzer = devices.enter_context(closing(GpioBuzzer(settings.pin_buzzer, pins)))
    except PinError as error:
        log.error("No buzzer: %s", error)
        return
    loop.outputs.append(lambda shown: buzzer.play(shown.tune) if shown.tune else None)


def _display(settings: Settings) -> Oled:
    return Oled(OledDriver(settings.display), settings.display_bus, settings.display_address)


def _refuse(error: UmpiError, home: Home) -> None:
    """Says why on the OLED too, for those who have no terminal."""
    log.error("%s", error)
    settings = Settings()
    with suppress(UmpiError):
        settings = load_settings(home.settings)
    view = preparation.refusal_view(isinstance(error, NewerDataError), words_for(settings.language))
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the panel is blanked
    with closing(_display(settings)) as display, suppress(DisplayError, KeyboardInterrupt):
        display.show(oled.draw(view), Brightness.FULL)
        time.sleep(REFUSAL_SHOWN_S)
