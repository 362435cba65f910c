"""Plays a little in Chromium and saves the page's pictures for the manual. See `make pictures`."""

import io
import re
import sys
import tempfile
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image, PngImagePlugin
from playwright.sync_api import expect

from companion.examples import example
from companion.games.catalogue import GAMES
from companion.simulator.virtual_table.demo import virtual_demo
from companion.storage.paths import Paths
from companion.storage.settings import save_settings
from firmware.buttons import Button
from firmware.camera.base import preview_of
from firmware.camera.virtual import VirtualCamera
from tests.browser import PHONE, chromium, visiting
from tests.fakes.waiting import wait_until
from tests.served import LOOPBACK, PATIENCE_S, Phone, real_table, running
from tests.table_screen import link_of, table_screen

TRAIN = [  # one stamp too many
    ("square", -16, 0, 0),
    ("square", 3, 0, 0),
    ("triangle", 19, 0, 90),
    ("rectangle", -18, -22, 90),
    ("circle", -17, 19, 0),
    ("circle", 6, 19, 0),
]
SEED = 3  # deals "train" first
PHONE_GAP_PX = 24


def shoot(visitor):
    """The picture, and the set of words on the page, by which a test tells that it is stale."""
    picture = Image.open(io.BytesIO(visitor.page.screenshot())).convert("RGB")
    words = re.findall(r"[A-Za-z]{2,}", visitor.page.locator("body").inner_text())
    return picture, " ".join(sorted(set(words)))


def virtual_table(browser, paths):
    window = {"viewport": {"width": 1360, "height": 850}}
    with (
        virtual_demo(paths, 0, Random(SEED)) as (appliance, port),
        running(appliance),
        visiting(browser, f"http://{LOOPBACK}:{port}", **window) as visitor,
    ):
        visitor.page.get_by_label("Lay the table for").select_option("7")
        visitor.play("Play Ink It!")
        visitor.sees("drawing")
        for stamp, *pose in TRAIN:
            edit = {"do": "stamp", "seat": 0, "stamp": stamp, "pose": pose, "drag": [0, 0]}
            Phone(port).post("/table/edit", edit)
        visitor.button("Let the others stamp").click()
        visitor.sees("call-over-limit", "6 > 5")
        expect(visitor.page.locator(".seen .badge", has_text="5")).to_have_count(5)
        visitor.sees_picture(".evidence img")
        return shoot(visitor)


def is_bare(preview):
    return np.array_equal(preview, preview_of(example("shape-empty")))


def phones(browser, paths):
    save_settings(paths.settings, {"first_start_done": True}, GAMES)
    with (
        real_table(paths, VirtualCamera(example("ink-turn-2"))) as table,
        visiting(
            browser, f"{table.address}/{''.join(table.show_code().split())}", **PHONE
        ) as visitor,
    ):
        visitor.sees("pairing-code")
        visitor.press("ok", "start")
        visitor.page.get_by_role("link", name="Set-up").tap()
        visitor.button("Check light, focus and height").tap()
        expect(visitor.page.locator(".advice li")).to_have_count(3)
        shots = [shoot(visitor)]
        visitor.page.get_by_role("link", name="Play").tap()
        table.lay("shape-empty")
        table.press(Button.OK)
        table.sees("start")
        wait_until(lambda: is_bare(table.loop.app.camera.preview), PATIENCE_S)
        table.press(Button.OK)
        table.sees("drawing")
        table.lay("ink-turn-2")
        visitor.sees("drawing", "Sheets 3/3")
        shots.append(shoot(visitor))
        table.lay("ink-turn-1")
        visitor.sees("call-over-limit")
        visitor.sees_picture(".evidence img")
        shots.append(shoot(visitor))
    shots, words = zip(*shots, strict=True)
    pitch = shots[0].width + PHONE_GAP_PX
    row = Image.new("RGB", (pitch * len(shots) - PHONE_GAP_PX, shots[0].height), "white")
    for place, shot in enumerate(shots):
        row.paste(shot, (place * pitch, 0))
    return row, " / ".join(words)


def television(browser, paths):
    save_settings(paths.settings, {"first_start_done": True}, GAMES)
    window = {"viewport": {"width": 1280, "height": 720}}
    with (
        real_table(paths, VirtualCamera(example("shape-empty"))) as table,
        table_screen(browser, table.address + link_of(table), **window) as screen,
    ):
        table.press(Button.OK)
        table.lay("ink-turn-2")
        table.press(Button.OK)
        screen.sees("pairing", pictures=3)
        return shoot(screen)


SCENES = {
    "page-table.png": virtual_table,
    "page-phones.png": phones,
    "table-screen.png": television,
}

if __name__ == "__main__":
    with chromium() as browser:
        for name, take in SCENES.items():
            with tempfile.TemporaryDirectory() as folder:
                picture, words = take(browser, Paths(Path(folder)))
            notes = PngImagePlugin.PngInfo()
            notes.add_text("words", words)
            palette = picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2)
            palette.save(Path(sys.argv[1]) / name, optimize=True, pnginfo=notes)
