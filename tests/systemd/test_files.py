"""Quick checks of the unit and the scripts. systemd/trial/run.sh boots them for real."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from companion.cli.status import REFUSED

SYSTEMD = Path(__file__).parents[2] / "systemd"
UNIT = (SYSTEMD / "umpi.service").read_text()


def run(tool, *words, **options):
    if not shutil.which(tool) and os.environ.get("CI") != "true":
        pytest.skip(f"{tool} is not installed")
    return subprocess.run([tool, *map(str, words)], capture_output=True, text=True, **options)


def verify(text, folder):
    unit = folder / "umpi.service"
    unit.write_text(text.replace("/usr/lib/umpi/bin/umpi", "/bin/true"))  # it must exist
    return run("systemd-analyze", "verify", "--recursive-errors=no", unit)


def test_the_unit_verifies_where_a_misspelt_one_does_not(tmp_path):
    done = verify(UNIT, tmp_path)
    assert done.returncode == 0, done.stderr
    assert verify(UNIT.replace("WatchdogSec", "WatchDogSec"), tmp_path).returncode != 0


def test_the_exposure_is_under_five():
    done = run("systemd-analyze", "security", "--offline=true", SYSTEMD / "umpi.service")
    assert float(re.search(r"Overall exposure level.*: ([\d.]+)", done.stdout)[1]) < 5


def test_the_unit_agrees_with_the_program_and_hides_no_hardware():
    keys = dict(re.findall(r"^(\w+)=(.*)$", UNIT, re.MULTILINE))
    assert (keys["Type"], keys["Restart"]) == ("notify", "always")
    assert int(keys["WatchdogSec"]) > 0
    assert int(keys["RestartPreventExitStatus"]) == REFUSED
    assert f"UMPI_HOME=/var/lib/{keys['StateDirectory']}\n" in UNIT
    assert keys["WorkingDirectory"] == f"/run/{keys['RuntimeDirectory']}"
    assert not keys.keys() & {"PrivateDevices", "DevicePolicy", "ProtectClock", "ProcSubset"}


def test_the_scripts_pass_shellcheck_and_can_be_run():
    scripts = sorted(SYSTEMD.rglob("*.sh"))
    done = run("shellcheck", *scripts)
    assert done.returncode == 0, done.stdout
    assert all(os.access(script, os.X_OK) for script in scripts)


@pytest.mark.parametrize("word", ["--help", "rollback", "uninstall"])
def test_the_installer_leaves_all_but_installing_to_apt(word):
    done = run("bash", SYSTEMD / "install.sh", word)
    assert (done.returncode, "apt's" in done.stderr) == (2, True)
