"""Presses buttons at random until it is killed, and prints what each screen rests on."""

import random
import sys

from companion.appliance import Appliance
from companion.home import Home
from companion.panels import brief
from companion.store import Store
from firmware.buttons import Button, Press
from firmware.display.virtual import VirtualDisplay

brief.COUNTDOWN_S = 0
chance = random.Random(sys.argv[1])
appliance = Appliance(Store(Home.find()), None, VirtualDisplay())


def report_and_press(shown):
    print(shown.play.id, len(shown.play.events), shown.view.name, flush=True)
    appliance.loop.press(Press(*chance.choices(list(Button), (8, 3, 2, 1))))


appliance.loop.outputs.append(report_and_press)
appliance.run()
