"""Which pieces lie on which."""

from vision.masks import area_of, shrunk
from vision.pieces.scene import Layer, Scene, overlap

LISTED_OVERLAP = 0.03  # of the lower piece's area, as the `layout` command promises
SURE_OVERLAP = 0.05  # to accuse anybody, with room for our own error


def lying_on(scene: Scene, lower: Layer, least: float = LISTED_OVERLAP) -> tuple[int, ...]:
    """Touching pieces seem to share a sliver, so an overlap must also have some depth."""
    found, area = [], area_of(lower.mask)
    for upper in scene.layers[scene.layers.index(lower) + 1 :]:
        shared = overlap(lower, upper)
        if area_of(shared) >= least * area and shrunk(shared, 1).any():
            found.append(upper.piece)
    return tuple(sorted(found))
