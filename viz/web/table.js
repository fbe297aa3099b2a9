"use strict";
// Tables of any length, a page at a time. The first column holds the names and takes the room that
// the others leave. The rows are one stop for Tab, and the arrows move among them.

// `value` gives what to sort by; `show` turns that, or the row, into a cell.
const column = {
  name: (title, about = () => null) => ({ title, about, value: (row) => row.name }),
  number: (title, value, show = say.number) => ({ title, value, show, class: "number" }),
  bytes: (title, value) => column.number(title, value, (bytes) => (bytes < 0 ? "unknown" : say.bytes(bytes))),
  seconds: (title, value) => column.number(title, value, say.seconds),
};

class Table {
  static PAGE = 200;
  static collator = new Intl.Collator("en", { numeric: true });

  // `itemOf` gives the item, if any, that a row stands for.
  constructor(element, itemOf = (row) => row) {
    Object.assign(this, { element, itemOf, rowOf: new WeakMap() });
    element.addEventListener("click", ({ target }) => {
      if (!target.closest("a") && getSelection().isCollapsed) target.closest("tbody tr")?.querySelector("a")?.click();
    });
    element.addEventListener("focusin", ({ target }) => target.matches("tbody a") && this.setStop(target));
    onKeys(element, {
      ArrowDown: () => this.walk(1),
      ArrowUp: () => this.walk(-1),
      Home: () => this.walk(-Infinity),
      End: () => this.walk(Infinity),
    });
  }

  rowAt(target) {
    return this.rowOf.get(target.closest("tr"));
  }

  setStop(anchor) {
    this.stop?.setAttribute("tabindex", -1);
    this.stop = anchor;
    anchor?.setAttribute("tabindex", 0);
  }

  walk(steps) {
    const anchors = [...this.element.querySelectorAll("tbody a")];
    const anchor = anchors[clamp(anchors.indexOf(this.stop) + steps, 0, anchors.length - 1)];
    anchor?.focus({ preventScroll: true });
    anchor?.closest("tr").scrollIntoView({ block: "nearest" });
  }

  // A row that is in sight stays where it is. Another comes to the middle.
  reveal(line) {
    const [row, view] = [line, this.element].map((element) => element.getBoundingClientRect());
    line.scrollIntoView({ block: row.bottom > view.top && row.top < view.bottom ? "nearest" : "center" });
  }

  // "sort=-Read" sorts by the column Read, from the largest down.
  sorted(rows) {
    const [, minus, title] = /^(-?)(.*)/.exec(address.now.sort ?? "");
    const { value, show } = this.columns.find((candidate) => candidate.title === title) ?? {};
    const compare = show ? (a, b) => a - b : Table.collator.compare;
    return value ? rows.toSorted((a, b) => compare(value(a), value(b)) * (minus ? -1 : 1)) : rows;
  }

  header({ title, value, show, class: style }) {
    if (!value) return make("th", { scope: "col", class: style }, title);
    const [first, second] = show ? [`-${title}`, title] : [title, `-${title}`];
    const { sort } = address.now;
    const order = { [title]: "ascending", [`-${title}`]: "descending" }[sort];
    const changes = { sort: sort === first ? second : first, page: 1 };
    return make("th", { scope: "col", class: style, "aria-sort": order }, link(changes, { "data-key": title }, title));
  }

  line(row) {
    const [first, ...rest] = this.columns;
    if (row.heading) return make("tr", { class: "heading" }, make("th", { colspan: this.columns.length, scope: "rowgroup" }, row.heading));
    const item = this.itemOf(row);
    const name = breakable(row.short ?? row.name);
    const attributes = { tabindex: -1, title: row.name, draggable: "false", "data-key": `${item?.kind} ${item?.key}` };
    const element = make(
      "tr",
      { class: [item && item === chosen.item && "current", chosen.lit.has(item) && "lit", row.class].filter(Boolean).join(" ") },
      make("td", { class: "name" }, row.mark?.(), item ? link({ ...choosing(item), zoom: address.now.zoom }, attributes, name) : name, " ", hint(first.about(row))),
      rest.map(({ value, show, class: style }) => make("td", { class: style }, show(value?.(row), row))),
    );
    this.rowOf.set(element, row);
    return element;
  }

  // The rows of the chosen topic come first, so that all of them are in view.
  arrange(sections) {
    const rank = new Map([...chosen.lit].map((item, place) => [item, place]));
    const isMarked = (row) => chosen.topic && rank.has(this.itemOf(row));
    const marked = sections.flatMap(([, rows]) => rows.filter(isMarked).sort((a, b) => rank.get(this.itemOf(a)) - rank.get(this.itemOf(b))));
    const others = sections.map(([title, rows]) => [title ?? (marked.length ? "The others" : null), rows.filter((row) => !isMarked(row))]);
    const lead = `${say.count(marked.length, "row")} of this ${chosen.topic?.kind}${chosen.topic?.group?.count > 1 ? " and those like it" : ""}`;
    return [[lead, marked], ...others].flatMap(([heading, rows]) => (heading && rows.length ? [{ heading }] : []).concat(this.sorted(rows)));
  }

  pager(page, pages) {
    const turn = (to, words) => to >= 1 && to <= pages && link({ page: to }, { "data-key": words }, words);
    return make("p", { class: "pager" }, turn(page - 1, "‹ Previous"), hint(`Page ${page} of ${say.number(pages)}`), turn(page + 1, "Next ›"));
  }

  // `sections` are [title or null, rows]. `total` is a row for the foot.
  show(columns, sections, total) {
    this.columns = columns;
    const rows = this.arrange(sections);
    const size = paper.printing ? Math.max(rows.length, 1) : Table.PAGE;
    const pages = Math.ceil(rows.length / size);
    const sought = chosen.item ? spread([chosen.item, ...partnersOf(chosen.item)]) : [];
    const places = new Map(rows.map((row, place) => [this.itemOf(row), place]).filter(([item]) => item));
    const target = places.get(sought.find((item) => places.has(item)));
    const asked = Math.round(address.numbers("page", 1)?.[0] ?? 1 + Math.floor((target ?? 0) / size));
    const page = clamp(asked, 1, Math.max(pages, 1));

    const lines = rows.slice((page - 1) * size, page * size).map((row) => this.line(row));
    const { scrollTop } = this.element;
    fill(
      this.element,
      make(
        "table",
        { style: `--numbers: ${columns.length - 1}` },
        make("thead", {}, make("tr", {}, columns.map((item) => this.header(item)))),
        make("tbody", {}, lines),
        total && make("tfoot", {}, this.line(total)),
      ),
      !rows.length && make("p", { class: "hint" }, address.now.q ? "No row matches the search." : "There are no rows."),
      pages > 1 && this.pager(page, pages),
    );
    if (paper.printing) return;
    if (page > 1) address.note({ page });

    const listing = JSON.stringify([page, chosen.topic?.key, chosen.topic?.kind, address.now.sort, address.now.q]);
    this.element.scrollTop = listing === this.listing ? scrollTop : 0;
    this.listing = listing;
    const line = lines[target - (page - 1) * size];
    if (line) this.reveal(line);
    this.setStop((line ?? this.element).querySelector("tbody a"));
  }
}
