"""The ARM trial's comparison forgives rounding, and nothing else."""

import pytest

from systemd.trial.same_answers import same

A, B = {"stamp": "circle", "x": 10.0}, {"stamp": "circle", "x": 50.0}
HERE = {"photo": "/a/1.jpg", "count": 2, "sure": True, "angle": 359.8, "impressions": [A, B]}
HERE["corners"] = [1.0, 11.0, 21.0, 31.0]


@pytest.mark.parametrize(
    ("change", "is_same"),
    [
        ({"photo": "/b/1.jpg", "angle": 0.1, "impressions": [B, A | {"x": 10.6}]}, True),
        ({"corners": [21.0, 31.0, 1.0, 11.0]}, True),
        ({"corners": [31.0, 21.0, 11.0, 1.0]}, False),
        ({"count": 3}, False),
        ({"sure": False}, False),
        ({"angle": 3.0}, False),
        ({"impressions": [A, A]}, False),
        ({"impressions": [A, B | {"x": 52.0}]}, False),
        ({"impressions": [A, B | {"stamp": "square"}]}, False),
    ],
)
def test_answers(change, is_same):
    assert same(HERE, HERE | change) is is_same
