// The first thing that a visitor sees: two games, to play or to watch.

import { attempt } from "/static/api.js";
import { button, html, put, whenChanged } from "/static/dom.js";
import { say } from "/static/texts.js";

const GAMES = { "ink-it": "Ink It!", "shape-it": "Shape it" }; // those that the virtual table has a box for
const PLAYERS = [2, 3, 4, 5, 6, 7];

export function welcome() {
  let players;
  const onchange = () => attempt("POST", "/table/players", { players: (players = +chooser.value) });
  const chooser = html("select", { onchange });
  const begin = (game, watch) => () => attempt("POST", "/table/game", { game, players, watch });
  const offer = (game, title) =>
    html(
      "section",
      { class: "card offer" },
      html("img", { src: `/table/static/${game}.svg`, alt: "" }),
      html("h3", {}, title),
      html("p", {}, say(`pitch.${game}`)),
      html(
        "div",
        { class: "row" },
        button(say("play", { title }), begin(game, false), {
          class: "primary",
          "data-takes-focus": true,
        }),
        button(say("watch"), begin(game, true), { "aria-description": title }),
      ),
    );
  const offers = Object.entries(GAMES).map(([game, title]) => offer(game, title));
  const element = html(
    "div",
    { class: "welcome" },
    html("h2", {}, say("welcome.title")),
    html("p", {}, say("welcome.how")),
    html("div", { class: "offers" }, offers),
    html("label", { class: "row" }, say("welcome.players"), chooser),
  );

  /** The console's menu can choose too, and offers Ink It's larger tables. */
  const showPlayers = whenChanged((chosen) => {
    const option = (n) => html("option", { value: n }, say("players", { n }));
    put(chooser, [...new Set([...PLAYERS, chosen])].map(option));
    chooser.value = players = chosen;
  });
  return { element, show: (state) => showPlayers(state.table.players) };
}
