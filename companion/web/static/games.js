// The tab of earlier games.

import { attempt } from "./api.js";
import { button, html, put, whenChanged } from "./dom.js";
import { outcome, recapPlace } from "./recap.js";
import { language, say } from "./texts.js";

export function gamesTab() {
  const [list, opened] = [html("ul", { class: "games" }), recapPlace()];
  const nothing = html("p", { hidden: true }, say("games.none"));
  const more = button(say("games.more"), () => load(games.length), { hidden: true });
  const title = html("h2", {}, say("games.title"));
  const listing = html("section", { class: "card" }, title, nothing, list, more);
  const element = html("div", { class: "history" }, opened.element, listing);
  let games = [];
  let inPlay;

  async function load(offset) {
    const page = await attempt("GET", `/api/games?offset=${offset}`);
    if (!page) return;
    games = [...games.slice(0, offset), ...page.games];
    put(list, games.map(line));
    more.hidden = !page.has_more;
    nothing.hidden = games.length > 0;
  }

  function open(game) {
    opened.show(game.id);
    scrollTo(0, 0);
  }

  async function remove(game) {
    if (!confirm(say("games.sure"))) return;
    if (await attempt("DELETE", `/api/games/${game.id}`)) opened.show(null);
    await load(0);
  }

  function line(game) {
    const format = { dateStyle: "medium", timeStyle: "short" };
    const when = new Date(game.started).toLocaleString(language(), format);
    const isPast = game.id !== inPlay;
    const result = isPast
      ? outcome(game.game, game.won === null ? null : game)
      : say("games.in-play");
    return html(
      "li",
      {},
      html(
        "p",
        {},
        html("b", {}, `${say(`game.${game.game}`)} · ${result}`),
        html("small", {}, when),
      ),
      isPast && button(say("games.recap"), () => open(game)),
      isPast && button(say("games.delete"), () => remove(game), { class: "quiet" }),
    );
  }

  const refresh = whenChanged((isHidden) => (isHidden ? opened.show(null) : load(0)));
  function show({ game }) {
    inPlay = game && !game.result && game.id;
    refresh(element.hidden, inPlay);
  }

  return { element, show };
}
