// The page's own sentences. The game's come from the server, already in the table's language.

const texts = {};

export const language = () => document.documentElement.lang;
export const browserLanguage = () => (navigator.language.startsWith("fr") ? "fr" : "en");

export async function loadTexts(folder) {
  Object.assign(texts, await (await fetch(`${folder}/texts/${language()}.json`)).json());
}

export const hasText = (key) => key in texts;

/** A pair of sentences is a singular and a plural, chosen by `n`. */
export function say(key, values = {}) {
  let text = texts[key];
  if (Array.isArray(text)) {
    text = text[new Intl.PluralRules(language()).select(values.n) === "one" ? 0 : 1];
  }
  return text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}
