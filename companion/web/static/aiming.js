// The live picture, with advice on light, focus and height.

import { attempt, pause, request } from "./api.js";
import { button, html, put, whenChanged } from "./dom.js";
import { say } from "./texts.js";

const FRAME_MS = 300;
const MARKS = { good: "✓", unknown: "?" };

/** A step takes the screen from the players, so during a game it asks first. */
export function openStep(step, { game }, taught = "") {
  const interrupts = Boolean(game && !game.result);
  if (interrupts && !confirm(say("step.interrupts"))) return undefined;
  return attempt("POST", "/api/step", { step, interrupts, game: taught });
}

export function aimingCard() {
  let state;
  const picture = html("img", { class: "live", alt: say("aim.picture") });
  const [note, action] = [html("p"), html("div", { class: "row" })];
  const advice = html("ul", { class: "advice", "aria-live": "polite" });
  const title = html("h2", {}, say("aim.title"));
  const element = html("section", { class: "card" }, title, picture, note, advice, action);
  const isAiming = () => state.view.name === "aim";
  const begin = () => openStep("aim", state);
  const finish = () => attempt("POST", "/api/press", { button: "ok", screen: state.screen });

  const showAdvice = whenChanged((verdicts) => {
    const line = ([topic, verdict]) =>
      html(
        "li",
        { "data-verdict": verdict },
        html("b", { "aria-hidden": true }, MARKS[verdict] ?? "!"),
        say(`aim.${topic}.${verdict}`),
      );
    put(advice, Object.entries(verdicts ?? {}).map(line));
  });
  const showAction = whenChanged((isOpen, isOffered) => {
    const [label, act] = isOpen ? [say("aim.done"), finish] : [say("aim.check"), begin];
    put(action, isOffered && button(label, act, { class: "primary" }));
  });

  /** One frame at a time, and only while somebody looks. */
  async function follow() {
    for (;;) {
      await pause(FRAME_MS);
      if (!state || document.hidden || element.closest("[hidden], [inert]")) continue;
      if (!picture.hidden) {
        picture.src = `/api/live.jpg?${Date.now()}`;
        await picture.decode().catch(() => {});
      }
      showAdvice(isAiming() ? await request("GET", "/api/advice").catch(() => null) : null);
    }
  }

  function show(next) {
    state = next;
    picture.hidden = Boolean(state.camera_trouble) || !state.may_show_table;
    const why = state.camera_trouble ? "no-camera" : state.may_show_table ? "how" : "in-play";
    note.textContent = say(`aim.${why}`);
    showAction(isAiming(), !state.camera_trouble && !state.is_locked);
  }

  follow();
  return { element, show };
}
