"""One sheet under a fixed camera: it is laid on the empty table, and a moment later it changes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from benchmarks.evenings.camera import SceneCamera
from benchmarks.evenings.room import random_room
from benchmarks.running import Options, over_seeds
from benchmarks.tally import Note, Tally, Target, table
from companion.simulator.scenes.generate import drawings
from companion.simulator.scenes.generate import surroundings as around
from companion.simulator.scenes.geometry import Array
from samples import family_table
from samples.kits import random_kit
from samples.sheet_photos import lay_sheets
from vision.sheets.kit import Kit
from vision.sheets.learning import LearnError, learn_kit
from vision.sheets.live import LiveSheetReader
from vision.sheets.results import Sheet, SheetFoul, SheetsReading
from vision.types import Picture

LAID, THING, STAMP, SUN = "laid", "a thing is put on it", "one more stamp", "the sun comes out"
TARGETS = {
    f"{LAID}: found [white table]": Target(low=97),
    f"{THING}: accused": Target(high=0),
    f"{STAMP}: could be called": Target(low=94),
}
_CHANGES = (THING, THING, THING, THING, STAMP, STAMP, STAMP, SUN)
_WHITE_TABLE_ODDS, _SUN_ODDS = 0.4, 0.25
_NUDGE_MM = 0.3  # standard deviation: a hand that comes to a sheet moves it a little


@dataclass(frozen=True)
class Moment:
    name: str
    picture: Picture
    corners: Array
    count: int


@dataclass(frozen=True)
class Episode:
    kit: Kit
    tags: list[str]
    empty: Picture
    moments: tuple[Moment, Moment]


def run(options: Options) -> bool:
    seeds, tally = options.seeds(60), Tally()
    for notes in over_seeds(notes_of, seeds, options, "table"):
        tally.add(notes)
    print(f"Rendered frames of a fixed camera; {options.describe(seeds)}")
    print(table({"Umpi": tally}, {"Umpi": TARGETS}))
    return not tally.short_of(TARGETS)


def notes_of(seed: int) -> list[Note]:
    return [note for episode in episodes(seed) for note in score(episode)]


def episodes(seed: int) -> Iterator[Episode]:
    """A kit that cannot be taught gives none."""
    rng = Random(f"moments {seed}")
    stamps, room = random_kit(rng), random_room(rng)
    is_white, tag = rng.random() < _WHITE_TABLE_ODDS, ""
    while not tag or (tag == "white-table") != is_white:
        room.table, tag = around.random_table(rng)
    camera = SceneCamera(room)
    room.light = replace(room.light, shadows=())
    room.sheets = [drawings.teaching_sheet(rng, stamps)]
    camera.remeter()
    try:
        kit = learn_kit(camera.picture())
    except LearnError:
        return

    def moment(name: str) -> Moment:
        (sheet,), picture = room.sheets, camera.capture(full=True).picture
        assert picture is not None
        return Moment(name, picture, room.camera.to_pixels(sheet.corners), len(sheet.impressions))

    for change in _CHANGES:
        room.light, room.sheets, room.props = around.random_light(rng, room.camera)[0], [], []
        if is_sunny := change != SUN and rng.random() < _SUN_ODDS:
            room.light = family_table.in_sun(rng, room.light, room.camera)
        drawing = drawings.random_figure(rng, stamps, False) or drawings.random_drawing(rng, stamps)
        lay_sheets(rng, room, [drawing])
        camera.remeter()  # as a game does once it has seen paper
        sheet, empty = room.sheets.pop(), camera.picture()
        so_far = sheet.impressions[:-1] if change == STAMP else sheet.impressions
        room.sheets = [replace(sheet, impressions=so_far)]
        laid = moment(LAID)
        nudged = sheet.pose.shifted(*(rng.gauss(0, _NUDGE_MM) for _ in range(3)))
        room.sheets = [sheet if change == SUN else replace(sheet, pose=nudged)]
        if change == THING:
            room.props = [family_table.lying_on(rng, sheet, family_table.random_thing(rng, stamps))]
        elif change == SUN:
            shadows = family_table.in_sun(rng, room.light, room.camera).shadows
            room.light = replace(room.light, shadows=shadows)
        tags = ["white table"] * is_white + ["sun"] * is_sunny
        yield Episode(kit, tags, empty, (laid, moment(change)))


def score(episode: Episode) -> Iterator[Note]:
    reader = LiveSheetReader(episode.kit)
    reader.read(episode.empty)
    for moment in episode.moments:
        reading = reader.read(moment.picture)
        if reading.problem:  # a game then says why, and looks again
            reading = reader.read(moment.picture)
        yield Note(f"{moment.name}: refused", reading.problem is not None)
        if reading.problem:
            continue
        sheet = _found(moment, reading)
        for tag in ("", *(f" [{tag}]" for tag in episode.tags)):
            yield Note(f"{moment.name}: found{tag}", sheet is not None)
        holds = {
            "counted exactly": sheet and sheet.count == moment.count,
            "could be called": sheet and sheet.least_count == moment.count,
            "questioned": sheet and (sheet.likely_count > moment.count or sheet.fouls),
            "accused": sheet
            and (sheet.least_count > moment.count or SheetFoul.WRONG_INK in sheet.fouls),
        }
        yield from (Note(f"{moment.name}: {name}", bool(each)) for name, each in holds.items())


def _found(moment: Moment, reading: SheetsReading) -> Sheet | None:
    centre, reach = moment.corners.mean(axis=0), math.dist(*moment.corners[:2]) / 4
    near = (each for each in reading.sheets if math.dist(np.mean(each.corners, 0), centre) < reach)
    return next(near, None)
