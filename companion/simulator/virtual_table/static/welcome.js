// The first thing that a visitor sees: two games, to play or to watch.

import { attempt } from "/static/api.js";
import { button, html } from "/static/dom.js";
import { say } from "/static/texts.js";

const GAMES = ["ink-it", "shape-it"]; // those that the virtual table has a box for
const PLAYERS = [2, 3, 4, 5, 6, 7];
const USUAL_PLAYERS = 4;

export function welcome() {
  const options = PLAYERS.map((n) =>
    html("option", { value: n, selected: n === USUAL_PLAYERS }, say("players", { n })),
  );
  const players = html("select", {}, options);
  const begin = (game, watch) => () =>
    attempt("POST", "/table/game", { game, players: +players.value, watch });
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
        button(say("play", { title }), begin(game, false), { class: "primary" }),
        button(say("watch"), begin(game, true), { "aria-description": title }),
      ),
    );
  const offers = GAMES.map((game) => offer(game, say(`game.${game}`)));
  return html(
    "div",
    { class: "welcome" },
    html("h2", {}, say("welcome.title")),
    html("p", {}, say("welcome.how")),
    html("div", { class: "offers" }, offers),
    html("label", { class: "row" }, say("welcome.players"), players),
  );
}
