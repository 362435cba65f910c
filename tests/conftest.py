import cv2
import pytest
from hypothesis import settings

from companion.home import Home
from companion.settings import save_settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
cv2.setNumThreads(1)  # the tests run in parallel already


@pytest.fixture(autouse=True)
def _away_from_real_data(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("UMPI_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture
def home():
    """As after the first start."""
    home = Home.find()
    save_settings(home.settings, {"first_start_done": True})
    return home
