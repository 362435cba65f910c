"""A camera that films a scene, and draws no more than it is asked for."""

import time
from dataclasses import replace

from companion.simulator.scenes.geometry import Array
from companion.simulator.scenes.renderer import Renderer
from companion.simulator.scenes.scene import Scene
from firmware.camera.base import PREVIEW_WIDTH_PX, Shot
from firmware.camera.metering import expose_for_paper
from samples.exposure import GAMMA, automatic_factor, exposed

_UNCLIPPED = 0.7  # a brightness at which nothing but glare is burnt out


class SceneCamera:
    """It meters as a Pi does, and then locks: a lamp brightens the picture until `remeter`."""

    def __init__(self, scene: Scene) -> None:
        self.cpu_s = 0.0  # spent on drawing, which is no part of Umpi's time
        self._scene = scene
        self._small, self._large = Renderer(PREVIEW_WIDTH_PX), Renderer()
        self._moment = 0
        self._exposure = 1.0  # multiplies the scene's light
        self._previewed: tuple[Scene, Array] | None = None

    def open(self) -> None:
        self.remeter()

    def close(self) -> None:
        """There is nothing to let go of."""

    def remeter(self) -> None:
        began, light = time.process_time(), self._scene.light
        unclipped = replace(self._scene, light=replace(light, brightness=_UNCLIPPED))
        preview = self._small.render(unclipped, self._moment)
        automatic = automatic_factor(preview)

        def preview_at(factor: float) -> Array:
            self._exposure = factor * automatic * (_UNCLIPPED / light.brightness) ** GAMMA
            return exposed(preview, factor * automatic)

        expose_for_paper(preview_at)
        self._previewed = None
        self.cpu_s += time.process_time() - began

    def capture(self, full: bool) -> Shot:
        began, scene = time.process_time(), self._scene
        self._moment += 1
        if self._previewed is None or self._previewed[0] != scene or scene.light.flicker:
            self._previewed = scene.copy(), self._film(self._small)
        shot = Shot(self._previewed[1], self.picture() if full else None)
        self.cpu_s += time.process_time() - began
        return shot

    def picture(self) -> Array:
        return self._film(self._large)

    def _film(self, renderer: Renderer) -> Array:
        """The renderer's light has a ceiling, so exposure beyond 1 is applied to its picture."""
        light = self._scene.light
        brightness = light.brightness * self._exposure ** (1 / GAMMA)
        scene = replace(self._scene, light=replace(light, brightness=min(brightness, 1)))
        picture = renderer.render(scene, self._moment)
        return exposed(picture, brightness**GAMMA) if brightness > 1 else picture
