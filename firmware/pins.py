"""Which pins the buttons and the buzzer are wired to."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Pins:
    """BCM numbers. The defaults keep clear of I2C, SPI, I2S, 1-Wire and the serial port."""

    ok: int = 17
    no: int = 27
    undo: int = 22
    menu: int = 23
    buzzer: int = 12
