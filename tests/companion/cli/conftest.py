import json
from dataclasses import dataclass
from pathlib import Path

import pytest

import companion.examples
from companion.cli.main import main

EXAMPLES = Path(companion.examples.__file__).parent


@dataclass
class CommandOutcome:
    status: int
    out: str
    err: str

    @property
    def answers(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def umpi(capsys, tmp_path, monkeypatch):
    """Runs the command in a folder that holds the example photos."""
    for photo in EXAMPLES.glob("*.jpg"):
        (tmp_path / photo.name).symlink_to(photo)
    monkeypatch.chdir(tmp_path)
    return lambda *words: CommandOutcome(main([str(word) for word in words]), *capsys.readouterr())


@pytest.fixture(scope="session")
def kit(tmp_path_factory):
    path = tmp_path_factory.mktemp("kit") / "kit.json"
    assert main(["learn", str(EXAMPLES / "ink-stamps.jpg"), "--out", str(path)]) == 0
    return path
