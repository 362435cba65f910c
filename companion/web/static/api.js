// Talking to Umpi: requests one way, and the state pushed the other.

import { toast } from "./dom.js";
import { hasText, say } from "./texts.js";

const SILENCE_MS = 25000; // Umpi repeats the state every ten seconds
const FIRST_WORD_MS = 2000; // some proxies hold a WebSocket open and pass nothing on
const POLL_MS = 700;
const POLLS_A_RETRY = 30; // of the WebSocket
const POLL_TIMEOUT_MS = 5000;
const REQUEST_TIMEOUT_MS = 50000;

export class Refusal extends Error {
  constructor({ error, advice, ...details }) {
    const key = `refused.${details.cause ?? error}`;
    super(hasText(key) ? say(key, details) : advice);
    this.reason = error;
  }
}

/** Never repeats a request: a press that may have arrived must not be sent again. */
export async function request(method, path, body, timeoutMs = REQUEST_TIMEOUT_MS) {
  let response, answer;
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), timeoutMs);
  try {
    response = await fetch(path, {
      method,
      body: body instanceof Blob ? body : JSON.stringify(body),
      signal: patience.signal,
    });
    answer = await response.json();
  } catch {
    throw new Refusal({ error: "offline" });
  } finally {
    clearTimeout(timer);
  }
  if (!response.ok) throw new Refusal(answer);
  return answer;
}

/** Tells the player of a refusal, and then gives undefined. */
export function attempt(method, path, body) {
  return request(method, path, body).catch((refusal) => toast(refusal.message));
}

export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

/** For ever: by WebSocket while there is one, and by asking again and again while there is not. */
export async function followState(base, onState, onLost) {
  for (;;) {
    const hasHeard = await listen(base, onState).catch(() => false);
    for (let polls = hasHeard ? 1 : POLLS_A_RETRY; polls > 0; polls--) {
      if (!(await poll(base, onState))) {
        onLost();
        polls = 0;
      }
      await pause(POLL_MS);
    }
  }
}

/** Whether Umpi answered. It reloads the page once its pairing or its link has ended. */
async function poll(base, onState) {
  const asked = request("GET", `${base}/state`, undefined, POLL_TIMEOUT_MS);
  const state = await asked.catch((refusal) => {
    if (["unpaired", "screen-link"].includes(refusal.reason)) location.reload();
  });
  if (state) onState(state);
  return Boolean(state);
}

/** Settles when the line closes or falls silent, as when a phone has slept: did it ever speak? */
function listen(base, onState) {
  return new Promise((lost) => {
    const socket = new WebSocket(`ws://${location.host}${base}/events`);
    let [hasHeard, dueAt] = [false, Date.now() + FIRST_WORD_MS];
    const watch = setInterval(() => Date.now() > dueAt && hangUp(), POLL_MS);
    function hangUp() {
      clearInterval(watch);
      socket.onmessage = socket.onclose = null;
      socket.close();
      lost(hasHeard);
    }
    socket.onclose = hangUp;
    socket.onmessage = ({ data }) => {
      [hasHeard, dueAt] = [true, Date.now() + SILENCE_MS];
      onState(JSON.parse(data));
    };
  });
}
