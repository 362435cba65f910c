// Ink It's stamps and inks, and pressing them on the player's own sheet.

import { button, html, pathOf, set, svg, toast } from "/static/dom.js";
import { say } from "/static/texts.js";
import { placed, pointIn } from "./board.js";
import { labelledSwitch, poseAfterKey, turned, turnSlider, within } from "./controls.js";
import { remembered } from "./remembered.js";

const INK_OF = { circle: "red", square: "blue", triangle: "green", rectangle: "yellow" };
const STAMPS = Object.keys(INK_OF);
const USUAL_DRAG_MM = [18, 5]; // for a click or a key, which have no length of their own
const SHORTEST_DRAG_MM = 6;

/** `ownSheet()` is the sheet of the player's seat. */
export function stampTools(box, edit, ownSheet) {
  const hand = remembered("stamp", { stamp: "circle", ink: "", pose: [0, 0, 0], drags: false });
  let downAt = null;

  const ghost = svg("path", { class: "ghost" });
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
  ink.value = hand.ink;
  const dragging = labelledSwitch(say("drag"), (drags) => take({ drags }), hand.drags);

  function take(changes) {
    Object.assign(hand, changes);
    STAMPS.forEach((stamp, place) => {
      set(rubbers[place], {
        "aria-pressed": stamp === hand.stamp,
        "data-ink": hand.ink || INK_OF[stamp],
      });
      set(rubbers[place].querySelector("path"), { transform: placed([0, 0, hand.pose[2]]) });
    });
    turn.input.value = hand.pose[2];
    set(ghost, { d: pathOf(box.stamps[hand.stamp]), transform: placed(hand.pose) });
    ghost.dataset.ink = hand.ink || INK_OF[hand.stamp];
  }

  function press(from) {
    const { seat, is_void, by_others } = ownSheet();
    if (by_others) return toast(say("not-yours"));
    if (is_void) return toast(say("void.advice"));
    const [x, y, angle] = hand.pose;
    let [pose, drag] = [hand.pose, hand.drags ? USUAL_DRAG_MM : [0, 0]];
    if (hand.drags && from && Math.hypot(x - from[0], y - from[1]) > SHORTEST_DRAG_MM) {
      pose = [...from, angle];
      drag = [x - from[0], y - from[1]].map((length) => within(length, box.max_drag));
    }
    edit({ do: "stamp", seat, stamp: hand.stamp, ink: hand.ink || null, pose, drag });
  }

  const onPaper = ([x, y, angle]) => [
    within(x, box.paper[0] / 2),
    within(y, box.paper[1] / 2),
    angle,
  ];

  const aim = (event, sheet) => take({ pose: onPaper([...pointIn(sheet, event), hand.pose[2]]) });

  /** A finger aims while it is down, and stamps when it lifts. `sheet` is the element. */
  const onOwnSheet = {
    onpointermove: aim,
    onpointerdown: (event, sheet) => {
      if (event.button) return;
      sheet.setPointerCapture(event.pointerId);
      aim(event, sheet);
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
  };

  take({});
  return {
    stamps: html("div", { class: "row" }, rubbers, turn.element),
    fouls: html("div", { class: "row" }, ink, dragging.element),
    ghost,
    onOwnSheet,
  };
}
