import cv2
import pytest
from hypothesis import settings

from companion.games.catalogue import GAMES
from companion.storage.paths import Paths
from companion.storage.settings import save_settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
cv2.setNumThreads(1)  # the tests run in parallel already


@pytest.fixture(autouse=True)
def _away_from_real_data(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("UMPI_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture
def paths():
    """As after the first start."""
    paths = Paths.find()
    save_settings(paths.settings, {"first_start_done": True}, GAMES)
    return paths
