"""A display that keeps its picture in memory, and fails when it is told to."""

from collections.abc import Callable

from PIL import Image

from firmware.display.base import HEIGHT, WIDTH, Brightness, DisplayError, check_frame


class VirtualDisplay:
    """`on_change` is called, in the thread that draws, whenever what is seen changes."""

    def __init__(self, on_change: Callable[[Image.Image, Brightness], None] | None = None) -> None:
        self.image = Image.new("1", (WIDTH, HEIGHT))
        self.brightness = Brightness.OFF
        self.changes = 0
        self._on_change = on_change
        self._trouble: str | None = None

    def fail(self, trouble: str = "the display is unplugged") -> None:
        self._trouble = trouble

    def recover(self) -> None:
        self._trouble = None

    def show(self, image: Image.Image, brightness: Brightness) -> None:
        check_frame(image)
        if trouble := self._trouble:
            raise DisplayError(trouble)
        if (image.tobytes(), brightness) != (self.image.tobytes(), self.brightness):
            self.image, self.brightness = image.copy(), brightness
            self.changes += 1
            if self._on_change:
                self._on_change(self.image, brightness)

    def close(self) -> None:
        self.brightness = Brightness.OFF
