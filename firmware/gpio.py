"""Reaching the header's pins, through the library that the settings name."""

from enum import StrEnum

import gpiozero

HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm")  # a Pi 5's chip, and every earlier Pi's
MOST_CHIPS = 256  # Linux's GPIO_DEV_MAX


class PinFactory(StrEnum):
    LGPIO = "lgpio"  # the only one that works on a Pi 5
    RPIGPIO = "rpigpio"


class PinError(Exception):
    """The pins cannot be used; the message names the cause."""


def make_pin_factory(kind: PinFactory) -> gpiozero.Factory:
    """Build the named factory. Left to itself, gpiozero would try others and hide the cause."""
    try:
        if kind == PinFactory.LGPIO:
            from gpiozero.pins.lgpio import LGPIOFactory

            return LGPIOFactory(chip=_header_chip())
        from gpiozero.pins.rpigpio import RPiGPIOFactory

        return RPiGPIOFactory()
    except Exception as error:  # each library has errors of its own, some raised at import
        raise PinError(f"{kind} does not start: {error}") from error


def _header_chip() -> int:
    """Found by its label: on a Pi 5 its number has been 4, 0 and over 10, as kernels changed."""
    import lgpio

    labels = []
    for number in range(MOST_CHIPS):
        try:
            handle = lgpio.gpiochip_open(number)
        except lgpio.error:  # absent, or closed to this user
            continue
        try:
            *_, label = lgpio.gpio_get_chip_info(handle)
        finally:
            lgpio.gpiochip_close(handle)
        if label.startswith(HEADER_LABELS):
            return number
        labels.append(label)
    if labels:
        raise LookupError(f"none of the GPIO chips is a Pi's header: {', '.join(labels)}")
    raise LookupError("no /dev/gpiochip device can be opened")
