"""The recipe of every OpenCV tutorial: the yardstick for accuracy and for time.

Sheets: threshold the paper, threshold four hues, and one contour is one impression.
Layouts: subtract the empty table, one contour is one piece, and the nearest centre keeps its id.
"""

import math

import cv2
import numpy as np

from benchmarks.answers import Answer, AnsweredImpression, AnsweredPiece, AnsweredSheet
from companion.simulator.scenes.geometry import Array, Point

_HUES = {
    ("circle", "red"): [(0, 10), (160, 180)],
    ("rectangle", "yellow"): [(18, 35)],
    ("triangle", "green"): [(36, 88)],
    ("square", "blue"): [(89, 135)],
}
_KERNEL = np.ones((5, 5), np.uint8)
_LEAST_IMPRESSION_PX, _LEAST_PIECE_PX, _STILL_PX = 400, 1500, 15


def read_sheets(photo: bytes) -> Answer:
    picture = _smoothed(photo)
    hsv = cv2.cvtColor(picture, cv2.COLOR_BGR2HSV)
    _, paper = cv2.threshold(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), 0, 255, cv2.THRESH_OTSU)
    return Answer(sheets=tuple(_sheet(hsv, edge) for edge in _blobs(paper, paper.size / 100)))


class Follower:
    def __init__(self, empty: bytes) -> None:
        self._table = _smoothed(empty)
        self._places: list[Point] = []

    def follow(self, photo: bytes) -> Answer:
        change = cv2.cvtColor(cv2.absdiff(_smoothed(photo), self._table), cv2.COLOR_BGR2GRAY)
        _, mask = cv2.threshold(change, 25, 255, cv2.THRESH_BINARY)
        seen = [_centre(blob) for blob in _blobs(mask, _LEAST_PIECE_PX)]
        self._places = self._places or seen
        moved = []
        for id_, place in enumerate(self._places):
            fresh = [spot for spot in seen if not _among(spot, self._places)]
            if fresh and not _among(place, seen):
                self._places[id_] = fresh[0]
                moved.append(id_)
        pieces = tuple(AnsweredPiece(id_, place) for id_, place in enumerate(self._places))
        return Answer(pieces=pieces, moved=tuple(moved))


def _sheet(hsv: Array, edge: Array) -> AnsweredSheet:
    x, y, width, height = cv2.boundingRect(edge)
    inside = np.zeros((height, width), np.uint8)
    cv2.fillPoly(inside, [cv2.convexHull(edge)], (255,), offset=(-x, -y))
    patch, impressions = hsv[y : y + height, x : x + width], []
    for (stamp, ink), hues in _HUES.items():
        ranges = [(np.array([low, 80, 40]), np.array([high, 255, 255])) for low, high in hues]
        mask = np.bitwise_or.reduce([cv2.inRange(patch, low, high) for low, high in ranges])
        for blob in _blobs(mask & inside, _LEAST_IMPRESSION_PX):
            across, down = _centre(blob)
            impressions.append(AnsweredImpression(stamp, ink, (x + across, y + down)))
    centre = cv2.minAreaRect(edge)[0]
    return AnsweredSheet((centre[0], centre[1]), tuple(impressions))


def decode(photo: bytes) -> Array:
    return np.asarray(cv2.imdecode(np.frombuffer(photo, np.uint8), cv2.IMREAD_COLOR))


def _smoothed(photo: bytes) -> Array:
    return cv2.GaussianBlur(decode(photo), (5, 5), 0)


def _blobs(mask: Array, least_px: float) -> list[Array]:
    closed = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, _KERNEL)
    opened = cv2.morphologyEx(closed, cv2.MORPH_OPEN, _KERNEL)
    contours, _ = cv2.findContours(opened, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return [contour for contour in contours if cv2.contourArea(contour) > least_px]


def _centre(contour: Array) -> Point:
    moments = cv2.moments(contour)
    return moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]


def _among(point: Point, others: list[Point]) -> bool:
    return any(math.dist(point, other) < _STILL_PX for other in others)
