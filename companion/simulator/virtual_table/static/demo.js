// The virtual table. It tells the server only what lies where; the camera does the rest.

import { attempt, request } from "/static/api.js";
import { button, html, put, toast, whenChanged } from "/static/dom.js";
import { loadTexts, say } from "/static/texts.js";
import { board } from "./board.js";
import { coach } from "./coach.js";
import { labelledSwitch, pressButtonsFromLists } from "./controls.js";
import { inkItTools } from "./ink-it.js";
import { pieceTools } from "./pieces.js";
import { remembered } from "./remembered.js";
import { screenLink, welcome } from "./welcome.js";

const SWITCHES = ["leave-sheets", "hand", "dim", "bump"];

/** Edits are sent one after another, so that they arrive in the order they were made. */
function editor(onAllSent) {
  let last = Promise.resolve();
  const edit = (message) => {
    edit.pending++;
    last = last
      .then(() => attempt("POST", "/table/edit", message))
      .then((table) => --edit.pending || onAllSent(table));
  };
  edit.pending = 0;
  edit.afterwards = (act) => last.then(act);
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
  // A refused edit has no answer, and what was dragged returns to where it lay.
  const edit = editor((contents) => show({ ...state, table: contents ?? state.table }));
  const table = board(box);
  const [inkIt, pieces] = [inkItTools(box, table, edit), pieceTools(box, table, edit)];
  const [advice, greeting] = [coach(edit), welcome()];
  const switches = SWITCHES.map((name) =>
    labelledSwitch(say(`switch.${name}`), (on) => edit({ do: "switch", switch: name, on })),
  );
  const overlaid = remembered("overlay", { isShown: true });
  const showOverlay = (isShown) => table.showOverlay((overlaid.isShown = isShown));
  const overlay = labelledSwitch(say("switch.seen"), showOverlay, overlaid.isShown);
  showOverlay(overlaid.isShown);
  const watching = html("div", { class: "row watching" });
  const mayLeave = () => state.table.is_watching || confirm(say(`leave.${state.game.name}`));
  const leave = button(say("leave"), () => mayLeave() && attempt("POST", "/table/game", {}), {
    class: "quiet",
  });
  const inPlay = html(
    "section",
    { class: "tabletop" },
    html("div", { class: "top" }, inkIt.bar, pieces.bar, watching),
    html("div", { class: "frame" }, table.element, inkIt.zoom),
    inkIt.element,
    pieces.element,
    html(
      "div",
      { class: "row switches" },
      inkIt.modeSwitch,
      [...switches, overlay].map((one) => one.element),
      screenLink(),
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
    if (name === "undo" && edit.pending) {
      // Only the edit's answer tells what there is to take back.
      edit.afterwards(() => document.querySelector("[data-button=undo]").click());
      return true;
    }
    if (name === "undo" && table.undo_takes === "game") return !mayLeave();
    if (name === "undo" && table.undo_takes) {
      edit({ do: "undo" });
      return true;
    }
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
    for (const part of [table, inkIt, pieces, advice, greeting]) part.show(state);
    switches[SWITCHES.indexOf("leave-sheets")].element.hidden = state.game?.name !== "ink-it";
    showWatching(state.table.is_watching);
    showSwitches(state.table.switches);
  }

  const element = html("div", { class: "stage" }, greeting.element, inPlay);
  for (const part of [element, advice.element]) part.onkeydown = pressButtonsFromLists;

  return {
    element,
    coach: advice.element,
    intercept,
    show,
  };
}
