// The tab of the game in hand.

import { controls } from "./console.js";
import { html, toast, whenChanged } from "./dom.js";
import { evidence } from "./evidence.js";
import { photoButton } from "./photo.js";
import { recapPlace } from "./recap.js";
import { screen } from "./screen.js";
import { say } from "./texts.js";

/** With a virtual `table`, the words are left to the OLED and to screen readers. */
export function playTab(first, table) {
  const [words, buttons, call] = [screen(!table), controls(first, table?.intercept), evidence()];
  const ending = recapPlace({ class: "ending" });
  const standIn = html(
    "section",
    { class: "card stand-in" },
    html("p", {}, say("photo.why")),
    photoButton(say("photo.take"), "/api/photo", ({ things }) =>
      toast(say("photo.read", { n: things })),
    ),
  );
  words.element.classList.toggle("for-readers", Boolean(table));
  const element = html(
    "div",
    { class: "play" },
    words.element,
    buttons.element,
    table?.coach,
    table?.element,
    call.element,
    standIn,
    ending.element,
  );
  const showEnding = whenChanged(ending.show);

  function show(state) {
    for (const part of [words, buttons, call, table]) part?.show(state);
    standIn.hidden = !(state.takes_photo && state.camera_trouble);
    showEnding(state.game?.result && `/api/games/${state.game.id}`);
    element.dataset.view = state.view.name;
    element.dataset.screen = state.screen;
  }

  return { element, show };
}
