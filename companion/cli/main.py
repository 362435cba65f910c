"""The command line. Each command is the `run` of the module that bears its name."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from companion.cli.status import UNUSABLE
from companion.storage.errors import UmpiError

INTERRUPTED = 130


def _whole_number(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number, 0 or more")
    return int(text)


def _port(text: str) -> int:
    if _whole_number(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text} is over 65535")
    return int(text)


def _add_output_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("--json", action="store_true", help="print one JSON line for each photo")
    command.add_argument("--draw", type=Path, metavar="DIR", help="save the readings as pictures")


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("umpi", description="A referee for Ink It! and Shape it.")
    parser.add_argument("--version", action="version", version=f"umpi {version('umpi')}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add(name: str, purpose: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=purpose, description=purpose)

    add("run", "be the appliance: camera, OLED and buttons on a Pi")

    demo = add("demo", "play on a virtual table, on any computer")
    demo.add_argument("--port", type=_port, default=8765, metavar="N", help="0 takes a free one")
    demo.add_argument("--no-browser", action="store_true", help="only print the page's address")
    demo.add_argument(
        "--webcam",
        type=_whole_number,
        nargs="?",
        const=0,
        metavar="N",
        help="referee the real box through a webcam",
    )
    demo.add_argument("--terminal", action="store_true", help="play in the terminal instead")

    learn = add("learn", "learn the stamps from a sheet that bears each one once")
    learn.add_argument("photo", metavar="PHOTO")
    learn.add_argument("--out", type=Path, required=True, metavar="KIT.json")
    learn.add_argument("--new-inks", action="store_true", help="accept inks of other colours")

    sheets = add("sheets", "count the impressions on every sheet in each photo")
    sheets.add_argument("photos", nargs="+", metavar="PHOTO")
    sheets.add_argument("--kit", type=Path, metavar="KIT.json", help="made by `umpi learn`")
    sheets.add_argument("--limit", type=_whole_number, metavar="N", help="the turn card's limit")
    _add_output_options(sheets)

    layout = add("layout", "learn the pieces from the first photo and follow them")
    layout.add_argument("setup", metavar="SETUP")
    layout.add_argument("photos", nargs="*", metavar="PHOTO")
    layout.add_argument("--empty", metavar="PHOTO", help="the table before the pieces were laid")
    _add_output_options(layout)

    add("doctor", "check each part and say how to mend what fails")

    report = add("report", "write one archive of the last game, to send with a bug report")
    report.add_argument("--out", type=Path, default=Path("umpi-report.zip"), metavar="FILE.zip")

    replay = add("replay", "read a report's pictures again and show where the verdicts differ")
    replay.add_argument("archive", type=Path, metavar="FILE.zip")

    add("bench", "time the main jobs on this machine")
    return parser


def main(words: Sequence[str] | None = None) -> int:
    args = build_parser().parse_args(words)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # file names can be any bytes
    try:
        # Imported late, so that `umpi doctor` starts even when OpenCV cannot.
        status: int = import_module(f"companion.cli.{args.command}").run(args)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return UNUSABLE
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(f"umpi: {place}{error.strerror or error}", file=sys.stderr)
        return UNUSABLE
    except UmpiError as error:
        print(f"umpi: {error}", file=sys.stderr)
        return UNUSABLE
    except KeyboardInterrupt:
        return INTERRUPTED
    return status
