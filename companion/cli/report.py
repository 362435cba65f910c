"""`umpi report`: one archive of the last game."""

from argparse import Namespace

from companion.cli.status import FAIR
from companion.storage.errors import UmpiError
from companion.storage.files import whole_file
from companion.storage.paths import Paths
from companion.storage.report import CONTENTS, write_report


def run(args: Namespace) -> int:
    paths = Paths.find()
    if not paths.journal.exists() and not paths.settings.exists():
        raise UmpiError(f"Umpi has kept nothing in {paths.folder}. Is UMPI_HOME right?")
    paths.refuse_to_overwrite(args.out)
    with whole_file(args.out) as file:
        pictures = write_report(paths, file)
    print(f"Wrote {args.out}, with {pictures} picture{'' if pictures == 1 else 's'}.\n{CONTENTS}")
    print("Look at the pictures before you send it: they show all that the camera saw.")
    return FAIR
