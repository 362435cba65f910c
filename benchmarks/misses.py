"""The contact sheet: a captioned thumbnail of each photo that went wrong."""

from collections.abc import Mapping
from pathlib import Path
from typing import TypeAlias, cast

import cv2
import numpy as np

from benchmarks.answers import Answer
from benchmarks.tally import Note, Target
from benchmarks.textbook import decode
from companion.simulator.scenes.geometry import Array, Pose
from samples.games import LayoutTruth
from samples.sheet_photos import SheetsTruth

Tile: TypeAlias = bytes  # a JPEG

MOST_OF_A_SEED = 3  # so that one lost game does not fill the sheet
_MOST_TILES, _COLUMNS = 180, 6
_WIDTH, _PICTURE_HEIGHT, _LINE_HEIGHT, _LINES = 320, 250, 15, 5
_LABELLED, _SEEN = (0, 255, 0), (255, 0, 255)


def among(notes: list[Note], targets: Mapping[str, Target]) -> list[Note]:
    """The notes that count against a target, each once."""
    judged = (note for note in dict.fromkeys(notes) if note.measure in targets)
    return [note for note in judged if targets[note.measure].is_missed_by(note)]


def tile(
    album: str, photo: bytes, truth: SheetsTruth | LayoutTruth, answer: Answer, missed: list[Note]
) -> Tile:
    """Rings mark what is labelled, and crosses what was seen."""
    picture, tags, index = decode(photo), truth["tags"], missed[0].sheet
    seen = [mark.at for sheet in answer.sheets for mark in sheet.impressions]
    seen += [piece.at for piece in answer.pieces]
    window = (0, 0, picture.shape[1], picture.shape[0])
    if "sheets" in truth:
        sheets = cast(SheetsTruth, truth)["sheets"]
        labelled = [(mark["x"], mark["y"]) for sheet in sheets for mark in sheet["impressions"]]
        if index is not None:
            x, y, width, height = cv2.boundingRect(np.array(sheets[index]["corners"], np.int32))
            window, tags = (x, y, width, height), sheets[index]["tags"] + tags
    else:
        labelled = [(piece["x"], piece["y"]) for piece in truth["pieces"]]

    scale = min(_WIDTH / window[2], _PICTURE_HEIGHT / window[3]) * 0.95
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    for x, y in np.multiply(labelled, scale).astype(int).tolist():
        cv2.circle(small, (x, y), 6, _LABELLED, 1, cv2.LINE_AA)
    for x, y in np.multiply(seen, scale).astype(int).tolist():
        cv2.drawMarker(small, (x, y), _SEEN, cv2.MARKER_TILTED_CROSS, 7)
    centre = np.add(window[:2], np.divide(window[2:], 2)) * scale
    to_middle = Pose(*np.rint(np.array([_WIDTH, _PICTURE_HEIGHT]) / 2 - centre)).matrix[:2]
    shown = cv2.warpAffine(small, to_middle, (_WIDTH - 4, _PICTURE_HEIGHT))

    measures = [note.measure for note in missed if note.sheet == index and "[" not in note.measure]
    title = f"{album}/{truth['photo']} {answer.problem or ''}"
    return cv2.imencode(".jpg", _captioned(shown, [title, " ".join(tags), *measures]))[1].tobytes()


def save_contact_sheet(tiles: list[Tile], path: Path) -> None:
    """Of very many tiles, an even sample."""
    shown = [decode(each) for each in tiles[:: len(tiles) // (_MOST_TILES + 1) + 1]]
    blank = np.zeros((_PICTURE_HEIGHT + _LINES * _LINE_HEIGHT + 8, _WIDTH, 3), np.uint8)
    shown += [blank] * (-len(shown) % _COLUMNS if shown else _COLUMNS)
    rows = [np.hstack(shown[start : start + _COLUMNS]) for start in range(0, len(shown), _COLUMNS)]
    cv2.imwrite(str(path), np.vstack(rows))


def _captioned(picture: Array, lines: list[str]) -> Array:
    framed = cv2.copyMakeBorder(picture, 0, _LINES * _LINE_HEIGHT + 8, 2, 2, cv2.BORDER_CONSTANT)
    for number, line in enumerate(lines[:_LINES], 1):
        start = (4, _PICTURE_HEIGHT + number * _LINE_HEIGHT)
        cv2.putText(framed, line, start, cv2.FONT_HERSHEY_SIMPLEX, 0.42, (255,) * 3, 1, cv2.LINE_AA)
    return framed
