"""The manual's pictures must show today's product. `make pictures` draws them again."""

from pathlib import Path

import pytest
from PIL import Image

from tests import gallery, screenshots
from tests.browser import chromium

PICTURES = Path(__file__).parents[1] / "docs" / "pictures"


def test_the_pictures_of_the_oled_are_todays():
    for name, picture in gallery.pictures():
        with Image.open(PICTURES / name) as stored:
            is_current = stored.convert("RGB").tobytes() == picture.tobytes()
        assert is_current, f"{name} is stale: run `make pictures`"


@pytest.mark.browser
@pytest.mark.parametrize("name", screenshots.SCENES)
def test_the_pictures_of_the_page_bear_todays_words(name, paths):
    """Pixels differ between browsers, so each picture carries the words that the page showed."""
    with chromium() as browser:
        _, words = screenshots.SCENES[name](browser, paths)
    with Image.open(PICTURES / name) as stored:
        assert stored.info.get("words") == words, f"{name} is stale: run `make pictures`"
