"use strict";
// Users' names enter the page only as text nodes or attribute values, never as markup.

const byId = (id) => document.getElementById(id);

// Attributes named "on..." are listeners. Children are nodes or text. Both skip false and null.
function equip(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

function fill(element, ...children) {
  const fragment = new DocumentFragment();
  for (const child of children.flat(Infinity)) if (child !== false && child != null) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

const make = (tag, attributes = {}, ...children) => equip(document.createElement(tag), attributes, children);
const makeSvg = (tag, attributes = {}, ...children) =>
  equip(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const button = (attributes, ...children) => make("button", { type: "button", ...attributes }, children);
const hint = (...children) => make("span", { class: "hint" }, children);
const swatch = (colour) => make("i", { class: "swatch", style: `background: var(--${colour})` });

// [label, value] pairs. One without a value is left out.
const facts = (pairs) => make("dl", {}, pairs.map(([label, value]) =>
  Boolean(value) && make("div", {}, make("dt", {}, label), make("dd", {}, value))));

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const percent = (share) => `${100 * share}%`;
const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const distinct = (items) => [...new Set(items.flat(Infinity))].filter(Boolean);
const dotted = (...words) => words.filter(Boolean).join(" · ");

// [key, items] pairs. Map.groupBy is newer than the browsers of many clusters.
function grouped(items, keyOf) {
  const groups = new Map(items.map((item) => [keyOf(item), []]));
  for (const item of items) groups.get(keyOf(item)).push(item);
  return [...groups];
}

// Lets a line break where a path has its joints, before it must in the middle of a word.
const breakable = (text) => text.split(/(?<=[^\s:]\/|:(?=\/))/).map((part, place) => [place > 0 && make("wbr"), part]);

// On paper nothing can be unfolded or paged through, so everything is drawn whole.
const paper = { printing: false };

// The first `shown` of the parts, and the others behind a word that counts them, unless one is chosen.
function folded(parts, shown, noun) {
  if (parts.length <= shown + 1 || paper.printing) return parts;
  const summary = make("summary", {}, say.count(parts.length - shown, `more ${noun}`));
  const rest = make("details", {}, summary, parts.slice(shown));
  rest.open = rest.querySelector(".chosen, .current") !== null;
  return [parts.slice(0, shown), rest];
}

// Calls `drag(dx, dy)` while the pointer is held down, and keeps a drag from ending in a click.
function onDrag(element, drag) {
  let last = null;
  let dragged = false;
  element.addEventListener("pointerdown", (event) => {
    last = event.button === 0 ? event : null;
    dragged = false;
  });
  window.addEventListener("pointermove", (event) => {
    if (!event.buttons) last = null;
    if (!last) return;
    const dx = event.clientX - last.clientX;
    const dy = event.clientY - last.clientY;
    if (!dragged && Math.hypot(dx, dy) < 4) return;
    dragged = true;
    last = event;
    drag(dx, dy);
  });
  element.addEventListener("click", (event) => {
    if (!dragged || !event.detail) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }, true);
}

// `actions` maps the names of keys, like "Enter" or "Shift+ArrowUp", to functions.
function onKeys(element, actions) {
  element.addEventListener("keydown", (event) => {
    const name = [event.shiftKey && `Shift+${event.key}`, event.key].find((key) => Object.hasOwn(actions, key));
    if (!name || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[name](event);
  });
}

// Gives `view`, which has zoom(factor) and fit(), its buttons and its keys.
function addZoomControls(view, buttons, element) {
  const closer = () => view.zoom(1.5);
  const farther = () => view.zoom(1 / 1.5);
  const fit = () => view.fit();
  fill(
    buttons,
    button({ "aria-label": "Zoom out", onclick: farther }, "−"),
    button({ "aria-label": "Zoom in", onclick: closer }, "+"),
    button({ "aria-label": "Fit", onclick: fit }, "Fit"),
  );
  onKeys(element, { "+": closer, "=": closer, "-": farther, 0: fit });
}
