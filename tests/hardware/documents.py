"""Reading the hardware pages."""

import itertools
from pathlib import Path

HARDWARE = Path(__file__).parents[2] / "hardware"


def tables(page):
    """Each Markdown table of a page, as rows of cells without the heading."""
    lines = (HARDWARE / page).read_text(encoding="utf-8").splitlines()
    return [
        [[cell.strip(" *") for cell in line.strip("|").split("|")] for line in list(rows)[2:]]
        for is_table, rows in itertools.groupby(lines, lambda line: line.startswith("|"))
        if is_table
    ]
