"""The buzzer's few tunes."""

from firmware.buzzer import Note

Tune = tuple[Note, ...]

_GAP = Note(0, 0.08)
CHIRP: Tune = (Note(1760, 0.06), Note(2349, 0.09))
TICK: Tune = (Note(880, 0.08),)
GO: Tune = (Note(1760, 0.3),)
LIFE_LOST: Tune = (Note(392, 0.12), Note(262, 0.2))
WON: Tune = (Note(523, 0.12), Note(659, 0.12), Note(784, 0.12), Note(1047, 0.35))
LOST: Tune = (Note(392, 0.25), Note(349, 0.25), Note(311, 0.25), Note(262, 0.5))


def beeps(count: int) -> Tune:
    return (Note(1319, 0.12), _GAP) * count
