// Shape it on the virtual table: choosing the pieces, then dragging, turning and flipping them.

import { button, html, pathOf, put, set, svg, whenChanged } from "/static/dom.js";
import { say } from "/static/texts.js";
import { centred, placed } from "./board.js";
import { poseAfterKey, turned, turnSlider } from "./controls.js";
import { followDrag, stack, withinReach } from "./dragging.js";

const PIECES = 7;

const pictureOf = (id, flipped) => `/table/pieces/${id}-${flipped ? "back" : "front"}.png`;

export function pieceTools(box, board, edit) {
  const drawn = new Map();
  let lying = []; // from the bottom of the pile up; ahead of the server while an edit is on its way
  let [inHand, isHolding, chosen] = [null, false, []];

  const held = () => lying.find((piece) => piece.id === inHand);
  const turn = turnSlider({
    oninput: () => lift({ pose: turned(held().pose, +turn.input.value) }),
    onchange: lay,
    onpointerup: lay, // let go where it began, a slider reports no change
  });
  const flip = button(say("flip"), flipOver);
  const hint = html("p", { class: "hint" });
  const seats = html("select", { name: "mover" });
  const seat = html("label", { class: "turn" }, say("mover"), seats);
  const moving = html("div", { class: "row" }, seat, turn.element, flip, hint);
  const choices = box.pieces.map(({ name }, id) => {
    const picture = html("img", { src: pictureOf(id), alt: say(`piece.${name}`), loading: "lazy" });
    return button(picture, () => choose(id));
  });
  const tray = html("div", { class: "tray", role: "group", "aria-label": say("tray") }, choices);
  const aside = html("div", { class: "row aside" });
  const element = html("div", { class: "tools" }, tray, moving, aside);
  const bar = html("ul", { class: "row bar word-cards", "aria-label": say("cards") });

  /** With seven chosen, one more takes the place of the earliest. */
  function choose(id) {
    const others = chosen.filter((other) => other !== id);
    chosen = others.length < chosen.length ? others : [...chosen, id].slice(-PIECES);
    edit({ do: "choose", pieces: chosen });
  }

  function lift(changes) {
    const piece = { ...held(), ...changes };
    piece.pose = withinReach(piece.pose, box);
    lying = [...lying.filter(({ id }) => id !== inHand), piece];
    isHolding = true;
    draw();
  }

  function lay() {
    const piece = held();
    if (isHolding && piece) {
      const { id, pose, flipped } = piece;
      edit({ do: "move", piece: id, pose, flipped, seat: +seats.value });
    }
    isHolding = false;
  }

  function flipOver() {
    lift({ flipped: !held().flipped });
    lay();
  }

  function pick(id) {
    inHand = id;
    draw();
  }

  function makePiece(id) {
    const { name, size, outline } = box.pieces[id];
    const [picture, rim] = [svg("image", centred(size)), svg("path", { d: pathOf(outline) })];
    const label = { role: "application", "aria-label": say(`piece.${name}`) };
    const piece = svg("g", { class: "piece", tabindex: 0, "data-takes-focus": true, ...label }, picture, rim);
    set(piece, {
      onfocus: () => inHand === id || pick(id),
      onpointerdown: (event) => event.button || drag(id, event),
      onkeydown: (event) => {
        if (!held()) return;
        const pose = poseAfterKey(held().pose, event);
        if (pose) lift({ pose });
        else if (event.key.toLowerCase() === "f" && !event.ctrlKey && !event.metaKey) flipOver();
        else return;
        event.preventDefault();
      },
      onkeyup: lay,
    });
    drawn.set(id, { element: piece, picture, rim });
  }

  function drag(id, down) {
    pick(id);
    const [x, y] = held().pose;
    const follow = ([dx, dy]) => held() && lift({ pose: [x + dx, y + dy, held().pose[2]] });
    followDrag(board.pieces, down, follow, lay);
  }

  function draw() {
    for (const { id, pose, flipped } of lying) {
      if (!drawn.has(id)) makePiece(id);
      const { element, picture, rim } = drawn.get(id);
      set(element, { transform: placed(pose) });
      element.classList.toggle("is-chosen", id === inHand);
      const href = pictureOf(id, flipped);
      if (picture.getAttribute("href") !== href) set(picture, { href });
      set(rim, { transform: flipped ? "scale(-1 1)" : null });
    }
    restack(lying.map(({ id }) => id));
    turn.input.disabled = flip.disabled = !held();
    const angle = held()?.pose[2] ?? 0;
    turn.input.value = angle > 180 ? angle - 360 : angle;
    hint.textContent = held() ? "" : say("pick-a-piece");
  }

  const restack = whenChanged((ids) => {
    const elements = ids.map((id) => drawn.get(id).element);
    stack(board.pieces, elements, drawn.get(inHand)?.element);
  });

  const showAside = whenChanged((ids) => {
    const offer = (id) =>
      button(say("bring-back", { piece: say(`piece.${box.pieces[id].name}`) }), () =>
        edit({ do: "bring-back", piece: id }),
      );
    put(aside, ids.map(offer));
  });

  const showSeats = whenChanged((players) =>
    put(
      seats,
      Array.from({ length: players }, (_, n) =>
        html("option", { value: n }, say("mover-seat", { n: n + 1 })),
      ),
    ),
  );

  const showCards = whenChanged((cards) =>
    put(
      bar,
      cards.map((key) => html("li", {}, say(`word.${key}`))),
    ),
  );

  function show({ game, table }) {
    const isShapeIt = game?.name === "shape-it";
    element.hidden = !isShapeIt || table.is_watching;
    tray.hidden = !table.is_choosing;
    moving.hidden = bar.hidden = !isShapeIt || game.phase === "set-up";
    if (!isHolding && !edit.pending) [lying, chosen] = [table.pieces, table.chosen];
    choices.forEach((choice, id) => set(choice, { "aria-pressed": chosen.includes(id) }));
    if (isShapeIt) {
      board.frame([0, 0], box.view);
      board.showEdge(true);
    }
    showSeats(isShapeIt ? game.players : 1);
    showCards(table.cards);
    showAside(table.off_table);
    draw();
  }

  return { element, bar, show };
}
