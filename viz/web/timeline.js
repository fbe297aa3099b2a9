"use strict";
// A table of stages, steps and datasets, whose second column is time.

const timelineView = {
  title: "Timeline",
  STAGE_ROWS_ABOVE: 30, // steps
  HELP: "Point at a row for its figures. Drag pans, and Ctrl with the wheel zooms. By keyboard: the arrows go through rows and their reads and writes.",

  scale: {
    finest: 32e-6,
    step(least) {
      const power = 10 ** Math.floor(Math.log10(least));
      return [1, 2, 5, 10].find((factor) => factor * power >= least) * power;
    },
    label(value, step) {
      const [amount, unit] = step >= 0.1 || value >= 1 ? [value, "s"] : [value * 1e3, "ms"];
      return `${amount.toLocaleString("en-US", { maximumFractionDigits: 6 })} ${unit}`;
    },
  },

  start() {
    const lanes = byId("lanes");
    this.datasets = datasets.toSorted((a, b) => a.start - b.start || a.index - b.index);
    for (const dataset of datasets) dataset.spans.sort((a, b) => a.start - b.start);
    this.table = new Table(lanes);
    const box = () => lanes.querySelector("th.track").getBoundingClientRect();
    this.axis = new Axis(lanes, byId("timeline-zoom"), this.scale, box, () => this.draw());
    lanes.addEventListener("pointermove", (event) => this.point(event));
    lanes.addEventListener("focusin", (event) => this.tell(this.table.rowAt(event.target)));
    onKeys(lanes, {
      ArrowLeft: (event) => event.shiftKey || this.walk(event, -1),
      ArrowRight: (event) => event.shiftKey || this.walk(event, 1),
    });
  },

  show() {
    const sections = "critical" in address.now
      ? [["Critical path", listed(steps).filter((step) => step.critical)]]
      : [
        ["Stages", report.summary.steps > this.STAGE_ROWS_ABOVE ? listed(stages) : []],
        ["Steps", listed(steps)],
        ["Datasets, from creation to removal", listed(this.datasets)],
      ];
    const columns = [{ title: "Name", about: (row) => row.critical && "◆" }, { title: "Time", class: "track", show: () => null }];
    fill(byId("timeline-options"), option("critical", "Critical path only"), remarksOn("step", steps), remarksOn("dataset", datasets));
    byId("timeline-status").textContent = this.HELP;
    this.table.show(columns, sections);
    this.axis.restore(Math.max(report.summary.seconds, this.scale.finest));
    this.draw();
  },

  draw() {
    const { axis } = this;
    const ticks = axis.ticks();
    const grid = axis.bars("grid", ticks, 0, 24, 1);
    fill(byId("lanes").querySelector("th.track"), axis.ruler(ticks));
    for (const cell of byId("lanes").querySelectorAll("td.track")) {
      const row = this.table.rowAt(cell);
      const spans = (row.steps ?? [row]).flatMap((item) => item.spans);
      // Reads take the upper half and writes the lower, so that neither hides the other.
      fill(cell, axis.drawing(
        24,
        grid && grid.cloneNode(),
        this.life(row),
        axis.bars("read", spans.filter((span) => !span.write), 4, 8),
        axis.bars("write", spans.filter((span) => span.write), 12, 8),
        spans.includes(this.span) && axis.bars("cursor", [this.span], this.span.write ? 12 : 4, 8),
      ));
    }
  },

  life(row) {
    const { axis } = this;
    if (row.kind !== "dataset") return axis.bars(row.critical ? "step critical" : "step", row.steps ?? [row], 4, 16);
    return [
      axis.bars("live", [{ start: row.last_use, end: row.end ?? axis.length }], 11, 2),
      axis.bars("live", [{ start: row.start, end: row.last_use }], 8, 8),
    ];
  },

  describe(row) {
    if (row.kind === "stage") return `${row.short}: ${say.count(row.steps.length, "step")}`;
    const moved = `read ${say.bytes(row.bytes_read)}, written ${say.bytes(row.bytes_written)}`;
    if (row.kind === "step") {
      const times = `from ${say.seconds(row.start)} for ${say.seconds(row.end - row.start)}, ${say.seconds(row.io_seconds)} in I/O`;
      return [`${row.short}: ${times}`, moved, stateOf(row)].filter(Boolean).join("; ");
    }
    const end = row.end === null ? "still there at the end" : `gone at ${say.seconds(row.end)}`;
    return `${row.short}: there from ${say.seconds(row.start)}, last used at ${say.seconds(row.last_use)}, ${end}; ${moved}`;
  },

  describeSpan({ step, dataset, write, bytes, start, end }) {
    return `${step.short} ${write ? "wrote" : "read"} ${say.bytes(bytes)} of ${dataset?.short ?? "several datasets"} ` +
      `at ${say.seconds(start)}, over ${say.seconds(end - start)}`;
  },

  tell(row, span) {
    if (row) byId("timeline-status").textContent = span ? this.describeSpan(span) : this.describe(row);
  },

  point({ target, clientX }) {
    const row = this.table.rowAt(target);
    const [early, late] = [clientX - 3, clientX + 1].map((x) => this.axis.valueAt(x));
    this.tell(row, row?.spans.find(({ start, end }) => start <= late && end >= early));
  },

  walk({ target }, direction) {
    const row = this.table.rowAt(target);
    if (!row?.spans.length) return;
    this.span = row.spans[clamp(row.spans.indexOf(this.span) + direction, 0, row.spans.length - 1)];
    this.axis.follow(this.span);
    this.draw();
    this.tell(row, this.span);
  },
};
