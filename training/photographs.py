"""Textures and objects that other people photographed or modelled, to train on beside our own.

They come from Debian's `sweethome3d-furniture`, and none of them ships with Umpi. They are by
Scopia Visual Interfaces Systems, Reallusion, Andrew Kator and Jennifer Legaz, Emmanuel Puybaret
and BlendSwap's contributors, under CC BY 3.0 or CC0.
"""

import zipfile
from dataclasses import dataclass
from pathlib import Path
from random import Random

import cv2
import numpy as np

from companion.simulator.scenes.canvas import Sprite
from companion.simulator.scenes.generate.surroundings import any_colour
from companion.simulator.scenes.geometry import Array, regular, rounded_box

FOLDER = Path("/usr/share/sweethome3d/furniture")
_SMALLEST_TEXTURE_PX, _TEXTURE_PX = 200, 512
_MOST_WHITE = 0.2  # of a texture: one with more is a page or a label, which is paper
_CUT_PX = 160


@dataclass(frozen=True)
class Photographs:
    textures: list[Array]  # square, BGR
    objects: list[Array]  # BGRA: each model's small picture in the catalogue

    @classmethod
    def load(cls) -> "Photographs":
        files: dict[bytes, bool] = {}  # many models share a texture
        for path in sorted(FOLDER.glob("*.sh3f")):
            with zipfile.ZipFile(path) as archive:
                for name in sorted(archive.namelist()):
                    if name.lower().endswith((".jpg", ".png")):
                        files[archive.read(name)] = name.count("/") == 1
        if not files:
            raise SystemExit("Install the textures first: sudo apt install sweethome3d-furniture")
        textures, objects = [], []
        for content, is_object in files.items():
            flags = cv2.IMREAD_UNCHANGED if is_object else cv2.IMREAD_COLOR
            image = np.asarray(cv2.imdecode(np.frombuffer(content, np.uint8), flags))
            if is_object and image.shape[2:] == (4,):
                objects.append(image)
            elif not is_object and min(image.shape[:2]) >= _SMALLEST_TEXTURE_PX:
                square = cv2.resize(image, (_TEXTURE_PX,) * 2, interpolation=cv2.INTER_AREA)
                if (square.min(axis=2) > 235).mean() < _MOST_WHITE:
                    textures.append(square)
        return cls(textures, objects)

    def thing(self, rng: Random, size_mm: float) -> Sprite:
        """An object, often dyed since most are white, or a plain shape cut from a texture."""
        if rng.random() < 0.6:
            image = rng.choice(self.objects)
            dye = np.divide(any_colour(rng), 255) if rng.random() < 0.6 else np.ones(3)
            picture = cv2.transform(np.ascontiguousarray(image[..., :3]), np.diag(dye))
            return Sprite(picture, image[..., 3].copy(), len(image) / size_mm)
        side = rng.randint(_CUT_PX, _TEXTURE_PX)
        picture = cv2.resize(rng.choice(self.textures)[:side, :side], (_CUT_PX,) * 2)
        box = rounded_box(_CUT_PX - 4, _CUT_PX * rng.uniform(0.2, 0.95), rng.uniform(1, 15))
        outline = np.add(rng.choice((box, box, regular(_CUT_PX / 2 - 2))), _CUT_PX / 2)
        alpha = np.zeros((_CUT_PX,) * 2, np.uint8)
        cv2.fillPoly(alpha, [outline.astype(np.int32)], [255], cv2.LINE_AA)
        return Sprite(picture, alpha, _CUT_PX / size_mm)
