"""Learning a kit, and keeping it in a file."""

import json

import pytest

from companion.simulator.scenes.light import Light
from tests.vision.sheets.tables import EACH_ONCE, OUTLINED, photo, press, sheet, taught
from vision.sheets.kit import Kit, KitError, NewerKitError
from vision.sheets.learning import LearnError, LearnFailure, learn_kit
from vision.sheets.results import Stamp
from vision.table.problems import Problem


def test_sizes_are_learnt_as_shares_of_the_paper():
    kit = taught()
    assert kit.shapes[Stamp.CIRCLE].width == pytest.approx(20 / 95, rel=0.04)
    assert kit.shapes[Stamp.RECTANGLE].height == pytest.approx(8 / 95, rel=0.08)
    assert kit.pad.margin == pytest.approx(6 / 95, rel=0.15)
    assert not any(shape.stroke for shape in kit.shapes.values())


def test_outline_stamps_and_oblong_paper_are_learnt():
    kit = taught(OUTLINED)
    assert (kit.pad.aspect, kit.pad.margin) == (pytest.approx(105 / 82, rel=0.03), 0)
    assert all(shape.stroke for shape in kit.shapes.values())


@pytest.mark.parametrize(
    ("sheets", "reason", "named"),
    [
        ([], LearnFailure.NO_SHEET, "No stamped sheet"),
        ([sheet(*EACH_ONCE[1:])], LearnFailure.MISSING_STAMP, "circle"),
        ([sheet(*EACH_ONCE, press("circle", 0, 0))], LearnFailure.EXTRA_STAMP, "circle"),
        ([sheet(*EACH_ONCE[1:], press("circle", 10, -15))], LearnFailure.NOT_APART, "apart"),
        (
            [sheet(*EACH_ONCE[1:], press("circle", -20, -19, wrong_ink="green"))],
            LearnFailure.WRONG_INK,
            "in red",
        ),
        (
            [sheet(*EACH_ONCE, at=(x, 0, 0)) for x in (-70, 70)],
            LearnFailure.SEVERAL_SHEETS,
            "Several",
        ),
    ],
)
def test_learning_says_what_to_change(sheets, reason, named):
    with pytest.raises(LearnError, match=named) as refusal:
        learn_kit(photo(*sheets))
    assert (refusal.value.reason, refusal.value.problem) == (reason, None)


def test_learning_passes_on_the_cameras_trouble():
    with pytest.raises(LearnError, match="too dark") as refusal:
        learn_kit(photo(sheet(*EACH_ONCE), light=Light(0.05)))
    assert (refusal.value.reason, refusal.value.problem) == (LearnFailure.CAMERA, Problem.DARK)


@pytest.mark.parametrize("start", ["", "\N{BYTE ORDER MARK}"])
def test_a_kit_survives_its_file(start):
    assert Kit.from_json(start + taught().to_json().replace("\n", "\r\n")) == taught()


def _with(path, value):
    data = parent = json.loads(taught().to_json())
    *parents, last = path.split(".")
    for key in parents:
        parent = parent[key]
    parent[last] = value
    return json.dumps(data)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("version", "1"),
        ("version", 0),
        ("paper", []),
        ("paper.aspect", 0.5),
        ("paper.margin", True),
        ("paper.printed", ["#"] * 24),
        ("stamps.circle", None),
        ("stamps.circle.width", float("nan")),
        ("stamps.square.height", 10**400),
        ("stamps.square.stroke", 0.5),
        ("stamps.triangle.absorbs_bgr", [0.5, 0.5]),
        ("stamps.triangle.absorbs_bgr", [0, 0, 0]),
        ("stamps.triangle.absorbs_bgr", [0.5, "0.5", 2]),
    ],
)
def test_a_wrong_field_is_named(path, value):
    with pytest.raises(KitError, match=path):
        Kit.from_json(_with(path, value))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not valid JSON"),
        ("[]", "no version"),
        ("[" * 15_000, "nested"),
        (" " * (10**6 + 1), "long"),
    ],
    ids=["empty", "a list", "nested", "long"],
)
def test_other_text_is_no_kit(text, cause):
    with pytest.raises(KitError, match=cause):
        Kit.from_json(text)


@pytest.mark.parametrize("length", [0, 999_000])
def test_a_kit_from_a_newer_umpi_is_refused_as_such(length):
    with pytest.raises(NewerKitError, match="version 2"):
        Kit.from_json(json.dumps({"textures": "x" * length, "version": 2}))
