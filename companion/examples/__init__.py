"""Rendered photos of one game of each kind, for the terminal demo and for trying the commands."""

import io
from importlib.resources import files

from vision.table.photo import load_photo
from vision.types import Picture


def example_bytes(name: str) -> bytes:
    return files(__name__).joinpath(f"{name}.jpg").read_bytes()


def example(name: str) -> Picture:
    return load_photo(io.BytesIO(example_bytes(name))).picture
