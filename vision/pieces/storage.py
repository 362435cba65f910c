"""The tracker's saved form: a zip archive of one JSON document and some pictures.

docs/following-pieces.md describes it. The archive's checksums catch damage.
"""

import io
import json
import zipfile
import zlib
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import cv2
import numpy as np
from PIL import Image

from vision.caching import once_while_alive
from vision.pieces.faces import Face
from vision.pieces.learning import MOST_PIECES
from vision.pieces.memory import Memory, on_the_table
from vision.pieces.placement import Placement, Tone
from vision.pieces.working_size import working_size
from vision.table.colour import to_colours, to_picture
from vision.table.empty import EmptyTable
from vision.table.problems import Problem
from vision.types import Array

VERSION = 1
MOST_BYTES = 4_000_000  # over ten times the usual
_MOST_PIXELS = 2_000_000
_JPEG = (
    *(cv2.IMWRITE_JPEG_QUALITY, 92),
    *(cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444),
)
_ENCODED_TABLES: WeakKeyDictionary[EmptyTable, tuple[bytes, bytes]] = WeakKeyDictionary()
_FACE_EXPOSURE = np.array([0.3, 0, 0], np.float32)  # evenly lit white may be brighter than a byte


class TrackerError(Exception):
    """Saved pieces cannot be read back."""


@dataclass(frozen=True)
class Saved:
    size: tuple[int, int]  # of the camera's pictures
    setup_problem: Problem | None
    memory: Memory | None


def encode(saved: Saved) -> bytes:
    document: dict[str, Any] = {
        "version": VERSION,
        "size": saved.size,
        "setup_problem": saved.setup_problem,
        "pieces": [],
    }
    files: dict[str, bytes] = {}
    if memory := saved.memory:
        document["camera"] = memory.camera.tolist()
        files["table.jpg"], files["seen.png"] = _table_files(memory.table)
        files["last.jpg"] = cv2.imencode(".jpg", memory.view.picture, _JPEG)[1].tobytes()
        for placement in memory.last_seen.values():
            document["pieces"].append(_described(placement, memory))
            files[f"{placement.piece}-up.png"] = _face_file(placement.face)
        for piece, face in memory.other_sides.items():
            files[f"{piece}-down.png"] = _face_file(face)
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in {"pieces.json": json.dumps(document).encode(), **files}.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return data.getvalue()


def decode(data: bytes) -> Saved:
    if len(data) > MOST_BYTES:
        raise TrackerError(f"The saved pieces are larger than {MOST_BYTES} bytes.")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MOST_BYTES:
                raise ValueError("they unpack to too much")
            document = json.loads(archive.read("pieces.json"))
            if document["version"] > VERSION:
                raise TrackerError("The pieces were saved by a newer Umpi. Update this one.")
            width, height = map(int, document["size"])
            problem = document["setup_problem"] and Problem(document["setup_problem"])
            memory = _memory(document, archive) if document["pieces"] else None
            return Saved((width, height), problem, memory)
    except (
        *(zipfile.BadZipFile, zlib.error, cv2.error, OSError, EOFError, RuntimeError),
        *(ArithmeticError, LookupError, TypeError, ValueError),
    ) as error:
        raise TrackerError(f"The saved pieces are damaged: {error}") from error


def _described(placement: Placement, memory: Memory) -> dict[str, Any]:
    away = "lost" if placement.piece in memory.lost else "missing"
    return {
        "id": placement.piece,
        "state": "present" if placement in memory.placements else away,
        "flipped": placement.flipped,
        "pose": placement.pose.tolist(),
        "shift": placement.tone.shift.tolist(),
        "contrast": placement.tone.contrast,
    }


def _table_files(table: EmptyTable) -> tuple[bytes, bytes]:
    if table not in _ENCODED_TABLES:
        picture = cv2.imencode(".jpg", table.picture, _JPEG)[1]
        seen = cv2.imencode(".png", table.seen.view(np.uint8))[1]
        _ENCODED_TABLES[table] = picture.tobytes(), seen.tobytes()
    return _ENCODED_TABLES[table]


@once_while_alive
def _face_file(face: Face) -> bytes:
    colours = to_picture(face.look[..., :3] - _FACE_EXPOSURE)
    return cv2.imencode(".png", np.dstack([colours, face.mask * np.uint8(255)]))[1].tobytes()


def _memory(document: dict[str, Any], archive: zipfile.ZipFile) -> Memory:
    entries = document["pieces"]
    if len(entries) > MOST_PIECES or len({entry["id"] for entry in entries}) < len(entries):
        raise ValueError("the list of pieces is wrong")
    table = EmptyTable(_picture(archive, "table.jpg"), _picture(archive, "seen.png") > 0)
    last = _picture(archive, "last.jpg")
    shape = (*working_size(*document["size"])[::-1], 3)
    if not table.picture.shape == last.shape == (*table.seen.shape, 3) == shape:
        raise ValueError("the pictures are of the wrong size")
    camera = _numbers(document["camera"], (3, 3))
    if not 0.25 < np.linalg.det(camera) < 4:
        raise ValueError("the camera's position is impossible")
    in_frame = on_the_table(last, camera)[1]

    placements: dict[str, list[Placement]] = {"present": [], "missing": [], "lost": []}
    other_sides = {}
    for entry in entries:
        piece, pose = int(entry["id"]), _numbers(entry["pose"], (2, 3)).astype(np.float32)
        tone = Tone(_numbers(entry["shift"], (3,)).astype(np.float32), float(entry["contrast"]))
        face = _face(archive, f"{piece}-up.png")
        placements[entry["state"]].append(
            Placement(piece, face, bool(entry["flipped"]), pose, tone)
        )
        if f"{piece}-down.png" in archive.namelist():
            other_sides[piece] = _face(archive, f"{piece}-down.png")
    return Memory.of_picture(
        table,
        last,
        in_frame,
        camera=camera,
        placements=tuple(placements["present"]),
        absent=(*placements["missing"], *placements["lost"]),
        lost=frozenset(placement.piece for placement in placements["lost"]),
        other_sides=other_sides,
    )


def _numbers(values: Any, shape: tuple[int, ...]) -> Array:
    numbers = np.array(values, float).reshape(shape)
    if not (np.abs(numbers) < 1e5).all():
        raise ValueError("a number is out of range")
    return numbers


def _picture(archive: zipfile.ZipFile, name: str) -> Array:
    data = archive.read(name)
    with Image.open(io.BytesIO(data), formats=("JPEG", "PNG")) as header:
        if header.width * header.height > _MOST_PIXELS:
            raise ValueError(f"{name} is too large")
    picture = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)
    if picture is None:
        raise ValueError(f"{name} is no picture")
    return picture


def _face(archive: zipfile.ZipFile, name: str) -> Face:
    picture = _picture(archive, name)
    mask = picture[:, :, 3] > 0
    if not mask.any():
        raise ValueError(f"{name} is blank")
    return Face(mask, to_colours(picture[..., :3]) + _FACE_EXPOSURE)
