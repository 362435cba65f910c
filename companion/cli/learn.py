"""`umpi learn`: from one photo to a kit file."""

from argparse import Namespace
from pathlib import Path

from companion.cli.status import FAIR
from companion.games.ink_it.kit_file import save_kit
from companion.storage.errors import UmpiError
from companion.storage.paths import Paths
from vision.sheets.learning import LearnError, learn_kit
from vision.table.photo import PhotoError, load_photo


def run(args: Namespace) -> int:
    try:
        kit = learn_kit(load_photo(Path(args.photo)).picture)
    except PhotoError as error:
        raise UmpiError(f"{args.photo}: {error}") from None
    except LearnError as error:
        if not (error.kit and args.new_inks):
            hint = " If its pad has been replaced, add --new-inks." if error.kit else ""
            raise UmpiError(f"{args.photo}: {error}{hint}") from None
        kit = error.kit
    if args.out.exists() and args.out.samefile(args.photo):
        raise UmpiError("--out names the photo itself. Choose another name, such as kit.json.")
    paths = Paths.find()
    paths.refuse_to_overwrite(args.out, but=paths.kit)
    save_kit(args.out, kit)
    print(f"Learnt the paper and the four stamps. The kit is in {args.out}.")
    return FAIR
