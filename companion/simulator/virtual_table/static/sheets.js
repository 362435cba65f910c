// Draws Ink It's sheets on the table.

import { put, set, svg, whenChanged } from "/static/dom.js";
import { say } from "/static/texts.js";
import { badge, centred, placed } from "./board.js";
import { stack } from "./dragging.js";

export const isOnTable = (sheet) => sheet.whereabouts === "on-table";

export const pictureOf = ({ id, ink }) => `/table/sheets/${id}.jpg?${ink}`;

/** What a sheet is called during turn `round`. */
export function nameOf({ is_old, turn, seat }, round) {
  const key = !is_old ? "sheet" : turn === round ? "sheet.replaced" : "sheet.earlier";
  return say(key, { number: seat + 1, turn });
}

/** As much of its name as fits under it. */
export function tagOf({ is_old, turn, seat }, round) {
  if (!is_old) return String(seat + 1);
  return turn === round ? say("tag.replaced") : say("tag.earlier", { turn });
}

/** `listenersOf(id, element)` gives the event listeners of a new sheet. */
export function sheetLayer(box, layer, listenersOf) {
  const drawn = new Map(); // by id
  const size = centred(box.paper.map((side) => side + 2));

  function makeSheet(id) {
    const [paper, tag] = [svg("g", { class: "paper" }), svg("g")];
    const cross = svg(
      "g",
      { class: "void" },
      svg("rect", centred(box.paper)),
      badge(say("void"), [0, 0]),
    );
    const rim = svg("rect", { class: "rim", ...size });
    const element = svg("g", { class: "sheet", role: "application" }, rim, paper, cross, tag);
    set(element, { "data-id": id, ...listenersOf(id, element) });
    // The old picture stays until the new one has loaded, so that the sheet does not blink.
    const showInk = whenChanged((href) => {
      const picture = svg("image", { href, ...size });
      picture.addEventListener("load", () => {
        while (picture.previousSibling) picture.previousSibling.remove();
      });
      paper.append(picture);
    });
    const showTag = whenChanged((text) => put(tag, badge(text, [0, box.paper[1] / 2 + 9])));
    return { element, showInk, showTag };
  }

  /** `lying` is from the bottom of the pile up. `roleOf(sheet)` is what a player can do to it. */
  function show(lying, round, roleOf) {
    const ids = lying.map(({ id }) => id);
    for (const id of drawn.keys()) if (!ids.includes(id)) drawn.delete(id);
    let inHand;
    for (const sheet of lying) {
      if (!drawn.has(sheet.id)) drawn.set(sheet.id, makeSheet(sheet.id));
      const { element, showInk, showTag } = drawn.get(sheet.id);
      const { label, isChosen, isInHand, takesKeys, takesStamps } = roleOf(sheet);
      set(element, {
        transform: placed(sheet.pose),
        "aria-label": label,
        tabindex: takesKeys ? 0 : null,
        "data-takes-focus": takesStamps,
      });
      element.classList.toggle("is-chosen", isChosen);
      element.classList.toggle("takes-stamps", takesStamps);
      element.classList.toggle("is-void", sheet.is_void);
      element.classList.toggle("is-old", sheet.is_old);
      showInk(pictureOf(sheet));
      showTag(tagOf(sheet, round));
      if (isInHand) inHand = element;
    }
    const elements = ids.map((id) => drawn.get(id).element);
    const isStacked = elements.every((element, place) => layer.children[place] === element);
    if (!isStacked || layer.children.length > elements.length) stack(layer, elements, inHand);
  }

  return { show, elementOf: (id) => drawn.get(id)?.element };
}
