"""What the search for paper hands to the reading of ink."""

from dataclasses import dataclass

from vision.types import Points, Quad


@dataclass(frozen=True, eq=False)
class Paper:
    """One piece of paper, in pixels of the picture."""

    corners: Quad  # those of a sheet that the frame cuts lie outside the picture
    aspect: float  # on the table: the side from corner 0 to 1, over the side from 1 to 2
    hidden: tuple[Points, ...] = ()  # polygons where something else lies on it
    whole: bool = True  # False where the frame cuts it
    fits_pad: bool = True  # a clear outline of the pad's shape, so its size is the stamps' scale
    is_overlaid: bool = False  # something lies across it, and its outline stops short there
    doubtful: bool = False  # it may be no paper at all: it is a sheet only if it bears clear stamps
