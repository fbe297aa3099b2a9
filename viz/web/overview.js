"use strict";
// What the page opens on: blind spots, then the actions, then where the time went.

const overview = {
  title: "Overview",
  HOTSPOTS_SHOWN: 5,
  // The parts of a hotspot's time, by their names in the JSON report.
  WORK: { opening: "opening", storage: "storage", filter: "packing and unpacking", conversion: "conversion", hdf5: "in HDF5", library: "around the calls" },

  show(entered) {
    fill(
      byId("overview"),
      this.blindSpots(),
      this.verdict(),
      actions.length > 0 && make("section", { id: "actions" }, make("h2", {}, "What to change"), actions.map((action) => this.action(action))),
      hotspots.length > 0 && this.hotspots(),
      this.traced(),
      report.groups.length > 0 && make("section", { id: "findings" }, advice.findings((finding) => advice.ways(finding))),
    );
    const element = byId("overview").querySelector(".chosen");
    if (entered && !element) scrollTo(0, 0);
    else if (entered || chosen.changed) element?.scrollIntoView({ block: entered || chosen.topic.kind === "action" ? "start" : "nearest" });
  },

  blindSpots() {
    const spots = report.blind_spots.map((spot) =>
      make("div", { class: "blind" }, make("h2", {}, "Blind spot ", hint(spot.code)), make("p", {}, advice.prose(spot.message)), make("p", { class: "advice" }, advice.prose(spot.advice))));
    const warnings = report.remarks.warnings.map((text) => make("p", { class: "blind" }, advice.prose(text)));
    return spots.length + warnings.length > 0 && make("section", { id: "blind" }, spots, warnings);
  },

  // `parts` are [seconds, colour, name]. A bar of `longest` seconds would fill the width.
  bar(parts, longest) {
    return make("span", { class: "bar", "aria-hidden": "true" }, parts.filter(([seconds]) => seconds > 0).map(([seconds, colour, name]) =>
      make("i", { style: `width: ${percent(seconds / longest)}; background: var(--${colour})`, title: `${name}: ${say.seconds(seconds)}` })));
  },

  verdict() {
    const { run_seconds: run, run_io_seconds: io, saved_seconds: saved } = report.summary;
    const row = (name, seconds, parts) => [make("span", {}, name), this.bar(parts, run), make("b", {}, say.seconds(seconds))];
    return make(
      "section",
      { id: "verdict" },
      make("p", {}, report.verdict[0], " ", make("strong", {}, report.verdict[1])),
      make(
        "div",
        { class: "runs" },
        row("I/O", io, [[io, "accent", "I/O"]]),
        row("This run", run, [[io, "accent", "I/O"], [run - io, "bar", "all else"]]),
        saved >= 0.01 * run && row("After the changes", run - saved, [[run - saved, "gain", "the run"]]),
      ),
    );
  },

  action(action) {
    const gains = advice.gains(action).map(([amount, words]) => make("p", {}, make("b", {}, amount), " ", hint(words)));
    // An address can open the page here, with the blind spots out of sight.
    const spots = report.blind_spots.length;
    const caveat = spots > 0 && [" · ", make("span", { class: "sign warning" }, `see ${say.count(spots, "blind spot")} above`)];
    return make(
      "article",
      { class: `card ${action === chosen.topic ? "chosen" : ""}`, "data-action": action.id },
      make(
        "div",
        { class: "top" },
        make("span", { class: "rank" }, String(actions.indexOf(action) + 1)),
        make("div", {}, make("h3", {}, link(choosing(action), {}, breakable(action.title))), hint(advice.prose(dotted(say.capital(action.confidence), action.who)), caveat)),
        gains.length > 0 && make("div", { class: "gains" }, hint("Saves"), gains),
      ),
      advice.action(action),
      advice.ways(action),
    );
  },

  hotspot(hotspot) {
    const parts = Object.entries(hotspot.parts).map(([work, seconds], place) => [seconds, `series-${place}`, this.WORK[work] ?? work]);
    const site = hotspot.sites.find(({ line, function: name }) => line || name);
    return make(
      "div",
      { class: `hotspot ${hotspot === chosen.topic ? "chosen" : ""}` },
      make("b", { class: "figure" }, say.seconds(hotspot.seconds)),
      link({ ...opening("timeline"), ...choosing(hotspot) }, {}, breakable(say.capital(hotspot.title))),
      this.bar(parts, hotspots[0].seconds),
      make("p", { class: "hint" }, `${hotspot.details}.`, site && [make("br"), advice.place(site), site.source && [": ", make("code", {}, site.source)]]),
    );
  },

  hotspots() {
    const key = Object.keys(hotspots[0].parts).map((work, place) =>
      hotspots.some(({ parts }) => parts[work] > 0) && make("li", {}, swatch(`series-${place}`), this.WORK[work] ?? work));
    return make(
      "section",
      { id: "hotspots" },
      make("h2", {}, "Where the time went ", hint("summed over processes")),
      make("ul", { class: "key" }, key),
      folded(hotspots.map((hotspot) => this.hotspot(hotspot)), this.HOTSPOTS_SHOWN, "hotspot"),
    );
  },

  traced() {
    const { summary, remarks } = report;
    const counts = ["steps", "stages", "files", "datasets"].map((name) => [say.capital(name), say.number(summary[name])]);
    const verdict = remarks.declared ? "as `--keep` declares" : "presumably: `--keep` declares them";
    return make(
      "section",
      { id: "traced" },
      make("h2", {}, "What was traced"),
      facts([...counts, ["Written", say.bytes(summary.bytes_written)], ["Read", say.bytes(summary.bytes_read)]]),
      advice.lines("Tuned", remarks.tuning ? [remarks.tuning.message] : []),
      advice.lines("Results", remarks.results ? [`${remarks.results}, ${verdict}.`] : []),
      advice.lines("Not seen", remarks.unseen),
    );
  },
};
