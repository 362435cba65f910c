// All that the end screen's link opens: one game's recap, for a phone that is not paired.

import { albumPlace } from "./album.js";
import { request } from "./api.js";
import { html, put } from "./dom.js";
import { browserLanguage, loadTexts } from "./texts.js";

async function start() {
  document.documentElement.lang = browserLanguage();
  await loadTexts("/static");
  const [main, story] = [document.querySelector("main"), `${location.pathname}/recap`];
  try {
    await request("GET", story);
  } catch (refusal) {
    return put(main, html("p", { class: "card history" }, refusal.message));
  }
  const album = albumPlace({ class: "history" });
  put(main, album.element);
  album.show(story);
}

start();
