import os
import pty
import subprocess
import sys
from select import select

from PIL import Image

from companion.simulator.terminal.demo import play_in_terminal
from companion.simulator.terminal.drawing import as_text
from tests.fakes.waiting import wait_until


def test_pixels_land_in_their_cells():
    image = Image.new("1", (4, 4))
    image.putpixel((0, 0), 1)
    image.putpixel((3, 3), 1)
    assert as_text(image)[1:-1] == ["│⠁⢀│"]
    assert as_text(image, 200, 60)[1:-1] == ["│▀   │", "│   ▄│"]


def test_without_a_terminal_it_plays_both_games_to_the_end(capsys, paths):
    assert play_in_terminal()
    assert "Turn 5" in capsys.readouterr().out
    assert not paths.journal.exists()


def test_in_a_terminal_the_keys_are_the_buttons():
    keyboard, terminal = pty.openpty()
    command = [sys.executable, "-m", "companion", "demo", "--terminal"]
    printed = bytearray()

    def shows(words):
        while select([keyboard], [], [], 0)[0]:
            printed.extend(os.read(keyboard, 65536))
        return words in printed

    with subprocess.Popen(command, stdin=terminal, stdout=terminal) as demo:
        try:
            for words, key in ((b"Q quit", b"o"), (b"Nothing yet", b" "), (b"table: Turn 1", b"q")):
                wait_until(lambda words=words: shows(words), 60)
                os.write(keyboard, key)
            wait_until(lambda: shows(b"\x1b[?1049l"))
            assert demo.wait(30) == 0
        finally:
            demo.kill()
            os.close(keyboard)
            os.close(terminal)
