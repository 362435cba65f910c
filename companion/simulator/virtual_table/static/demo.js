// The virtual table. It tells the server only what lies where; the camera does the rest.

import { attempt, request } from "/static/api.js";
import { button, html, put, whenChanged } from "/static/dom.js";
import { loadTexts, say } from "/static/texts.js";
import { board } from "./board.js";
import { coach } from "./coach.js";
import { labelledSwitch } from "./controls.js";
import { pieceTools } from "./pieces.js";
import { stampTools } from "./stamps.js";
import { welcome } from "./welcome.js";

const SWITCHES = ["hand", "dim", "bump"];

/** Edits are sent one after another, so that they arrive in the order they were made. */
function editor() {
  let last = Promise.resolve();
  const edit = (message) => {
    edit.pending++;
    last = last.then(() => attempt("POST", "/table/edit", message)).finally(() => edit.pending--);
  };
  edit.pending = 0;
  return edit;
}

function loadStyle(name) {
  const href = `/table/static/style/${name}.css`;
  return new Promise((onload) =>
    document.head.append(html("link", { rel: "stylesheet", href, onload })),
  );
}

export async function virtualTable() {
  const styles = ["layout", "board", "tools"].map(loadStyle);
  const [box] = await Promise.all([
    request("GET", "/table/box"),
    loadTexts("/table/static"),
    ...styles,
  ]);

  const edit = editor();
  const table = board(box);
  const [stamps, pieces] = [stampTools(box, table, edit), pieceTools(box, table, edit)];
  const [advice, greeting] = [coach(), welcome()];
  const switches = SWITCHES.map((name) =>
    labelledSwitch(say(`switch.${name}`), (on) => edit({ do: "switch", switch: name, on })),
  );
  const overlay = labelledSwitch(say("switch.seen"), table.showOverlay, true);
  const watching = html("div", { class: "row watching" });
  const leave = button(say("leave"), () => attempt("POST", "/table/game", {}), { class: "quiet" });
  const inPlay = html(
    "section",
    { class: "tabletop" },
    html("div", { class: "top" }, stamps.bar, pieces.bar, watching),
    html("div", { class: "frame" }, table.element, stamps.zoom),
    stamps.element,
    pieces.element,
    html(
      "div",
      { class: "row switches" },
      [overlay, ...switches].map((one) => one.element),
      leave,
    ),
  );
  const showWatching = whenChanged((isWatching) =>
    put(
      watching,
      isWatching && button(say("take-over"), () => edit({ do: "stop" }), { class: "primary" }),
    ),
  );
  const showSwitches = whenChanged((on) =>
    switches.forEach(({ input }, place) => (input.checked = on.includes(SWITCHES[place]))),
  );

  function show(state) {
    greeting.hidden = Boolean(state.game);
    inPlay.hidden = !state.game || Boolean(state.game.result);
    for (const part of [table, stamps, pieces, advice]) part.show(state);
    showWatching(state.table.is_watching);
    showSwitches(state.table.switches);
  }

  return {
    element: html("div", { class: "stage" }, greeting, inPlay),
    coach: advice.element,
    show,
  };
}
