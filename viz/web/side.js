"use strict";
// The panel beside every view but the overview: what is chosen, what was found, and all topics.

const side = {
  show(entered, part) {
    const query = address.now.q?.trim();
    const { all } = search.find();
    fill(byId("details"), part ? details.ofPart(part) : chosen.item && details.ofItem(chosen.item));
    fill(byId("matches"), query && (details.list(say.count(all.length, "match"), all.map((item) => [item, item.kind]), "match") ??
      make("p", { class: "hint" }, `No step, file or dataset on this page matches “${query}”.`)), query && details.gaps(...Object.keys(report.left_out)));

    const entries = (title, topics) =>
      topics.length > 0 && [make("h2", {}, title), make("div", { class: "entries" }, topics.map((topic) => advice.entry(topic)))];
    const spots = report.blind_spots.length;
    fill(
      byId("topics"),
      spots > 0 && link({ ...opening("overview"), ...NO_TOPIC }, { class: "blind" }, `This report has ${say.count(spots, "blind spot")}.`),
      entries("Hotspot", hotspots.filter((hotspot) => hotspot === chosen.topic)),
      entries("Actions", actions),
      advice.findings(),
    );

    if (!entered && !chosen.changed && part === this.part && query === this.query) return;
    Object.assign(this, { part, query });
    if (part || chosen.item || query) byId("side").scrollTop = 0;
    else byId("topics").querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
  },
};
