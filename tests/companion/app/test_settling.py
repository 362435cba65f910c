from dataclasses import replace

from companion.app.settling import Settling
from companion.simulator.scenes.camera import CameraModel
from companion.simulator.scenes.hands import Hand
from companion.simulator.scenes.renderer import Renderer
from companion.simulator.scenes.scene import Scene
from vision.table.reaches import degrees_apart

EMPTY = Scene(camera=CameraModel(size=(320, 240), height_mm=500))


def test_an_arm_that_rested_and_left_does_not_lend_its_side_to_the_next():
    def preview(*seats):
        hands = [Hand(sleeve=(150, 90, 50)).reaching((0, 0), seat) for seat in seats]
        return Renderer().render(replace(EMPTY, hands=hands))

    settling, resting, bare = Settling(), preview(270), preview()
    for second in range(20):
        settling.watch(resting, second)
    settling.watch(bare, 20)
    settling.mark_read(21)
    settling.was_clear = True
    settling.reaches.clear()
    settling.watch(preview(45), 22)
    assert [degrees_apart(reach.bearing, 45) < 25 for reach in settling.reaches] == [True]
