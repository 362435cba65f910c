"""Gives each piece of paper in one game a number, and knows it again by its ink."""

import logging
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Self

import cv2
import msgspec
import numpy as np

from companion.games.ink_it.observations import ReadSheets
from companion.storage.files import write_whole
from vision.sheets.fingerprint import SIDE_PX, Fingerprint, Likeness, recognise
from vision.sheets.placed_stamps import PlacedStamp
from vision.sheets.results import Sheet
from vision.types import Outline

log = logging.getLogger(__name__)

VERSION = 1
_MOST_KEPT = 80  # seven sheets in each of five turns, and some of them half stamped


class Identity(NamedTuple):
    number: int
    turn: int  # in which it is taken to have been stamped
    may_be_old: bool
    # It was partly hidden and matched nothing, so it is compared afresh once it shows whole.
    is_provisional: bool


@dataclass(frozen=True)
class SheetRegister:
    fingerprints: Mapping[Identity, Fingerprint] = field(default_factory=dict)  # the oldest first
    # The camera saw how the drawing before this turn ended, so it knows every older sheet.
    watched_turn: int = 1
    # A sheet that has not left its place keeps its fingerprint object, and needs no comparison.
    in_view: Mapping[Fingerprint, Identity] = field(default_factory=dict, compare=False)
    last_corners: Mapping[Identity, Outline] = field(default_factory=dict, compare=False)

    def identify(
        self,
        sheets: Sequence[Sheet],
        task: ReadSheets,
        lay_there_before: Callable[[Sheet], bool] | None,
    ) -> tuple[list[Identity | None], Self]:
        """A blank sheet has no identity. Give no `lay_there_before` for a phone's photo, which
        is taken to show this turn's sheets."""
        known, turn = dict(self.fingerprints), task.turn + (not task.drawing)
        inked = {sheet.fingerprint: sheet for sheet in sheets if sheet.fingerprint}

        def is_outdated(identity: Identity, sheet: Sheet) -> bool:
            return identity.is_provisional and identity.turn >= turn and sheet.is_all_seen

        in_view = {
            each: identity
            for each, identity in self.in_view.items()
            if each in inked and not is_outdated(identity, inked[each])
        }
        strangers: dict[Fingerprint, Likeness] = {}
        for fingerprint in (each for each in inked if each not in in_view):
            sheet = inked[fingerprint]
            away = {
                identity: earlier
                for identity, earlier in known.items()
                if identity not in in_view.values() and not is_outdated(identity, sheet)
            }
            identity, likeness = _recognised(fingerprint, away, turn)
            if identity is None:
                strangers[fingerprint] = likeness
                continue
            in_view[fingerprint] = identity
            # The first look may have had a poor outline, or a finger in it.
            if sheet.sure and (fingerprint.is_clear or not known[identity].is_clear):
                known[identity] = fingerprint

        is_old_one_away = any(each.turn < turn and each not in in_view.values() for each in known)
        for fingerprint, likeness in strangers.items():
            sheet = inked[fingerprint]
            is_provisional = is_old_one_away and not sheet.is_all_seen
            may_be_old = lay_there_before is not None and (
                is_provisional
                or likeness is Likeness.CANNOT_TELL
                or task.turn > self.watched_turn
                or (not self._is_swapped_in(sheet, fingerprint) and lay_there_before(sheet))
            )
            number = zlib.crc32(fingerprint.ink.tobytes(), len(known))
            in_view[fingerprint] = Identity(number, turn, may_be_old, is_provisional)
            known[in_view[fingerprint]] = fingerprint
        after = replace(
            self,
            fingerprints=dict(list(known.items())[-_MOST_KEPT:]),
            watched_turn=max(turn, self.watched_turn) if lay_there_before else self.watched_turn,
            in_view=in_view,
            last_corners={
                **{key: corners for key, corners in self.last_corners.items() if key in known},
                **{identity: inked[each].corners for each, identity in in_view.items()},
            },
        )
        return [in_view[each.fingerprint] if each.fingerprint else None for each in sheets], after

    def after_the_check_of(self, turn: int) -> Self:
        return replace(self, watched_turn=max(turn + 1, self.watched_turn))

    def _is_swapped_in(self, sheet: Sheet, fingerprint: Fingerprint) -> bool:
        """Whether it lies where a known sheet lay, and clear looks at both have told them apart."""
        x, y = np.mean(sheet.corners, axis=0).tolist()
        return fingerprint.is_clear and any(
            cv2.pointPolygonTest(np.array(corners, np.float32), (x, y), False) > 0
            for identity, corners in self.last_corners.items()
            if identity in self.fingerprints and self.fingerprints[identity].is_clear
        )

    def save(self, path: Path) -> None:
        """It takes the place of any other game's file."""
        sheets = [
            (identity, _StoredFingerprint.of(each)) for identity, each in self.fingerprints.items()
        ]
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, msgspec.msgpack.encode(_Stored(VERSION, self.watched_turn, sheets)))
        for other in set(path.parent.glob(f"*{path.suffix}")) - {path}:
            other.unlink()

    @classmethod
    def load(cls, path: Path) -> Self:
        """Without a sound file, the sheets on the table are asked about and nothing is lost."""
        try:
            stored = msgspec.msgpack.decode(path.read_bytes(), type=_Stored)
            if stored.version > VERSION:
                raise ValueError("it is from a newer Umpi")
            return cls({key: each.restored() for key, each in stored.sheets}, stored.watched_turn)
        except FileNotFoundError:
            return cls()
        except (OSError, ValueError, msgspec.DecodeError, cv2.error) as error:
            log.warning("The sheets in %s are not remembered: %s", path, error)
            return cls()


def _recognised(
    fingerprint: Fingerprint, away: Mapping[Identity, Fingerprint], turn: int
) -> tuple[Identity | None, Likeness]:
    """The sheet that it surely is, if any, and how like it is to those that are or may be old."""
    older = {key: each for key, each in away.items() if key.turn < turn or key.may_be_old}
    identity, likeness = recognise(fingerprint, older)
    if likeness is Likeness.SAME:
        return identity, likeness
    identity, to_newer = recognise(fingerprint, {k: v for k, v in away.items() if k not in older})
    return identity if to_newer is Likeness.SAME else None, likeness


class _StoredFingerprint(msgspec.Struct):
    png: bytes
    to_picture: list[float]
    marks: tuple[PlacedStamp, ...]
    is_clear: bool

    @classmethod
    def of(cls, kept: Fingerprint) -> Self:
        _, png = cv2.imencode(".png", np.vstack([kept.ink, kept.in_view]))
        return cls(png.tobytes(), kept.to_picture.ravel().tolist(), kept.marks, kept.is_clear)

    def restored(self) -> Fingerprint:
        planes = cv2.imdecode(np.frombuffer(self.png, np.uint8), cv2.IMREAD_GRAYSCALE)
        ink, in_view = np.asarray(planes).reshape(2, SIDE_PX, SIDE_PX)
        to_picture = np.reshape(self.to_picture, (3, 3))
        return Fingerprint(ink, in_view, to_picture, self.marks, self.is_clear)


class _Stored(msgspec.Struct):
    version: int
    watched_turn: int
    sheets: list[tuple[Identity, _StoredFingerprint]]
