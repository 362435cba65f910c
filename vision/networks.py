"""Runs the small ONNX networks, from any thread."""

from collections import defaultdict
from pathlib import Path

import cv2

from vision.side_by_side import has_memory_to_spare
from vision.types import Array

# A network keeps the buffers of the largest input that it has seen: about 25 bytes for each value.
_SMALL_INPUT, _USUAL_INPUT = 100_000, 500_000

# A network holds its input, so each serves one thread at a time.
_idle: defaultdict[Path, list[cv2.dnn.Net]] = defaultdict(list)


def run_network(file: Path, planes: Array) -> Array:
    """Its output for one picture: float32, planes x height x width."""
    if planes.size > _USUAL_INPUT:
        _idle.clear()
    try:
        network = _idle[file].pop()
    except IndexError:
        network = cv2.dnn.readNetFromONNX(str(file))
    network.setInput(planes[None])
    output: Array = network.forward()[0]
    if planes.size <= (_USUAL_INPUT if has_memory_to_spare() else _SMALL_INPUT):
        _idle[file].append(network)
    return output
