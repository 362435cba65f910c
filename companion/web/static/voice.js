// Says what Umpi has to say, through the browser's own voice. The words are on the screen anyway.

import { button, set, toast } from "./dom.js";
import { language, say } from "./texts.js";

const NO_VOICE = ["synthesis-unavailable", "synthesis-failed", "language-unavailable"];

export function voice() {
  const synthesis = window.speechSynthesis;
  const element = button("", () => turn(!isOn));
  let [isOn, speech] = [false, null];

  function turn(on) {
    isOn = on && Boolean(synthesis);
    element.textContent = say(isOn ? "voice.off" : "voice.on");
    set(element, { class: isOn ? null : "primary" });
    synthesis?.cancel();
    if (on && !synthesis) giveUp();
    // A browser lets a page speak only if its first words come straight from a tap.
    else if (on) speak(takeSpeech() ?? "");
  }

  function giveUp() {
    if (!element.hidden) toast(say("voice.none"));
    [isOn, element.hidden] = [false, true];
  }

  /** What was last said outlives a reload, which is how the page changes its language. */
  function takeSpeech() {
    const key = `said ${speech?.run}`;
    if (!speech || speech.number <= Number(sessionStorage[key] ?? 0)) return null;
    sessionStorage[key] = speech.number;
    return speech.text;
  }

  function speak(text) {
    const utterance = new SpeechSynthesisUtterance(text);
    const voices = synthesis.getVoices(); // some browsers list none until they have spoken
    const own = voices.filter(({ lang }) => lang.startsWith(language()));
    if (voices.length > 0 && own.length === 0) return giveUp();
    utterance.voice = own.find(({ localService }) => localService) ?? null; // it needs no internet
    utterance.lang = utterance.voice?.lang ?? language();
    utterance.onerror = ({ error }) => NO_VOICE.includes(error) && giveUp();
    synthesis.speak(utterance);
  }

  function show(state) {
    speech = state.speech;
    const text = isOn && takeSpeech();
    if (!text) return;
    synthesis.cancel(); // the game has moved on, so the rest of the last sentence is out of date
    speak(text);
  }

  turn(false);
  return { element, show };
}
