// Sends a phone's photo, shrunk here because a small Pi cannot decode fifty megapixels.

import { attempt } from "./api.js";
import { button, html, toast } from "./dom.js";
import { say } from "./texts.js";

const LONGEST_SIDE_PX = 2000;
const JPEG_QUALITY = 0.9;

export function photoButton(label, path, onRead) {
  // Without `capture`, Chrome on Android offers only the gallery.
  const kind = { type: "file", accept: "image/*", capture: "environment" };
  const chooser = html("input", { ...kind, hidden: true, onchange: send });
  const opener = button(label, () => chooser.click());

  async function send() {
    const [file] = chooser.files;
    if (!file) return;
    opener.disabled = true;
    opener.textContent = say("photo.reading");
    const photo = await shrunk(file).catch(() => toast(say("refused.unreadable-file")));
    const answer = photo && (await attempt("POST", path, photo));
    opener.disabled = false;
    opener.textContent = label;
    chooser.value = ""; // so that the same file can be chosen again
    if (answer) onRead(answer);
  }

  return html("span", {}, opener, chooser);
}

async function shrunk(file) {
  const photo = await createImageBitmap(file); // upright, by its EXIF
  const scale = Math.min(1, LONGEST_SIDE_PX / Math.max(photo.width, photo.height));
  const [width, height] = [photo.width, photo.height].map((side) => Math.round(side * scale));
  const canvas = html("canvas", { width, height });
  const pen = canvas.getContext("2d");
  pen.imageSmoothingQuality = "high";
  pen.fillStyle = "white";
  pen.fillRect(0, 0, width, height);
  pen.drawImage(photo, 0, 0, width, height);
  photo.close();
  return new Promise((done) => canvas.toBlob(done, "image/jpeg", JPEG_QUALITY));
}
