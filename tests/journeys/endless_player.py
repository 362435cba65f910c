"""Presses buttons at random until it is killed, and prints what each screen rests on."""

import random
import sys

from companion.app.appliance import Appliance
from companion.games.catalogue import GAMES
from companion.storage.paths import Paths
from companion.storage.storage import Storage
from companion.ui.controls import dialogs
from firmware.buttons import Button, Press
from firmware.display.virtual import VirtualDisplay

dialogs.COUNTDOWN_S = 0
rng = random.Random(sys.argv[1])
appliance = Appliance(Storage(Paths.find(), GAMES), None, VirtualDisplay())


def report_and_press(shown):
    print(shown.history.id, len(shown.history.events), shown.view.name, flush=True)
    appliance.loop.press(Press(*rng.choices(list(Button), (8, 3, 2, 1))))


appliance.loop.outputs.append(report_and_press)
appliance.run()
