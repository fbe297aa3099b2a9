"use strict";
// Sortable tables. Sorting and filtering cover all rows, but only a page of them is in the document.

// `value` gives what to sort by; `show` turns it, or the row, into a cell.
const column = {
  text: (title, value, show = (text) => text) => ({ title, value, show }),
  number: (title, value, show = say.number) => ({ title, value, show, numeric: true }),
  bytes: (title, value) => column.number(title, value, (bytes) => (bytes < 0 ? "" : say.bytes(bytes))),
  time: (title, value) => column.number(title, value, say.time),
};

class Table {
  static PAGE = 200;
  static collator = new Intl.Collator("en", { numeric: true });

  constructor(element, columns) {
    Object.assign(this, { element, columns, rows: [], sorted: null, descending: false });
    this.headers = columns.map((item) =>
      make("th", { scope: "col", class: item.numeric ? "number" : "" }, button({ onclick: () => this.sortBy(item) }, item.title)));
    this.body = make("tbody");
    this.more = button({ class: "more", onclick: () => this.draw(this.shown + Table.PAGE) });
    fill(element, make("table", {}, make("thead", {}, make("tr", {}, this.headers)), this.body), this.more);
  }

  show(rows) {
    this.rows = [...rows];
    if (this.sorted) {
      const { value, numeric } = this.sorted;
      const compare = numeric ? (a, b) => a - b : Table.collator.compare;
      this.rows.sort((a, b) => compare(value(a), value(b)) * (this.descending ? -1 : 1));
    }
    this.draw(Table.PAGE);
  }

  sortBy(item) {
    this.descending = item === this.sorted ? !this.descending : Boolean(item.numeric);
    this.sorted = item;
    for (const header of this.headers) header.removeAttribute("aria-sort");
    this.headers[this.columns.indexOf(item)].setAttribute("aria-sort", this.descending ? "descending" : "ascending");
    this.show(this.rows);
  }

  draw(shown = this.shown) {
    this.shown = shown;
    const cells = (row) => this.columns.map(({ value, show, numeric }) =>
      make("td", { class: numeric ? "number" : "" }, show(value(row), row)));
    fill(this.body, this.rows.slice(0, shown).map((row) =>
      make("tr", { class: row.groups && isLit(row) ? "lit" : "" }, cells(row))));
    this.more.hidden = this.rows.length <= shown;
    this.more.textContent = `Show more (${say.number(Math.max(this.rows.length - shown, 0))} left)`;
  }
}

function entityView(kind, title, listColumns) {
  const signs = (count, item) => item.groups.slice(0, 5).map((place) => {
    const { severity, rule } = report.groups[place];
    const onclick = () => findingsView.choose(place);
    return button({ class: `sign ${severity}`, title: rule, "aria-label": rule, onclick }, say.sign(severity));
  });
  return {
    title,
    start() {
      const items = [...entities[kind].values()];
      const [first, ...rest] = listColumns();
      const named = { ...first, show: (text, item) => link(() => graphView.reveal(item), text || "(its bytes)") };
      const table = new Table(make("div", { class: "table" }), [
        named,
        column.number("Findings", (item) => item.groups.length, signs),
        ...rest,
        column.bytes("Read", (item) => item.read),
        column.bytes("Written", (item) => item.written),
        column.number("Calls", (item) => item.calls),
      ]);
      const oninput = (event) => table.show(items.filter((item) => includes(item.name, event.target.value)));
      const total = report.summary[kind];
      const count = items.length < total
        ? `The ${say.number(items.length)} busiest of ${say.number(total)}. The JSON report has every access.`
        : `${say.number(items.length)} in all`;
      const filter = make("input", { type: "search", placeholder: "Filter by name", "aria-label": `Filter the ${kind}`, oninput });
      fill(byId(kind), make("div", { class: "toolbar" }, filter, make("span", { class: "hint" }, count)), table.element);
      document.addEventListener("finding", () => table.draw());
      table.show(items);
    },
  };
}

const tasksView = entityView("tasks", "Tasks", () => [
  column.text("Task", (task) => task.id),
  column.text("Host", (task) => task.host),
  column.text("State", (task) => [!task.complete && "incomplete", task.critical && "◆ critical"].filter(Boolean).join(", ")),
  column.time("Began", (task) => task.began),
  column.time("Lasted", (task) => task.ended - task.began),
  column.time("In I/O", (task) => task.io),
]);

const filesView = entityView("files", "Files", () => [
  column.text("File", (file) => file.path),
  column.text("Format", (file) => file.format),
  column.text("Fate", (file) => file.fate),
  column.number("Size", (file) => file.size, (size, file) => {
    const words = size < 0 ? "unknown" : say.bytes(size);
    return mapView.maps.has(file.index) ? link(() => mapView.reveal(file.index), words) : words;
  }),
  column.number("Openings", (file) => file.openings),
  column.number("Raw requests", (file) => file.raw),
  column.number("Metadata requests", (file) => file.metadata),
]);

const datasetsView = entityView("datasets", "Datasets", () => [
  column.text("Dataset", (dataset) => dataset.path),
  column.text("File", (dataset) => dataset.file),
  column.text("Type", (dataset) => dataset.type),
  column.text("Shape", (dataset) => dataset.shape),
  column.text("Layout", (dataset) => dataset.layout),
  column.number("Readers", (dataset) => dataset.readers),
  column.time("In I/O", (dataset) => dataset.io),
]);
