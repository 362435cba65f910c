// Dragging sheets and pieces about the table.

import { pointIn } from "./board.js";
import { within } from "./controls.js";

const SHORTEST_DRAG_MM = 2; // less is a click
const PAST_EDGE_MM = 10; // as far as a thing's middle can go; let go there, it leaves the table

/** Calls `onMove` with how far the pointer has come over `layer`, then `onEnd(hasMoved)`. */
export function followDrag(layer, down, onMove, onEnd) {
  const from = pointIn(layer, down);
  const dragging = new AbortController();
  const until = { signal: dragging.signal };
  let hasMoved = false;
  const follow = (event) => {
    if (event.pointerId !== down.pointerId) return;
    const shift = pointIn(layer, event).map((value, axis) => value - from[axis]);
    hasMoved ||= Math.hypot(...shift) > SHORTEST_DRAG_MM;
    if (hasMoved) onMove(shift);
  };
  addEventListener("pointermove", follow, until);
  for (const end of ["pointerup", "pointercancel"]) {
    addEventListener(end, () => (dragging.abort(), onEnd(hasMoved)), until);
  }
}

export function withinReach([x, y, angle], box) {
  const [mostX, mostY] = box.view.map((side) => side / 2 + PAST_EDGE_MM);
  return [within(x, mostX), within(y, mostY), angle];
}

/** The element `inHand` stays in the document, or it would lose the focus and the finger. */
export function stack(layer, elements, inHand) {
  const place = Math.max(0, elements.indexOf(inHand));
  const fixed = elements[place];
  for (const child of [...layer.children]) if (child !== fixed) child.remove();
  if (fixed && !fixed.isConnected) layer.append(fixed);
  fixed?.before(...elements.slice(0, place));
  fixed?.after(...elements.slice(place + 1));
}
