// The first thing that a visitor sees: two games, to play or to watch.

import { attempt } from "/static/api.js";
import { button, html, put, whenChanged } from "/static/dom.js";
import { say } from "/static/texts.js";

const GAMES = { "ink-it": "Ink It!", "shape-it": "Shape it" }; // those that the virtual table has a box for
const PLAYERS = [2, 3, 4, 5, 6, 7];

export const screenLink = () =>
  html("a", { class: "button quiet", href: "/screen", target: "_blank" }, say("table.open"));

export function welcome() {
  let players;
  const onchange = () => attempt("POST", "/table/players", { players: (players = +chooser.value) });
  const chooser = html("select", { onchange });
  const begin = (game, how) => attempt("POST", "/table/game", { game, players, ...how });
  const main = { class: "primary", "data-takes-focus": true };

  function choices(game, title) {
    const row = html("div", { class: "row" });
    const choose = (how) => () => begin(game, how).then(offerPlay);
    function offerPlay() {
      const watch = button(say("watch"), choose({ watch: true }), { "aria-description": title });
      put(row, button(say("play", { title }), offerLessons, main), watch);
    }
    function offerLessons() {
      const start = button(say("lessons.no"), choose({}), main);
      put(row, start, button(say("lessons.yes"), choose({ teach: true })));
      start.focus();
    }
    offerPlay();
    return row;
  }

  const offer = (game, title) =>
    html(
      "section",
      { class: "card offer" },
      html("img", { src: `/table/static/${game}.svg`, alt: "" }),
      html("h3", {}, title),
      html("p", {}, say(`pitch.${game}`)),
      choices(game, title),
    );
  const offers = Object.entries(GAMES).map(([game, title]) => offer(game, title));
  const element = html(
    "div",
    { class: "welcome" },
    html("h2", {}, say("welcome.title")),
    html("p", {}, say("welcome.how")),
    html("div", { class: "offers" }, offers),
    html("label", { class: "row" }, say("welcome.players"), chooser),
    html("div", { class: "row" }, screenLink()),
  );

  /** The console's menu can choose too, and offers Ink It's larger tables. */
  const showPlayers = whenChanged((chosen) => {
    const option = (n) => html("option", { value: n }, say("players", { n }));
    put(chooser, [...new Set([...PLAYERS, chosen])].map(option));
    chooser.value = players = chosen;
  });
  return { element, show: (state) => showPlayers(state.table.players) };
}
