"""`umpi demo --terminal`: the real loop and vision, on the example photos."""

import os
import shutil
import sys
import tempfile
import termios
import threading
import tty
from contextlib import closing
from pathlib import Path
from select import select

from companion.app.appliance import Appliance
from companion.app.loop import TICK_S, Shown
from companion.examples import example
from companion.games.catalogue import GAMES
from companion.games.ink_it.kit_file import save_kit
from companion.simulator.stepped import SteppedApp
from companion.simulator.terminal.drawing import as_text
from companion.simulator.terminal.stories import STORIES, StoryStep
from companion.storage.paths import Paths
from companion.storage.settings import save_settings
from companion.storage.storage import Storage
from firmware.buttons import Button, Press
from firmware.camera.virtual import VirtualCamera
from firmware.display.virtual import VirtualDisplay
from vision.sheets.learning import learn_kit

_BARE_TABLE = "shape-empty"
_STEP_S = 3.4  # long enough for a countdown
_BUTTONS = {"\n": Button.OK, "o": Button.OK, "n": Button.NO, "u": Button.UNDO, "m": Button.MENU}
_KEYS = "Enter OK   N no   U undo   M menu   Space next photo   B back   Q quit"
_ENTER_SCREEN, _LEAVE_SCREEN = "\x1b[?1049h\x1b[?25l", "\x1b[?25h\x1b[?1049l"


def play_in_terminal() -> bool:
    """False if it played by itself and a game did not go as its story says."""
    with tempfile.TemporaryDirectory(prefix="umpi-demo-") as folder:
        paths = Paths(Path(folder))
        save_settings(paths.settings, {"first_start_done": True, "keep_frames": False}, GAMES)
        save_kit(paths.kit, learn_kit(example("ink-stamps")))
        camera = VirtualCamera(example(_BARE_TABLE))
        if sys.stdin.isatty() and sys.stdout.isatty():
            _Keyboard(paths, camera).run()
            return True
        return _play_itself(paths, camera)


def _play_itself(paths: Paths, camera: VirtualCamera) -> bool:
    with closing(SteppedApp(paths, camera)) as table:
        for story in STORIES.values():
            for step in story:
                if step.photo:
                    camera.show(example(step.photo))
                    table.wait(_STEP_S)
                for button in step.presses:
                    table.press(button)
                    table.wait(_STEP_S)
                print(step.caption, *as_text(table.shown.image), sep="\n", flush=True)
            if table.shown.view.name != "end":
                print("The game did not go as its story does.", file=sys.stderr)
                return False
    return True


class _Keyboard:
    def __init__(self, paths: Paths, camera: VirtualCamera) -> None:
        self._camera = camera
        self._appliance = Appliance(Storage(paths, GAMES), camera, VirtualDisplay())
        self._game_id = ""
        self._photos: list[StoryStep] = []
        self._place = 0
        self._drawn = ""

    def run(self) -> None:
        loop_thread = threading.Thread(target=self._appliance.run, name="loop")
        terminal_mode = termios.tcgetattr(sys.stdin)
        self._appliance.stop_on_signals()
        loop_thread.start()
        try:
            tty.setcbreak(sys.stdin)
            print(_ENTER_SCREEN, end="")
            while loop_thread.is_alive():
                if shown := self._appliance.loop.shown:
                    self._follow_game(shown)
                    self._draw(shown)
                if select([sys.stdin], [], [], TICK_S / 2)[0]:
                    self._key(os.read(sys.stdin.fileno(), 1).decode("latin-1").lower())
        finally:
            self._appliance.stop()
            loop_thread.join()
            termios.tcsetattr(sys.stdin, termios.TCSADRAIN, terminal_mode)
            print(_LEAVE_SCREEN, end="", flush=True)

    def _key(self, key: str) -> None:
        if key in _BUTTONS:
            self._appliance.loop.press(Press(_BUTTONS[key]), by_hand=True)
        elif key in (" ", "b") and self._photos:
            self._turn_to(self._place + (1 if key == " " else -1))
        elif key in ("q", "\x04", ""):
            self._appliance.stop()

    def _follow_game(self, shown: Shown) -> None:
        if shown.history.referee and shown.history.id != self._game_id:
            self._game_id = shown.history.id
            self._photos = [step for step in STORIES[shown.history.state.game] if step.photo]
            if self._photos[0].photo != _BARE_TABLE:
                self._photos.insert(0, StoryStep("Nothing yet.", _BARE_TABLE))
            self._turn_to(0)

    def _turn_to(self, place: int) -> None:
        self._place = max(0, min(place, len(self._photos) - 1))
        self._camera.show(example(self._photos[self._place].photo))

    def _draw(self, shown: Shown) -> None:
        captions = [step.caption for step in self._photos[self._place : self._place + 2]]
        labelled = zip(("On the table", "Next photo"), captions, strict=False)
        notes = [f"{label:>12}: {caption}" for label, caption in labelled]
        lines = [*as_text(shown.image, *shutil.get_terminal_size()), _KEYS, "", *notes]
        text = "\x1b[H" + "\x1b[K\n".join(lines) + "\x1b[J"
        if text != self._drawn:
            self._drawn = text
            print(text, end="", flush=True)
