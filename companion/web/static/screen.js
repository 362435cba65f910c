// The OLED's view as large, real text.

import { attempt } from "./api.js";
import { button, html, pathOf, put, svg, whenChanged } from "./dom.js";
import { hasText, say } from "./texts.js";

const MOST_HEARTS = 7;

export function screen(hasButtons) {
  let state;
  const pick = (item) => attempt("POST", "/api/pick", { item, screen: state.screen });
  const element = html("section", { class: "card screen", "aria-live": "polite" });
  const draw = whenChanged((view, game) => {
    element.classList.toggle("is-call", view.is_call);
    element.classList.toggle("is-festive", view.is_festive);
    put(
      element,
      html(
        "div",
        { class: "title" },
        html("h2", {}, view.title || game || "Umpi"),
        view.lives && hearts(view.lives),
      ),
      html("div", { class: "body" }, words(view, hasButtons && pick), shapes(view.shapes)),
    );
  });

  function show(next) {
    state = next;
    draw(state.view, state.titles[state.game?.name]);
  }

  return { element, show };
}

/** With `pick`, a menu's lines are buttons. */
export function words(view, pick) {
  // Such a view holds a code, which is to be read at the table.
  if (hasText(`oled-only.${view.name}`)) {
    return html("p", { class: "headline" }, say(`oled-only.${view.name}`));
  }
  return [
    view.numeral && html("p", { class: "numeral" }, view.numeral),
    view.headline && html("p", { class: "headline" }, view.headline),
    view.items.length > 0 && menu(view, pick),
    view.lines.map((line) => html("p", {}, line)),
  ];
}

export function shapes(outlines) {
  const drawn = outlines?.map((rings) => shape(rings));
  return drawn && html("div", { class: "shapes" }, drawn);
}

export function hearts({ left, total }) {
  const text = total > MOST_HEARTS ? `♥ ${left}` : "♥".repeat(left) + "♡".repeat(total - left);
  return html(
    "span",
    { class: "hearts", role: "img", "aria-label": say("lives", { n: left }) },
    text,
  );
}

function menu({ items, selected }, pick) {
  const row = (item, n) => {
    const label = pick ? button(item, () => pick(n), { "data-takes-focus": n === selected }) : item;
    return html("li", { "aria-current": n === selected }, label);
  };
  return html("ul", {}, items.map(row));
}

export function shape(rings, attributes = {}) {
  const [xs, ys] = [0, 1].map((axis) => rings[0].map((point) => point[axis]));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const viewBox = [left, top, Math.max(...xs) - left, Math.max(...ys) - top].join(" ");
  const path = svg("path", { d: pathOf(...rings), "fill-rule": "evenodd" });
  return svg("svg", { viewBox, "aria-hidden": true, ...attributes }, path);
}
