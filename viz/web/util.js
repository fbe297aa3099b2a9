"use strict";
// Users' names enter the page only as text nodes or attribute values, never as markup.

const byId = (id) => document.getElementById(id);

// Attributes named "on..." are listeners. Children are nodes or text; false and null are skipped.
function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

function fill(element, ...children) {
  element.replaceChildren(...children.flat(2).filter((child) => child !== false && child != null));
  return element;
}

const button = (attributes, ...children) => make("button", { type: "button", ...attributes }, ...children);
const link = (onclick, ...children) => button({ class: "link", onclick }, ...children);
const facts = (pairs) => pairs.map(([label, value]) => make("div", {}, make("dt", {}, label), make("dd", {}, value)));
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const includes = (name, query) => name.toLowerCase().includes(query.toLowerCase());

const say = {
  number: (number) => number.toLocaleString("en-US"),
  count: (number, noun) => `${say.number(number)} ${noun}${number === 1 ? "" : "s"}`,
  bytes(bytes) {
    const units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
    const step = clamp(Math.floor(Math.log2(bytes || 1) / 10), 0, units.length - 1);
    const value = bytes / 1024 ** step;
    return `${value.toFixed(step && value < 100 ? 1 : 0)} ${units[step]}`;
  },
  time(microseconds) {
    const units = [[3.6e9, "h"], [1e6, "s"], [1e3, "ms"]];
    const [size, unit] = units.find(([least]) => microseconds >= least) ?? [1, "µs"];
    const value = microseconds / size;
    return `${value < 100 ? Number(value.toPrecision(3)) : say.number(Math.round(value))} ${unit}`;
  },
  sign: (severity) => (severity === "warning" ? "▲" : "○"),
};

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
  element.addEventListener("click", (event) => dragged && event.stopImmediatePropagation(), true);
}

// `actions` maps the names of keys to functions.
function onKeys(element, actions) {
  element.addEventListener("keydown", (event) => {
    if (!Object.hasOwn(actions, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[event.key](event);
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
