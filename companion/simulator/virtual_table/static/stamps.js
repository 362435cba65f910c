// Ink It on the virtual table: the stamps, the inks and the sheets.

import { button, html, pathOf, put, set, svg, toast, whenChanged } from "/static/dom.js";
import { say } from "/static/texts.js";
import { badge, centred, liesAt, placed, pointIn } from "./board.js";
import { labelledSwitch, poseAfterKey, turned, turnSlider, within } from "./controls.js";

const INK_OF = { circle: "red", square: "blue", triangle: "green", rectangle: "yellow" };
const STAMPS = Object.keys(INK_OF);
const USUAL_DRAG_MM = [18, 5]; // for a click or a key, which have no length of their own
const SHORTEST_DRAG_MM = 6;
const MARGIN_MM = 36;
const NARROW = matchMedia("(max-width: 600px)");

export function stampTools(box, board, edit) {
  const hand = { stamp: "circle", ink: "", pose: [0, 0, 0], sheet: 0, drags: false };
  let state;
  let isZoomed = NARROW.matches;
  let sheets = [];

  const rubbers = STAMPS.map((stamp) => {
    const icon = svg(
      "svg",
      { viewBox: "-16 -16 32 32" },
      svg("path", { d: pathOf(box.stamps[stamp]) }),
    );
    const attributes = { class: "stamp", "aria-label": say(`stamp.${stamp}`) };
    return button(icon, () => take({ stamp }), attributes);
  });
  const turn = turnSlider({ oninput: () => take({ pose: turned(hand.pose, +turn.input.value) }) });
  const ink = html(
    "select",
    { "aria-label": say("ink"), onchange: () => take({ ink: ink.value }) },
    html("option", { value: "" }, say("ink.own")),
    Object.values(INK_OF).map((value) => html("option", { value }, say(`ink.${value}`))),
  );
  const dragging = labelledSwitch(say("drag"), (drags) => take({ drags }));
  const others = button(say("others"), () => edit({ do: "others", sheet: hand.sheet }));
  const renew = button(say("renew"), () => edit({ do: "renew", sheet: hand.sheet }));
  const element = html(
    "div",
    { class: "tools" },
    html("div", { class: "row" }, rubbers, turn.element),
    html("div", { class: "row" }, others, renew),
    html("div", { class: "row" }, ink, dragging.element),
  );

  const word = html("p", { class: "word" });
  const tabs = html("div", { class: "row tabs", role: "group", "aria-label": say("sheets") });
  const zoom = button(say("zoom"), () => ((isZoomed = !isZoomed), draw()), { class: "zoom" });
  const bar = html("div", { class: "row bar" }, word, tabs);

  function take(changes) {
    Object.assign(hand, changes);
    draw();
  }

  function press(from) {
    const { is_void, by_others } = state.table.sheets[hand.sheet];
    if (by_others) return toast(say("not-yours"));
    if (is_void) return toast(say("void.advice"));
    const [x, y, angle] = hand.pose;
    let [pose, drag] = [hand.pose, hand.drags ? USUAL_DRAG_MM : [0, 0]];
    if (hand.drags && from && Math.hypot(x - from[0], y - from[1]) > SHORTEST_DRAG_MM) {
      pose = [...from, angle];
      drag = [x - from[0], y - from[1]].map((length) => within(length, box.max_drag));
    }
    edit({ do: "stamp", sheet: hand.sheet, stamp: hand.stamp, ink: hand.ink || null, pose, drag });
  }

  const onPaper = ([x, y, angle]) => [
    within(x, box.paper[0] / 2),
    within(y, box.paper[1] / 2),
    angle,
  ];

  /** A finger aims while it is down, and stamps when it lifts. Only the tabs change seats. */
  function makeSheet(place) {
    const [paper, ghost] = [svg("g", { class: "paper" }), svg("path", { class: "ghost" })];
    const number = badge(String(place + 1), [0, box.paper[1] / 2 + 9]);
    const rim = svg("rect", { class: "rim", ...centred(box.paper.map((side) => side + 2)) });
    const cross = svg(
      "g",
      { class: "void" },
      svg("rect", centred(box.paper)),
      badge(say("void"), [0, 0]),
    );
    const sheet = svg("g", { class: "sheet", role: "application" }, rim, paper, ghost, cross, number);
    let downAt = null;
    const isMine = () => place === hand.sheet;
    const aim = (event) => take({ pose: onPaper([...pointIn(sheet, event), hand.pose[2]]) });
    set(sheet, {
      onpointermove: (event) => isMine() && aim(event),
      onpointerdown: (event) => {
        if (event.button) return;
        if (!isMine()) return toast(say("not-yours"));
        sheet.setPointerCapture(event.pointerId);
        aim(event);
        downAt = hand.pose.slice(0, 2);
      },
      onpointerup: () => {
        if (downAt) press(downAt);
        downAt = null;
      },
      onkeydown: (event) => {
        const pose = poseAfterKey(hand.pose, event);
        if (pose) take({ pose: onPaper(pose) });
        else if (STAMPS[event.key - 1]) take({ stamp: STAMPS[event.key - 1] });
        else if (event.key !== " " && event.key !== "Enter") return;
        else if (!event.repeat) press();
        event.preventDefault();
      },
    });
    // The old picture stays until the new one has loaded, so that the sheet does not blink.
    const showInk = whenChanged((ink) => {
      const size = centred(box.paper.map((side) => side + 2));
      const picture = svg("image", { href: `/table/sheets/${place}.jpg?${ink}`, ...size });
      picture.addEventListener("load", () => {
        while (picture.previousSibling) picture.previousSibling.remove();
      });
      paper.append(picture);
    });
    return { element: sheet, ghost, showInk };
  }

  const deal = whenChanged((count) => {
    hand.sheet = 0;
    sheets = Array.from({ length: count }, (_, place) => makeSheet(place));
    put(
      board.sheets,
      sheets.map((sheet) => sheet.element),
    );
    const tab = (_, place) =>
      button(String(place + 1), () => take({ sheet: place }), {
        "aria-label": say("sheet", { number: place + 1 }),
      });
    put(tabs, sheets.map(tab));
  });

  function draw() {
    const { sheets: lying, is_watching } = state.table;
    const isDrawing = state.game?.phase === "drawing" && lying.length > 0 && !is_watching;
    bar.hidden = zoom.hidden = element.hidden = !isDrawing;
    board.sheets.classList.toggle("is-dry", !isDrawing);
    if (!lying.length) return;
    STAMPS.forEach((stamp, place) => {
      set(rubbers[place], {
        "aria-pressed": stamp === hand.stamp,
        "data-ink": hand.ink || INK_OF[stamp],
      });
      set(rubbers[place].querySelector("path"), { transform: placed([0, 0, hand.pose[2]]) });
    });
    turn.input.value = hand.pose[2];
    lying.forEach(({ pose, ink, impressions, is_void }, place) => {
      const { element, ghost, showInk } = sheets[place];
      const isChosen = isDrawing && place === hand.sheet;
      const values = { number: place + 1, n: impressions };
      set(element, {
        transform: placed(pose),
        "aria-label": is_void ? say("sheet.void", values) : say("sheet.holds", values),
        tabindex: isChosen ? 0 : null,
        "data-takes-focus": isChosen,
      });
      element.classList.toggle("is-chosen", isChosen);
      element.classList.toggle("is-void", is_void);
      set(ghost, { d: pathOf(box.stamps[hand.stamp]), transform: placed(hand.pose) });
      ghost.dataset.ink = hand.ink || INK_OF[hand.stamp];
      set(tabs.children[place], { "aria-pressed": place === hand.sheet });
      showInk(ink);
    });
    const mine = lying[hand.sheet];
    showWord(mine.by_others ? null : mine.word);
    const waitsForOthers = (sheet, place) =>
      sheet.by_others ? sheet.is_void : !sheet.impressions && place !== hand.sheet;
    others.disabled = !lying.some(waitsForOthers);
    renew.disabled = mine.by_others;
    renew.classList.toggle("primary", mine.is_void);
    others.classList.toggle("primary", !mine.is_void);
    set(zoom, { "aria-pressed": isZoomed });
    frame(isDrawing && isZoomed ? [mine] : lying);
  }

  const showWord = whenChanged((key) =>
    put(word, key ? [say("your-word"), " ", html("b", {}, say(`word.${key}`))] : say("their-word")),
  );

  function frame(shown) {
    const spans = [0, 1].map((axis) => shown.map((sheet) => sheet.pose[axis]));
    const [low, high] = [Math.min, Math.max].map((end) => spans.map((span) => end(...span)));
    board.frame(
      [0, 1].map((axis) => (low[axis] + high[axis]) / 2),
      [0, 1].map((axis) => high[axis] - low[axis] + box.paper[axis] + MARGIN_MM),
    );
  }

  // So that the zoom shows it, and "New sheet" replaces it.
  const turnToCalled = whenChanged((place) => (hand.sheet = place < 0 ? hand.sheet : place));

  function ownCalledSheet({ sheets, seen }) {
    const called = seen.sheets.find((sheet) => sheet.is_called);
    return sheets.findIndex(({ pose, by_others }) => called && !by_others && liesAt(called, pose, box));
  }

  function show(next) {
    state = next;
    deal(state.table.sheets.length, state.game?.id, state.game?.round);
    if (state.table.seen) turnToCalled(ownCalledSheet(state.table));
    draw();
  }

  return { element, bar, zoom, show };
}
