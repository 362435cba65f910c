"""Draw trials side by side: a wrong label shows at a glance, where a table hides it."""

from collections.abc import Iterable
from pathlib import Path
from random import Random

import cv2
import numpy as np

from benchmarks.glyphs.trials import GlyphTrial
from vision.types import Picture

TILE_PX = 120
DRAWING_PX = 84
COLUMNS, ROWS = 12, 10
MISSED_BGR, FLAGGED_BGR = (220, 170, 90), (90, 170, 240)


def save_contact_sheet(trials: Iterable[GlyphTrial], path: Path) -> None:
    """A fair sample where there are too many: characters in blue, then the others in orange."""
    every = list(trials)
    chosen = Random(0).sample(every, min(len(every), COLUMNS * ROWS))
    sheet = np.full((ROWS * TILE_PX, COLUMNS * TILE_PX, 3), 255, np.uint8)
    for number, trial in enumerate(sorted(chosen, key=lambda t: (not t.truth, t.subject, t.name))):
        top, left = (TILE_PX * place for place in divmod(number, COLUMNS))
        sheet[top : top + TILE_PX, left : left + TILE_PX] = _tile(trial)
    cv2.imwrite(str(path), sheet)


def _tile(trial: GlyphTrial) -> Picture:
    tile = np.full((TILE_PX, TILE_PX, 3), 255, np.uint8)
    points = np.concatenate([outline for outline, *_ in trial.shapes])
    corner, scale = points.min(axis=0), DRAWING_PX / np.ptp(points, axis=0).max()
    for shape in trial.shapes:
        contours = [
            ((np.array(ring) - corner) * scale + (8, 30)).astype(np.int32) for ring in shape
        ]
        cv2.fillPoly(tile, contours, MISSED_BGR if trial.truth else FLAGGED_BGR)
        cv2.polylines(tile, contours, True, (60, 60, 60), lineType=cv2.LINE_AA)
    for y, words in ((12, trial.name), (25, f"{trial.text} {trial.confidence:.2f}")):
        cv2.putText(tile, words, (2, y), cv2.FONT_HERSHEY_SIMPLEX, 0.38, (0, 0, 0))
    return tile
