// A game's album: its picture to save or print, and the fields for its captions.

import { attempt } from "./api.js";
import { captionsForm } from "./captions.js";
import { button, html, put, whenChanged } from "./dom.js";
import { compose, loadPictures } from "./recap.js";
import { say } from "./texts.js";

/** Holds one album, or none. While its game goes on, it has only the fields. */
export function albumPlace(attributes) {
  const element = html("div", attributes);
  let [address, loads] = [null, 0];
  let card, form;

  /** A browser keeps a picture until its address is revoked. */
  function forgetPicture() {
    if (address) URL.revokeObjectURL(address);
    address = null;
  }

  const open = whenChanged((path) => {
    forgetPicture();
    card = html("section", { class: "card recap" }, html("p", {}, say("recap.making")));
    form = captionsForm(path);
    put(element, path && [card, form.element]);
  });

  const refresh = whenChanged(async (path, isInPlay) => {
    const thisLoad = ++loads;
    card.hidden = Boolean(isInPlay);
    const story = path && (await attempt("GET", path));
    const rounds = story && (await loadPictures(path, story, "all"));
    const made = story && !isInPlay && (await compose(story, rounds));
    if (thisLoad !== loads) return;
    card.hidden = !made;
    if (story?.takes_captions) form.show(story, rounds);
    if (!made) return;
    forgetPicture();
    address = URL.createObjectURL(made.picture);
    const link = { class: "button primary", href: address, download: "umpi-album.jpg" };
    const ways = [html("a", link, say("recap.save")), button(say("album.print"), () => print())];
    put(card, html("div", { class: "row" }, ways), html("img", { src: address, alt: made.words }));
  });

  /** Give the `state` to follow other people's captions and, in the game in hand, its rounds. */
  function show(path, state) {
    const game = path && path.endsWith("/album") ? state.game : null;
    open(path, game?.id);
    refresh(path, game && !game.result, game?.id, state?.album);
  }

  return { element, show };
}
