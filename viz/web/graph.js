"use strict";
// Graphviz has laid out every figure already. This pans, zooms, lights and explains them.

const graphView = {
  title: "Graph",
  LEGIBLE: 0.6, // pixels to a point
  level: "dataset",
  picked: null,

  start() {
    const picture = byId("picture");
    const levels = [...new Set(report.figures.map((figure) => figure.level))];
    fill(byId("levels"), levels.map((level) =>
      button({ value: level, onclick: () => this.load(level) }, level[0].toUpperCase() + level.slice(1))));
    byId("unfold").addEventListener("change", () => this.load(this.level));
    byId("search").addEventListener("input", () => this.light());
    onKeys(byId("search"), { Enter: () => this.nextMatch() });
    document.addEventListener("finding", () => {
      byId("search").value = "";
      this.light();
      this.frame(this.figure.shapes.filter(isLit));
    });

    addZoomControls(this, byId("graph-zoom"), picture);
    onDrag(picture, (dx, dy) => this.pan(dx, dy));
    onKeys(picture, {
      ArrowLeft: () => this.pan(60, 0),
      ArrowRight: () => this.pan(-60, 0),
      ArrowUp: () => this.pan(0, 60),
      ArrowDown: () => this.pan(0, -60),
      Enter: (event) => this.pickAt(event.target),
      " ": (event) => this.pickAt(event.target),
      Escape: () => this.pick(null),
    });
    picture.addEventListener("click", (event) => this.pickAt(event.target));
    picture.addEventListener("wheel", (event) => {
      event.preventDefault();
      const { left, top, width, height } = picture.getBoundingClientRect();
      this.zoom(Math.exp(-event.deltaY / 400), event.clientX - left - width / 2, event.clientY - top - height / 2);
    }, { passive: false });
    new ResizeObserver(() => (this.moved ? this.place() : this.fit())).observe(picture);
    this.load(this.level);
  },

  load(level) {
    const choices = report.figures.filter((figure) => figure.level === level);
    this.level = level;
    this.figure = byId("unfold").checked ? choices.at(-1) : choices[0];
    byId("unfold-label").hidden = choices.length < 2;
    for (const choice of byId("levels").children) choice.setAttribute("aria-pressed", choice.value === level);

    const template = document.querySelectorAll("template.figure")[report.figures.indexOf(this.figure)];
    this.svg = template.content.querySelector("svg").cloneNode(true);
    const [, , width, height] = this.svg.getAttribute("viewBox").split(" ").map(Number);
    this.size = { width, height };
    this.adopt();
    fill(byId("picture"), this.svg);
    this.pick(null);
    this.light();
    this.frame(this.figure.shapes.filter(isLit));
  },

  // Ties the picture's elements to their data, the keyboard and the theme.
  adopt() {
    const { shapes, arrows } = this.figure;
    for (const title of this.svg.querySelectorAll("title")) title.remove();
    for (const paint of ["fill", "stroke"]) {
      for (const element of this.svg.querySelectorAll(`[${paint}]`)) {
        const value = element.getAttribute(paint);
        if (report.palette[value]) element.style[paint] = `var(--${report.palette[value]}, ${value})`;
      }
    }
    const adoptPart = (part, id, name) => {
      part.element = this.svg.getElementById(id);
      part.element.setAttribute("role", "button");
      part.element.setAttribute("aria-label", name);
      part.element.setAttribute("tabindex", 0);
    };
    shapes.forEach((shape, place) => adoptPart(shape, `n${place}`, `${shape.title} ${shape.detail}`));
    arrows.forEach((arrow, place) => {
      arrow.title = `${shapes[arrow.from].title} → ${shapes[arrow.to].title}`;
      adoptPart(arrow, `e${place}`, arrow.title);
      // A thin line is hard to hit.
      const line = arrow.element.querySelector("path");
      const target = document.createElementNS(this.svg.namespaceURI, "path");
      target.setAttribute("class", "target");
      target.setAttribute("d", line?.getAttribute("d") ?? "");
      line?.before(target);
    });
  },

  // The view is the point at its centre, and the pixels to a point.
  place() {
    const { clientWidth, clientHeight } = byId("picture");
    if (!clientWidth || !clientHeight || !this.scale) return;
    const width = clientWidth / this.scale;
    const height = clientHeight / this.scale;
    this.svg.setAttribute("viewBox", `${this.x - width / 2} ${this.y - height / 2} ${width} ${height}`);
  },

  fit() {
    const { clientWidth, clientHeight } = byId("picture");
    const { width, height } = this.size;
    const scale = Math.min(1.4, clientWidth / width, clientHeight / height);
    Object.assign(this, { x: width / 2, y: height / 2, scale, moved: false });
    this.place();
  },

  pan(dx, dy) {
    this.x -= dx / this.scale;
    this.y -= dy / this.scale;
    this.moved = true;
    this.place();
  },

  // Keeps still the point that lies (dx, dy) pixels from the centre.
  zoom(factor, dx = 0, dy = 0) {
    this.pan(-dx, -dy);
    this.scale = clamp(this.scale * factor, 0.02, 8);
    this.pan(dx, dy);
  },

  // Shows all of the graph if it can be read so, and otherwise closes in on `shapes`.
  frame(shapes) {
    this.fit();
    if (!shapes.length || !this.scale || this.scale >= this.LEGIBLE) return;
    const view = byId("picture").getBoundingClientRect();
    const boxes = shapes.map((shape) => shape.element.getBoundingClientRect());
    const [left, top] = ["left", "top"].map((side) => Math.min(...boxes.map((box) => box[side])));
    const [right, bottom] = ["right", "bottom"].map((side) => Math.max(...boxes.map((box) => box[side])));
    const closest = Math.min((0.8 * view.width) / (right - left), (0.8 * view.height) / (bottom - top), 1 / this.scale);
    if (closest <= 1) return;
    this.pan((view.left + view.right - left - right) / 2, (view.top + view.bottom - top - bottom) / 2);
    this.zoom(closest);
  },

  members(shape) {
    return Object.keys(entities).flatMap((kind) => shape[kind].map((index) => entities[kind].get(index)));
  },

  // A folded shape matches if anything in it does.
  matches(query) {
    return this.figure.shapes.filter((shape) =>
      includes(shape.title, query) || this.members(shape).some((item) => includes(item.name, query)));
  },

  // Dims all but the search's matches or else the chosen finding.
  light() {
    const { shapes, arrows } = this.figure;
    const query = byId("search").value;
    const lit = new Set(query ? this.matches(query) : state.group === null ? shapes : shapes.filter(isLit));
    const frames = new Set([...lit].map((shape) => `f${shape.frame}`));
    byId("matches").textContent = query ? `${lit.size} of ${say.count(shapes.length, "node")}` : "";
    for (const shape of shapes) shape.element.classList.toggle("dim", !lit.has(shape));
    for (const { element, from, to } of arrows) {
      element.classList.toggle("dim", !lit.has(shapes[from]) || !lit.has(shapes[to]));
    }
    for (const frame of this.svg.querySelectorAll(".cluster")) frame.classList.toggle("dim", !frames.has(frame.id));
  },

  nextMatch() {
    const matches = this.matches(byId("search").value);
    if (!matches.length) return;
    this.pick(matches[(matches.indexOf(this.picked) + 1) % matches.length]);
    this.frame([this.picked]);
  },

  // Shows a task, file or dataset of the tables.
  reveal(item) {
    showView("graph");
    byId("search").value = "";
    this.load({ files: "file", datasets: "dataset" }[item.kind] ?? this.level);
    const holder = this.figure.shapes.find((shape) => shape[item.kind].includes(item.index));
    const shape = holder ?? this.matches(item.name)[0];
    if (!shape) {
      byId("matches").textContent = `${item.name} is not in the graph: no data moved.`;
      return;
    }
    this.pick(shape);
    this.frame([shape]);
    shape.element.focus({ preventScroll: true });
  },

  pickAt(target) {
    const parts = [...this.figure.shapes, ...this.figure.arrows];
    this.pick(parts.find((part) => part.element.contains(target)) ?? null);
  },

  pick(part) {
    this.picked?.element.classList.remove("picked");
    this.picked = part;
    byId("details").hidden = !part;
    if (!part) return;
    part.element.classList.add("picked");
    fill(
      byId("details"),
      button({ class: "close", "aria-label": "Close", onclick: () => this.pick(null) }, "✕"),
      make("h3", {}, part.title),
      make("span", { class: "hint" }, part.detail),
      make("dl", {}, facts(part.facts)),
      part.groups && this.links(part),
    );
  },

  links(shape) {
    const findings = shape.groups.map((place) => {
      const { severity, rule } = report.groups[place];
      return link(() => findingsView.choose(place), `${say.sign(severity)} ${rule}`);
    });
    const maps = shape.files.filter((index) => mapView.maps.has(index)).slice(0, 5).map((index) =>
      link(() => mapView.reveal(index), entities.files.get(index).name));
    return [
      findings.length > 0 && make("p", {}, make("span", { class: "hint" }, "Findings"), findings),
      maps.length > 0 && make("p", {}, make("span", { class: "hint" }, "Address map"), maps),
    ];
  },
};
