"""`umpi report`: one archive of the last game."""

from argparse import Namespace

from companion.cli.status import FAIR
from companion.home import Home, UmpiError, whole_file
from companion.report import CONTENTS, write_report


def run(args: Namespace) -> int:
    home = Home.find()
    if not home.journal.exists() and not home.settings.exists():
        raise UmpiError(f"Umpi has kept nothing in {home.folder}. Is UMPI_HOME right?")
    with whole_file(args.out) as file:
        pictures = write_report(home, file)
    print(f"Wrote {args.out}, with {pictures} picture{'' if pictures == 1 else 's'}.\n{CONTENTS}")
    print("Look at the pictures before you send it: they show all that the camera saw.")
    return FAIR
