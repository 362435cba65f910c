// The OLED's view as large, real text.

import { html, pathOf, put, svg, whenChanged } from "./dom.js";
import { say } from "./texts.js";

const MOST_HEARTS = 7;

export function screen() {
  const element = html("section", { class: "card screen", "aria-live": "polite" });
  const draw = whenChanged((view, game) => {
    element.classList.toggle("is-call", view.is_call);
    const headline = view.name === "pairing-code" ? say("pairing.shown") : view.headline;
    put(
      element,
      html(
        "div",
        { class: "title" },
        html("h2", {}, view.title || (game && say(`game.${game}`)) || "Umpi"),
        view.lives && hearts(view.lives),
      ),
      html(
        "div",
        { class: "body" },
        view.numeral && html("p", { class: "numeral" }, view.numeral),
        headline && html("p", { class: "headline" }, headline),
        view.shapes &&
          html(
            "div",
            { class: "shapes" },
            view.shapes.map((rings) => shape(rings)),
          ),
        view.items.length > 0 && menu(view),
        view.lines.map((line) => html("p", {}, line)),
      ),
    );
  });
  return { element, show: (state) => draw(state.view, state.game?.name) };
}

function hearts({ left, total }) {
  const text = total > MOST_HEARTS ? `♥ ${left}` : "♥".repeat(left) + "♡".repeat(total - left);
  return html(
    "span",
    { class: "hearts", role: "img", "aria-label": say("lives", { n: left }) },
    text,
  );
}

function menu({ items, selected }) {
  return html(
    "ul",
    {},
    items.map((item, n) => html("li", { "aria-current": n === selected }, item)),
  );
}

export function shape(rings, attributes = {}) {
  const [xs, ys] = [0, 1].map((axis) => rings[0].map((point) => point[axis]));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const viewBox = [left, top, Math.max(...xs) - left, Math.max(...ys) - top].join(" ");
  const path = svg("path", { d: pathOf(...rings), "fill-rule": "evenodd" });
  return svg("svg", { viewBox, "aria-hidden": true, ...attributes }, path);
}
