"""The picture behind a reading, which is kept for as long as the page may want to show it."""

import weakref

import cv2
import numpy as np

from vision.types import Picture

_JPEG_QUALITY = 95


class Frame:
    """Whole, it takes up to 9 MB while the next is read. Packed, about a tenth of that."""

    def __init__(self, picture: Picture) -> None:
        self.height, self.width = picture.shape[:2]
        self._content: Picture | bytes = picture
        self._original = weakref.ref(picture)

    def pack(self) -> bytes:
        """Lets go of the pixels, and returns the JPEG that stands for them from now on."""
        content = self._content
        if not isinstance(content, bytes):
            _, jpeg = cv2.imencode(".jpg", content, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])
            content = self._content = jpeg.tobytes()
        return content

    def unpack(self) -> Picture:
        """The very array that was read, if anything still holds it. Safe from any thread."""
        original = self._original()
        if original is not None:
            return original
        return np.asarray(cv2.imdecode(np.frombuffer(self.pack(), np.uint8), cv2.IMREAD_COLOR))
