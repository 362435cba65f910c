"""The hardware pages add up, and their links lead somewhere."""

import re

import pytest

from tests.hardware.documents import HARDWARE, tables

PAGES = sorted(page.name for page in HARDWARE.glob("*.md"))


@pytest.mark.parametrize(
    ("page", "table", "column"),
    [("README.md", 0, 2), ("parts.md", 0, 2), ("parts.md", 0, 4), ("parts.md", 1, 2)],
)
def test_prices_add_up(page, table, column):
    *prices, total = (int(row[column]) for row in tables(page)[table])
    assert sum(prices) == total


@pytest.mark.parametrize("page", PAGES)
def test_links_within_the_folder_lead_somewhere(page):
    text = (HARDWARE / page).read_text(encoding="utf-8")
    for name, anchor in re.findall(r"\]\((?!https:|\.\./)([^)#]+)#?([^)]*)\)", text):
        assert (HARDWARE / name).exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", (HARDWARE / name).read_text("utf-8"), re.MULTILINE)
            assert anchor in {re.sub(r"\W+", "-", heading.lower()) for heading in headings}
