"use strict";
// Figures and names as people read them. Amounts are worded as in analyzer/base/words.c.

const say = {
  number: (number) => number.toLocaleString("en-US"),
  count: (number, noun) => `${say.number(number)} ${noun}${number === 1 ? "" : noun.endsWith("ch") ? "es" : "s"}`,
  capital: (text) => text[0].toUpperCase() + text.slice(1),
  share: (share) => (share < 0.01 ? "under 1%" : `${Math.min(Math.round(100 * share), 99)}%`),

  amount(amount, unit) {
    const format = { maximumFractionDigits: amount < 100 ? 1 : 0, roundingMode: "halfEven", useGrouping: false };
    return `${amount.toLocaleString("en-US", format)} ${unit}`;
  },

  bytes(bytes) {
    let unit = 0;
    while (bytes / 1024 ** unit >= 1023.5) unit++;
    return say.amount(bytes / 1024 ** unit, ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"][unit]);
  },

  seconds(seconds) {
    if (seconds >= 7200) return say.amount(seconds / 3600, "h");
    if (seconds >= 120) return say.amount(seconds / 60, "min");
    if (seconds >= 0.9995 || seconds === 0) return say.amount(seconds, "s");
    return seconds >= 0.9995e-3 ? say.amount(seconds * 1e3, "ms") : say.amount(seconds * 1e6, "µs");
  },

  moved: (bytes, calls) => (calls ? `${say.bytes(bytes)} in ${say.count(calls, "call")}` : "nothing"),

  // These characters would reorder, or hide in, the text around them.
  printable: (text) => text.replace(/[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, (character) =>
    [...new TextEncoder().encode(character)].map((byte) => `\\x${byte.toString(16).padStart(2, "0")}`).join("")),
};

// Gives each item a `short` name. A long one keeps its ends and the places where it parts from its
// neighbours in the alphabet, so that no two come out alike.
function shortenNames(items) {
  const [LONGEST, END, AROUND] = [90, 28, 10];
  const sorted = items.filter((item) => item.name.length > LONGEST).sort((a, b) => (a.name < b.name ? -1 : 1));
  for (const item of items) item.short = item.name;
  sorted.forEach((item, place) => {
    const letters = [...item.name];
    const partings = [sorted[place - 1], sorted[place + 1]].filter(Boolean)
      .map((other) => [...other.name]).map((other) => letters.findIndex((letter, at) => letter !== other[at]));
    const isKept = (at) => at < END || at >= letters.length - END || partings.some((p) => Math.abs(at - p) <= AROUND);
    item.short = letters.map((letter, at) => (isKept(at) ? letter : isKept(at - 1) ? "…" : "")).join("");
  });
}
