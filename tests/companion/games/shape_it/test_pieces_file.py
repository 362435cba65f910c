import io
import json
import os
import zipfile

from companion.games.shape_it.pieces_file import keep_pieces


def pieces_of(version):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("pieces.json", json.dumps({"version": version}))
    return content.getvalue()


def test_the_last_two_set_ups_are_kept_and_a_newer_umpis_are_never_touched(tmp_path):
    newer = {"a.pieces": pieces_of(99), "b.pieces": b"a format yet to come"}
    for name, content in newer.items():
        (tmp_path / name).write_bytes(content)
    for moment, name in enumerate("acde"):
        keep_pieces(tmp_path / f"{name}.pieces", pieces_of(1))
        os.utime(tmp_path / f"{name}.pieces", (moment, moment))
    assert sorted(path.stem for path in tmp_path.iterdir()) == [*"abde"]
    assert {name: (tmp_path / name).read_bytes() for name in newer} == newer
