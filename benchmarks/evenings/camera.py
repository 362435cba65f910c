"""A camera that films a scene, and draws no more than it is asked for."""

import time
from dataclasses import replace

from companion.simulator.scenes.geometry import Array
from companion.simulator.scenes.renderer import Renderer
from companion.simulator.scenes.scene import Scene
from firmware.camera.base import PREVIEW_WIDTH_PX, Shot

_METERED_BRIGHTNESS = 0.9  # white paper stays just short of clipping


class SceneCamera:
    """Its exposure is locked like the real one's: a lamp brightens the picture until `remeter`."""

    def __init__(self, scene: Scene) -> None:
        self.cpu_s = 0.0  # spent on drawing, which is no part of Umpi's time
        self._scene = scene
        self._small, self._large = Renderer(PREVIEW_WIDTH_PX), Renderer()
        self._moment = 0
        self._previewed: tuple[Scene, Array] | None = None

    def open(self) -> None:
        """The scene's first light is taken as already metered."""

    def close(self) -> None:
        """There is nothing to let go of."""

    def remeter(self) -> None:
        self._scene.light = replace(self._scene.light, brightness=_METERED_BRIGHTNESS)

    def capture(self, full: bool) -> Shot:
        began, scene = time.process_time(), self._scene
        self._moment += 1
        if self._previewed is None or self._previewed[0] != scene or scene.light.flicker:
            self._previewed = scene.copy(), self._small.render(scene, self._moment)
        shot = Shot(self._previewed[1], self.picture() if full else None)
        self.cpu_s += time.process_time() - began
        return shot

    def picture(self) -> Array:
        return self._large.render(self._scene, self._moment)
