"""Names for the values that all of vision passes around.

OpenCV's stubs lose an array's element type, so these aliases inform the reader, not the checker.
Pixel coordinates are (x, y), with (0, 0) at the centre of the top left pixel.
"""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]  # for what none of the names below fits; say its shape beside it
Picture: TypeAlias = Array  # height x width x 3, uint8, BGR
Colours: TypeAlias = Array  # height x width x 3, float32: BGR, or as in `vision.table.colour`
Plane: TypeAlias = Array  # height x width, float32: one number a pixel
Mask: TypeAlias = Array  # height x width, bool, or uint8 holding 0 and 1
Image: TypeAlias = Array  # height x width, with any channels and type: any of the four above
Vector: TypeAlias = Array  # 2, float: x, y
Points: TypeAlias = Array  # n x 2, float: x, y
Quad: TypeAlias = Array  # 4 x 2, float: the corners' x, y, clockwise as seen
Homography: TypeAlias = Array  # 3 x 3, float64
Point: TypeAlias = tuple[float, float]  # x, y in pixels
Outline: TypeAlias = tuple[Point, ...]  # a closed polygon
