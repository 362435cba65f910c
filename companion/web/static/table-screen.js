// Starts the table screen: the game for the whole table to see and hear. It presses nothing.

import { albumPlace } from "./album.js";
import { followState, pause, request } from "./api.js";
import { button, html, put, set } from "./dom.js";
import { show } from "./show.js";
import { browserLanguage, language, loadTexts, say } from "./texts.js";
import { voice } from "./voice.js";

const LINK = location.pathname;
const RETRY_MS = 2000;
const main = document.querySelector("main");

/** A refusal's `reason` in place of the state, if this link will not work by trying again. */
async function firstState() {
  for (;;) {
    try {
      return await request("GET", `${LINK}/state`);
    } catch ({ reason }) {
      if (["screen-link", "many-guesses"].includes(reason)) return { reason };
      await pause(RETRY_MS);
    }
  }
}

/** Browsers allow it only on a secure address, and take it back from a page that is hidden. */
function keepAwake() {
  const ask = () => document.hidden || navigator.wakeLock?.request("screen").catch(() => {});
  document.addEventListener("visibilitychange", ask);
  ask();
}

function fullScreenButton() {
  const toggle = () =>
    document.fullscreenElement
      ? document.exitFullscreen()
      : document.documentElement.requestFullscreen();
  return document.fullscreenEnabled && button(say("table.full-screen"), toggle);
}

function start(first) {
  let state = first;
  const [stage, speaker, album] = [show(LINK), voice(), albumPlace({ class: "history" })];
  const offline = html("p", { id: "offline", role: "status" });
  const albumButton = button(say("album.title"), () => toggleAlbum(album.element.hidden));
  const tools = html("nav", {}, speaker.element, albumButton, fullScreenButton());

  function toggleAlbum(isOpen) {
    album.element.hidden = !isOpen;
    set(albumButton, { "aria-expanded": isOpen });
    update(state);
  }

  function update(next) {
    state = next;
    if (state.language !== language()) return location.reload();
    const hasAlbum = state.album.rounds_revealed > 0;
    albumButton.hidden = !hasAlbum;
    if (!hasAlbum) album.element.hidden = true;
    stage.element.hidden = !album.element.hidden;
    put(offline);
    stage.show(state);
    speaker.show(state);
    album.show(!album.element.hidden && `${LINK}/album`, state);
  }

  put(main, offline, stage.element, album.element, tools);
  toggleAlbum(false);
  keepAwake();
  followState(LINK, update, () => put(offline, say("reconnecting")));
}

async function load() {
  const state = await firstState();
  document.documentElement.lang = state.language ?? browserLanguage();
  await loadTexts("/static");
  if (!state.reason) return start(state);
  const words = html("p", { class: "headline" }, say(`refused.${state.reason}`));
  const icon = html("img", { src: "/static/icon.svg", alt: "" });
  put(main, html("section", { class: "ended" }, icon, words, html("p", {}, say("table.how"))));
}

load();
