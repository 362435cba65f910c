"""What players of either game do: reach over the table, watch the screen, rule on calls."""

import time
from abc import ABC, abstractmethod
from dataclasses import replace
from pathlib import Path
from random import Random

import cv2

from benchmarks.evenings.camera import SceneCamera
from benchmarks.evenings.record import Delay, GameRecord, Incident, Outcome
from companion.app.camera_watcher import FRAME_PERIOD_S
from companion.engine.events import Chose
from companion.engine.referee import Call
from companion.simulator.scenes.generate.surroundings import random_hand
from companion.simulator.scenes.geometry import Point, Pose, polar
from companion.simulator.scenes.hands import Hand
from companion.simulator.scenes.scene import Scene
from companion.simulator.stepped import SteppedApp
from companion.storage.paths import Paths
from companion.ui.controls.dialogs import CHECK_TIMEOUT_S, GRACE_S
from firmware.buttons import Button, Press

_THINKING_S = (1.6, 2.6)  # between two gestures: short, since idle frames teach nothing
_PAUSE_ODDS, _PAUSE_S = 0.06, (0.8, 1.6)  # a hand that stops dead in the middle of a gesture
_MOST_PRESSES = 25  # on one screen, before the game counts as stuck
_DOUBLE_PRESS_ODDS = 0.05
_OFFERS = {"keep-stamps": Button.OK, "drop-call": Button.NO, "drifted-ink": Button.NO}
_SEAT_SPREAD = 0.15  # of the even gap between two players
_OTHER_HAND_ODDS = 0.25


class StuckError(Exception):
    """No press leads on."""


