"""Chunky pieces laid edge to edge. The figures are model-labelled, and none was trained on."""

import pytest

from tests.vision.glyphs.drawing import laid, moved
from vision.glyphs.recogniser import glyph_in_layout

# Each piece is its corners, as x + yj with y downwards. The names are those that will do.
CHARACTERS = {
    "E": ("EMW3", [
        [0, 2, 2j], [2, 3, 3 + 1j, 1 + 1j], [2j, 1 + 1j, 1 + 4j, 3j], [1 + 2j, 2.6 + 2j, 1 + 3j],
        [3j, 2 + 5j, 5j], [1 + 4j, 3 + 4j, 3 + 5j, 2 + 5j],
    ]),
    "T": ("T", [
        [0, 1.5, 1.5 + 1.2j, 1.2j], [1.5, 4.2, 2.85 + 1.2j], [1.5, 2.85 + 1.2j, 1.5 + 1.2j],
        [4.2, 4.2 + 1.2j, 2.85 + 1.2j], [1.5 + 1.2j, 2.7 + 1.2j, 2.7 + 3.6j, 1.5 + 2.4j],
        [1.5 + 2.4j, 2.7 + 3.6j, 1.5 + 4.8j], [2.7 + 3.6j, 2.7 + 4.8j, 1.5 + 4.8j],
    ]),
    "K": ("K", [
        [0, 1.2, 1.2 + 2.4j, 1.2j], [1.2j, 1.2 + 2.4j, 3.6j], [3.6j, 1.2 + 2.4j, 1.2 + 4.8j, 4.8j],
        [1.2 + 2.4j, 1.2 + 1.4j, 2.6, 3.6], [1.2 + 2.4j, 2.4 + 3.6j, 1.2 + 3.6j],
        [1.4 + 3.6j, 2.4 + 3.6j, 3.6 + 4.8j, 2.6 + 4.8j],
    ]),
    "5": ("5S2", [
        [0, 2, 2j], [2, 3, 3 + 1j, 1 + 1j], [2j, 1 + 1j, 1 + 3j, 3j],
        [1 + 2j, 2 + 2j, 3 + 3j, 1 + 3j], [2 + 3j, 3 + 3j, 3 + 4j, 2 + 4j],
        [1 + 4j, 3 + 4j, 2 + 5j], [4j, 1 + 4j, 2 + 5j, 5j],
    ]),
}  # fmt: skip
PICTURES = {
    "house": [
        [2j, 2, 4 + 2j], [2.6 + 0.6j, 2.6 - 0.4j, 3.4 - 0.4j, 3.4 + 1.4j],
        [0.5 + 2j, 3.5 + 2j, 2 + 3.5j], [0.5 + 2j, 2 + 3.5j, 0.5 + 4j],
        [3.5 + 2j, 3.5 + 4j, 2 + 3.5j], [0.5 + 4j, 2 + 3.5j, 3.5 + 4j],
    ],
    "boat": [
        [3j, 2 + 3j, 1 + 4j], [1 + 4j, 2 + 3j, 4 + 3j, 3 + 4j], [3 + 4j, 4 + 3j, 5 + 3j, 4 + 4j],
        [2.5 + 3j, 2.5, 4.5 + 3j], [2.5 + 0.8j, 2.5 + 3j, 0.7 + 3j],
    ],
    "cat": [
        [0, 1 + 1j, 2j], [2, 2 + 2j, 1 + 1j], [1 + 1j, 2 + 2j, 1 + 3j, 2j],
        [1 + 3j, 3 + 5j, 1 + 7j], [1 + 3j, 1 + 5.8j, -0.4 + 4.4j], [3 + 5j, 3 + 7.8j, 0.2 + 7.8j],
        [3 + 7.8j, 4 + 6.8j, 5.4 + 6.8j, 4.4 + 7.8j],
    ],
}  # fmt: skip


def on_the_table(pieces, degrees, mirrored):
    sized = [[40 * (complex(p).conjugate() if mirrored else p) for p in piece] for piece in pieces]
    return laid(moved(sized, degrees=degrees))


@pytest.mark.parametrize(("degrees", "mirrored"), [(0, False), (130, False), (250, True)])
@pytest.mark.parametrize("name", CHARACTERS)
def test_a_character_is_read_from_its_silhouette(name, degrees, mirrored):
    names, pieces = CHARACTERS[name]
    glyph = glyph_in_layout(on_the_table(pieces, degrees, mirrored))
    assert glyph is not None
    assert glyph.text in names


@pytest.mark.parametrize(("degrees", "mirrored"), [(0, False), (130, False), (250, True)])
@pytest.mark.parametrize("name", PICTURES)
def test_a_picture_of_the_same_kind_of_pieces_passes(name, degrees, mirrored):
    assert glyph_in_layout(on_the_table(PICTURES[name], degrees, mirrored)) is None
