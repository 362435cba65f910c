"""The shipped parts were made from today's sources. `make -C hardware check` compares solids."""

import hashlib
import re

from tests.hardware.documents import HARDWARE


def test_the_stl_files_and_their_sources_are_as_when_they_were_made():
    parts = re.search(r"^PARTS := (.*)", (HARDWARE / "Makefile").read_text(), re.MULTILINE)[1]
    sources = set(HARDWARE.glob("models/*.scad")) - {HARDWARE / "models" / "pictures.scad"}
    files = [*sources, *(HARDWARE / "stl" / f"{part}.stl" for part in parts.split())]
    sums = {
        f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.relative_to(HARDWARE)}"
        for file in files
    }
    made = set((HARDWARE / "stl" / "SHA256SUMS").read_text().splitlines())
    assert sums == made, "run: make -C hardware stl"
