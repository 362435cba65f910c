// The tab of the game in hand.

import { albumPlace } from "./album.js";
import { controls } from "./console.js";
import { html, toast } from "./dom.js";
import { evidence } from "./evidence.js";
import { photoButton } from "./photo.js";
import { screen } from "./screen.js";
import { say } from "./texts.js";

/** With a virtual `table`, the words are left to the OLED and to screen readers. */
export function playTab(first, table) {
  const [words, buttons, call] = [screen(!table), controls(first, table?.intercept), evidence()];
  const album = albumPlace({ class: "album" });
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
    album.element,
  );

  function show(state) {
    for (const part of [words, buttons, call, table]) part?.show(state);
    standIn.hidden = !(state.takes_photo && state.camera_trouble);
    const hasAlbum = state.game?.result || state.album.rounds_revealed > 0;
    album.show(hasAlbum && !element.hidden && "/api/album", state);
    album.element.classList.toggle("ending", Boolean(state.game?.result));
    element.dataset.view = state.view.name;
    element.dataset.screen = state.screen;
  }

  return { element, show };
}
