// The virtual table. It tells the server only what lies where; the camera does the rest.

import { attempt, request } from "/static/api.js";
import { button, html, put, toast, whenChanged } from "/static/dom.js";
import { loadTexts, say } from "/static/texts.js";
import { board } from "./board.js";
import { coach } from "./coach.js";
import { labelledSwitch } from "./controls.js";
import { pieceTools } from "./pieces.js";
import { stampTools } from "./stamps.js";
import { welcome } from "./welcome.js";

const SWITCHES = ["hand", "dim", "bump"];

/** Edits are sent one after another, so that they arrive in the order they were made. */
function editor(onAllSent) {
  let last = Promise.resolve();
  const edit = (message) => {
    edit.pending++;
    last = last
      .then(() => attempt("POST", "/table/edit", message))
      .then((table) => --edit.pending || (table && onAllSent(table)));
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

  let state;
  // A state that arrives while an edit is on its way is passed over, so the answer makes up for it.
  const edit = editor((contents) => show({ ...state, table: contents }));
  const table = board(box);
  const [stamps, pieces] = [stampTools(box, table, edit), pieceTools(box, table, edit)];
  const [advice, greeting] = [coach(edit), welcome()];
  const switches = SWITCHES.map((name) =>
    labelledSwitch(say(`switch.${name}`), (on) => edit({ do: "switch", switch: name, on })),
  );
  const overlay = labelledSwitch(say("switch.seen"), table.showOverlay, true);
  const watching = html("div", { class: "row watching" });
  const mayLeave = () => state.table.is_watching || confirm(say(`leave.${state.game.name}`));
  const leave = button(say("leave"), () => mayLeave() && attempt("POST", "/table/game", {}), {
    class: "quiet",
  });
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

  /** Where a press would not do what a player at this table expects. */
  function intercept(name) {
    const { view, table } = state;
    if (name === "undo" && table.undo_takes === "stamp") {
      edit({ do: "unstamp" });
      return true;
    }
    if (name === "undo" && table.undo_takes === "game") return !mayLeave();
    const confirmsPieces = table.is_choosing && table.game_has_screen && view.name !== "lesson";
    if (name === "ok" && confirmsPieces && table.chosen.length === 0) {
      toast(say("choose-first"));
      return true;
    }
    return false;
  }

  function show(next) {
    state = next;
    greeting.element.hidden = Boolean(state.game);
    inPlay.hidden = !state.game || Boolean(state.game.result);
    for (const part of [table, stamps, pieces, advice, greeting]) part.show(state);
    showWatching(state.table.is_watching);
    showSwitches(state.table.switches);
  }

  return {
    element: html("div", { class: "stage" }, greeting.element, inPlay),
    coach: advice.element,
    intercept,
    show,
  };
}
