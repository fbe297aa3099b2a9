"use strict";
// What the side panel tells of the chosen item, or of the chosen node or edge of the graph.

const details = {
  LISTED: 12,
  MOST_LISTED: 300,

  // `entries` are [item, remark]. The item is undefined if the page had no room for it.
  list(title, entries, noun) {
    if (!entries.length) return null;
    const known = entries.filter(([item]) => item).slice(0, this.MOST_LISTED);
    const rows = known.map(([item, remark]) =>
      make("p", { class: item === chosen.item ? "row current" : "row" }, link(choosing(item), { title: item.name }, breakable(item.short)), hint(remark)));
    const rest = entries.length - known.length;
    return advice.part(title, folded(rows, this.LISTED, noun), rest > 0 && hint(`And ${say.count(rest, `unlisted ${noun}`)}.`));
  },

  // A word on the items of these kinds that the page had no room for.
  gaps(...kinds) {
    const absent = kinds.filter((kind) => report.left_out[kind] > 0).map((kind) => say.count(report.left_out[kind], `more ${kind}`));
    return absent.length > 0 && make("p", { class: "hint" }, `The page had no room for ${absent.join(" and ")}. The JSON report has every access.`);
  },

  // Who wrote and read is known to the page from its datasets' versions.
  flowGaps() {
    const hasGaps = report.left_out.dataset > 0 || datasets.some(({ versions }) => !versions);
    return hasGaps && make("p", { class: "hint" }, "This page had no room for some datasets, so these lists may be short.");
  },

  amounts: (entries) => entries.map(([item, bytes]) => [item, bytes ? say.bytes(bytes) : ""]),

  transfers: (item) => [["Read", say.moved(item.bytes_read, item.reads)], ["Written", say.moved(item.bytes_written, item.writes)]],

  stage(stage) {
    return this.list(say.count(stage.steps.length, "step"), stage.steps.map((step) => [step, say.seconds(step.end - step.start)]), "step");
  },

  step(step) {
    return [
      step.command && step.command !== step.name && make("pre", {}, step.command),
      facts([
        ["Began", say.seconds(step.start)],
        ["Lasted", say.seconds(step.end - step.start)],
        ["In I/O", say.seconds(step.io_seconds)],
        ...this.transfers(step),
        ["Processes", step.processes > 1 && say.number(step.processes)],
        ["Id", step.id !== step.name && step.id],
        ["Host", step.host],
        ["State", stateOf(step)],
      ]),
      this.list("Reads", this.amounts(step.inputs), "dataset"),
      this.list("Writes", this.amounts(step.outputs), "dataset"),
      this.flowGaps(),
    ];
  },

  file(file) {
    const versions = file.datasets.flatMap((dataset) => dataset.versions ?? []);
    const stepsOf = (members) => distinct(members).map((step) => [step]);
    return [
      facts([
        ["Format", file.format],
        ["Size", file.size >= 0 && say.bytes(file.size)],
        ["Fate", file.fate],
        ["Openings", say.number(file.openings)],
        ...this.transfers(file),
        ["Requests", `${say.number(file.raw_requests)} raw, ${say.number(file.metadata_requests)} of metadata`],
      ]),
      this.list("Written by", stepsOf(versions.map(({ writer }) => writer)), "step"),
      this.list("Read by", stepsOf(versions.map(({ readers }) => readers.map(([step]) => step))), "step"),
      this.list("Datasets", file.datasets.filter((item) => item.dataset).map((item) => [item, item.shape]), "dataset"),
      this.flowGaps(),
    ];
  },

  version({ writer, bytes, overwriter, readBack, readers }) {
    const nobody = readBack ? "No other step." : "Nobody.";
    return make(
      "div",
      { class: "version" },
      writer === null ? advice.part("Written by", "No traced step: it is an input.") : this.list("Written by", this.amounts([[writer, bytes]]), "step"),
      this.list("Read by", this.amounts(readers), "step") ?? advice.part("Read by", nobody),
      overwriter !== null && this.list("Overwritten by", [[overwriter]], "step"),
    );
  },

  dataset(dataset) {
    return [
      facts([
        ["Type", dataset.type],
        ["Shape", dataset.shape],
        ["Layout", dataset.layout],
        ["Filters", dataset.filters],
        ...this.transfers(dataset),
        ["In I/O", say.seconds(dataset.seconds)],
      ]),
      dataset.versions
        ? folded(dataset.versions.map((version) => this.version(version)), 3, "version")
        : hint("This page had no room for its writers and readers. The JSON report has every access."),
      dataset.file && this.list("File", [[dataset.file]], "file"),
    ];
  },

  topics(items) {
    const seen = new Set();
    const topics = distinct(items.map((item) => item.topics)).filter((topic) => !seen.has(topic.group ?? topic) && seen.add(topic.group ?? topic));
    const rows = topics.map((topic) => {
      const [, title, figure] = advice.headline(topic);
      return make("p", { class: "row" }, link(choosing(topic), {}, title), hint(figure));
    });
    return rows.length > 0 && advice.part("Named in", folded(rows, 5, "topic"));
  },

  ways(item) {
    const names = ["graph", "timeline", (item.file ?? item).map && "map", item.kind !== "stage" && `${item.kind}s`];
    return make("p", { class: "ways" }, hint("Show in"), names.filter((name) => name && name !== address.now.view).map((name) =>
      link(opening(name), {}, views[name].title)));
  },

  card: (kind, title, ...children) => make(
    "div",
    { class: "card" },
    link(NO_ITEM, { class: "close", "aria-label": "Close" }, "✕"),
    hint(kind),
    make("h3", {}, breakable(title)),
    children,
  ),

  ofItem(item) {
    return this.card(say.capital(item.kind), item.name, this[item.kind](item), this.topics([item]), this.ways(item));
  },

  ofPart(part) {
    const { title, detail, own = [] } = part;
    const members = this.list("It holds", own.map((item) => [item]), own[0]?.kind);
    return this.card(detail, title, facts(part.facts), members, this.topics(own));
  },
};

const stateOf = (step) => [
  step.failed && "failed",
  !step.complete && "incomplete",
  step.incidental && "moves no data",
  step.critical && "on the critical path",
].filter(Boolean).join(", ");
