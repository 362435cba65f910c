"""A third game, to show that one needs no change outside its own folder.

In *Lights out*, the camera must see a dark table at the end of each of two rounds.
"""

from dataclasses import dataclass, field, replace
from pathlib import Path

from msgspec import Struct

from companion.engine.events import Event, Observation, Ruling
from companion.engine.game import Game, Option, Progress, Recap, players_option
from companion.engine.observer import Reading, Task
from companion.engine.preparation import TableSeen
from companion.engine.referee import Call, Result
from companion.engine.refereeing import REFEREEING_EVENTS, Refereeing
from companion.engine.teaching import Teaching
from companion.engine.view import View
from companion.ui.screens.common import end_view, notice_view
from firmware.buttons import Button

NAME, PLAYERS = "lights-out", range(2, 6)


class LightsSetup(Struct, frozen=True):
    players: int
    rounds: int


class LightSeen(Observation, frozen=True):
    round: int
    is_lit: bool


class RoundDone(Event, frozen=True):
    KIND = "round-done"


class ReadLight(Task, frozen=True):
    OBSERVER, JOB, ANSWER = NAME, "light", LightSeen
    round: int


class LightObserver:
    def read(self, picture, task, options):
        return Reading(LightSeen(task.round, bool(picture.mean() > (options.kit or 128)))), self

    def save(self):
        pass


@dataclass(frozen=True)
class LightsReferee:
    setup: LightsSetup
    round: int = 1
    is_lit: bool = False
    refereeing: Refereeing = field(default_factory=Refereeing)

    lives, check, check_is_optional, counts_down, actions = 1, None, True, False, ()

    @property
    def call(self):
        return Call("lit", 0, (0.5, 0.4)) if self.is_lit and not self.result else None

    @property
    def result(self):
        return Result(True, self.setup.rounds, NAME, 0) if self.round > self.setup.rounds else None

    @property
    def watch(self):
        return None if self.result else ReadLight(self.round)

    def on_ok(self, checked):
        return (RoundDone(),)

    def on_no(self):
        return ()

    def after(self, event):
        if isinstance(event, LightSeen | Ruling):
            return replace(self, is_lit=isinstance(event, LightSeen) and event.is_lit)
        if isinstance(event, RoundDone):
            return replace(self, round=self.round + 1)
        return replace(self, refereeing=self.refereeing.after(event))


def _view(referee, context):
    if referee.result:
        return end_view(True, "", "", context.say)
    if context.call:
        return View("call-lit", headline="Too bright", is_call=True)
    return View("dark", numeral=str(referee.round), hints={Button.OK: ""})


def _progress(referee):
    return Progress(referee.setup.players, "dark", referee.round - 1, True, True)


LIGHTS_OUT = Game(
    name=NAME,
    title="Lights out",
    players=PLAYERS,
    options=lambda say: [
        players_option(PLAYERS, say),
        Option("long_night", "Night", {False: "Short night", True: "Long night"}),
    ],
    setup=lambda context: LightsSetup(context.players(PLAYERS), 2 + context.choices["long_night"]),
    summary=lambda setup, say: f"{setup.rounds} rounds",
    begin=LightsReferee,
    observer=lambda folder: LightObserver(),
    view=_view,
    lessons=lambda referee, say: (),
    progress=_progress,
    correction=lambda referee, say: None,
    call_name=lambda kind, say: "Light",
    evidence=lambda referee, call, reading: None,
    recap=Recap("grid", lambda seen: seen.round, lambda referee, reading: reading.picture),
    describe=str,
    setup_type=LightsSetup,
    event_types=(LightSeen, RoundDone, *REFEREEING_EVENTS),
    task_types=(ReadLight,),
    house_rules={"long_night": "play a third round."},
    teaching=Teaching(
        file_name="lamp.json",
        load=lambda path: float(Path(path).read_text()),
        to_json=str,
        from_json=float,
        learn=lambda picture: Reading(TableSeen(), kit=float(picture.mean() / 2)),
        instruction=lambda say: View("teach", "Teach the lamp", lines=("Switch it on",)),
        learnt=lambda say: notice_view("Lamp learnt", ""),
        explain=lambda trouble, say: None,
        survey=lambda picture, kit: Reading(TableSeen()),
        things_label=lambda count, say: "",
    ),
)
