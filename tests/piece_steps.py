"""Draws the search for a moved piece, for the manual: python -m tests.piece_steps FOLDER"""

import sys
from pathlib import Path
from unittest.mock import patch

import cv2
import numpy as np

from companion.examples import example
from tests.ink_steps import panel
from vision.overlays import DOUBT, FAIR, Overlay
from vision.pieces import search
from vision.pieces.poses import placed
from vision.pieces.tracker import PieceTracker
from vision.pieces.working_size import at_working_size


def square(picture):
    """Its middle, where the pieces lie."""
    left = (picture.shape[1] - len(picture)) // 2
    return picture[:, left : left + len(picture)]


def grey(plane):
    return cv2.cvtColor(cv2.convertScaleAbs(np.clip(plane, 0, 1), alpha=255), cv2.COLOR_GRAY2BGR)


def outlined(picture, face, poses, colour):
    canvas = Overlay(picture.copy())
    for pose in poses:
        canvas.outline(placed(face.outlines[0], pose), colour, 2)
    return canvas.picture


def steps():
    tracker = PieceTracker(example("shape-circle"), example("shape-empty"))
    tracker.follow(example("shape-move-1"))
    with patch("vision.pieces.placing.find_pose", wraps=search.find_pose) as searched:
        tracker.follow(example("shape-move-2"))
    face, backdrop = searched.call_args_list[0].args
    savings, now = search._savings(face, backdrop), at_working_size(example("shape-move-2"))
    yield "1. Last seen", at_working_size(example("shape-move-1"))
    yield "2. Now", now
    yield "3. Lifted: unexplained", grey(backdrop.scene.costs)
    yield "4. What it would explain", grey(savings)
    yield "5. Rough poses", outlined(now, face, search.rough_poses(face, savings, False), DOUBT)
    yield "6. Laid down", outlined(now, face, [search.find_pose(face, backdrop)], FAIR)


if __name__ == "__main__":
    panels = [panel(title, square(picture)) for title, picture in steps()]
    page = np.vstack([np.hstack(panels[:3]), np.hstack(panels[3:])])
    cv2.imwrite(str(Path(sys.argv[1], "finding-a-piece.jpg")), page, [cv2.IMWRITE_JPEG_QUALITY, 80])
