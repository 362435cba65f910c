"""The table and its camera, and all that happens around a game without being part of it."""

from dataclasses import replace
from random import Random

from benchmarks.evenings.players import Players
from benchmarks.heights import MODULES
from companion.app.camera_watcher import FRAME_PERIOD_S
from companion.simulator.scenes.generate import moves
from companion.simulator.scenes.generate import surroundings as around
from companion.simulator.scenes.geometry import polar
from companion.simulator.scenes.props import Prop
from companion.simulator.scenes.scene import Scene
from companion.simulator.scenes.sensor import PI_TONE_CURVES
from samples.family_table import in_sun

_MODULES = {"v1": 25, "v2": 50, "v3": 25}  # each at the height that the assembly guide gives
_FLICKER_ODDS, _FLICKER = 0.2, (0.04, 0.14)
_SUN_ODDS = 0.05
_HAPPENING_ODDS = 0.25  # after each gesture: six or so in a game


def random_room(rng: Random) -> Scene:
    name = around.pick(rng, _MODULES)
    module = next(module for module in MODULES if module.name == name)
    camera = module.in_place_of(around.random_camera(rng, module.area_mm[1]))
    light, _ = around.random_light(rng, camera)
    if rng.random() < _FLICKER_ODDS:
        light = replace(light, flicker=rng.uniform(*_FLICKER))
    table, _ = around.random_table(rng)
    if rng.random() < _SUN_ODDS:
        light = in_sun(rng, light, camera)
    return Scene(table, light, replace(camera, tone_curve=rng.choice(PI_TONE_CURVES)))


def life_goes_on(players: Players) -> None:
    if players.rng.random() < _HAPPENING_ODDS:
        happening = around.pick(players.rng, _HAPPENINGS)
        players.doing = happening.__name__.strip("_").replace("_", " ")
        happening(players)
        players.think()


def _hand_rests(players: Players) -> None:
    """On the bare table, or on a sheet or a piece."""
    rng, scene = players.rng, players.scene
    spots = [
        *(thing.pose.point for thing in scene.things),
        around.spot_in_view(rng, scene.camera),
    ]
    players.reach(rng.choice((rng.choice(spots), spots[-1])))
    players.wait(rng.uniform(1.5, 7))
    players.withdraw()


def _fingertips_come_or_go(players: Players) -> None:
    """They stay at the edge of the view while play goes on."""
    if players.scene.hands:
        players.scene.hands = []
    else:
        around.rest_fingertips(players.rng, players.scene)


def _glass_is_put_down(players: Players) -> None:
    rng, scene = players.rng, players.scene
    after = replace(scene, props=[prop for prop in scene.props if prop.kind != "glass"])
    around.scatter(rng, after, Prop("glass", colour=around.any_colour(rng)))
    if after.props:
        players.reach(after.props[-1].pose.point)
        scene.props = after.props
        players.withdraw()


def _lamp_is_switched(players: Players) -> None:
    """On in a dim room and off in a bright one. It brings its own colour, shadows and flicker."""
    rng, scene = players.rng, players.scene
    lamp, _ = around.random_light(rng, scene.camera)
    gain = rng.uniform(1.1, 1.45) ** (1 if scene.light.brightness < 0.9 else -1)
    flicker = rng.uniform(*_FLICKER) if rng.random() < _FLICKER_ODDS else 0
    scene.light = replace(lamp, brightness=scene.light.brightness * gain, flicker=flicker)


def _sun_comes_out(players: Players) -> None:
    """Through blinds or leaves, until a lamp is switched."""
    scene = players.scene
    scene.light = replace(
        scene.light, shadows=in_sun(players.rng, scene.light, scene.camera).shadows
    )


def _somebody_leans_over(players: Players) -> None:
    rng, scene = players.rng, players.scene
    shadows = scene.light.shadows
    shadow = around.random_shadow(rng, scene.camera, hard=rng.random() < 0.3)
    scene.light = replace(scene.light, shadows=(*shadows[:1], shadow))
    players.think()
    scene.light = replace(scene.light, shadows=shadows)


def _table_is_bumped(players: Players) -> None:
    """The stand shakes and settles a little to one side, and things slip."""
    rng, scene = players.rng, players.scene
    steady = scene.camera
    scene.camera = replace(around.bumped(rng, steady), blur_px=3 * steady.px_per_mm)
    players.wait(FRAME_PERIOD_S)
    settled = around.bumped(rng, steady)
    sees_all = all(settled.sees(piece.rings[0]) for piece in scene.pieces)
    scene.camera = settled if sees_all else steady
    for piece in scene.pieces:
        moves.nudge(rng, scene, piece)
    scene.sheets = [
        replace(sheet, pose=sheet.pose.shifted(*polar(rng.random(), rng.uniform(0, 360))))
        for sheet in scene.sheets
    ]


_HAPPENINGS = {
    _hand_rests: 30,
    _fingertips_come_or_go: 12,
    _glass_is_put_down: 16,
    _lamp_is_switched: 14,
    _somebody_leans_over: 14,
    _table_is_bumped: 14,
    _sun_comes_out: 3,
}
