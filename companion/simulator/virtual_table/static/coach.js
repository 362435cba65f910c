// Says what to do next, and lets a lone player be Ink It's captain.

import { html, put, whenChanged } from "/static/dom.js";
import { hasText, say } from "/static/texts.js";

export function coach() {
  const element = html("section", { class: "card coach" });
  let guesses = {}; // by sheet

  const forgetGuesses = whenChanged(() => (guesses = {}));
  const draw = whenChanged((moment, limit, sheets, cards) => {
    const tip = hasText(`coach.${moment}.tip`) && say(`coach.${moment}.tip`);
    put(
      element,
      html("h2", {}, say(`coach.${moment}.title`, { n: limit })),
      html("p", {}, say(`coach.${moment}`)),
      moment === "pairing" && pairs(sheets, cards),
      moment === "reveal" && reveal(sheets),
      tip && html("p", { class: "tip" }, tip),
    );
  });

  const numbered = (place, ...content) => html("li", {}, html("b", {}, String(place + 1)), content);

  /** The player knows the words that they stamped themselves. */
  function pairs(sheets, cards) {
    const known = sheets.filter((sheet) => sheet.isMine).map((sheet) => sheet.word);
    const open = cards.filter((card) => !known.includes(card));
    const line = ({ word, isMine }, place) => {
      if (isMine) return numbered(place, say(`word.${word}`));
      const options = open.map((value) =>
        html("option", { value, selected: value === guesses[place] }, say(`word.${value}`)),
      );
      const onchange = (event) => (guesses[place] = event.target.value);
      const label = { "aria-label": say("sheet", { number: place + 1 }), onchange };
      return numbered(place, html("select", label, html("option", { value: "" }, "…"), options));
    };
    return html("ul", { class: "pairs" }, sheets.map(line));
  }

  function reveal(sheets) {
    const isWrong = ({ word }, place) => Boolean(guesses[place]) && guesses[place] !== word;
    const line = (sheet, place) => {
      const verdict = isWrong(sheet, place) ? "wrong" : guesses[place] ? "right" : "unpaired";
      const guess = guesses[place] && say(`word.${guesses[place]}`);
      return numbered(place, say(`reveal.${verdict}`, { word: say(`word.${sheet.word}`), guess }));
    };
    const n = sheets.filter(isWrong).length;
    const total = html(
      "p",
      { class: "total" },
      n ? say("reveal.errors", { n }) : say("reveal.none"),
    );
    return [html("ul", { class: "pairs" }, sheets.map(line)), total];
  }

  function show({ view, game, table }) {
    const name = view.is_call ? `call.${game.name}` : view.name;
    const moment = table.is_watching && !view.is_call ? "watching" : name;
    forgetGuesses(game?.id, game?.round);
    if (["checking", "countdown"].includes(moment) && element.firstChild) return;
    element.hidden = !hasText(`coach.${moment}`) || (table.is_watching && view.is_call);
    element.dataset.moment = moment;
    const sheets = table.sheets.map(({ word, impressions, by_others }) => ({
      word,
      isMine: impressions > 0 && !by_others,
    }));
    if (!element.hidden) draw(moment, +view.numeral, sheets, table.cards);
  }

  return { element, show };
}
