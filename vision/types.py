"""Names for the values that all of vision passes around."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

# OpenCV's stubs lose the element type, so arrays are described by name instead.
Array: TypeAlias = NDArray[Any]
Picture: TypeAlias = Array  # height x width x 3, uint8, BGR
Point: TypeAlias = tuple[float, float]  # x, y in pixels
Outline: TypeAlias = tuple[Point, ...]  # a closed polygon
