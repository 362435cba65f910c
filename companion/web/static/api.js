// Talking to Umpi: requests one way, and the state pushed the other.

import { toast } from "./dom.js";
import { hasText, say } from "./texts.js";

const SILENCE_MS = 25000; // Umpi repeats the state every ten seconds
const RETRY_MS = 1000;
const REQUEST_TIMEOUT_MS = 50000;

export class Refusal extends Error {
  constructor({ error, advice }) {
    super(hasText(`refused.${error}`) ? say(`refused.${error}`) : advice);
    this.reason = error;
  }
}

/** Never repeats a request: a press that may have arrived must not be sent again. */
export async function request(method, path, body) {
  let response, answer;
  try {
    response = await fetch(path, {
      method,
      body: body instanceof Blob ? body : JSON.stringify(body),
      signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
    });
    answer = await response.json();
  } catch {
    throw new Refusal({ error: "offline" });
  }
  if (!response.ok) throw new Refusal(answer);
  return answer;
}

/** Tells the player of a refusal, and then gives undefined. */
export function attempt(method, path, body) {
  return request(method, path, body).catch((refusal) => toast(refusal.message));
}

export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

/** For ever. It reloads the page once this phone is no longer paired. */
export async function followState(onState, onLost) {
  for (;;) {
    await listen(onState);
    onLost();
    // A WebSocket is never told why it was refused, but a plain request is.
    await request("GET", "/api/events").catch((refusal) => {
      if (refusal.reason === "unpaired") location.reload();
      if (refusal.reason === "crowded") toast(refusal.message);
    });
    await pause(RETRY_MS);
  }
}

/** Settles when the line closes or falls silent, as it does when a phone has slept. */
function listen(onState) {
  const socket = new WebSocket(`ws://${location.host}/api/events`);
  let heardAt = Date.now();
  return new Promise((lost) => {
    const watch = setInterval(() => Date.now() - heardAt > SILENCE_MS && hangUp(), RETRY_MS);
    function hangUp() {
      clearInterval(watch);
      socket.onmessage = socket.onclose = null;
      socket.close();
      lost();
    }
    socket.onclose = hangUp;
    socket.onmessage = ({ data }) => {
      heardAt = Date.now();
      onState(JSON.parse(data));
    };
  });
}
