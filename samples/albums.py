"""A seed's photos as JPEG files, as a camera would have saved them."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from companion.simulator.scenes.renderer import Renderer
from companion.simulator.scenes.scene import Scene
from samples.family_photos import family_set
from samples.games import PHOTOS_PER_GAME, LayoutTruth, random_game
from samples.sheet_photos import PHOTOS_PER_KIT, SheetSet, SheetsTruth, sheet_set

Truth = TypeVar("Truth", SheetsTruth, LayoutTruth)


@dataclass(frozen=True)
class Album(Generic[Truth]):
    name: str
    teaching_name: str
    teaching: bytes  # each stamp once, or the empty table
    photos: list[bytes]
    truths: list[Truth]

    def save(self, parent: Path) -> Path:
        """Write a folder of photos, with their labels in `truth.jsonl`, a line a photo."""
        folder = parent / self.name
        folder.mkdir(parents=True, exist_ok=True)
        (folder / self.teaching_name).write_bytes(self.teaching)
        for photo, truth in zip(self.photos, self.truths, strict=True):
            (folder / truth["photo"]).write_bytes(photo)
        (folder / "truth.jsonl").write_text("".join(f"{json.dumps(t)}\n" for t in self.truths))
        return folder


def sheets_album(seed: int, photos: int = PHOTOS_PER_KIT) -> Album[SheetsTruth]:
    return _album_of(sheet_set(seed, photos), seed)


def family_album(seed: int) -> Album[SheetsTruth]:
    return _album_of(family_set(seed), seed)


def _album_of(drawn: SheetSet, seed: int) -> Album[SheetsTruth]:
    teaching, *files = _shoot([drawn.teaching, *(photo.scene for photo in drawn.photos)])
    return Album(f"kit{seed:04}", "kit.jpg", teaching, files, [p.truth for p in drawn.photos])


def game_album(seed: int, photos: int = PHOTOS_PER_GAME) -> Album[LayoutTruth]:
    game = random_game(seed, photos)
    empty, *files = _shoot([game.empty, *(photo.scene for photo in game.photos)])
    return Album(f"game{seed:04}", "empty.jpg", empty, files, [p.truth for p in game.photos])


def _shoot(scenes: list[Scene]) -> list[bytes]:
    renderer = Renderer()
    return [scene.camera.jpeg(renderer.render(scene, n)) for n, scene in enumerate(scenes)]
