// The four buttons and, where the computer stands in for the console, its OLED and buzzer.

import { attempt } from "./api.js";
import { button, html, put, whenChanged } from "./dom.js";
import { say } from "./texts.js";

const KEYS = { ok: "o", no: "n", undo: "u", menu: "m" };
const [WIDTH, HEIGHT] = [128, 64];
const LIT = [214, 240, 255, 255];
const TYPED_IN = "select, textarea, input:not([type])";
const LOUDNESS = 0.03;

/** `intercept(name)` is true of a press that it has dealt with, and that Umpi is not to get. */
export function controls(first, intercept) {
  let state = first;
  function press(name) {
    const screen = state.screen;
    if (!intercept?.(name)) attempt("POST", "/api/press", { button: name, screen, by_hand: true });
  }
  const hints = {};
  const buttons = Object.entries(KEYS).map(([name, key]) => {
    hints[name] = html("small");
    const label = [html("b", {}, html("u", {}, name[0]), name.slice(1)), hints[name]];
    return button(label, () => press(name), { "data-button": name, "aria-keyshortcuts": key });
  });
  const oled =
    first.console && html("canvas", { width: WIDTH, height: HEIGHT, "aria-hidden": true });
  const element = html(
    "section",
    { class: oled ? "console has-oled" : "console", "aria-label": say("console") },
    oled,
    html("div", { class: "buttons" }, buttons),
  );

  addEventListener("keydown", (event) => {
    const name = Object.keys(KEYS).find((name) => KEYS[name] === event.key.toLowerCase());
    const isOther = event.repeat || event.ctrlKey || event.metaKey || event.altKey;
    const isAway = element.closest("[hidden], [inert]") || event.target.matches(TYPED_IN);
    if (name && !isOther && !isAway) press(name);
  });

  const showOled = whenChanged((bits) => paint(oled, bits));
  function show(next) {
    if (oled) showOled(next.console.oled);
    if (oled && next.console.tunes > state.console.tunes) sound(next.console.last_tune);
    state = next;
    for (const [name, hint] of Object.entries(hints)) put(hint, state.view.hints[name]);
  }

  return { element, show };
}

function paint(canvas, base64) {
  const bytes = atob(base64);
  const image = new ImageData(WIDTH, HEIGHT);
  for (let pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
    if (bytes.charCodeAt(pixel >> 3) & (128 >> (pixel & 7))) image.data.set(LIT, 4 * pixel);
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
}

let audio;

function sound(notes) {
  audio ??= new AudioContext();
  const [piezo, volume] = [new OscillatorNode(audio, { type: "square" }), new GainNode(audio)];
  let time = audio.currentTime;
  for (const [hertz, seconds] of notes) {
    piezo.frequency.setValueAtTime(hertz, time);
    volume.gain.setValueAtTime(hertz ? LOUDNESS : 0, time);
    time += seconds;
  }
  piezo.connect(volume).connect(audio.destination);
  piezo.start();
  piezo.stop(time);
}
