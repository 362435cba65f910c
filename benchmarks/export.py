"""Save seeds' photos and labels as folders, to look at or to give to the `umpi` command."""

import argparse
from pathlib import Path

from tqdm import tqdm

from samples.albums import family_album, game_album, sheets_album


def main(words: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.export", description=__doc__)
    parser.add_argument("what", choices=["sheets", "family", "layouts"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("seeds", type=int, nargs="+", metavar="seed")
    args = parser.parse_args(words)
    for seed in tqdm(args.seeds, unit="seed", leave=False):
        of_sheets = {"sheets": sheets_album, "family": family_album}.get(args.what)
        album = of_sheets(seed) if of_sheets else game_album(seed)
        tqdm.write(str(album.save(args.folder)))


if __name__ == "__main__":
    main()
