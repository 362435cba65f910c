// What the table screen shows: the OLED's view, beside whichever picture the moment has.

import { request } from "./api.js";
import { html, put, whenChanged } from "./dom.js";
import { tableMap } from "./evidence.js";
import { cutOut, loadPictures } from "./recap.js";
import { hearts, shapes, words } from "./screen.js";
import { say } from "./texts.js";

const MOST_PICTURES = 35; // of a whole game: the last ones
const CONFETTI = 36;

export function show(link) {
  const [heading, pictures] = [html("header"), html("div", { class: "pictures" })];
  const [text, hints] = [html("div", { class: "words", "aria-live": "polite" }), html("footer")];
  const [gallery, effect] = [html("div", { class: "gallery" }), html("div", { class: "effect" })];
  const middle = html("div", { class: "middle" }, gallery, pictures, text);
  const element = html("section", { class: "show" }, heading, middle, hints, effect);
  let [last, loads] = [null, 0];

  const drawHeading = whenChanged((title, lives) =>
    put(heading, html("h2", {}, title), lives && hearts(lives)),
  );
  const drawWords = whenChanged((view) => {
    const isLesson = view.name === "lesson";
    put(text, isLesson && html("p", { class: "headline" }, view.title), words(view));
    const hinted = Object.entries(view.hints).filter(([, hint]) => hint);
    put(
      hints,
      hinted.map(([name, hint]) => html("p", {}, html("b", { class: name }, name), hint)),
    );
  });
  const drawPictures = whenChanged((evidence, map, outlines, illustration) => {
    const src = evidence ? `${link}/evidence.jpg?${evidence}` : !map && !outlines && illustration;
    const alt = evidence ? say("evidence.picture") : "";
    put(pictures, src && html("img", { src, alt }), map && tableMap(map), shapes(outlines));
  });

  /** `round` is a number, "all", or null for none. */
  const drawGallery = whenChanged(async (round) => {
    const thisLoad = ++loads;
    const story = round && (await request("GET", `${link}/album`).catch(() => null));
    const rounds = story ? await loadPictures(`${link}/album`, story, round) : [];
    if (thisLoad !== loads) return;
    const things = rounds.flatMap(cutOut).slice(-MOST_PICTURES);
    put(
      gallery,
      things.map(({ canvas, word, by }) =>
        html("figure", {}, canvas, (word || by) && html("figcaption", {}, word || by)),
      ),
    );
    arrange(gallery);
  });
  new ResizeObserver(() => arrange(gallery)).observe(gallery);

  function update(state) {
    const { view, game, call } = state;
    const isOwn = game && game.id === last?.id;
    const title = (view.name !== "lesson" && view.title) || state.titles[game?.name] || "Umpi";
    element.dataset.view = view.name;
    element.classList.toggle("is-call", view.is_call);
    drawHeading(title, view.lives);
    drawWords(view);
    const illustration = state.illustration ?? (game ? null : "/static/icon.svg");
    drawPictures(view.is_call && call?.picture, view.map, view.shapes, illustration);
    drawGallery(roundToShow(state), game?.id, state.album.changes);
    if (isOwn && game.lives < last.lives) put(effect, html("b", { class: "lost-life" }, "♥"));
    else if (view.is_festive && !effect.querySelector("i")) put(effect, confetti());
    else if (!view.is_festive && effect.querySelector("i")) put(effect);
    last = game;
  }

  return { element, show: update };
}

/** The turn's drawings lie under every screen of their turn but lessons and menus. */
function roundToShow({ album, game, view }) {
  if (!game || view.name === "lesson" || view.items.length > 0) return null;
  return game.result ? "all" : album.rounds_shown === game.round ? game.round : null;
}

/** Chooses the number of columns that makes the pictures largest. */
function arrange(gallery) {
  const [count, { width, height }] = [gallery.children.length, gallery.getBoundingClientRect()];
  const sides = [...gallery.children].map((_, n) =>
    Math.min(width / (n + 1), height / Math.ceil(count / (n + 1))),
  );
  gallery.parentElement.classList.toggle("has-gallery", count > 0);
  gallery.style.setProperty("--side", `${Math.floor(Math.max(0, ...sides)) - 1}px`);
}

function confetti() {
  return Array.from({ length: CONFETTI }, () => {
    const fleck = html("i");
    for (const name of ["--across", "--late"]) fleck.style.setProperty(name, Math.random());
    return fleck;
  });
}
