// The tab of earlier games.

import { albumPlace } from "./album.js";
import { attempt } from "./api.js";
import { button, html, put, whenChanged } from "./dom.js";
import { outcome } from "./recap.js";
import { language, say } from "./texts.js";

export function gamesTab() {
  const [list, opened] = [html("ul", { class: "games" }), albumPlace({ class: "album" })];
  const nothing = html("p", { hidden: true }, say("games.none"));
  const more = button(say("games.more"), () => load(games.length + 1), { hidden: true });
  const title = html("h2", {}, say("games.title"));
  const listing = html("section", { class: "card" }, title, nothing, list, more);
  const element = html("div", { class: "history" }, opened.element, listing);
  let [games, openedId, loads] = [[], null, 0];
  let inPlay, isLocked, state;

  /** From the newest game on, since another phone may have deleted any of them. */
  async function load(count) {
    const thisLoad = ++loads;
    let [loaded, page] = [[], null];
    do {
      page = await attempt("GET", `/api/games?offset=${loaded.length}`);
      if (!page || thisLoad !== loads) return;
      loaded = [...loaded, ...page.games];
    } while (page.has_more && loaded.length < count);
    games = loaded;
    put(list, games.map(line));
    more.hidden = !page.has_more;
    nothing.hidden = games.length > 0;
    if (!games.some((game) => game.id === openedId)) open(null);
  }

  const showOpened = () => opened.show(openedId && `/api/games/${openedId}`, state);

  function open(id) {
    openedId = id;
    showOpened();
    if (id) element.scrollIntoView();
  }

  function remove(game) {
    if (confirm(say("games.sure"))) attempt("DELETE", `/api/games/${game.id}`);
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
        html("b", {}, `${state.titles[game.game]} · ${result}`),
        html("small", {}, when),
      ),
      isPast && button(say("games.recap"), () => open(game.id)),
      isPast && !isLocked && button(say("games.delete"), () => remove(game), { class: "quiet" }),
    );
  }

  const refresh = whenChanged((isHidden) => (isHidden ? open(null) : load(games.length)));
  function show(next) {
    const { game, deletions, is_locked } = (state = next);
    [inPlay, isLocked] = [game && !game.result && game.id, is_locked];
    refresh(element.hidden, inPlay, deletions, isLocked, game?.id);
    showOpened();
  }

  return { element, show };
}
