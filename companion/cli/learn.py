"""`umpi learn`: from one photo to a kit file."""

from argparse import Namespace
from pathlib import Path

from companion.cli.status import FAIR
from companion.storage.kit import save_kit
from companion.storage.paths import UmpiError
from vision.sheets.learning import LearnError, learn_kit
from vision.table.photo import PhotoError, load_photo


def run(args: Namespace) -> int:
    try:
        kit = learn_kit(load_photo(Path(args.photo)).picture)
    except (PhotoError, LearnError) as error:
        raise UmpiError(f"{args.photo}: {error}") from None
    if args.out.exists() and args.out.samefile(args.photo):
        raise UmpiError("--out names the photo itself. Choose another name, such as kit.json.")
    save_kit(args.out, kit)
    print(f"Learnt the paper and the four stamps. The kit is in {args.out}.")
    return FAIR
