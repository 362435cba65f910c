import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parent.parent
FOLDERS = ("benchmarks", "companion", "firmware", "samples", "training", "vision")


def test_no_two_classes_share_a_name():
    sources = (path.read_text("utf-8") for each in FOLDERS for path in (ROOT / each).rglob("*.py"))
    names = Counter(name for source in sources for name in re.findall(r"(?m)^class (\w+)", source))
    assert len(names) > 100
    assert [name for name, count in names.items() if count > 1] == []
