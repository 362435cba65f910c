"""An OLED on a fake I2C bus: the bytes that the real luma sends are decoded back into pixels."""

import errno
import os
from contextlib import contextmanager
from unittest import mock

import numpy as np
from PIL import Image

# How many argument bytes follow each command, from the controllers' command tables.
SHARED_ARGUMENTS = {0x81: 1, 0xA8: 1, 0xD3: 1, 0xD5: 1, 0xD9: 1, 0xDA: 1, 0xDB: 1}
SSD_ARGUMENTS = SHARED_ARGUMENTS | {0x20: 1, 0x21: 2, 0x22: 2, 0x8D: 1}


def os_error(number, *filename):
    return OSError(number, os.strerror(number), *filename)


class FakePanel:
    """The controller's memory and registers. It shows nothing until it has been set up."""

    def __init__(self, controller="ssd1309", address=0x3C):
        self.address = address
        self.bus_errno = None  # set it to make opening the bus fail
        self.plugged = True
        self.acknowledges = True  # many 2.42" boards cannot, for the diode D2 in their SDA line
        self.open_handles = 0
        self.set_ups = 0
        self.pixel_bytes = 0
        self._is_sh1106 = controller == "sh1106"
        self._faults = {}
        self._power_on()

    def image(self):
        """What the players see."""
        first = 2 if self._is_sh1106 else 0
        lit = np.unpackbits(self._memory[:, first : first + 128], axis=0, bitorder="little")
        return Image.fromarray(lit.astype(bool) & self.lit)

    def shows(self, image):
        return self.image().tobytes() == image.tobytes()

    @property
    def lit(self):
        return self.plugged and self._configured and self._on

    def fail_once(self, moment):
        """Make the next "set-up", "command" or "frame" fail, and reset the panel as a sag does."""
        self._faults[moment] = True

    def unplug(self):
        self.plugged = False
        self._power_on()

    def plug(self):
        self.plugged = True

    def _power_on(self):
        self._memory = np.random.default_rng(0).integers(0, 256, (8, 132), np.uint8)
        self._configured = self._on = self._wraps_pages = False
        self._page = self._column = 0
        self.contrast = 0x7F

    def _answer(self, address, moment):
        if self._faults.pop(moment, False):
            self._power_on()
            raise os_error(errno.EREMOTEIO)
        # Linux gives up at an address that is not acknowledged, so no byte reaches the panel.
        if address != self.address or not (self.plugged and self.acknowledges):
            raise os_error(errno.EREMOTEIO)

    def commands(self, address, stream):
        self._answer(address, "set-up" if 0xA8 in stream else "command")
        arguments_of = SHARED_ARGUMENTS if self._is_sh1106 else SSD_ARGUMENTS
        stream = iter(stream)
        for command in stream:
            self._obey(command, [next(stream, 0) for _ in range(arguments_of.get(command, 0))])

    def _obey(self, command, arguments):
        if command in (0xAE, 0xAF):
            self._on = command == 0xAF
        elif command == 0x81:
            self.contrast = arguments[0]
        elif command == 0xA8:
            self._configured = True
            self.set_ups += 1
        elif command == 0x20 and arguments:
            self._wraps_pages = arguments[0] & 3 == 0
        elif command == 0x21 and arguments:
            self._column = arguments[0]
        elif command == 0x22 and arguments:
            self._page = arguments[0]
        elif 0xB0 <= command <= 0xB7:
            self._page = command & 7
        elif command <= 0x0F:
            self._column = self._column & 0xF0 | command
        elif command <= 0x1F:
            self._column = self._column & 0x0F | (command & 0x0F) << 4

    def pixels(self, address, columns):
        self._answer(address, "frame")
        width = 132 if self._is_sh1106 else 128
        memory = self._memory.copy()  # so that another thread never sees half a transfer
        for column in columns:
            memory[self._page, self._column % width] = column
            self._column = (self._column + 1) % width
            if self._column == 0 and self._wraps_pages:
                self._page = (self._page + 1) % 8
        self._memory = memory
        self.pixel_bytes += len(columns)


class FakeBus:
    """Stands for smbus2.SMBus."""

    def __init__(self, panel, port):
        if panel.bus_errno or port != 1:
            raise os_error(panel.bus_errno or errno.ENOENT, f"/dev/i2c-{port}")
        self._panel = panel
        panel.open_handles += 1

    def write_i2c_block_data(self, address, control, stream):
        assert control == 0x00
        self._panel.commands(address, stream)

    def i2c_rdwr(self, message):
        control, *columns = bytes(message)
        assert control == 0x40
        self._panel.pixels(message.addr, columns)

    def close(self):
        self._panel.open_handles -= 1


@contextmanager
def fake_panel(controller="ssd1309", address=0x3C):
    panel = FakePanel(controller, address)
    with mock.patch("smbus2.SMBus", lambda port: FakeBus(panel, port)):
        yield panel
