// All that a phone sees until it is paired.

import { request } from "./api.js";
import { html } from "./dom.js";
import { say } from "./texts.js";

export function pairingForm(scannedCode) {
  const trouble = html("p", { class: "trouble", role: "alert" });
  const code = html("input", {
    inputmode: "numeric",
    autocomplete: "one-time-code",
    maxlength: 12,
    placeholder: "000 000",
    required: true,
    value: scannedCode,
  });

  async function pair(event) {
    event?.preventDefault();
    try {
      await request("POST", "/api/pair", { code: code.value });
      location.reload();
    } catch (refusal) {
      trouble.textContent = refusal.message;
    }
  }

  if (scannedCode) pair();
  return html(
    "form",
    { class: "card pairing", onsubmit: pair },
    html("h2", {}, say("pairing.title")),
    html("p", {}, say("pairing.how")),
    html("label", {}, say("pairing.code"), code),
    trouble,
    html("button", { class: "primary" }, say("pairing.pair")),
  );
}
