import subprocess
import sys

_LIST_MODULES = "import sys, companion.cli.main, companion.cli.run; print(*sys.modules)"


def test_the_appliance_loads_nothing_of_the_simulator():
    modules = subprocess.check_output([sys.executable, "-c", _LIST_MODULES], text=True).split()
    assert "companion.games.ink_it.referee" in modules
    assert [name for name in modules if name.startswith("companion.simulator")] == []
