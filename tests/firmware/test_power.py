import pytest

from firmware import power
from firmware.power import PowerError, power_off


def test_the_command_is_run(tmp_path):
    power_off(["touch", str(tmp_path / "off")])
    assert (tmp_path / "off").exists()


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (["sh", "-c", "echo Access denied >&2; exit 1"], "Access denied"),
        (["false"], "false ended with 1"),
        (["/no/such/program"], "No such file"),
    ],
)
def test_a_refusal_says_why(command, words):
    with pytest.raises(PowerError, match=words):
        power_off(command)


def test_a_command_that_hangs_is_given_up(monkeypatch):
    monkeypatch.setattr(power, "TIMEOUT_S", 0.05)
    with pytest.raises(PowerError, match="timed out"):
        power_off(["sleep", "60"])
