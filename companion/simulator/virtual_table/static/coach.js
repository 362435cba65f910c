// Says what to do next, and lets a lone player be Ink It's captain.

import { html, put, whenChanged } from "/static/dom.js";
import { hasText, say } from "/static/texts.js";

const GREETING = ["which-game", "how-many", "played-before", "how-hard", "same-names"];

export function coach(edit) {
  const element = html("section", { class: "card coach" });
  const choosers = new Map(); // by seat

  const draw = whenChanged((moment, limit, sheets, cards) => {
    const tip = hasText(`coach.${moment}.tip`) && say(`coach.${moment}.tip`);
    choosers.clear();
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

  /** A void sheet is out of the game. */
  const listOf = (sheets, line) =>
    html(
      "ul",
      { class: "pairs" },
      sheets.map((sheet, place) => !sheet.is_void && numbered(place, line(sheet, place))),
    );

  /** The player knows the words that they stamped themselves. */
  function pairs(sheets, cards) {
    const known = sheets.filter((sheet) => sheet.is_mine).map((sheet) => sheet.word);
    const open = cards.filter((card) => !known.includes(card));
    return listOf(sheets, ({ word, is_mine }, place) => {
      if (is_mine) return say(`word.${word}`);
      const chooser = html(
        "select",
        {
          "aria-label": say("sheet", { number: place + 1 }),
          "data-takes-focus": true,
          onchange: () => {
            edit({ do: "pair", seat: place, word: chooser.value || null });
            markTakenWords();
          },
        },
        html("option", { value: "" }, "…"),
        open.map((value) => html("option", { value }, say(`word.${value}`))),
      );
      choosers.set(place, chooser);
      return chooser;
    });
  }

  /** Arrow keys choose every word that they pass, so they must skip those of other sheets. */
  function markTakenWords() {
    const seatOf = new Map([...choosers].map(([seat, chooser]) => [chooser.value, seat]));
    for (const [seat, chooser] of choosers) {
      for (const option of [...chooser.options].filter(({ value }) => value)) {
        const [word, by] = [say(`word.${option.value}`), seatOf.get(option.value) ?? seat];
        const text = by === seat ? word : say("word-taken", { word, number: by + 1 });
        option.disabled = by !== seat;
        if (option.text !== text) option.text = text;
      }
    }
  }

  function reveal(sheets) {
    const isWrong = (sheet) => !sheet.is_void && !sheet.is_mine && sheet.guess !== sheet.word;
    const line = (sheet) => {
      const verdict = !isWrong(sheet) ? "right" : sheet.guess ? "wrong" : "unpaired";
      const guess = sheet.guess && say(`word.${sheet.guess}`);
      return say(`reveal.${verdict}`, { word: say(`word.${sheet.word}`), guess });
    };
    const n = sheets.filter(isWrong).length;
    const total = n ? say("reveal.errors", { n }) : say("reveal.none");
    return [listOf(sheets, line), html("p", { class: "total" }, total)];
  }

  function momentOf({ view, game, table }) {
    if (view.is_call) return `call.${game.name}`;
    if (GREETING.includes(view.name)) return "greeting";
    if (table.is_watching) return "watching";
    if (view.name === "drawing" && table.sheets.some((sheet) => sheet.is_void)) return "void";
    return view.name === "guess" && table.is_sudden_death ? "streak" : view.name;
  }

  function show(state) {
    const [{ view, table }, moment] = [state, momentOf(state)];
    if (["checking", "countdown"].includes(moment) && element.firstChild) return;
    element.hidden = !hasText(`coach.${moment}`) || (table.is_watching && view.is_call);
    element.dataset.moment = moment;
    // Guesses are left out while they are made, so that a list keeps its focus.
    const sheets = table.sheets.map(({ word, is_mine, is_void, guess }) => ({
      word,
      is_mine,
      is_void,
      guess: moment === "reveal" && guess,
    }));
    if (!element.hidden) draw(moment, +view.numeral, sheets, table.cards);
    if (edit.pending) return;
    for (const [place, chooser] of choosers) chooser.value = table.sheets[place]?.guess ?? "";
    markTakenWords();
  }

  return { element, show };
}
