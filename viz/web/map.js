"use strict";
// A file from its first byte to its last: who owns each byte, and what was done to it.

const mapView = {
  title: "Address map",
  FILES_LISTED: 500,
  // As in viz/stretches.h; the map's datasets follow.
  FIXED_OWNERS: [["Not touched", "panel"], ["Other raw data", "muted"], ["Metadata", "ink"]],
  LANES: { owner: [34, 56], written: [100, 28], read: [138, 50] },
  maps: new Map(report.maps), // a file's index -> the place of its map, as JSON, in report.strings

  ticks: {
    step: (least) => 2 ** Math.max(0, Math.ceil(Math.log2(least))),
    label(value, step) {
      const unit = clamp(Math.floor((Math.log2(step) + 2) / 10), 0, 4);
      return `${(value / 1024 ** unit).toLocaleString("en-US")} ${["B", "KiB", "MiB", "GiB", "TiB"][unit]}`;
    },
  },

  start() {
    this.pieces = [];
    this.axis = new Axis(byId("strip"), byId("map-zoom"), 90, this.ticks, () => this.draw());
    const swatch = (name, owner) => [make("i", { class: "swatch", style: `background: var(--${owner.colour})` }), name];
    this.table = new Table(byId("owners"), [
      column.text("Owner", (owner) => owner.name, swatch),
      column.bytes("Bytes", (owner) => owner.bytes),
      column.bytes("Written", (owner) => owner.written),
      column.bytes("Read", (owner) => owner.read),
      column.bytes("Read again", (owner) => owner.again),
      column.bytes("Never read", (owner) => owner.bytes - owner.read),
    ]);
    byId("map-file").addEventListener("change", (event) => this.load(Number(event.target.value)));
    byId("map-filter").addEventListener("input", () => this.list());
    byId("strip").addEventListener("pointermove", (event) => this.point(event));
    const follow = () => {
      const file = report.groups[state.group]?.files.find((index) => this.maps.has(index));
      if (file !== undefined) this.list(file);
    };
    document.addEventListener("finding", follow);
    this.list();
    follow();
  },

  list(wanted) {
    if (wanted !== undefined) byId("map-filter").value = "";
    const files = [...this.maps.keys()].map((index) => entities.files.get(index))
      .filter((file) => includes(file.name, byId("map-filter").value));
    const listed = files.filter((file, place) => place < this.FILES_LISTED || file.index === wanted);
    const option = (file) => make("option", { value: file.index }, file.fate === "present" ? file.name : `${file.name} (${file.fate})`);
    const rest = files.length - listed.length;
    fill(byId("map-file"), listed.map(option), rest > 0 && make("option", { disabled: "" }, `${say.number(rest)} more: use the filter`));
    const chosen = wanted ?? listed[0]?.index;
    byId("map-file").value = chosen;
    this.load(chosen);
  },

  reveal(index) {
    showView("map");
    this.list(index);
    byId("strip").focus();
  },

  // A piece is [bytes, owner, 2 * reads + written]; a slice or a total is [bytes, owner, written, read, again].
  decode([bytes, owner, ...counts]) {
    const [code] = counts;
    const [written, read, again] = counts.length > 1 ? counts : [code & 1, code >= 2, code >= 4].map((is) => is * bytes);
    return { bytes, owner, written, read, again };
  },

  load(index) {
    const [names, pieces, totals] = JSON.parse(report.strings[this.maps.get(index)] ?? "[[], []]");
    const datasets = names.map((name, place) => [report.strings[name], `owner-${place % 6}`]);
    this.owners = [...this.FIXED_OWNERS, ...datasets].map(([name, colour]) => ({ name, colour, bytes: 0, written: 0, read: 0, again: 0 }));
    let size = 0;
    this.pieces = pieces.map((row) => ({ ...this.decode(row), start: size, end: (size += row[0]) }));
    for (const part of totals?.map((row) => this.decode(row)) ?? this.pieces) {
      for (const field of ["bytes", "written", "read", "again"]) this.owners[part.owner][field] += part[field];
    }
    this.table.show(this.owners.filter((owner) => owner.bytes).sort((a, b) => b.bytes - a.bytes));
    const slices = totals ? ", in slices that each show their main owner and their share of each use" : "";
    byId("map-status").textContent = size ? `${say.bytes(size)}${slices}. Point at it for offsets.` : "No file with known offsets.";
    this.axis.length = Math.max(size, 1);
    this.axis.fit();
  },

  hatching() {
    const tile = make("canvas", { width: 6, height: 6 });
    const pen = tile.getContext("2d");
    pen.fillStyle = this.axis.colour("warning-fill");
    pen.fillRect(0, 0, 6, 6);
    pen.fillStyle = this.axis.colour("warning");
    for (let step = 0; step < 6; step++) pen.fillRect(step, 5 - step, 1, 1);
    return this.axis.pen.createPattern(tile, "repeat");
  },

  // Sums the pieces under each column of pixels, so that a sliver weighs no more than its bytes.
  columns() {
    const { axis } = this;
    const width = axis.span / axis.pixels;
    const columns = Array.from({ length: Math.floor(axis.pixels) }, () => ({ written: 0, read: 0, again: 0, owners: new Map() }));
    for (const piece of this.pieces) {
      const from = (piece.start - axis.start) / width;
      const to = Math.min((piece.end - axis.start) / width, columns.length);
      for (let x = Math.max(0, Math.floor(from)); x < to; x++) {
        const share = Math.min(to, x + 1) - Math.max(from, x);
        for (const field of ["written", "read", "again"]) columns[x][field] += (share * piece[field]) / piece.bytes;
        columns[x].owners.set(piece.owner, (columns[x].owners.get(piece.owner) ?? 0) + share);
      }
    }
    return columns;
  },

  // Fills one column of a lane from the bottom, with [share, paint] pairs.
  stack(x, [top, height], layers) {
    let y = top + height;
    for (const [share, paint] of layers) {
      y -= share * height;
      this.axis.pen.fillStyle = typeof paint === "string" ? this.axis.colour(paint) : paint;
      this.axis.pen.fillRect(x, y, 1, share * height);
    }
  },

  draw() {
    const { axis, LANES } = this;
    if (!this.pieces.length) return;
    const never = this.hatching();
    const columns = this.columns();
    columns.forEach(({ written, read, again, owners }, offset) => {
      const x = Math.round(axis.left) + offset;
      const shares = [...owners].sort(([a], [b]) => b - a);
      this.stack(x, LANES.owner, shares.map(([owner, share]) => [share, this.owners[owner].colour]));
      this.stack(x, LANES.written, [[written, "write"], [1 - written, "panel"]]);
      this.stack(x, LANES.read, [[again, "again"], [read - again, "read"], [1 - read, never]]);
    });
    for (const [name, [top, height]] of Object.entries(LANES)) {
      axis.text(name[0].toUpperCase() + name.slice(1), 20, top + height / 2, axis.left - 24, "muted");
    }
    this.drawNames(columns);
    axis.ruler();
  },

  // Names each stretch of columns that one owner has most of.
  drawNames(columns) {
    const [top, height] = this.LANES.owner;
    const leaders = columns.map(({ owners }) => [...owners].find(([, share]) => share > 0.5)?.[0]);
    let start = 0;
    leaders.forEach((owner, x) => {
      if (leaders[x + 1] === owner) return;
      const ink = ["muted", "paper", "paper"][owner] ?? "#ffffff";
      if (owner !== undefined && x - start > 70) {
        this.axis.text(this.owners[owner].name, this.axis.left + start + 8, top + height / 2, x - start - 16, ink, 600);
      }
      start = x + 1;
    });
  },

  point(event) {
    const offset = this.axis.valueAt(event.offsetX);
    const piece = this.pieces.find(({ start, end }) => start <= offset && offset < end);
    if (!piece) return;
    byId("map-status").textContent =
      `${this.owners[piece.owner].name}: bytes ${say.number(piece.start)} to ${say.number(piece.end - 1)}; ` +
      `${say.bytes(piece.written)} written, ${say.bytes(piece.read)} read, ${say.bytes(piece.again)} read again`;
  },
};
