// The fields in which anybody may put a word, and who made it, under a drawing or a figure.

import { attempt } from "./api.js";
import { html, put } from "./dom.js";
import { cutOut } from "./recap.js";
import { say } from "./texts.js";

const LONGEST = { word: 30, by: 20 };

export function captionsForm(path) {
  const list = html("ul", { class: "captions" });
  const element = html("details", { class: "card", hidden: true });
  const lines = new Map(); // each is made once, so that what is being typed in it stays
  put(element, html("summary", {}, say("album.add")), html("p", {}, say("album.how")), list);

  function newLine(round, place, label) {
    const fields = Object.entries(LONGEST).map(([name, maxlength]) => {
      const hint = say(`album.${name}`);
      const onchange = () => attempt("PUT", `${path}/captions`, { round, place, [name]: field.value });
      const labels = { placeholder: hint, "aria-label": `${label}: ${hint}` };
      const field = html("input", { name, maxlength, autocomplete: "off", onchange, ...labels });
      return field;
    });
    const picture = html("span");
    return { fields, picture, item: html("li", {}, picture, html("b", {}, label), fields) };
  }

  function show(story, rounds) {
    const isRow = story.layout === "rows";
    const wanted = new Set();
    for (const round of rounds.filter(({ number }) => number <= story.rounds_revealed)) {
      // A figure may not be shown before the game ends, but it can be named.
      const things = isRow || round.picture ? cutOut(round) : [round.captions[0] ?? {}];
      for (const [place, thing] of [...things.entries()].reverse()) {
        const [number, key] = [round.number, `${round.number} ${place}`];
        const label = say(isRow ? "album.drawing" : "recap.round", { number, place: place + 1 });
        if (!lines.has(key)) lines.set(key, newLine(number, place, label));
        const { fields, picture, item } = lines.get(key);
        if (!item.parentNode) list.prepend(item);
        wanted.add(item);
        put(picture, thing.canvas);
        // This changes what a field shows only until somebody has typed in it.
        for (const field of fields) field.defaultValue = thing[field.name] ?? "";
      }
    }
    for (const item of [...list.children]) if (!wanted.has(item)) item.remove();
    element.hidden = wanted.size === 0;
  }

  return { element, show };
}
