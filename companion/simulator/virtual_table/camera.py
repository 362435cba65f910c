"""The camera over the virtual table. Its frames are all that Umpi ever learns of it."""

from functools import lru_cache

from companion.simulator.scenes.renderer import Renderer
from companion.simulator.scenes.scene import Scene
from companion.simulator.virtual_table.contents import TableContents
from companion.simulator.virtual_table.table import VirtualTable
from firmware.camera.base import PREVIEW_WIDTH_PX, Shot
from vision.types import Picture


class TableCamera:
    def __init__(self, table: VirtualTable) -> None:
        self._table = table
        self._full = Renderer()
        self._small = small = Renderer(PREVIEW_WIDTH_PX)
        self._preview = lru_cache(maxsize=1)(lambda contents: small.render(contents.scene()))
        self._frames = 0
        # While a picture is held here, its reading gives back that very array.
        self._taken: list[tuple[Picture, TableContents]] = []

    def open(self) -> None:
        """It is always ready."""

    def capture(self, full: bool) -> Shot:
        contents = self._table.film()
        if isinstance(contents, Scene):
            return Shot(self._small.render(contents), self._full.render(contents) if full else None)
        if not full:
            return Shot(self._preview(contents), None)
        self._frames += 1
        picture = self._full.render(contents.scene(), moment=self._frames)
        self._taken = [(picture, contents), *self._taken[:7]]
        return Shot(self._preview(contents), picture)

    def remeter(self) -> None:
        """Its exposure is fixed, so that the dim light stays dim."""

    def close(self) -> None:
        """There is nothing to let go of."""

    def scene_if_current(self, picture: Picture | None) -> Scene | None:
        """What a recent picture shows, unless the table has changed since."""
        pictured = next((contents for taken, contents in self._taken if taken is picture), None)
        scene = pictured.scene() if pictured else None
        return scene if scene == self._table.contents.scene() else None
