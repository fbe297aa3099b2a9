"use strict";
// Rows of stages, tasks and datasets. Only those in view are drawn, so their number costs nothing.

const timelineView = {
  title: "Timeline",
  ROW: 22,
  STAGE_ROWS_ABOVE: 30, // tasks
  current: -1,

  ticks: {
    step(least) {
      const power = 10 ** Math.floor(Math.log10(least));
      return Math.max(1, [1, 2, 5, 10].find((factor) => factor * power >= least) * power);
    },
    label: (value, step) => (step >= 1e5 || value >= 1e6 ? `${value / 1e6} s` : `${value / 1e3} ms`),
  },

  start() {
    this.tasks = [...entities.tasks.values()].sort((a, b) => a.index - b.index);
    this.datasets = [...entities.datasets.values()].sort((a, b) => a.created - b.created || a.index - b.index);
    for (const item of [...this.tasks, ...this.datasets]) item.spans = [];
    for (const span of decodeRows(report.spans, "task dataset write began lasted bytes")) {
      entities.tasks.get(span.task).spans.push(span);
      entities.datasets.get(span.dataset)?.spans.push(span);
    }
    this.stages = this.tasks.length > this.STAGE_ROWS_ABOVE ? this.listStages() : [];

    const lanes = byId("lanes");
    this.axis = new Axis(lanes, byId("timeline-zoom"), 250, this.ticks, () => this.draw());
    this.axis.length = this.axis.span = Math.max(report.summary.duration, 1);
    lanes.addEventListener("scroll", () => this.axis.paint());
    lanes.addEventListener("pointermove", (event) => this.point(event));
    lanes.addEventListener("dblclick", (event) => this.open(this.rows[this.rowAt(event)]));
    onKeys(lanes, {
      ArrowDown: () => this.step(1),
      ArrowUp: () => this.step(-1),
      Enter: () => this.open(this.rows[this.current]),
    });
    byId("timeline-filter").addEventListener("input", () => this.list());
    byId("critical-only").addEventListener("change", () => this.list());
    document.addEventListener("finding", () => this.axis.paint());
    this.list();
  },

  listStages() {
    const stages = new Map();
    for (const task of this.tasks) {
      if (!stages.has(task.stage)) stages.set(task.stage, { kind: "stages", name: task.stage, tasks: [], groups: [] });
      stages.get(task.stage).tasks.push(task);
    }
    return [...stages.values()].filter((stage) => stage.tasks.length > 1);
  },

  list() {
    const query = byId("timeline-filter").value;
    const section = (name, items) => {
      const kept = items.filter((item) => includes(item.name, query));
      return kept.length ? [{ kind: "heading", name, groups: [] }].concat(kept) : [];
    };
    this.rows = byId("critical-only").checked
      ? section("Critical path", this.tasks.filter((task) => task.critical))
      : [section("Stages", this.stages), section("Tasks", this.tasks), section("Dataset lifetimes", this.datasets)].flat();
    this.current = -1;
    byId("lanes-height").style.height = `${Axis.HEIGHT + this.rows.length * this.ROW}px`;
    byId("timeline-status").textContent = "Point at a row for its figures, or double-click to find it in the graph. Ctrl and the wheel zoom.";
    this.axis.paint();
  },

  draw() {
    const { axis, ROW } = this;
    const top = byId("lanes").scrollTop;
    const first = Math.floor(top / ROW);
    axis.grid();
    this.rows.slice(first, first + axis.height / ROW + 2).forEach((row, offset) => {
      const y = Axis.HEIGHT + (first + offset) * ROW - top;
      const heading = row.kind === "heading";
      if (heading || isLit(row) || first + offset === this.current) {
        axis.pen.fillStyle = axis.colour(heading ? "panel" : "chosen");
        axis.pen.fillRect(0, y, axis.width, ROW);
      }
      axis.text(row.name, 20, y + ROW / 2, axis.left - 44, "ink", heading || row.critical ? 600 : 400);
      if (row.critical) axis.text("◆", axis.left - 18, y + ROW / 2, 16, "critical");
      if (row.kind === "stages") this.drawTasks(row.tasks, y);
      if (row.kind === "tasks") this.drawTasks([row], y);
      if (row.kind === "datasets") this.drawDataset(row, y);
    });
    axis.ruler();
  },

  drawTasks(tasks, y) {
    const { axis, ROW } = this;
    axis.pen.strokeStyle = axis.colour("critical");
    for (const task of tasks) axis.bar(task.began, task.ended, y + 3, ROW - 6, "bar");
    for (const task of tasks) this.drawSpans(task.spans, y);
    if (tasks.length > 1 || !tasks[0].critical) return;
    const extent = axis.extent(tasks[0].began, tasks[0].ended);
    if (extent) axis.pen.strokeRect(extent[0], y + 2.5, extent[1], ROW - 5);
  },

  drawDataset(dataset, y) {
    const { axis, ROW } = this;
    axis.bar(dataset.lastUse, dataset.ended ?? axis.length, y + ROW / 2 - 1, 2, "live");
    axis.bar(dataset.created, dataset.lastUse, y + ROW / 2 - 4, 8, "live");
    this.drawSpans(dataset.spans, y);
  },

  // Reads take the upper half and writes the lower, so that neither hides the other.
  drawSpans(spans, y) {
    const half = (this.ROW - 6) / 2;
    for (const { began, lasted, write } of spans) {
      this.axis.bar(began, began + lasted, y + 3 + write * half, half, write ? "write" : "read", 2);
    }
  },

  describe(row) {
    if (row.kind === "heading") return row.name;
    if (row.kind === "stages") return `${row.name}: ${say.count(row.tasks.length, "task")}`;
    const moved = `read ${say.bytes(row.read)}, written ${say.bytes(row.written)}`;
    if (row.kind === "tasks") {
      const critical = row.critical ? "; on the critical path" : "";
      return `${row.name}: from ${say.time(row.began)} for ${say.time(row.ended - row.began)}, ` +
        `${say.time(row.io)} in I/O; ${moved}${critical}`;
    }
    const end = row.ended === null ? "still there at the end" : `gone at ${say.time(row.ended)}`;
    return `${row.name}: there from ${say.time(row.created)}, last used at ${say.time(row.lastUse)}, ${end}; ${moved}`;
  },

  describeSpan(span) {
    const dataset = entities.datasets.get(span.dataset)?.name ?? "several datasets";
    const verb = span.write ? "wrote" : "read";
    return `${entities.tasks.get(span.task).name} ${verb} ${say.bytes(span.bytes)} of ${dataset} ` +
      `at ${say.time(span.began)}, over ${say.time(span.lasted)}`;
  },

  rowAt(event) {
    return Math.floor((event.offsetY - Axis.HEIGHT + byId("lanes").scrollTop) / this.ROW);
  },

  point(event) {
    const row = this.rows[this.rowAt(event)];
    if (!row) return;
    const [early, late] = [event.offsetX - 3, event.offsetX + 1].map((x) => this.axis.valueAt(x));
    const span = row.spans?.find(({ began, lasted }) => began <= late && began + lasted >= early);
    byId("timeline-status").textContent = span ? this.describeSpan(span) : this.describe(row);
  },

  step(direction) {
    if (!this.rows.length) return;
    const lanes = byId("lanes");
    this.current = clamp(this.current + direction, 0, this.rows.length - 1);
    const y = this.current * this.ROW;
    lanes.scrollTop = clamp(lanes.scrollTop, y + this.ROW + Axis.HEIGHT - lanes.clientHeight, y);
    byId("timeline-status").textContent = this.describe(this.rows[this.current]);
    this.axis.paint();
  },

  open(row) {
    if (row && row.kind in entities) graphView.reveal(row);
  },
};
