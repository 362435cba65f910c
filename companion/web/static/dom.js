// Building the page. Strings only ever become text nodes, so a name cannot turn into markup.

function fill(element, attributes, children) {
  set(element, attributes);
  put(element, ...children);
  return element;
}

/** `onclick` and the like are listeners; null and false take an attribute away. */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value == null || value === false) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : value);
  }
}

/** Replaces the children. Lists are flattened, and whatever is falsy is left out. */
export function put(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
}

export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(label, onclick, attributes = {}) {
  return html("button", { type: "button", onclick, ...attributes }, label);
}

export function pathOf(...rings) {
  return rings.map((ring) => `M${ring.join(" ")}z`).join("");
}

/** Calls `draw` only when its arguments change, which keeps focus and spares screen readers. */
export function whenChanged(draw) {
  let last;
  return (...values) => {
    const key = JSON.stringify(values);
    if (key === last) return;
    last = key;
    draw(...values);
  };
}

/** Gives the keyboard's focus to `fallback()` if what had it has since gone, or been hidden. */
export function focusKeeper(fallback) {
  let last = null;
  addEventListener("focusin", (event) => (last = event.target));
  addEventListener("pointerdown", () => (last = null), true);
  return () => {
    const isFree = [last, document.body].includes(document.activeElement);
    if (last && isFree && !isUsable(last)) fallback()?.focus({ preventScroll: true });
  };
}

export const isUsable = (element) =>
  element.isConnected && element.tabIndex >= 0 && !element.disabled && !element.closest("[hidden]");

const TOAST_MS = 6000;
let toastTimer;

export function toast(text) {
  const place = document.getElementById("toast");
  place.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => put(place), TOAST_MS);
}
