"""A close-up so near that the paper fills the picture, and none of its edges is in view."""

import cv2
import numpy as np

from vision.sheets.colour import chroma, length
from vision.sheets.paper.found import Paper
from vision.table.colour import log_picture
from vision.types import Picture

_GRID = (64, 64)
_MOST_TINT = 0.45  # log chroma: white paper under a warm lamp
_COLOURED = 0.12  # log chroma, against the paper's
_MOST_COLOURED_RIM = 0.1  # a drawing may run out of view, but a spotted cloth does so all round


def edgeless_paper(picture: Picture) -> Paper | None:
    """The whole picture, if it is pale and plain all round and has colour within."""
    tints = chroma(log_picture(cv2.resize(picture, _GRID)))
    paper_tint = np.median(tints, axis=(0, 1))
    coloured = length(tints - paper_tint) > _COLOURED
    rim = np.concatenate([coloured[[0, -1]], coloured.T[[0, -1]]])
    if length(paper_tint) > _MOST_TINT or rim.mean() > _MOST_COLOURED_RIM or not coloured.any():
        return None
    height, width = picture.shape[:2]
    corners = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32) - 0.5
    return Paper(corners, width / height, whole=False, fits_pad=False, doubtful=True)
