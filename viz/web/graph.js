"use strict";
// Graphviz has laid out every figure already. This lights them, and walks them by keyboard.

const graphView = {
  title: "Graph",
  LEVELS: { task: "Steps", file: "Files", dataset: "Datasets", address: "Addresses" },
  HELP: "Click a node or an edge for its figures. Drag pans, the wheel zooms, and Fit shows all. By keyboard: the arrows go from node to node, E through its edges, and Enter chooses.",

  start() {
    const picture = byId("picture");
    this.viewport = new Viewport(picture, byId("graph-zoom"));
    const enter = () => this.choose(this.cursor);
    onKeys(picture, {
      ArrowLeft: (event) => event.shiftKey || this.walkAcross(-1),
      ArrowRight: (event) => event.shiftKey || this.walkAcross(1),
      ArrowUp: (event) => event.shiftKey || this.walkAlong(-1),
      ArrowDown: (event) => event.shiftKey || this.walkAlong(1),
      e: () => this.walkEdges(),
      E: () => this.walkEdges(),
      Enter: enter,
      " ": enter,
      Escape: () => this.choose(null),
    });
    picture.addEventListener("focus", () => picture.matches(":focus-visible") && this.walkAlong(0));
    picture.addEventListener("click", (event) => this.choose(this.parts.find((part) => part.element.contains(event.target))));
  },

  show() {
    const levels = distinct(report.figures.map((figure) => figure.level));
    const level = levels.includes(address.now.level) ? address.now.level : "dataset";
    const choices = report.figures.filter((figure) => figure.level === level);
    const figure = "unfold" in address.now ? choices.at(-1) : choices[0];
    if (figure !== this.figure) this.load(figure);

    const anew = { ...NO_PLACE, node: null, edge: null };
    fill(byId("levels"), levels.map((name) =>
      link({ ...anew, level: name }, { "aria-current": name === level && "true", "data-key": name }, this.LEVELS[name])));
    fill(
      byId("graph-options"),
      choices.length > 1 && option("unfold", "Unfold", anew),
      !levels.includes("address") && hint("The addresses are too many to draw."),
    );
    this.part = figure.shapes[Number(address.now.node)] ?? figure.arrows[Number(address.now.edge)];
    this.light();
  },

  load(figure) {
    const template = document.querySelectorAll("template.figure")[report.figures.indexOf(figure)];
    const svg = template.content.querySelector("svg").cloneNode(true);
    for (const title of svg.querySelectorAll("title")) title.remove();
    for (const paint of ["fill", "stroke"]) {
      for (const element of svg.querySelectorAll(`[${paint}]`)) {
        const value = element.getAttribute(paint);
        if (report.palette[value]) element.style[paint] = `var(--${report.palette[value]}, ${value})`;
      }
    }
    Object.assign(this, { figure, cursor: null, parts: [...figure.shapes, ...figure.arrows], holders: new Map() });
    figure.shapes.forEach((shape, place) => this.adoptShape(shape, place, svg));
    figure.arrows.forEach((arrow, place) => this.adoptArrow(arrow, place, svg));
    this.viewport.load(svg);
    for (const shape of figure.shapes) shape.y = shape.element.getBBox().y;
    this.order = figure.shapes.toSorted((a, b) => a.column - b.column || a.y - b.y);
  },

  adoptShape(shape, place, svg) {
    const members = membersOf(shape);
    const own = members.filter(({ kind }) => kind === (shape.holds === "region" ? "dataset" : shape.holds));
    Object.assign(shape, { members, own, edges: [], changes: { node: place }, element: svg.getElementById(`n${place}`) });
    for (const member of members) this.holders.set(member, [...(this.holders.get(member) ?? []), shape]);
  },

  adoptArrow(arrow, place, svg) {
    const ends = [arrow.from, arrow.to].map((index) => this.figure.shapes[index]);
    const title = ends.map((shape) => shape.title).join(" → ");
    Object.assign(arrow, { ends, title, detail: "Edge", changes: { edge: place }, element: svg.getElementById(`e${place}`) });
    for (const shape of ends) shape.edges.push(arrow);
    // A thin line is hard to hit.
    const line = arrow.element.querySelector("path");
    line?.before(makeSvg("path", { class: "target", d: line.getAttribute("d") }));
  },

  // Where a dataset has no shape, its file's stands for it. Of several versions, only those that
  // one of the `writers` wrote, if there are any.
  shapesOf(items, writers = []) {
    const writing = new Set(writers.flatMap((step) => this.holders.get(step) ?? []));
    return distinct(items.map((item) => {
      if (item.kind === "stage") return this.shapesOf(item.steps);
      const shapes = this.holders.get(item) ?? this.holders.get(item.file)?.filter((shape) => !shape.datasets.length) ?? [];
      const written = shapes.filter((shape) => shape.edges.some(({ ends }) => ends[1] === shape && writing.has(ends[0])));
      return written.length && item.kind !== "step" ? written : shapes;
    }));
  },

  // Dims all but what is chosen or, failing that, what the search finds.
  light() {
    const { shapes, arrows } = this.figure;
    const { topic, item, members } = chosen;
    const isSearch = !members.length && address.now.q?.trim();
    const writers = topic ? members.filter(({ kind }) => kind === "step") : [];
    const lit = this.shapesOf(isSearch ? search.find().all : members, writers);
    const picked = this.part ? [this.part] : this.shapesOf(item ? [item] : []);
    const bright = new Set(lit.length || isSearch ? [...lit, ...picked] : shapes);
    const frames = new Set([...bright].map((shape) => `f${shape.frame}`));

    for (const shape of shapes) shape.element.classList.toggle("dim", !bright.has(shape));
    for (const arrow of arrows) arrow.element.classList.toggle("dim", arrow !== this.part && !arrow.ends.every((shape) => bright.has(shape)));
    for (const frame of byId("picture").querySelectorAll(".cluster")) frame.classList.toggle("dim", !frames.has(frame.id));
    for (const part of this.parts) part.element.classList.toggle("picked", picked.includes(part));

    const wanted = distinct([picked, lit]);
    const [shown, least] = wanted.length ? [wanted, Viewport.LEGIBLE] : [this.order, Viewport.TITLES_LEGIBLE];
    this.viewport.restore(shown.map((part) => part.element), least);
    if (!picked.includes(this.cursor)) this.setCursor(wanted[0] ?? this.cursor);
    byId("graph-status").textContent = this.remark(picked, lit);
  },

  remark(picked, lit) {
    const { topic, item } = chosen;
    if (item && !picked.length) return `${item.short} has no node at this level.`;
    if (topic && !lit.length) return `This ${topic.kind} has no node at this level.`;
    const others = item && item.kind !== "stage" && picked[0].own?.[0]?.kind === item.kind ? picked[0].own.length - 1 : 0;
    return others ? `${item.short} shares its node, and the figures in the picture, with ${say.number(others)} more. The panel has its own.` : this.HELP;
  },

  // A node that stands for one item, whole, is that item.
  choose(part) {
    if (part) this.setCursor(part);
    const isItem = part?.count === 1 && part.holds !== "region" && part.own.length === 1;
    address.go({ ...NO_ITEM, ...(isItem ? choosing(part.own[0]) : part?.changes), zoom: this.viewport.text });
  },

  setCursor(part) {
    this.cursor?.element.classList.remove("cursor");
    this.cursor = part;
    part?.element.classList.add("cursor");
    if (part && !part.ends) this.node = part;
  },

  walkTo(part) {
    if (!part) return;
    this.setCursor(part);
    this.viewport.follow(part.element);
    byId("graph-status").textContent = [part.title, part.detail].filter(Boolean).join(": ");
  },

  // Down one column, and on into the next.
  walkAlong(direction) {
    const place = this.order.indexOf(this.node);
    this.walkTo(this.order[clamp(place < 0 ? 0 : place + direction, 0, this.order.length - 1)]);
  },

  // With the data or against it: to the nearest node that an edge leads to, or else the nearest of all.
  walkAcross(direction) {
    const { cursor, node } = this;
    if (cursor?.ends) return this.walkTo(cursor.ends[direction > 0 ? 1 : 0]);
    if (!cursor) return this.walkAlong(0);
    const ahead = (shapes) => shapes.filter((shape) => (shape.column - node.column) * direction > 0)
      .sort((a, b) => (a.column - b.column) * direction || Math.abs(a.y - node.y) - Math.abs(b.y - node.y))[0];
    this.walkTo(ahead(node.edges.flatMap((arrow) => arrow.ends)) ?? ahead(this.order));
  },

  walkEdges() {
    const edges = this.order.includes(this.node) ? this.node.edges : [];
    this.walkTo(edges[(edges.indexOf(this.cursor) + 1) % edges.length]);
  },
};
