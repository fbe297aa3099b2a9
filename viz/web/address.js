"use strict";
// All that the page shows follows from the address after its "#": see docs/page.md. A control
// changes the address, and the event "address" on the document has the page drawn from it.

const TOPICS = { action: actions, finding: findings, hotspot: hotspots };
const ITEMS = { step: steps, stage: stages, file: files, dataset: datasets };

const unset = (...keys) => Object.fromEntries(keys.map((key) => [key, null]));
const NO_TOPIC = unset(...Object.keys(TOPICS));
const NO_ITEM = unset(...Object.keys(ITEMS), "node", "edge");
const NO_PLACE = unset("zoom", "page", "byte"); // so that the view goes to what is chosen
const NO_FILTER = unset("q", "critical");

const address = {
  now: {},

  with(changes) {
    const entries = Object.entries({ view: null, ...this.now, ...changes });
    return Object.fromEntries(entries.filter(([, value]) => value != null && value !== "").map(([key, value]) => [key, String(value)]));
  },

  text(state = this.now) {
    return `#${String(new URLSearchParams(state)).replace(/%2F|%3A|%2C/g, decodeURIComponent)}`;
  },

  read() {
    this.timer = clearTimeout(this.timer);
    this.now = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
    document.dispatchEvent(new Event("address"));
  },

  // A move that Back undoes, unless it `amends` the last one.
  go(changes, amends = false) {
    const before = this.text();
    if (this.timer) this.write();
    this.now = this.with(changes);
    if (this.text() !== before) history[amends ? "replaceState" : "pushState"](null, "", this.text());
    document.dispatchEvent(new Event("address"));
  },

  // Records what a view shows already. Browsers refuse to take every turn of a wheel.
  note(changes) {
    const before = this.text();
    this.now = this.with(changes);
    if (this.text() !== before) this.timer ||= setTimeout(() => this.write(), 150);
  },

  write() {
    this.timer = clearTimeout(this.timer);
    history.replaceState(null, "", this.text());
  },

  // The numbers of a field like "zoom=1,2.5", if it has `count` of them.
  numbers(key, count) {
    const numbers = this.now[key]?.split(",").map(Number);
    return numbers?.length === count && numbers.every(Number.isFinite) ? numbers : null;
  },
};

// The changes that choose a topic or an item, and those that open a view.
const choosing = (thing) => (thing.kind in TOPICS
  ? { ...NO_TOPIC, ...NO_ITEM, ...NO_PLACE, ...NO_FILTER, [thing.kind]: thing.key }
  : { ...NO_ITEM, ...NO_PLACE, [thing.kind]: thing.key });
const opening = (view) =>
  ({ ...NO_PLACE, ...NO_FILTER, ...unset("sort", "node", "edge"), ...(view === "overview" ? { ...NO_ITEM, view: null } : { view }) });

function link(changes, attributes, ...children) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    address.go(changes);
  };
  return make("a", { href: address.text(address.with(changes)), onclick, ...attributes }, children);
}

// A box that sets a field of the address.
function option(key, label, changes = NO_PLACE) {
  const onchange = (event) => address.go({ ...changes, [key]: event.target.checked ? 1 : null });
  return make("label", {}, make("input", { type: "checkbox", id: key, checked: key in address.now && "", onchange }), label);
}

// What the address names.
const chosen = {
  find() {
    this.unknown = [];
    const among = (kinds) => Object.entries(kinds).map(([kind, things]) => {
      const key = address.now[kind];
      const thing = key && things.find((candidate) => candidate.key === key);
      if (key && !thing) this.unknown.push(`${kind} “${key}”`);
      return thing;
    }).find(Boolean);
    const [topic, item] = [among(TOPICS), among(ITEMS)];
    this.changed = topic !== this.topic || item !== this.item;
    Object.assign(this, { topic, item });

    // The topic's own members come before those of the findings like it.
    this.members = topic ? distinct([topic, ...(topic.group?.findings ?? [])].map(({ members }) => members)) : [];
    if (item && !topic) this.members = [item, ...partnersOf(item)];
    this.lit = new Set(spread(this.members));
  },
};
