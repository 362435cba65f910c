import pytest

from vision.sheets.ink.probability import (
    LIKELY,
    UNTAUGHT_DOUBT,
    VERY_LIKELY,
    count_distribution,
    count_reached,
)


def test_every_count_together_is_certain():
    assert count_distribution([0.5, 0.9, 0, 1]).sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("probabilities", "least", "likely"),
    [
        ([], 0, 0),
        ([0.999] * 6, 6, 6),
        ([0.999, 0.999, 0.7], 2, 3),
        ([0.999, 0.999, 0.3], 2, 2),
        pytest.param([0.999, 0.55, 0.45], 1, 2, id="one of two is the trail of the other"),
        pytest.param([0.45] * 9, 1, 4, id="a blot filled with doubtful stamps"),
    ],
)
def test_what_could_be_called_and_what_could_be_asked(probabilities, least, likely):
    counts = count_distribution(probabilities)
    assert [count_reached(counts, each) for each in (VERY_LIKELY, LIKELY)] == [least, likely]


def test_an_impression_that_a_kit_would_call_is_only_counted_without_one():
    taught, untaught = (count_distribution([1, 0.97], doubt) for doubt in (1, UNTAUGHT_DOUBT))
    assert [count_reached(each, VERY_LIKELY) for each in (taught, untaught)] == [2, 1]
    assert count_reached(untaught, LIKELY) == 2
