"""The buzzer's few tunes."""

from firmware.buzzer import Beep

Tune = tuple[Beep, ...]

_GAP = Beep(0, 0.08)
CHIRP: Tune = (Beep(1760, 0.06), Beep(2349, 0.09))
TICK: Tune = (Beep(880, 0.08),)
GO: Tune = (Beep(1760, 0.3),)
LIFE_LOST: Tune = (Beep(392, 0.12), Beep(262, 0.2))
WON: Tune = (Beep(523, 0.12), Beep(659, 0.12), Beep(784, 0.12), Beep(1047, 0.35))
LOST: Tune = (Beep(392, 0.25), Beep(349, 0.25), Beep(311, 0.25), Beep(262, 0.5))


def beeps(count: int) -> Tune:
    return (Beep(1319, 0.12), _GAP) * count
