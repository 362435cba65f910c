// Starts the page. Each part is `{ element, show(state) }`, and is shown every new state.

import { attempt, followState, pause, request } from "./api.js";
import { button, focusKeeper, html, isUsable, put, set } from "./dom.js";
import { gamesTab } from "./games.js";
import { pairingForm } from "./pairing.js";
import { playTab } from "./play.js";
import { setUpTab } from "./set-up.js";
import { browserLanguage, language, loadTexts, say } from "./texts.js";

const main = document.querySelector("main");
const offline = document.getElementById("offline");

/** Null for a phone that is not paired. */
async function firstState() {
  for (;;) {
    try {
      return await request("GET", "/api/state");
    } catch (refusal) {
      if (refusal.reason === "unpaired") return null;
      await pause(500);
    }
  }
}

const speak = (tongue) => attempt("PATCH", "/api/settings", { language: tongue });

/** The virtual table has had no first start, so it takes the browser's language, once. */
async function tableLanguage(state) {
  if (!state.table || state.game || sessionStorage.hasLanguage) return state.settings.language;
  sessionStorage.hasLanguage = true;
  await speak(browserLanguage());
  return browserLanguage();
}

async function start(state) {
  const table = state.table && (await (await import("/table/static/demo.js")).virtualTable());
  const tabs = { play: playTab(state, table), "set-up": setUpTab(state), games: gamesTab() };
  const links = Object.keys(tabs).map((name) =>
    html("a", { href: `#${name}` }, say(`tab.${name}`)),
  );
  const [other, otherName] = language() === "fr" ? ["en", "English"] : ["fr", "Français"];
  const switcher = { class: "language", lang: other, "aria-label": otherName };
  put(
    document.querySelector("nav"),
    links,
    button(other, () => speak(other), switcher),
  );
  put(
    main,
    Object.values(tabs).map((tab) => tab.element),
  );
  document.body.className = table ? "virtual" : "";

  const keepFocus = focusKeeper(() =>
    ["[data-takes-focus]", "[data-button=ok]", "nav [aria-current]"]
      .flatMap((selector) => [...document.querySelectorAll(selector)])
      .find(isUsable),
  );

  function show() {
    const current = links.find((link) => link.hash === location.hash) ?? links[0];
    Object.values(tabs).forEach((tab, place) => {
      tab.element.hidden = links[place] !== current;
      set(links[place], { "aria-current": tab.element.hidden ? null : "page" });
      tab.show(state);
    });
    keepFocus();
  }

  addEventListener("hashchange", show);
  show();
  followState(
    "/api",
    (next) => {
      state = next;
      if (state.settings.language !== language()) return location.reload();
      put(offline);
      main.inert = false;
      show();
    },
    () => {
      offline.textContent = say("reconnecting");
      main.inert = true;
    },
  );
}

async function load() {
  const state = await firstState();
  const scannedCode = location.pathname.slice(1);
  history.replaceState(null, "", `/${location.hash}`);
  document.documentElement.lang = state ? await tableLanguage(state) : browserLanguage();
  await loadTexts("/static");
  if (state) await start(state);
  else put(main, pairingForm(scannedCode));
}

load();
