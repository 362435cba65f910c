// A game as one picture to save. It is composed here, where there are fonts and memory to spare.

import { html } from "./dom.js";
import { hasText, say } from "./texts.js";

const [WIDTH, MARGIN, GAP] = [1200, 48, 20];
const [HEADING_HEIGHT, LABEL_HEIGHT, ROW_LABEL_WIDTH] = [176, 48, 190];
const MOST_SHEET_SIDE = 230;
const CAPTION_HEIGHT = 58;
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

/** The story's rounds, with `number`, `picture` and `captions`. `wanted` is a number or "all". */
export async function loadPictures(path, story, wanted) {
  const numbered = story.rounds.map((round, place) => {
    const captions = story.captions.filter((caption) => caption.round === place + 1);
    return { ...round, number: place + 1, captions };
  });
  const rounds = numbered.filter(({ number }) => ["all", number].includes(wanted));
  for (const round of rounds.slice(-MOST_ROUNDS).filter((round) => round.has_picture)) {
    const picture = html("img", { src: `${path}/${round.number}.jpg` });
    round.picture = await picture.decode().then(
      () => picture,
      () => null,
    );
  }
  return rounds.slice(-MOST_ROUNDS);
}

/** A round's picture is a row of squares. Gives each on a canvas, with its caption. */
export function cutOut({ picture, captions }) {
  const [side, length] = [picture?.height, picture ? picture.width / picture.height : 0];
  return Array.from({ length }, (_, place) => {
    const canvas = html("canvas", { width: side, height: side });
    canvas.getContext("2d").drawImage(picture, -place * side, 0);
    return { canvas, ...captions.find((caption) => caption.place === place) };
  });
}

export async function compose(story, rounds) {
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

function write(pen, text, x, y, size, colour, align = "left", room = WIDTH) {
  pen.font = `800 ${size}px ${getComputedStyle(document.body).fontFamily}`;
  Object.assign(pen, { fillStyle: colour, textAlign: align, textBaseline: "middle" });
  pen.fillText(text, x, y, room);
}

function caption(pen, { word, by }, left, top, width) {
  write(pen, word ?? "", left + width / 2, top + 20, 26, NAVY, "center", width);
  write(pen, by ?? "", left + width / 2, top + 46, 19, GREY, "center", width);
}

const captionHeight = (rounds) => CAPTION_HEIGHT * rounds.some((each) => each.captions.length > 0);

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

function rowsOfSheets(turns) {
  const sheets = turns.map(cutOut);
  const most = Math.max(0, ...sheets.map((row) => row.length));
  const room = WIDTH - 2 * MARGIN - ROW_LABEL_WIDTH + GAP;
  const side = most ? Math.min(MOST_SHEET_SIDE, room / most - GAP) : 2 * LABEL_HEIGHT - GAP;
  const pitch = side + GAP + captionHeight(turns);
  const drawTurn = (pen, { number, lives_lost }, row) => {
    const top = row * pitch;
    write(pen, say("recap.turn", { number }), 0, top + side / 2 - 18, 34, NAVY);
    write(pen, say("recap.errors", { n: lives_lost }), 0, top + side / 2 + 20, 24, GREY);
    sheets[row].forEach((sheet, place) => {
      const left = ROW_LABEL_WIDTH + place * (side + GAP);
      pen.save();
      Object.assign(pen, { shadowColor: "#0004", shadowBlur: 8, shadowOffsetY: 3 });
      pen.drawImage(sheet.canvas, left, top, side, side);
      pen.restore();
      caption(pen, sheet, left, top + side, side);
    });
  };
  return {
    height: turns.length * pitch,
    draw: (pen) => turns.forEach((turn, row) => drawTurn(pen, turn, row)),
  };
}

function gridOfFigures(rounds) {
  const width = (WIDTH - 2 * MARGIN + GAP) / FIGURES_A_ROW;
  const side = rounds.some((round) => round.picture) ? width - GAP : 0;
  const height = side + LABEL_HEIGHT + GAP + captionHeight(rounds);
  const drawRound = (pen, { number, lives_lost, picture, captions }, place) => {
    const [left, top] = [
      (place % FIGURES_A_ROW) * width,
      Math.floor(place / FIGURES_A_ROW) * height,
    ];
    const label = say(lives_lost ? "recap.round-lost" : "recap.round", { number });
    write(pen, label, left, top + LABEL_HEIGHT / 2, 26, NAVY);
    caption(pen, captions[0] ?? {}, left, top + LABEL_HEIGHT + side, width - GAP);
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
