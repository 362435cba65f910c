// The tab for aiming, teaching the stamps, settings and names.

import { aimingCard, openStep } from "./aiming.js";
import { attempt } from "./api.js";
import { button, html, toast, whenChanged } from "./dom.js";
import { photoButton } from "./photo.js";
import { say } from "./texts.js";

const CHOICES = {
  refereeing: ["everything", "counts", "score"],
  letters: ["normal", "strict", "off"],
  mains_hz: [50, 60],
};
const SWITCHES = ["sound", "extra_life", "foul_costs_life", "keep_frames"];
const MOST_NAMES = 16;
const LONGEST_NAME = 12;

export function setUpTab(first) {
  const [aiming, settings, names] = [aimingCard(), settingsCard(), namesCard()];
  const teaching = !first.table && teachingCard(); // the virtual stamps are known already
  const [locked, report] = [lockedCard(), reportCard()];
  const parts = [locked, aiming, teaching, settings, names, report].filter(Boolean);

  function show(state) {
    for (const part of parts) part.show?.(state);
    for (const part of [teaching, settings, report]) if (part) part.element.hidden = state.is_locked;
    locked.element.hidden = !state.is_locked;
  }

  const elements = parts.map((part) => part.element);
  return { element: html("div", { class: "cards" }, elements), show };
}

const card = (title, ...children) =>
  html("section", { class: "card" }, html("h2", {}, title), children);

async function save(values) {
  const isSaved = await attempt("PATCH", "/api/settings", values);
  if (isSaved) toast(say("settings.saved"));
  return isSaved;
}

const lockedCard = () => ({ element: card(say("locked.title"), html("p", {}, say("locked.how"))) });

function teachingCard() {
  let state;
  const status = html("p", { class: "status" });
  const byCamera = button(say("teach.camera"), async () => {
    if (await openStep("teach", state)) location.hash = "play";
  });
  const byPhoto = photoButton(say("teach.photo"), "/api/kit", () => toast(say("teach.learnt")));
  const buttons = html("div", { class: "row" }, byCamera, byPhoto);

  function show(next) {
    state = next;
    byCamera.hidden = Boolean(state.camera_trouble);
    status.textContent = state.has_kit ? say("teach.is-taught") : say("teach.is-untaught");
  }

  const how = html("p", {}, say("teach.how"));
  return { element: card(say("teach.title"), status, how, buttons), show };
}

function settingsCard() {
  let settings;
  const fields = {};
  const change = (key, value) => save({ [key]: value }).then((isSaved) => isSaved || fill());
  for (const key of SWITCHES) {
    const onchange = () => change(key, fields[key].checked);
    fields[key] = html("input", { type: "checkbox", role: "switch", onchange });
  }
  for (const [key, values] of Object.entries(CHOICES)) {
    const onchange = () => change(key, values[fields[key].selectedIndex]);
    const options = values.map((value) => html("option", { value }, say(`${key}.${value}`)));
    fields[key] = html("select", { onchange }, options);
  }

  function fill() {
    for (const key of SWITCHES) fields[key].checked = settings[key];
    for (const key in CHOICES) fields[key].value = settings[key];
  }

  const draw = whenChanged((next) => {
    settings = next;
    fill();
  });
  const lines = Object.entries(fields).map(([key, field]) =>
    html("label", { class: "setting" }, say(`settings.${key}`), field),
  );
  return { element: card(say("settings.title"), lines), show: (state) => draw(state.settings) };
}

function namesCard() {
  const list = html("textarea", { rows: 5, autocapitalize: "words", spellcheck: "false" });

  // What is typed outlives a reload, which is how the page changes its language.
  list.addEventListener("input", () => (sessionStorage.unsavedNames = list.value));

  async function saveNames() {
    const names = list.value
      .normalize()
      .split("\n")
      .map((name) => name.trim())
      .filter(Boolean);
    const tooLong = names.find((name) => [...name].length > LONGEST_NAME);
    if (tooLong) toast(say("names.too-long", { name: tooLong, most: LONGEST_NAME }));
    else if (names.length > MOST_NAMES) toast(say("names.too-many", { most: MOST_NAMES }));
    else if (await save({ player_names: names })) delete sessionStorage.unsavedNames;
  }

  const draw = whenChanged((names) => (list.value = sessionStorage.unsavedNames ?? names.join("\n")));
  const label = html("label", {}, say("names.how"), list);
  return {
    element: card(say("names.title"), label, button(say("names.save"), saveNames)),
    show: (state) => draw(state.settings.player_names),
  };
}

function reportCard() {
  const link = html(
    "a",
    { class: "button", href: "/api/report.zip", download: true },
    say("report.get"),
  );
  return { element: card(say("report.title"), html("p", {}, say("report.holds")), link) };
}
