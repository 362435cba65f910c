// The table's top, drawn in millimetres, with what the camera saw laid over it.

import { pathOf, put, set, svg, whenChanged } from "/static/dom.js";
import { say } from "/static/texts.js";

export const placed = ([x, y, angle = 0]) => `translate(${x} ${y}) rotate(${angle})`;

export const centred = ([width, height]) => ({ x: -width / 2, y: -height / 2, width, height });

/** Where a pointer is, in an element's own millimetres. */
export function pointIn(element, event) {
  const onScreen = new DOMPoint(event.clientX, event.clientY);
  const { x, y } = onScreen.matrixTransform(element.getScreenCTM().inverse());
  return [x, y];
}

/** Whether a sheet that the camera saw is the one at that pose. */
export function liesAt({ corners }, pose, box) {
  const [x, y] = [0, 1].map((axis) => (corners[0][axis] + corners[2][axis]) / 2);
  return Math.hypot(pose[0] - x, pose[1] - y) < box.paper[0] / 2;
}

export function board(box) {
  const [sheets, pieces, seen] = ["sheets", "pieces", "seen"].map((name) =>
    svg("g", { class: name }),
  );
  const whole = centred([box.wood, box.wood]);
  const hand = svg("image", { class: "hand", href: "/table/hand.png", ...centred(box.hand.size) });
  const night = svg("rect", { class: "night", ...whole });
  const wood = svg("image", { href: "/table/wood.jpg", ...whole });
  const edge = svg("rect", { class: "view-edge", ...centred(box.view) });
  const lens = svg("g", { class: "lens" }, wood, edge, sheets, pieces, seen, hand, night);
  const element = svg("svg", { class: "board", role: "group", "aria-label": say("table") }, lens);
  set(hand, { transform: placed(box.hand.pose) });

  const showSeen = whenChanged((reading, voidPoses) => {
    const counts = (sheet) => !voidPoses.some((pose) => liesAt(sheet, pose, box));
    put(seen, reading?.sheets.filter(counts).map(seenSheet), reading?.pieces.map(seenPiece));
  });

  function show({ table }) {
    for (const name of ["hand", "dim"]) {
      element.classList.toggle(`has-${name}`, table.switches.includes(name));
    }
    // The picture moves the other way from the camera.
    const [x, y, angle] = table.switches.includes("bump") ? box.bump : [0, 0, 0];
    lens.style.transform = `rotate(${-angle}deg) translate(${-x}px, ${-y}px)`;
    const voidPoses = [...table.sheets, ...table.old_sheets]
      .filter((sheet) => sheet.is_void && sheet.whereabouts === "on-table")
      .map((sheet) => sheet.pose);
    showSeen(table.seen, voidPoses);
  }

  return {
    element,
    sheets,
    pieces,
    show,
    showEdge: (isShown) => set(edge, { hidden: !isShown }),
    showOverlay: (isShown) => set(seen, { hidden: !isShown }),
    frame: ([x, y], [width, height]) =>
      set(element, { viewBox: [x - width / 2, y - height / 2, width, height].join(" ") }),
  };
}

export function badge(text, at, attributes = {}) {
  const width = Math.max(13, 7 + 4.6 * text.length);
  return svg(
    "g",
    { class: "badge", transform: placed(at), ...attributes },
    svg("rect", { ...centred([width, 13]), rx: 6.5 }),
    svg("text", {}, text),
  );
}

function seenSheet({ corners, impressions, count, is_counted, is_called }) {
  const topRight = corners.reduce((best, [x, y]) => (x - y > best[0] - best[1] ? [x, y] : best));
  const verdict = is_called ? `${count} !` : is_counted || !count ? `${count}` : `(${count})`;
  return svg(
    "g",
    { class: is_called ? "called" : null },
    svg("path", { class: "edge", d: pathOf(corners) }),
    impressions.map((outline) => svg("path", { d: pathOf(outline) })),
    badge(verdict, [topRight[0] - 8, topRight[1] + 1]),
  );
}

function seenPiece({ rings, centre, is_called }) {
  const edge = svg("path", { class: "edge", d: pathOf(...rings) });
  return svg("g", { class: is_called ? "called" : null }, edge, is_called && badge("!", centre));
}
