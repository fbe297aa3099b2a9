"use strict";
// The one search box. Its words filter the rows of a view, and find items for the side panel.

const search = {
  start() {
    byId("search").addEventListener("input", (event) => this.type(event.target.value));
    onKeys(byId("search"), { Enter: () => this.next() });
  },

  // Case, the run's folder and the slash that starts a dataset's name do not count.
  plain(text) {
    const below = report.root.length > 1 ? text.replaceAll(report.root, "") : text;
    return below.trim().toLowerCase().replace(/\s*:\s*\/?/g, ":").replace(/^(["'`])(.*)\1$/, "$2");
  },

  // A name matches if it holds every word. A star stands for anything, as in the graph's labels.
  matcher(query = address.now.q ?? "") {
    const words = this.plain(query).split(/\s+/).map((word) => word.split("*"));
    const holds = (name, parts) => {
      let from = 0;
      return parts.every((part) => (from = name.indexOf(part, from)) >= 0 && (from += part.length) >= 0);
    };
    return (item) => {
      item.searched ??= `${this.plain(item.name)} ${item.name} ${item.id ?? ""}`.toLowerCase();
      return words.every((parts) => holds(item.searched, parts));
    };
  },

  // The matches, with those first that the query names in full.
  find(query = address.now.q ?? "") {
    const wanted = this.plain(query);
    if (!wanted) return { named: [], all: [] };
    const all = [stages, steps, files, datasets.filter((item) => item.dataset)].flat().filter(this.matcher(query));
    const named = all.filter((item) =>
      [item.name, item.key].map((name) => this.plain(name)).some((name) => name === wanted || name.endsWith(`/${wanted}`)));
    return { named, all: distinct([named, all]) };
  },

  type(query) {
    const { named, all } = this.find(query);
    const [only] = [named, all].find((items) => items.length === 1) ?? [];
    const view = address.now.view ?? "graph";
    address.go({ ...NO_TOPIC, ...NO_ITEM, ...NO_PLACE, ...(only && choosing(only)), view, q: query }, "q" in address.now);
  },

  next() {
    const { all } = this.find();
    if (all.length) address.go(choosing(all[(all.indexOf(chosen.item) + 1) % all.length]));
  },

  show() {
    const query = address.now.q ?? "";
    if (byId("search").value !== query) byId("search").value = query;
  },
};
