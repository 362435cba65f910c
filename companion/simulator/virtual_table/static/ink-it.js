// Ink It on the virtual table: the player's seat, and whether their hand stamps or moves sheets.

import { button, html, put, set, toast, whenChanged } from "/static/dom.js";
import { say } from "/static/texts.js";
import { liesAt } from "./board.js";
import { labelledSwitch } from "./controls.js";
import { handlingTools } from "./handling.js";
import { remembered } from "./remembered.js";
import { isOnTable, nameOf, sheetLayer } from "./sheets.js";
import { stampTools } from "./stamps.js";

const MARGIN_MM = 36;
const NARROW = matchMedia("(max-width: 600px)");

export function inkItTools(box, board, edit) {
  const player = remembered("player", {
    gameId: null,
    seat: 0,
    calledId: null, // the last called sheet that the player was turned to
    isMoving: false,
    isZoomed: NARROW.matches,
  });
  let state;

  const ownSheet = () => state.table.sheets[player.seat];
  const isDrawing = () =>
    state.game?.phase === "drawing" && Boolean(ownSheet()) && !state.table.is_watching;
  const isMoving = () => player.isMoving && Boolean(ownSheet()) && !state.table.is_watching;
  const takesStamps = (id) => isDrawing() && !isMoving() && id === ownSheet().id;

  const stamping = stampTools(box, edit, ownSheet);
  const handling = handlingTools(box, board.sheets, edit, draw);
  const layer = sheetLayer(box, board.sheets, listenersOf);

  const others = button(say("others"), () => edit({ do: "others", seat: player.seat }));
  const renew = button(say("renew"), () => edit({ do: "renew", seat: player.seat }));
  const putOwnBack = () => edit({ do: "put-back", sheets: [ownSheet().id] });
  const fetchOwn = button(say("fetch-own"), putOwnBack, { class: "primary" });
  const chores = html("div", { class: "row" }, fetchOwn, others, renew);
  const element = html(
    "div",
    { class: "tools" },
    stamping.stamps,
    handling.rows,
    chores,
    stamping.fouls,
  );
  const mode = labelledSwitch(say("move-sheets"), (isMoving) => change({ isMoving }));

  const word = html("p", { class: "word" });
  const tabs = html("div", { class: "row tabs", role: "group", "aria-label": say("sheets") });
  const zoom = button(say("zoom"), () => change({ isZoomed: !player.isZoomed }), { class: "zoom" });
  const bar = html("div", { class: "row bar" }, word, tabs);

  function change(choices) {
    Object.assign(player, choices);
    draw();
  }

  /** The player's own sheet takes stamps, and any other is dragged. Only the tabs change seats. */
  function listenersOf(id, sheet) {
    const sayWhose = () => {
      if (!isDrawing() || isMoving()) return;
      const isOld = state.table.old_sheets.some((old) => old.id === id);
      toast(isOld ? say("old-sheet") : say("not-yours"));
    };
    const toMove = {
      onpointerdown: (event) => handling.drag(id, event, sayWhose),
      onkeydown: (event) => handling.onKey(id, event),
      onkeyup: handling.lay,
    };
    const names = Object.keys({ ...toMove, ...stamping.onOwnSheet });
    const listener = (name) => (event) =>
      (takesStamps(id) ? stamping.onOwnSheet : toMove)[name]?.(event, sheet);
    return {
      ...Object.fromEntries(names.map((name) => [name, listener(name)])),
      onfocus: () => isMoving() && handling.choose(id),
      onblur: handling.lay,
    };
  }

  function roleOf(sheet) {
    const name = nameOf(sheet, state.game?.round);
    const values = { name, number: sheet.seat + 1, n: sheet.impressions };
    const isOwn = takesStamps(sheet.id);
    let label = sheet.is_void ? say("sheet.void", values) : say("sheet.holds", values);
    if (isMoving()) label = say("sheet.moves", values);
    else if (sheet.is_old) label = name;
    return {
      label,
      takesStamps: isOwn,
      takesKeys: isOwn || isMoving(),
      isChosen: isMoving() ? handling.isChosen(sheet.id) : isOwn,
      isInHand: isMoving() || handling.isHolding() ? handling.isChosen(sheet.id) : isOwn,
    };
  }

  const showSeats = whenChanged((count) => {
    const tab = (_, seat) =>
      button(String(seat + 1), () => change({ seat }), {
        "aria-label": say("sheet", { number: seat + 1 }),
      });
    put(tabs, Array.from({ length: count }, tab));
  });

  const showWord = whenChanged((key) =>
    put(word, key ? [say("your-word"), " ", html("b", {}, say(`word.${key}`))] : say("their-word")),
  );

  function draw() {
    const { sheets, is_watching } = state.table;
    const [own, lying] = [ownSheet(), handling.lying()];
    const isStamping = isDrawing() && !isMoving();
    element.hidden = !isDrawing() && !isMoving();
    bar.hidden = chores.hidden = !isDrawing();
    for (const part of [zoom, others, stamping.stamps, stamping.fouls]) part.hidden = !isStamping;
    for (const row of handling.rows) row.hidden = !isMoving();
    mode.element.hidden = !own || is_watching;
    mode.input.checked = player.isMoving;
    board.sheets.classList.toggle("is-watched", is_watching);
    layer.show(lying, state.game?.round, roleOf);
    if (!own) return;

    handling.draw(state.game?.round, isDrawing() ? own : null);
    const underStamp = isStamping && layer.elementOf(own.id);
    if (!underStamp) stamping.ghost.remove();
    else if (stamping.ghost.parentNode !== underStamp) underStamp.append(stamping.ghost);
    showSeats(sheets.length);
    sheets.forEach(({ seat }) => set(tabs.children[seat], { "aria-pressed": seat === own.seat }));
    showWord(own.by_others ? null : own.word);
    const waitsForOthers = (sheet) =>
      sheet.by_others ? sheet.is_void : !sheet.impressions && sheet !== own;
    others.disabled = !sheets.some(waitsForOthers);
    renew.disabled = own.by_others || !own.impressions;
    renew.classList.toggle("primary", own.is_void);
    others.classList.toggle("primary", !own.is_void);
    fetchOwn.hidden = !isStamping || isOnTable(own);
    set(zoom, { "aria-pressed": player.isZoomed });
    if (handling.isHolding()) return; // or the table would slide under the finger
    board.showEdge(isMoving());
    if (isMoving() || !lying.length) board.frame([0, 0], box.view);
    else frame(isStamping && player.isZoomed && isOnTable(own) ? [own] : lying);
  }

  function frame(shown) {
    const spans = [0, 1].map((axis) => shown.map((sheet) => sheet.pose[axis]));
    const [low, high] = [Math.min, Math.max].map((end) => spans.map((span) => end(...span)));
    board.frame(
      [0, 1].map((axis) => (low[axis] + high[axis]) / 2),
      [0, 1].map((axis) => high[axis] - low[axis] + box.paper[axis] + MARGIN_MM),
    );
  }

  /** Once for each call, so that the zoom shows the sheet and "New sheet" replaces it. */
  function turnToCalled({ sheets, seen }) {
    const called = seen.sheets.find((sheet) => sheet.is_called);
    const own = sheets.find(
      (sheet) => called && sheet.is_mine && isOnTable(sheet) && liesAt(called, sheet.pose, box),
    );
    if (own && own.id !== player.calledId) player.seat = own.seat;
    player.calledId = own?.id ?? null;
  }

  function show(next) {
    state = next;
    const { game, table } = state;
    if (game && (game.id !== player.gameId || player.seat >= table.sheets.length)) {
      Object.assign(player, { gameId: game.id, seat: 0, isMoving: false });
    }
    handling.follow(table);
    if (table.seen) turnToCalled(table);
    draw();
  }

  return { element, bar, zoom, modeSwitch: mode.element, show };
}
