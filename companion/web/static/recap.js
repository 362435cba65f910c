// A game as one picture to save. It is composed here, where there are fonts and memory to spare.

import { attempt } from "./api.js";
import { html, put } from "./dom.js";
import { hasText, say } from "./texts.js";

const [WIDTH, MARGIN, GAP] = [1200, 48, 20];
const [HEADING_HEIGHT, LABEL_HEIGHT, ROW_LABEL_WIDTH] = [176, 48, 190];
const MOST_SHEET_SIDE = 230;
const FIGURES_A_ROW = 3;
const MOST_ROUNDS = 60; // the last ones: a phone's canvas has a limited height
const [CREAM, NAVY, GREY] = ["#f7f0e2", "#1f2440", "#5c6078"];
const INKS = ["#d0303e", "#2862b0", "#309248", "#f0b820"];
const LAYOUTS = { rows: rowsOfSheets, grid: gridOfFigures };

export function outcome(game, result) {
  if (!result) return say("recap.unfinished");
  const key = `recap.score.${game}`;
  const score = hasText(key) ? say(key, { n: result.score }) : result.score;
  return say(result.won ? "recap.won" : "recap.lost", { score });
}

/** Holds one recap, or none. A browser keeps a picture until its address is revoked. */
export function recapPlace(attributes) {
  const element = html("div", attributes);
  let address;

  async function show(path) {
    if (address) URL.revokeObjectURL(address);
    address = null;
    const making = html("p", {}, say("recap.making"));
    const card = path && html("section", { class: "card recap" }, making);
    put(element, card);
    if (!card) return;
    const made = await compose(path);
    if (!made || !element.contains(card)) return card.remove();
    address = URL.createObjectURL(made.picture);
    const link = { class: "button primary", href: address, download: "umpi-recap.jpg" };
    put(card, html("img", { src: address, alt: made.words }), html("a", link, say("recap.save")));
  }

  return { element, show };
}

async function compose(path) {
  const story = await attempt("GET", path);
  if (!story) return null;
  const numbered = story.rounds.map((round, place) => ({ ...round, number: place + 1 }));
  const rounds = numbered.slice(-MOST_ROUNDS);
  for (const round of rounds.filter((round) => round.has_picture)) {
    const picture = html("img", { src: `${path}/${round.number}.jpg` });
    round.picture = await picture.decode().then(
      () => picture,
      () => null,
    );
  }
  const { height, draw } = LAYOUTS[story.layout](rounds);
  const canvas = html("canvas", { width: WIDTH, height: HEADING_HEIGHT + height + MARGIN });
  const pen = canvas.getContext("2d");
  const [title, result] = [story.title, outcome(story.game, story.result)];
  heading(pen, title, result);
  pen.translate(MARGIN, HEADING_HEIGHT);
  draw(pen);
  const picture = await new Promise((done) => canvas.toBlob(done, "image/jpeg", 0.92));
  return { picture, words: `${title} ${result}` };
}

function write(pen, text, x, y, size, colour, align = "left") {
  pen.font = `800 ${size}px ${getComputedStyle(document.body).fontFamily}`;
  Object.assign(pen, { fillStyle: colour, textAlign: align, textBaseline: "middle" });
  pen.fillText(text, x, y);
}

function heading(pen, title, result) {
  pen.fillStyle = CREAM;
  pen.fillRect(0, 0, WIDTH, pen.canvas.height);
  INKS.forEach((ink, place) => {
    pen.fillStyle = ink;
    pen.fillRect((place * WIDTH) / INKS.length, 0, WIDTH / INKS.length, 14);
  });
  write(pen, title, MARGIN, 96, 72, NAVY);
  write(pen, result, WIDTH - MARGIN, 80, 40, NAVY, "right");
  write(pen, say("recap.by"), WIDTH - MARGIN, 124, 22, GREY, "right");
}

/** A turn's picture is a row of squares, a sheet in each. */
function rowsOfSheets(turns) {
  const counts = turns.map(({ picture }) => (picture ? picture.width / picture.height : 0));
  const room = WIDTH - 2 * MARGIN - ROW_LABEL_WIDTH + GAP;
  const side = Math.min(MOST_SHEET_SIDE, room / Math.max(1, ...counts) - GAP);
  const pitch = Math.max(...counts) > 0 ? side + GAP : 2 * LABEL_HEIGHT;
  const drawTurn = (pen, { number, lives_lost, picture }, row) => {
    const middle = row * pitch + (pitch - GAP) / 2;
    write(pen, say("recap.turn", { number }), 0, middle - 18, 34, NAVY);
    write(pen, say("recap.errors", { n: lives_lost }), 0, middle + 20, 24, GREY);
    for (let n = 0; n < counts[row]; n++) {
      const [square, left] = [picture.height, ROW_LABEL_WIDTH + n * pitch];
      pen.save();
      Object.assign(pen, { shadowColor: "#0004", shadowBlur: 8, shadowOffsetY: 3 });
      pen.drawImage(picture, n * square, 0, square, square, left, row * pitch, side, side);
      pen.restore();
    }
  };
  return {
    height: turns.length * pitch,
    draw: (pen) => turns.forEach((turn, row) => drawTurn(pen, turn, row)),
  };
}

function gridOfFigures(rounds) {
  const width = (WIDTH - 2 * MARGIN + GAP) / FIGURES_A_ROW;
  const side = rounds.some((round) => round.picture) ? width - GAP : 0;
  const height = side + LABEL_HEIGHT + GAP;
  const drawRound = (pen, { number, lives_lost, picture }, place) => {
    const [left, top] = [
      (place % FIGURES_A_ROW) * width,
      Math.floor(place / FIGURES_A_ROW) * height,
    ];
    const label = say(lives_lost ? "recap.round-lost" : "recap.round", { number });
    write(pen, label, left, top + LABEL_HEIGHT / 2, 26, NAVY);
    if (!picture) return;
    pen.drawImage(picture, left, top + LABEL_HEIGHT, side, side);
    Object.assign(pen, { strokeStyle: NAVY, lineWidth: 2 });
    pen.strokeRect(left, top + LABEL_HEIGHT, side, side);
  };
  return {
    height: Math.ceil(rounds.length / FIGURES_A_ROW) * height,
    draw: (pen) => rounds.forEach((round, place) => drawRound(pen, round, place)),
  };
}
