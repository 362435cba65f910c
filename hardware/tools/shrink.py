"""Make a picture small enough to commit: shrink.py SOURCE TARGET FACTOR."""

import sys

from PIL import Image, ImageChops, ImageOps

MARGIN_PX = 16

if __name__ == "__main__":
    source, target, factor = sys.argv[1:]
    # OpenSCAD does not smooth edges, so it draws large and the reduction smooths them.
    picture = Image.open(source).convert("RGB").reduce(int(factor))
    background = picture.getpixel((0, 0))
    drawn = ImageChops.difference(picture, Image.new("RGB", picture.size, background)).getbbox()
    framed = ImageOps.expand(picture.crop(drawn), MARGIN_PX, background)
    framed.quantize(256, Image.Quantize.FASTOCTREE).save(target, optimize=True)
