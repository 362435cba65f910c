from pathlib import Path

from PIL import Image

SET_UP = ("layout", "--empty", "shape-empty.jpg", "shape-circle.jpg")


def test_moves_and_piles(umpi):
    outcome = umpi(*SET_UP, "shape-move-1.jpg", "shape-move-2.jpg", "--json", "--draw", "drawn")
    set_up, first, second = outcome.answers
    assert (outcome.status, len(set_up["pieces"]), set_up["moved"]) == (0, 7, [])
    [lower], [upper] = first["moved"], second["moved"]
    assert {p["id"]: p["under"] for p in second["pieces"] if p["under"]} == {lower: [upper]}
    assert len(list(Path("drawn").iterdir())) == 3


def test_a_foul_is_status_1(umpi):
    outcome = umpi(*SET_UP, "shape-move-1.jpg", "shape-flipped.jpg")
    assert outcome.status == 1
    assert outcome.out.splitlines()[-1].endswith("[flipped]")


def test_an_unusable_photo_changes_nothing(umpi):
    with Image.open("shape-move-4.jpg") as photo:
        photo.reduce(2).save("small.jpg")
    outcome = umpi(*SET_UP, "small.jpg", "missing.jpg", "shape-move-1.jpg", "--json")
    set_up, small, missing, moved = outcome.answers
    assert (small["problem"], missing["problem"]) == ("wrong-size", "unreadable-file")
    assert small["pieces"] == missing["pieces"] == set_up["pieces"]
    assert (outcome.status, len(moved["moved"])) == (2, 1)


def test_without_pieces_every_line_says_so(umpi):
    for first in ("shape-empty.jpg", "missing.jpg"):
        outcome = umpi("layout", first, "shape-move-1.jpg", "--json")
        assert outcome.status == 2
        assert [(a["problem"], a["pieces"]) for a in outcome.answers] == [("no-set-up", [])] * 2


def test_an_unusable_empty_table_is_named(umpi):
    outcome = umpi("layout", "shape-circle.jpg", "--empty", "missing.jpg")
    assert outcome.status == 2
    assert "--empty missing.jpg" in outcome.err
    assert "7 pieces" in outcome.out


def test_a_fault_on_one_photo_changes_nothing(umpi, monkeypatch):
    faults = iter([None, ValueError("no room")])

    def faulty(pieces):
        if fault := next(faults, None):
            raise fault

    monkeypatch.setattr("companion.cli.layout.glyph_in_layout", faulty)
    outcome = umpi(*SET_UP, "shape-move-1.jpg", "shape-move-1.jpg", "--json")
    set_up, failed, again = outcome.answers
    assert (failed["problem"], failed["pieces"]) == ("internal-error", set_up["pieces"])
    assert (outcome.status, len(again["moved"])) == (2, 1)
