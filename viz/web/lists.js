"use strict";
// The tables of steps, files and datasets.

// The items that pass the search. Those that move no data stay out unless asked for or chosen.
function listed(items) {
  const named = new Set(chosen.members);
  const isAsked = (item) => "all" in address.now || address.now.q?.trim() || named.has(item);
  const matches = search.matcher();
  return items.filter((item) => item === chosen.item || (matches(item) && (!item.incidental || isAsked(item))));
}

// The box that asks for those items, and a word on those that the page had no room for.
function remarksOn(kind, items) {
  const incidental = items.filter((item) => item.incidental).length;
  return [
    incidental > 0 && option("all", `Also ${say.count(incidental, kind)} that moved no data`),
    details.gaps(kind),
  ];
}

function listView(title, kind, about, columns) {
  const items = ITEMS[kind];
  const sign = (count, item) => {
    const severity = item.warnings ? "warning" : "note";
    return count > 0 && make("span", { class: `sign ${severity}` }, `${advice.SIGNS[severity]} ${say.number(count)}`);
  };
  const all = [
    column.name(say.capital(kind), about),
    column.number("Findings", (item) => item.warnings + item.notes, sign),
    ...columns,
    column.bytes("Read", (item) => item.bytes_read),
    column.bytes("Written", (item) => item.bytes_written),
    column.number("Calls", (item) => item.reads + item.writes),
  ];
  return {
    title,
    start() {
      this.toolbar = make("div", { class: "toolbar" });
      this.table = new Table(make("div", { class: "table" }));
      fill(byId(`${kind}s`), make("h2", {}, title), this.toolbar, this.table.element);
    },
    show() {
      const rows = listed(items);
      const isAbsent = chosen.topic && !rows.some((row) => chosen.lit.has(row));
      fill(this.toolbar, hint(say.count(rows.length, kind)), remarksOn(kind, items), isAbsent && hint(`This ${chosen.topic.kind} names none of them.`));
      this.table.show(all, [[null, rows]]);
    },
  };
}

const stepsView = listView("Steps", "step", stateOf, [
  column.seconds("Began", (step) => step.start),
  column.seconds("Lasted", (step) => step.end - step.start),
  column.seconds("In I/O", (step) => step.io_seconds),
]);

const filesView = listView("Files", "file", (file) => dotted(file.format, file.fate !== "present" && file.fate), [
  column.bytes("Size", (file) => file.size),
  column.number("Openings", (file) => file.openings),
  column.number("Requests", (file) => file.raw_requests + file.metadata_requests),
]);

const datasetsView = listView("Datasets", "dataset", (dataset) => dotted(dataset.type, dataset.shape, dataset.layout), [
  column.number("Readers", (dataset) => dataset.readers),
  column.seconds("In I/O", (dataset) => dataset.seconds),
]);
