"""An I2C OLED panel, through luma.oled."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from enum import StrEnum
from typing import Any, NamedTuple

import luma.core.error
import luma.oled.device
from luma.core.interface.serial import i2c
from PIL import Image

from firmware.display.base import HEIGHT, WIDTH, Brightness, DisplayError, check_frame

CONTRAST = {Brightness.FULL: 0xCF, Brightness.DIM: 0x01}  # 0 turns some panels off altogether
NO_OPERATION = 0xE3  # on all three controllers
# An SSD's frames are sent a page of eight rows at a time, which is the only way that an SH1106
# knows. So the default driver can be read on every panel, though two pixels to the left there.
_PAGE_MODE = (0x20, 0x02)
_FIRST_PAGE, _FIRST_COLUMN = 0xB0, (0x00, 0x10)
_PAGES, _SH1106_COLUMNS = HEIGHT // 8, 132


class OledDriver(StrEnum):
    """The panel's controller. It cannot be asked over I2C, and sellers mislabel it."""

    SSD1309 = "ssd1309"
    SSD1306 = "ssd1306"
    SH1106 = "sh1106"


class _Transfer(NamedTuple):
    is_pixels: bool
    payload: Sequence[int]


def _in_pages(columns: Sequence[int]) -> list[_Transfer]:
    width, transfers = len(columns) // _PAGES, []
    for page in range(_PAGES):
        transfers.append(_Transfer(False, (_FIRST_PAGE + page, *_FIRST_COLUMN)))
        transfers.append(_Transfer(True, columns[page * width : (page + 1) * width]))
    return transfers


class _Encoder:
    """Has luma turn frames into transfers, by standing as its serial interface.

    luma sets a panel up only while it builds a device, and each build leaves an exit hook that
    keeps the device alive. So a device is built once, off the bus, and its set-up is replayed.
    """

    def __init__(self, driver: OledDriver) -> None:
        self._transfers: list[_Transfer] = []
        self._device = getattr(luma.oled.device, driver)(self, width=WIDTH, height=HEIGHT)
        self._device.persist = True
        self._sends_pages = driver is OledDriver.SH1106
        self.set_up = self._take()
        if not self._sends_pages:
            blank = _in_pages([0] * _PAGES * _SH1106_COLUMNS)
            self.set_up += [_Transfer(False, _PAGE_MODE), *blank]

    def frame(self, image: Image.Image) -> list[_Transfer]:
        self._device.display(image)
        transfers = self._take()
        return transfers if self._sends_pages else _in_pages(transfers[-1].payload)

    def light(self, brightness: Brightness) -> list[_Transfer]:
        if brightness is Brightness.OFF:
            self._device.hide()
        else:
            self._device.contrast(CONTRAST[brightness])
            self._device.show()
        return self._take()

    def command(self, *payload: int) -> None:
        self._transfers.append(_Transfer(False, payload))

    def data(self, payload: Sequence[int]) -> None:
        self._transfers.append(_Transfer(True, payload))

    def cleanup(self) -> None:
        """luma calls this at exit; there is nothing to free."""

    def _take(self) -> list[_Transfer]:
        transfers, self._transfers = self._transfers, []
        return transfers


class Oled:
    """Opens the bus at the first frame, and sets the panel up again after any failure."""

    def __init__(self, driver: OledDriver, bus: int = 1, address: int = 0x3C) -> None:
        self.driver = driver
        self._bus = bus
        self._address = address
        self._encoders: dict[OledDriver, _Encoder] = {}
        self._serial: Any = None
        self._set_up_by: _Encoder | None = None
        self._pixels: bytes | None = None

    def use(self, driver: OledDriver) -> None:
        """Switch driver at the next `show`. May be called from any thread."""
        self.driver = driver

    def show(self, image: Image.Image, brightness: Brightness) -> None:
        check_frame(image)
        driver = self.driver
        if driver not in self._encoders:
            self._encoders[driver] = _Encoder(driver)
        encoder = self._encoders[driver]
        if encoder is not self._set_up_by:
            self._send(encoder.set_up)
            self._set_up_by, self._pixels = encoder, None
        if image.tobytes() != self._pixels:
            self._send(encoder.frame(image))
            self._pixels = image.tobytes()
        # Always sent: these few bytes are how an unplugged panel is noticed on a still screen.
        self._send(encoder.light(brightness))

    def probe(self) -> None:
        """Raise `DisplayError` unless the panel answers. Does not disturb its picture."""
        self._send([_Transfer(False, [NO_OPERATION])])

    def close(self) -> None:
        if self._set_up_by:
            with suppress(DisplayError):
                self._send(self._set_up_by.light(Brightness.OFF))
        self._hang_up()

    def _send(self, transfers: Iterable[_Transfer]) -> None:
        try:
            if self._serial is None:
                self._serial = i2c(port=self._bus, address=self._address)
            for is_pixels, payload in transfers:
                if is_pixels:
                    self._serial.data(payload)
                else:
                    self._serial.command(*payload)
        except (OSError, luma.core.error.Error) as error:  # a fault in mid-frame is a bare OSError
            self._hang_up()
            raise DisplayError(str(error)) from error

    def _hang_up(self) -> None:
        serial, self._serial, self._set_up_by = self._serial, None, None
        if serial is not None:
            with suppress(OSError):
                serial.cleanup()
