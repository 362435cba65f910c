"""Checks of the camera, the display and the pins, through the drivers that a game uses.

The drivers are imported late, so that one broken library fails one check.
"""

from collections.abc import Iterator
from contextlib import chdir, closing
from tempfile import TemporaryDirectory

from companion.doctor.findings import REINSTALL, Finding, Machine, Verdict
from companion.storage.log import last_camera_state

STOP_FIRST = (
    "To test further: sudo systemctl stop umpi; sudo umpi doctor; sudo systemctl start umpi"
)
RESEAT = "Switch off, then push both ends of the ribbon fully in, the right way round."
MODULE_REMEDIES = {
    "absent": f'{RESEAT} For a USB camera, set camera = "webcam".',
    "silent": f"{RESEAT} If it happens again, try a new or shorter ribbon.",
    "busy": "Close the program that holds it; this names it: sudo fuser -v /dev/media*",
    "driver": REINSTALL,
    "memory": "Close other programs and reboot. On a Zero 2 W, use Trixie Lite, not Bookworm.",
    "failed": "Reboot. If it fails again, send the archive from: sudo umpi report",
}
OTHER_CAMERA_REMEDY = "Check the `camera` setting, and that nothing else is using that camera."
NO_ACKNOWLEDGEMENT = 'Many 2.42" boards cannot answer until the diode marked D2 is bridged.'
OLED_ADDRESSES = (0x3C, 0x3D)  # a solder bridge on the board chooses


def check_camera(machine: Machine) -> Iterator[Finding]:
    from firmware.camera.base import CameraError, CameraTrouble
    from firmware.camera.choice import camera_named
    from firmware.camera.picamera import PiCamera, find_module
    from vision.table.photo import load_photo
    from vision.table.quality import picture_problem

    settings = machine.settings
    camera = camera_named(
        settings.camera,
        settings.mains_hz,
        machine.paths.folder,
        lambda path: load_photo(path).picture,
    )
    if camera is None:
        yield Finding(Verdict.SKIP, "The settings ask for no camera: Umpi only keeps score.")
        return
    is_module = isinstance(camera, PiCamera)
    try:
        name = find_module()["Model"] if is_module else settings.camera
        if machine.is_running:
            trouble, _, cause = last_camera_state(machine.paths).partition(": ")
            if trouble in MODULE_REMEDIES:
                raise CameraError(CameraTrouble(trouble), cause)
            yield Finding(Verdict.SKIP, f"Umpi is running, and holds {name}.", STOP_FIRST)
            return
        with closing(camera):
            camera.open()
            picture = camera.capture(full=True).picture
    except CameraError as error:
        remedy = MODULE_REMEDIES[error.trouble] if is_module else OTHER_CAMERA_REMEDY
        yield Finding(Verdict.FAIL, f"No picture: {error}.", remedy)
        return
    assert picture is not None
    detail = f"{name} gives pictures of {picture.shape[1]}x{picture.shape[0]}"
    if problem := picture_problem(picture):
        remedy = "Lay a stamped sheet under it, in even light, and check the lens's film and focus."
        yield Finding(Verdict.WARN, f"{detail}, with a problem: {problem}.", remedy)
    else:
        yield Finding(Verdict.OK, f"{detail}.")


def check_display(machine: Machine) -> Iterator[Finding]:
    from firmware.display.base import DisplayError
    from firmware.display.oled import Oled, OledDriver

    bus, address = machine.settings.display_bus, machine.settings.display_address
    driver = OledDriver(machine.settings.display)

    def trouble_at(address: int) -> DisplayError | None:
        try:
            with closing(Oled(driver, bus, address)) as oled:
                oled.probe()
        except DisplayError as error:
            return error
        return None

    trouble = trouble_at(address)
    if trouble is None:
        yield Finding(Verdict.OK, f"A panel answers at 0x{address:02X}, driven as {driver}.")
        return
    if not (machine.devices / f"i2c-{bus}").exists():
        remedy = "Turn I2C on: sudo raspi-config nonint do_i2c 0; sudo reboot"
    elif found := [other for other in OLED_ADDRESSES if trouble_at(other) is None]:
        remedy = f"A panel answers elsewhere: set display_address = 0x{found[0]:02X}"
    else:
        remedy = "Check its wires by their labels: VCC to pin 1, SDA to 3, SCL to 5, GND to ground."
        if driver is OledDriver.SSD1309:
            remedy = f"{NO_ACKNOWLEDGEMENT} Otherwise: {remedy}"
    yield Finding(Verdict.FAIL, f"{trouble}.", remedy)


def check_pins(machine: Machine) -> Iterator[Finding]:
    from firmware.buttons import GpioButtons
    from firmware.buzzer import GpioBuzzer
    from firmware.gpio import PinError, PinFactory, make_pin_factory

    kind, pins = PinFactory(machine.settings.pin_factory), machine.settings.pins
    try:
        # Importing lgpio leaves a pipe in the working directory.
        with TemporaryDirectory() as scratch, chdir(scratch):
            factory = make_pin_factory(kind)
    except PinError as error:
        remedy = f'On a Pi, keep pin_factory = "lgpio". {REINSTALL}'
        yield Finding(Verdict.FAIL, f"{error}.", remedy)
        return
    with closing(factory):
        if machine.is_running:
            yield Finding(Verdict.SKIP, "Umpi is running, and holds the pins.", STOP_FIRST)
            return
        try:
            GpioBuzzer(pins.buzzer, factory).close()
            with closing(GpioButtons(pins, factory, lambda press: None)) as buttons:
                stuck = buttons.down()
        except PinError as error:
            remedy = "Stop the program or overlay that holds it, or set another pin."
            yield Finding(Verdict.FAIL, f"{error}.", remedy)
            return
    for button in stuck:
        remedy = "Free its cap. On a four-legged switch, use two legs that are diagonally opposite."
        yield Finding(
            Verdict.FAIL, f"{button.name} (GPIO {getattr(pins, button)}) is down.", remedy
        )
    if not stuck:
        yield Finding(Verdict.OK, f"{kind} has all five pins, and no button is stuck.")
