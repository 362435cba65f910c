"""Decides, from the small preview frames alone, when the table is still and has changed."""

from collections import deque

from vision.table.reaches import MOST_REACHES, Reach, find_reaches
from vision.table.stillness import Glimpse
from vision.types import Picture

SETTLE_S = 0.5  # longer than a hand's pause between two gestures
_MOTION_SHARE = 0.0006  # a dozen pixels of a glimpse: a fingertip, or a small stamp's ink
_FIDGET_SHARE = 0.01  # a sleeve or a foot at the edge, which may never rest
_FIDGET_PATIENCE_S = 3.0
_RECENT, _RECENT_EVERY_S = 9, 0.75  # an arm is in fewer than half of these previews
_LIGHT_CHANGE = 0.1  # in log brightness: a lamp, not flicker


class Settling:
    def __init__(self) -> None:
        self.reaches = deque[Reach](maxlen=MOST_REACHES)  # the arms that moved, oldest first
        self._recent = deque[Glimpse](maxlen=_RECENT)
        self._kept_at = 0.0
        self._latest: Glimpse | None = None
        self._last_read: Glimpse | None = None
        self.was_clear = False  # set from any thread: the last reading found no hand in the way
        self._moved_at = 0.0
        self._stirred_at = 0.0  # when more than a fidget last moved
        self._has_moved = False

    def watch(self, preview: Picture, now: float) -> None:
        glimpse, earlier = Glimpse.of(preview), self._latest
        share = glimpse.changed_share(earlier) if earlier else 1.0
        self._latest = glimpse
        if share > _MOTION_SHARE:
            self._moved_at, self._has_moved = now, True
        if share > _FIDGET_SHARE:
            self._stirred_at = now
        if self.was_clear and self._last_read:  # an arm that had rested there is no longer usual
            self._recent.extend([self._last_read] * _RECENT)
        self.was_clear = False
        if earlier and earlier.picture.shape != glimpse.picture.shape:
            self._recent.clear()
        if earlier and self._recent and share > _MOTION_SHARE:
            self.reaches += find_reaches(glimpse, earlier, Glimpse.usual(self._recent))
        if not self._recent or now - self._kept_at >= _RECENT_EVERY_S:
            self._recent.append(glimpse)
            self._kept_at = now

    def is_still(self, now: float) -> bool:
        if self._latest is None:
            return False
        return now - self._moved_at >= SETTLE_S or now - self._stirred_at >= _FIDGET_PATIENCE_S

    def has_changed(self) -> bool:
        """Whether the table may differ from when it was last read, by a slow drift too."""
        if self._has_moved or self._latest is None or self._last_read is None:
            return True
        return (
            self._latest.changed_share(self._last_read) > _MOTION_SHARE
            or self._latest.light_change(self._last_read) > _LIGHT_CHANGE
        )

    def mark_read(self, now: float) -> None:
        self._last_read, self._has_moved, self._stirred_at = self._latest, False, now
