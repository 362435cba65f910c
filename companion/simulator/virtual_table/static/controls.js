// The controls that both games' tools share.

import { html } from "/static/dom.js";
import { say } from "/static/texts.js";

const TURN_STEP = 15; // degrees
const [STEP_MM, FINE_STEP_MM] = [5, 1];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function labelledSwitch(label, onchange, checked = false) {
  const input = html("input", { type: "checkbox", role: "switch", checked });
  input.addEventListener("change", () => onchange(input.checked));
  return { input, element: html("label", { class: "switch" }, input, label) };
}

export function turnSlider(listeners) {
  const input = html("input", {
    type: "range",
    min: -180,
    max: 180,
    step: TURN_STEP,
    ...listeners,
  });
  return { input, element: html("label", { class: "turn" }, say("turn"), input) };
}

/** The pose after an arrow or R, or null for any other key. Shift goes finely, or turns back. */
export function poseAfterKey([x, y, angle], event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return null;
  if (event.key.toLowerCase() === "r") {
    const next = angle + (event.shiftKey ? -TURN_STEP : TURN_STEP);
    return [x, y, next - 360 * Math.round(next / 360)];
  }
  const [arrow, step] = [ARROWS[event.key], event.shiftKey ? FINE_STEP_MM : STEP_MM];
  return arrow ? [x + step * arrow[0], y + step * arrow[1], angle] : null;
}

/** A list keeps letters for itself, to jump to an entry. O, N, U and M must still press. */
export function pressButtonsFromLists(event) {
  if (!event.target.matches("select") || event.ctrlKey || event.metaKey || event.altKey) return;
  const target = [...document.querySelectorAll("[data-button]")].find(
    (button) => button.getAttribute("aria-keyshortcuts") === event.key.toLowerCase(),
  );
  if (!target) return;
  event.preventDefault();
  if (!event.repeat) target.click();
}

export const turned = ([x, y], angle) => [x, y, angle];

export const within = (value, most) => Math.max(-most, Math.min(value, most));
