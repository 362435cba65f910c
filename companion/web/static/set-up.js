// The tab for aiming, teaching a kit, settings and names.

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
const SWITCHES = ["sound", "keep_frames"];
const MOST_NAMES = 16;
const LONGEST_NAME = 12;

export function setUpTab(first) {
  const [aiming, settings, names] = [aimingCard(), settingsCard(first.house_rules), namesCard()];
  const teaching = first.table ? [] : first.kits.map(teachingCard); // the virtual kit is known
  const [locked, report] = [lockedCard(), reportCard()];
  const parts = [locked, aiming, ...teaching, settings, names, screenCard(), report];

  function show(state) {
    for (const part of parts) part.show?.(state);
    for (const part of [aiming, ...teaching, settings, report]) part.element.hidden = state.is_locked;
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

function teachingCard({ game, title, how }, place) {
  let state;
  const status = html("p", { class: "status" });
  const byCamera = button(say("teach.camera"), async () => {
    if (await openStep("teach", state, game)) location.hash = "play";
  });
  const path = `/api/kit?game=${game}`;
  const byPhoto = photoButton(say("teach.photo"), path, () => toast(say("teach.learnt")));
  const buttons = html("div", { class: "row" }, byCamera, byPhoto);

  function show(next) {
    state = next;
    byCamera.hidden = Boolean(state.camera_trouble);
    status.textContent = say(state.kits[place].is_taught ? "teach.is-taught" : "teach.is-untaught");
  }

  return { element: card(title, status, html("p", {}, `${how}.`), buttons), show };
}

function settingsCard(houseRules) {
  let settings;
  const rules = Object.fromEntries(houseRules.map((rule) => [rule.key, rule]));
  const switches = [...SWITCHES, ...Object.keys(rules)];
  const label = (key) => (rules[key] ? say("settings.house-rule", rules[key]) : say(`settings.${key}`));
  const fields = {};
  const change = (key, value) => save({ [key]: value }).then((isSaved) => isSaved || fill());
  for (const key of switches) {
    const onchange = () => change(key, fields[key].checked);
    fields[key] = html("input", { type: "checkbox", role: "switch", onchange });
  }
  for (const [key, values] of Object.entries(CHOICES)) {
    const onchange = () => change(key, values[fields[key].selectedIndex]);
    const options = values.map((value) => html("option", { value }, say(`${key}.${value}`)));
    fields[key] = html("select", { onchange }, options);
  }

  function fill() {
    for (const key of switches) fields[key].checked = settings[key];
    for (const key in CHOICES) fields[key].value = settings[key];
  }

  const draw = whenChanged((next) => {
    settings = next;
    fill();
  });
  const lines = Object.entries(fields).map(([key, field]) =>
    html("label", { class: "setting" }, label(key), field),
  );
  return { element: card(say("settings.title"), lines), show: (state) => draw(state.settings) };
}

function namesCard() {
  const list = html("textarea", { rows: 5, autocapitalize: "words", spellcheck: "false" });

  // What is typed outlives a reload, which is how the page changes its language.
  list.addEventListener("input", () => (sessionStorage.unsavedNames = list.value));

  async function saveNames() {
    const typed = list.value;
    const names = typed
      .normalize()
      .split("\n")
      .map((name) => name.trim())
      .filter(Boolean);
    const tooLong = names.find((name) => [...name].length > LONGEST_NAME);
    if (tooLong) toast(say("names.too-long", { name: tooLong, most: LONGEST_NAME }));
    else if (names.length > MOST_NAMES) toast(say("names.too-many", { most: MOST_NAMES }));
    else if ((await save({ player_names: names })) && list.value === typed) {
      delete sessionStorage.unsavedNames;
    }
  }

  let drawn = "";
  const draw = whenChanged((names) => {
    const [saved, isUntouched] = [names.join("\n"), list.value === drawn];
    if (isUntouched) list.value = sessionStorage.unsavedNames ?? saved;
    drawn = saved;
  });
  const label = html("label", {}, say("names.how"), list);
  return {
    element: card(say("names.title"), label, button(say("names.save"), saveNames)),
    show: (state) => draw(state.settings.player_names),
  };
}

function screenCard() {
  const link = html("a", { class: "button", href: "/screen", target: "_blank" }, say("table.open"));
  return { element: card(say("table.title"), html("p", {}, say("table.what")), link) };
}

function reportCard() {
  const link = html(
    "a",
    { class: "button", href: "/api/report.zip", download: true },
    say("report.get"),
  );
  const words = ["report.holds", "report.warning"].map((key) => html("p", {}, say(key)));
  return { element: card(say("report.title"), ...words, link) };
}
