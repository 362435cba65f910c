"""The shade of blinds or of leaves, for training pictures."""

import math
from random import Random

import numpy as np

from companion.simulator.scenes.canvas import smooth_noise
from companion.simulator.scenes.generate.surroundings import new_seed
from vision.types import Plane


def blinds_or_leaves(rng: Random, side_px: int, pitch_px: float) -> Plane:
    """A square that is 1 in the shade and 0 in the sun."""
    if rng.random() < 0.65:
        y, x = np.mgrid[:side_px, :side_px].astype(np.float32)
        angle = rng.uniform(0, math.pi)
        across = x * math.cos(angle) + y * math.sin(angle)
        waves = np.sin(math.tau * (across / pitch_px + rng.random()))
    else:
        waves = smooth_noise(new_seed(rng), (side_px, side_px), (pitch_px / 2,) * 2)
    shade: Plane = np.clip(0.5 + (waves + rng.uniform(-0.4, 0.4)) * rng.uniform(0.8, 4), 0, 1)
    return shade
