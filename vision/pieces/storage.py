"""The tracker's saved form: a zip archive of one JSON document and some pictures.

docs/following-pieces.md describes it. The archive's checksums catch damage.
"""

import io
import zipfile
import zlib
from dataclasses import dataclass
from typing import Annotated, Literal, TypeAlias
from weakref import WeakKeyDictionary

import cv2
import msgspec
import numpy as np
from PIL import Image

from vision.caching import once_while_alive
from vision.pieces.faces import Face
from vision.pieces.learning import MOST_PIECES
from vision.pieces.memory import Memory
from vision.pieces.placement import Placement, Tone
from vision.pieces.working_size import working_size
from vision.table.alignment import on_the_table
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


_Number: TypeAlias = Annotated[float, msgspec.Meta(gt=-1e5, lt=1e5)]
_Row: TypeAlias = tuple[_Number, _Number, _Number]
_Pixels: TypeAlias = Annotated[int, msgspec.Meta(gt=0)]
_State: TypeAlias = Literal["present", "missing", "lost"]


class _Versioned(msgspec.Struct):
    version: int


class _Piece(msgspec.Struct):
    id: int
    state: _State
    flipped: bool
    pose: tuple[_Row, _Row]
    shift: _Row
    contrast: _Number


class _Document(_Versioned, omit_defaults=True):
    size: tuple[_Pixels, _Pixels]
    setup_problem: Problem | None
    pieces: Annotated[list[_Piece], msgspec.Meta(max_length=MOST_PIECES)]
    camera: tuple[_Row, _Row, _Row] | None = None


class TrackerError(Exception):
    """Saved pieces cannot be read back."""


@dataclass(frozen=True)
class Saved:
    size: tuple[int, int]  # of the camera's pictures
    setup_problem: Problem | None
    memory: Memory | None


def encode(saved: Saved) -> bytes:
    document = _Document(VERSION, saved.size, saved.setup_problem, pieces=[])
    files: dict[str, bytes] = {}
    if memory := saved.memory:
        document.camera = memory.camera.tolist()
        files["table.jpg"], files["seen.png"] = _table_files(memory.table)
        files["last.jpg"] = cv2.imencode(".jpg", memory.view.picture, _JPEG)[1].tobytes()
        for placement in memory.last_seen.values():
            document.pieces.append(_described(placement, memory))
            files[f"{placement.piece}-up.png"] = _face_file(placement.face)
        for piece, face in memory.other_sides.items():
            files[f"{piece}-down.png"] = _face_file(face)
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in {"pieces.json": msgspec.json.encode(document), **files}.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return data.getvalue()


def decode(data: bytes) -> Saved:
    if len(data) > MOST_BYTES:
        raise TrackerError(f"The saved pieces are larger than {MOST_BYTES} bytes.")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MOST_BYTES:
                raise ValueError("they unpack to too much")
            text = archive.read("pieces.json")
            if msgspec.json.decode(text, type=_Versioned).version > VERSION:
                raise TrackerError("The pieces were saved by a newer Umpi. Update this one.")
            document = msgspec.json.decode(text, type=_Document)
            memory = _memory(document, archive) if document.pieces else None
            return Saved(document.size, document.setup_problem, memory)
    except (
        *(zipfile.BadZipFile, zlib.error, cv2.error, OSError, EOFError, RuntimeError),
        *(msgspec.DecodeError, ArithmeticError, LookupError, ValueError),
    ) as error:
        raise TrackerError(f"The saved pieces are damaged: {error}") from error


def _described(placement: Placement, memory: Memory) -> _Piece:
    away: _State = "lost" if placement.piece in memory.hidden else "missing"
    return _Piece(
        int(placement.piece),
        "present" if placement in memory.placements else away,
        bool(placement.flipped),
        placement.pose.tolist(),
        placement.tone.shift.tolist(),
        float(placement.tone.contrast),
    )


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


def _memory(document: _Document, archive: zipfile.ZipFile) -> Memory:
    if len({entry.id for entry in document.pieces}) < len(document.pieces):
        raise ValueError("a piece is listed twice")
    table = EmptyTable(_picture(archive, "table.jpg"), _picture(archive, "seen.png") > 0)
    last = _picture(archive, "last.jpg")
    shape = (*working_size(*document.size)[::-1], 3)
    if not table.picture.shape == last.shape == (*table.seen.shape, 3) == shape:
        raise ValueError("the pictures are of the wrong size")
    camera = np.array(document.camera or np.zeros((3, 3)))
    if not 0.05 < np.linalg.det(camera) < 20:
        raise ValueError("the camera's position is impossible")
    in_frame = on_the_table(last, camera)[1]

    placements: dict[str, list[Placement]] = {"present": [], "missing": [], "lost": []}
    other_sides = {}
    for entry in document.pieces:
        piece, pose = entry.id, np.array(entry.pose, np.float32)
        tone = Tone(np.array(entry.shift, np.float32), entry.contrast)
        face = _face(archive, f"{piece}-up.png")
        placements[entry.state].append(Placement(piece, face, entry.flipped, pose, tone))
        if f"{piece}-down.png" in archive.namelist():
            other_sides[piece] = _face(archive, f"{piece}-down.png")
    return Memory.of_picture(
        table,
        last,
        in_frame,
        camera=camera,
        placements=tuple(placements["present"]),
        absent=(*placements["missing"], *placements["lost"]),
        hidden=frozenset(placement.piece for placement in placements["lost"]),
        other_sides=other_sides,
    )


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
