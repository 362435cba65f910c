"""Draws a view on 128 x 64 pixels: a title row, the body, and a row of button hints."""

from dataclasses import dataclass, replace

from PIL import Image, ImageChops, ImageDraw

from companion.engine.view import Bitmap, Lives, Shapes, View
from companion.ui.oled import figures
from companion.ui.oled.evidence import Evidence, draw_evidence
from companion.ui.oled.typesetting import (
    SMALL_PX,
    SMALL_WIDTH_PX,
    least_headline_width,
    set_headline,
    set_line,
    set_numeral,
    wrap,
)
from firmware.buttons import Button
from firmware.display.base import HEIGHT, WIDTH

_GAP_PX = 3
_LEAST_EVIDENCE_PX = 40
_NUMERAL_WIDTH_PX = 44
_SHAPES_HEIGHT_PX = 22
_MOST_HEARTS = 3  # more are shown as one heart and a number


@dataclass(frozen=True)
class _Box:
    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top


class RenderedView:
    """`overflows` names whatever did not fit its place."""

    def __init__(self, view: View) -> None:
        self.image = Image.new("1", (WIDTH, HEIGHT))
        self.overflows: list[str] = []
        room = _Box(0, 0, WIDTH, HEIGHT)
        if view.has_border:
            ImageDraw.Draw(self.image).rectangle((0, 0, WIDTH - 1, HEIGHT - 1), outline=255)
            room = _Box(2, 2, WIDTH - 2, HEIGHT - 2)
        if isinstance(view.figure, Bitmap):
            self._put(figures.bitmap(view.figure), room, "the picture", align=0)
            room = replace(room, left=view.figure.width + _GAP_PX)
        if view.title or view.lives:
            self._title(view, replace(room, bottom=room.top + SMALL_PX))
            room = replace(room, top=room.top + SMALL_PX + 1)
        if view.hints:
            self._hints(view, replace(room, top=room.bottom - SMALL_PX))
            room = replace(room, bottom=room.bottom - SMALL_PX - 1)
        if view.items:
            self._items(view, room)
        else:
            self._body(view, room)
        if view.is_festive:
            figures.scatter_confetti(self.image)

    def _put(self, part: Image.Image, box: _Box, name: str, align: float = 0.5) -> None:
        if part.width > box.width or part.height > box.height:
            self.overflows.append(name)
            part = part.crop((0, 0, max(0, min(part.width, box.width)), max(0, box.height)))
        left = box.left + int((box.width - part.width) * align)
        self.image.paste(part, (left, box.top + (box.height - part.height) // 2))

    def _invert(self, box: _Box) -> None:
        area = (box.left, box.top, box.right, box.bottom)
        part = self.image.crop(area)
        self.image.paste(ImageChops.logical_xor(part, Image.new("1", part.size, 255)), area)

    def _title(self, view: View, box: _Box) -> None:
        inner = replace(box, left=box.left + view.is_call, right=box.right - view.is_call)
        if view.lives:
            hearts = _hearts(view.lives)
            self._put(hearts, inner, "the lives", align=1)
            inner = replace(inner, right=inner.right - hearts.width - 1)
        self._put(set_line(view.title), inner, view.title, align=0)
        if view.is_call:
            self._invert(box)
        if view.has_ruled_title:
            ImageDraw.Draw(self.image).line((box.left, box.bottom, box.right, box.bottom), 255)

    def _hints(self, view: View, box: _Box) -> None:
        """OK and NO must fit. UNDO and MENU lose their words, or their place, if they do not."""
        left = box.left
        for button, words in view.hints.items():
            chip, label = figures.chip(button.name), set_line(words)
            is_needed = button in (Button.OK, Button.NO)
            if not is_needed and left + chip.width > box.right:
                continue
            self._put(chip, replace(box, left=left), button.name, align=0)
            left += chip.width + 2
            if words and (is_needed or left + label.width <= box.right):
                self._put(label, replace(box, left=left), words, align=0)
                left += label.width + _GAP_PX

    def _items(self, view: View, box: _Box) -> None:
        rows = box.height // SMALL_PX
        first = max(0, min(view.selected - 1, len(view.items) - rows))
        for row, item in enumerate(view.items[first : first + rows]):
            top = box.top + 1 + row * SMALL_PX
            line = _Box(box.left, top, box.right - _GAP_PX, top + SMALL_PX)
            self._put(set_line(item), replace(line, left=box.left + 2), item, align=0)
            if first + row == view.selected:
                self._invert(line)
        if len(view.items) > rows:
            top, bottom = (
                box.top + box.height * n // len(view.items) for n in (first, first + rows)
            )
            ImageDraw.Draw(self.image).line((box.right - 1, top, box.right - 1, bottom - 1), 255)

    def _body(self, view: View, box: _Box) -> None:
        if isinstance(view.figure, Evidence):
            room = 0 if view.lines else box.width - least_headline_width(view.headline) - _GAP_PX
            evidence = draw_evidence(view.figure, max(room, _LEAST_EVIDENCE_PX), box.height)
            place = replace(box, left=box.right - evidence.width)
            self._put(evidence, place, "the evidence")
            box = replace(box, right=place.left - _GAP_PX)
        elif isinstance(view.figure, Shapes):
            place = replace(box, top=box.bottom - _SHAPES_HEIGHT_PX)
            self._put(figures.shapes(view.figure, place.width, place.height), place, "the shapes")
            box = replace(box, bottom=place.top)
        if view.numeral:
            width = _NUMERAL_WIDTH_PX if view.lines else box.width
            numeral = set_numeral(view.numeral, width, box.height)
            place = replace(box, right=box.left + numeral.width + 2) if view.lines else box
            self._put(numeral, place, view.numeral)
            box = replace(box, left=place.right + _GAP_PX)
        lines = [part for line in view.lines for part in wrap(line, box.width // SMALL_WIDTH_PX)]
        top = box.top + max(0, box.height - SMALL_PX * len(lines)) // 2
        if view.headline:
            top = max(box.top, box.bottom - SMALL_PX * len(lines))
            place = replace(box, bottom=top)
            self._put(set_headline(view.headline, place.width, place.height), place, view.headline)
        for line in lines:
            place = replace(box, top=top, bottom=min(box.bottom, top + SMALL_PX))
            self._put(set_line(line), place, line, align=0 if view.numeral else 0.5)
            top += SMALL_PX


def _hearts(lives: Lives) -> Image.Image:
    if lives.total <= _MOST_HEARTS:
        parts = [figures.heart(is_whole=life < lives.left) for life in range(lives.total)]
    else:
        parts = [figures.heart(is_whole=lives.left > 0), set_line(str(lives.left))]
    row = Image.new("1", (sum(part.width + 1 for part in parts) - 1, SMALL_PX))
    left = 0
    for part in parts:
        row.paste(part, (left, (SMALL_PX - part.height) // 2))
        left += part.width + 1
    return row


def draw(view: View) -> Image.Image:
    return RenderedView(view).image
