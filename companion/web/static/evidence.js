// Why Umpi made a call: the sheet or the piece, and where it lies.

import { html, pathOf, put, svg, whenChanged } from "./dom.js";
import { hasText, say } from "./texts.js";

export function evidence() {
  const element = html("section", { class: "card evidence" });
  const draw = whenChanged((call, map) => {
    element.hidden = !call;
    if (!call) return put(element);
    const src = `/api/evidence.jpg?${call.picture}`;
    put(
      element,
      html("h2", {}, say("evidence.title")),
      html(
        "div",
        { class: "pictures" },
        call.picture && html("img", { src, alt: say("evidence.picture") }),
        map && tableMap(map),
      ),
      hasText(`call.${call.kind}`) && html("p", {}, say(`call.${call.kind}`)),
    );
  });
  return { element, show: (state) => draw(state.call, state.view.map) };
}

export function tableMap({ height, spot, sheets, marked }) {
  const [cx, cy] = spot ?? [];
  return svg(
    "svg",
    { viewBox: `0 0 1 ${height}`, class: "map", role: "img", "aria-label": say("evidence.map") },
    sheets.map((corners) => svg("path", { d: pathOf(corners) })),
    marked.map((corners) => svg("path", { d: pathOf(corners), class: "marked" })),
    spot && svg("circle", { cx, cy, r: 0.055 }),
    spot && svg("text", { transform: `translate(${cx} ${cy}) scale(0.005)` }, "!"),
  );
}
