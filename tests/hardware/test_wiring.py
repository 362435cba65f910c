"""The pin table and the wiring diagram agree with the code, and with the Pi's real header."""

from dataclasses import asdict

import pytest
import yaml
from gpiozero.pins.pi import PiBoardInfo

from firmware.pins import Pins
from tests.hardware.documents import HARDWARE, tables

REVISIONS = {"Zero 2 W": 0x902120, "Pi 3": 0xA02082, "Pi 4": 0xB03114, "Pi 5": 0xC04170}
COLOURS = {
    "BN": "brown",
    "RD": "red",
    "OG": "orange",
    "YE": "yellow",
    "GN": "green",
    "BU": "blue",
    "VT": "violet",
    "GY": "grey",
    "WH": "white",
    "BK": "black",
}
DIAGRAM = yaml.safe_load((HARDWARE / "wiring.yml").read_text(encoding="utf-8"))
TABLE = tables("wiring.md")[0]


def drawn_wires():
    """Each wire as (from, its pin), (cable, its number), (to, its pin)."""
    for connection in DIAGRAM["connections"]:
        stages = [
            [(name, pin) for name, pins in stage.items() for pin in pins] for stage in connection
        ]
        yield from zip(*stages, strict=True)


def header(revision):
    return PiBoardInfo.from_revision(revision).headers["J8"].pins


def test_the_table_gives_the_default_pins():
    expected = {name.upper(): f"GPIO{pin}" for name, pin in asdict(Pins()).items()}
    expected["Resistor"] = expected.pop("BUZZER")
    expected |= {"OLED SDA": "GPIO2", "OLED SCL": "GPIO3", "OLED VCC": "3V3", "OLED GND": "GND"}
    expected["Ground"] = "GND"
    assert sorted((end, signal) for *_, signal, end in TABLE) == sorted(expected.items())


@pytest.mark.parametrize("revision", REVISIONS.values(), ids=REVISIONS)
def test_header_numbers_are_those_of_the_board(revision):
    for _, _, position, signal, _ in TABLE:
        assert header(revision)[int(position)].name == signal


@pytest.mark.parametrize("revision", REVISIONS.values(), ids=REVISIONS)
def test_the_quick_build_has_the_same_signals_and_a_ground_pin_for_each_part(revision):
    rows, pins = tables("README.md")[1], header(revision)
    ends = {"Buzzer": "Resistor", "OLED VCC, and GND": "OLED VCC"}
    quick = {(position, signal, ends.get(part, part)) for part, position, signal, _ in rows}
    assert quick == {tuple(row[2:]) for row in TABLE if row[3] != "GND"}
    grounds = {ground for *_, ground in rows if ground}
    assert [pins[int(ground)].name for ground in grounds] == ["GND"] * 6


def test_no_header_pin_is_used_twice():
    assert len({position for _, _, position, *_ in TABLE}) == len(TABLE)


def test_the_diagram_shows_the_table():
    pi, lead = DIAGRAM["connectors"]["Pi"], DIAGRAM["cables"]["Lead"]
    signals = dict(zip(pi["pins"], pi["pinlabels"], strict=True))
    drawn = [
        [
            str(wire),
            COLOURS[lead["colors"][wire - 1]],
            str(position),
            signals[position],
            f"{end} {pin}" if end == "OLED" else end,
        ]
        for (start, position), (_, wire), (end, pin) in drawn_wires()
        if start == "Pi"
    ]
    assert drawn == TABLE


def test_each_button_and_the_buzzer_close_a_circuit_to_ground():
    wires = {(start, end) for start, _, end in drawn_wires()}
    for button in ("OK", "NO", "UNDO", "MENU"):
        assert (button, "A") in {end for _, end in wires}
        assert ((button, "B"), ("Ground", 1)) in wires
    assert (("Resistor", 1), ("Buzzer", "plus")) in wires
    assert (("Buzzer", "minus"), ("Ground", 1)) in wires