class Players(ABC):
    """They know what is on the table, and of Umpi only what its screen shows."""

    def __init__(
        self, rng: Random, scene: Scene, paths: Paths, record: GameRecord, pictures: Path
    ) -> None:
        self.rng, self.scene, self.record = rng, scene, record
        self.doing = "set-up"
        self.camera = SceneCamera(scene)
        self.umpi = SteppedApp(paths, self.camera)
        self._pictures = pictures
        self.player: int | None = None  # whose hand reaches next; None for anybody's
        # Each player's bearing and hand. Until the game starts, somebody of the last group's.
        self._seats: list[tuple[float, Hand]] = [(0.0, random_hand(Random(0), Pose()))]
        self._seat = 0.0  # of the hand that is reaching
        self._reaching: Hand | None = None
        self._call: Call | None = None
        self._since_hands_left: Delay | None = None
        self._awaits_reading = False

    @abstractmethod
    def play(self) -> None:
        """From the start screen to the end screen."""

    @abstractmethod
    def is_true(self, call: Call) -> bool: ...

    @abstractmethod
    def own_up(self, call: Call) -> bool:
        """Notes a true call, and says whether it is the first on that foul."""

    @abstractmethod
    def put_right(self, call: Call) -> None:
        """Mends or upholds a true call."""

    @property
    def screen(self) -> str:
        return self.umpi.shown.view.name

    def start(self, game: str, players: int) -> None:
        rng, first = self.rng, self.rng.uniform(0, 360)
        places = (n + rng.uniform(-_SEAT_SPREAD, _SEAT_SPREAD) for n in range(players))
        self._seats = [(first + 360 * n / players, random_hand(rng, Pose())) for n in places]
        self.umpi.loop.app.record(Chose({"game": game, "players": players}))
        self.press(Button.OK)

    def press(self, button: Button) -> None:
        """And waits out any check or countdown."""
        self._since_hands_left = None
        may_repeat = button in self.umpi.shown.view.repeats  # so a second press is meant
        self.umpi.press(button)
        if self.rng.random() < _DOUBLE_PRESS_ODDS and not may_repeat:
            self._press_again(button)
        self._watch_for_calls()
        deadline = self.umpi.now + CHECK_TIMEOUT_S + 1
        while self.screen in ("checking", "countdown"):
            if self.umpi.now > deadline:
                raise StuckError
            self.wait(FRAME_PERIOD_S)
        if self.screen == "failure":
            self.note(Outcome.FAILED_CHECK, self.umpi.shown.view.headline)

    def press_on_to(self, *screens: str) -> None:
        """OK, as often as it takes, ruling on any call that comes up."""
        for _ in range(_MOST_PRESSES):
            self.rule_on_calls()
            if self.screen in screens:
                return
            self.press(Button.OK)
        raise StuckError

    def think(self) -> None:
        self.wait(self.rng.uniform(*_THINKING_S))
        self.rule_on_calls()

    def rule_on_calls(self) -> None:
        for _ in range(_MOST_PRESSES):
            if answer := _OFFERS.get(self.screen):
                self.wait(GRACE_S + FRAME_PERIOD_S)
                self.press(answer)
            if self.umpi.shown.call is None:
                return
            self.wait(GRACE_S + FRAME_PERIOD_S)
            if (call := self.umpi.shown.call) and self.is_true(call):
                self.put_right(call)
                self.wait(_THINKING_S[1])
            elif call:
                self.press(Button.NO)
        raise StuckError

    def reach(self, spot: Point) -> None:
        """Brings a hand over the spot, from its owner's seat or from where it was."""
        self._since_hands_left = None
        if self._reaching is None:
            seats = self._seats if self.player is None else [self._seats[self.player]]
            self._seat, hand = self.rng.choice(seats)
            is_left = hand.left != (self.rng.random() < _OTHER_HAND_ODDS)
            hand = replace(hand, left=is_left).reaching(spot, self._seat)
            self._show_hand(replace(hand, pose=_back(hand.pose, 120)))
        assert self._reaching is not None
        straight = self._reaching.reaching(spot, self._seat).pose
        pose = straight.shifted(0, 0, self.rng.gauss(0, 8))  # an elbow bends
        self._show_hand(replace(self._reaching, pose=_back(pose, -self.rng.uniform(5, 40))))
        if self.rng.random() < _PAUSE_ODDS:
            self.wait(self.rng.uniform(*_PAUSE_S))

    @property
    def is_reaching(self) -> bool:
        return self._reaching is not None

    def withdraw(self) -> None:
        assert self._reaching is not None
        self._show_hand(replace(self._reaching, pose=_back(self._reaching.pose, 150)))
        self.scene.hands.remove(self._reaching)
        self._reaching = None
        self._since_hands_left, self._awaits_reading = Delay(0, 0), True

    def wait(self, seconds: float) -> None:
        for _ in range(round(seconds / FRAME_PERIOD_S)):
            before, was_pressed_for = self.umpi.shown, self.screen == "checking"
            began = time.process_time() - self.camera.cpu_s
            self.umpi.wait(FRAME_PERIOD_S)
            worked_s = time.process_time() - self.camera.cpu_s - began
            if delay := self._since_hands_left:
                delay = Delay(delay.waited_s + FRAME_PERIOD_S, delay.worked_s + worked_s)
                self._since_hands_left = delay
                if self._awaits_reading and self.umpi.shown.evidence is not before.evidence:
                    self._awaits_reading = False
                    self.record.reading_delays.append(delay)
            rules = [
                getattr(shown.history.referee, "game", None) for shown in (before, self.umpi.shown)
            ]
            if rules[0] != rules[1] and not was_pressed_for:
                self.note(Outcome.UNPRESSED, self.screen)
            self._watch_for_calls()

    def note(self, outcome: Outcome, kind: str, spot_px: Point | None = None) -> None:
        """Keeps a picture of all that went wrong, with a ring around the spot."""
        name = None
        if outcome is not Outcome.CALLED:
            name = f"{self.record.name}-{len(self.record.incidents)}-{outcome}-{kind}.jpg"
            evidence = self.umpi.shown.evidence if outcome is Outcome.FALSE_CALL else None
            seen = evidence.picture if evidence else None
            picture = self.camera.picture() if seen is None else seen.copy()
            if spot_px:
                centre = (round(spot_px[0]), round(spot_px[1]))
                cv2.circle(picture, centre, len(picture) // 6, (255, 0, 255), 3)
            cv2.imwrite(str(self._pictures / name), picture, [cv2.IMWRITE_JPEG_QUALITY, 80])
        moment_s = round(self.umpi.now, 1)
        self.record.incidents.append(Incident(outcome, kind, moment_s, self.doing, name))

    def pixel_of(self, call: Call) -> Point:
        width = self.scene.camera.size[0]
        return call.spot[0] * width, call.spot[1] * width

    def _press_again(self, button: Button) -> None:
        """A nervous finger, or a second player who reached for the same button."""
        self.umpi.now += self.rng.uniform(0.1, 0.5)
        is_taken = self.umpi.loop.press(Press(button), by_hand=True)
        self.umpi.loop.step()
        if is_taken.result():
            self.note(Outcome.UNPRESSED, self.screen)

    def _watch_for_calls(self) -> None:
        """A call counts once it has chirped, even if it then clears by itself."""
        call, earlier = self.umpi.shown.call, self._call
        self._call = call
        if call is None or call.continues(earlier):
            return
        if not self.is_true(call):
            self.note(Outcome.FALSE_CALL, call.kind, self.pixel_of(call))
        elif self.own_up(call) and self._since_hands_left and not call.patience_s:
            self.record.call_delays.append(self._since_hands_left)

    def _show_hand(self, hand: Hand) -> None:
        self.scene.hands = [
            *(each for each in self.scene.hands if each is not self._reaching),
            hand,
        ]
        self._reaching = hand
        self.wait(FRAME_PERIOD_S)


def _back(pose: Pose, distance_mm: float) -> Pose:
    """Along the arm, towards its owner."""
    return pose.shifted(*polar(distance_mm, pose.angle + 90))
