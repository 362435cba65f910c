import numpy as np
import pytest

from vision.masks import area_of, blobs, closed, grown, largest_part, opened, shrunk


@pytest.fixture(params=[bool, np.uint8])
def mask(request):
    """A square of 9 by 9 with a pinhole, and a speck."""
    mask = np.zeros((20, 30), request.param)
    mask[5:14, 5:14] = 1
    mask[9, 9], mask[9, 24] = 0, 1
    return mask


@pytest.mark.parametrize(
    ("operation", "area"), [(grown, 121 + 9), (shrunk, 49 - 9), (closed, 82), (opened, 80)]
)
def test_morphology_keeps_the_type(mask, operation, area):
    result = operation(mask, 1, square=True)
    assert (result.dtype, area_of(result)) == (mask.dtype, area)


def test_parts_come_largest_first(mask):
    assert [(blob.area, *blob.centre) for blob in blobs(mask)] == [(80, 9, 9), (1, 24, 9)]
    assert (largest_part(mask).dtype, area_of(largest_part(mask))) == (mask.dtype, 80)
