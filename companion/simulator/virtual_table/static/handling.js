// Moving, turning, lifting and copying Ink It's sheets, old ones included.

import { button, html, put, set, whenChanged } from "/static/dom.js";
import { say } from "/static/texts.js";
import { poseAfterKey, turned, turnSlider } from "./controls.js";
import { followDrag, withinReach } from "./dragging.js";
import { isOnTable, nameOf, pictureOf, tagOf } from "./sheets.js";

/** `redraw()` is called whenever `lying()` or the chosen sheet has changed. */
export function handlingTools(box, layer, edit, redraw) {
  let sheets = []; // from the bottom up; ahead of the server while an edit is on its way
  let [chosenId, isHolding, ownSeat] = [null, false, 0];

  const chosen = () => sheets.find(({ id }) => id === chosenId);
  const canMove = () => Boolean(chosen()) && isOnTable(chosen());
  const idsOf = (whereabouts) =>
    sheets.filter((sheet) => sheet.whereabouts === whereabouts).map(({ id }) => id);

  const tray = html("div", { class: "sheet-tray", role: "group", "aria-label": say("all-sheets") });
  const turn = turnSlider({
    oninput: () => carry(turned(chosen().pose, +turn.input.value)),
    onchange: lay,
    onpointerup: lay, // let go where it began, a slider reports no change
  });
  const lift = button("", () => edit({ do: canMove() ? "lift" : "put-back", sheets: [chosenId] }));
  const copy = button(say("copy"), () => edit({ do: "copy", sheet: chosenId, seat: ownSeat }));
  const liftAll = button(say("lift-all"), () => edit({ do: "lift", sheets: idsOf("on-table") }));
  const putAllBack = button(say("put-all-back"), () =>
    edit({ do: "put-back", sheets: idsOf("lifted") }),
  );
  const forChosen = html("div", { class: "row" }, turn.element, lift, copy);
  const forAll = html("div", { class: "row" }, liftAll, putAllBack);

  function choose(id) {
    if (id === chosenId) return;
    lay();
    chosenId = id;
    redraw();
  }

  function carry(pose) {
    if (!canMove()) return;
    const sheet = { ...chosen(), pose: withinReach(pose, box) };
    sheets = [...sheets.filter(({ id }) => id !== chosenId), sheet];
    isHolding = true;
    redraw();
  }

  function lay() {
    if (isHolding) edit({ do: "move-sheet", sheet: chosenId, pose: chosen().pose });
    isHolding = false;
  }

  /** `onClick` is called if the pointer is let go where it came down. */
  function drag(id, down, onClick) {
    if (down.button) return;
    choose(id);
    const [x, y] = chosen().pose;
    const follow = ([dx, dy]) => id === chosenId && carry([x + dx, y + dy, chosen()?.pose[2]]);
    followDrag(layer, down, follow, (hasMoved) => (hasMoved ? lay() : onClick()));
  }

  function onKey(id, event) {
    choose(id);
    const pose = poseAfterKey(chosen().pose, event);
    if (pose) carry(pose);
    else if (event.key.toLowerCase() !== "l" || event.ctrlKey || event.metaKey) return;
    else if (!event.repeat) liftByKey();
    event.preventDefault();
  }

  /** The sheet's focus goes to the button, so that Space puts it back. */
  function liftByKey() {
    lay();
    lift.focus();
    lift.click();
  }

  const showTray = whenChanged((entries) => {
    const entry = ({ id, name, tag, src }) => {
      const label = [html("img", { src, alt: "", loading: "lazy" }), html("small", {}, tag)];
      return button(label, () => choose(id), { "aria-label": name });
    };
    put(tray, entries.map(entry));
  });

  /** `own` is the sheet of the player's seat, while it may be stamped. */
  function draw(round, own) {
    const listed = [...sheets].sort(
      (a, b) => a.is_old - b.is_old || b.turn - a.turn || a.seat - b.seat || b.id - a.id,
    );
    showTray(
      listed.map((sheet) => ({
        id: sheet.id,
        name: nameOf(sheet, round),
        tag: tagOf(sheet, round),
        src: pictureOf(sheet),
      })),
    );
    listed.forEach((sheet, place) => {
      set(tray.children[place], {
        "aria-pressed": sheet.id === chosenId,
        "aria-description": isOnTable(sheet) ? null : say("off-table"),
        class: isOnTable(sheet) ? null : "is-away",
      });
    });
    ownSeat = own?.seat;
    turn.input.disabled = !canMove();
    turn.input.value = chosen()?.pose[2] ?? 0;
    lift.disabled = !chosen();
    lift.textContent = chosen() && !canMove() ? say("put-back") : say("lift");
    copy.hidden = !own;
    copy.disabled = !chosen()?.impressions || own?.impressions > 0;
    liftAll.disabled = !idsOf("on-table").length;
    putAllBack.disabled = !idsOf("lifted").length;
  }

  function follow(table) {
    if (isHolding || edit.pending) return;
    sheets = [...table.sheets, ...table.old_sheets].sort((a, b) => a.layer - b.layer);
  }

  return {
    rows: [tray, forAll, forChosen],
    lying: () => sheets.filter(isOnTable),
    isChosen: (id) => id === chosenId,
    isHolding: () => isHolding,
    choose,
    drag,
    onKey,
    lay,
    follow,
    draw,
  };
}
