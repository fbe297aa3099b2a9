"use strict";
// The address map of one file, with a table of who owns its bytes.

const mapView = {
  title: "Address map",
  FILES_LISTED: 500,
  // As in viz/stretches.h, with their colours and inks. The map's datasets follow.
  FIXED_OWNERS: [["Not touched", "panel", "muted"], ["Other raw data", "muted", "paper"], ["Metadata", "ink", "paper"]],
  FIELDS: ["bytes", ...strip.USES],
  HELP: "Point at the map for offsets, or go through it with the left and right arrows.",

  scale: {
    finest: 32,
    step: (least) => 2 ** Math.max(0, Math.ceil(Math.log2(least))),
    label(value, step) {
      const unit = clamp(Math.floor((Math.log2(step) + 2) / 10), 0, 4);
      return `${say.number(value / 1024 ** unit)} ${["B", "KiB", "MiB", "GiB", "TiB"][unit]}`;
    },
  },

  start() {
    const element = byId("strip");
    this.axis = new Axis(element, byId("map-zoom"), this.scale, () => element.getBoundingClientRect(), () => this.draw());
    this.table = new Table(byId("owners"), (owner) => owner.dataset);
    byId("map-file").addEventListener("change", (event) => address.go(choosing(fileAt.get(Number(event.target.value)))));
    const pieceAt = (event) => this.pieceAt(this.axis.valueAt(event.clientX));
    element.addEventListener("pointermove", (event) => this.tell(pieceAt(event)));
    element.addEventListener("click", (event) => this.walkTo(pieceAt(event)));
    const walk = (steps) => this.walkTo(this.pieces[clamp(this.pieces.indexOf(this.cursor) + steps, 0, this.pieces.length - 1)]);
    onKeys(element, {
      ArrowLeft: (event) => event.shiftKey || walk(-1),
      ArrowRight: (event) => event.shiftKey || walk(1),
      Home: () => walk(-Infinity),
      End: () => walk(Infinity),
    });
  },

  show() {
    const { item, topic, members } = chosen;
    const mapped = files.filter((file) => file.map);
    const matching = mapped.filter(search.matcher());
    const wanted = [item ? [item, ...partnersOf(item)] : [], members].flat().map((thing) => thing.file ?? thing).find((file) => file.map);
    const file = wanted ?? matching[0] ?? mapped[0];
    this.list(distinct([matching.slice(0, this.FILES_LISTED), file]), matching.length - this.FILES_LISTED, file);
    if (file !== this.file || !this.pieces) this.load(file);

    fill(byId("map-note"), [
      !file && "No file has requests with known offsets.",
      file && !wanted && (item ?? topic) && `The chosen ${(item ?? topic).kind} has no map, so this is another file's.`,
      this.isSliced && "The map is drawn in slices, which each show their main owner and their share of each use. The table is exact.",
      report.maps_left_out > 0 && `The page had no room for the maps of ${say.count(report.maps_left_out, "file")}.`,
    ].filter(Boolean).join(" "));
    this.showOwners();
    this.axis.restore(Math.max(this.total.bytes, 1));
    this.cursor = this.pieceAt(address.numbers("byte", 1)?.[0]) ?? this.pieces.find(({ owner }) => item && owner.dataset === item);
    this.draw();
    byId("map-status").textContent = this.HELP;
    this.tell(this.cursor);
  },

  list(offered, rest, current) {
    const label = (file) => (file.fate === "present" ? file.short : `${file.short} (${file.fate})`);
    fill(
      byId("map-file"),
      offered.map((file) => make("option", { value: file.index, selected: file === current && "" }, label(file))),
      rest > 0 && make("option", { disabled: "" }, `${say.number(rest)} more: search for them`),
    );
  },

  // A piece is [bytes, owner, bits of its uses]. A slice or a total has the bytes of each use.
  decode([bytes, place, ...counts], owners) {
    const amounts = counts.length > 1 ? counts : strip.USES.map((use, bit) => ((counts[0] >> bit) & 1) * bytes);
    return { bytes, owner: owners[place], ...Object.fromEntries(strip.USES.map((use, at) => [use, amounts[at]])) };
  },

  load(file) {
    const [names, pieces, [totals, ownerCount] = []] = JSON.parse(file?.map ?? "[[], []]");
    const named = new Map(file?.datasets.toSorted((a, b) => a.index - b.index).map((dataset) => [dataset.dataset, dataset]));
    const owners = [...this.FIXED_OWNERS, ...names.map((name, place) => [report.strings[name], `series-${place % 6}`, "on-series"])]
      .map(([name, colour, ink], place) => ({ name, colour, ink, place, dataset: named.get(name), mark: () => swatch(colour) }));
    const addUp = (parts) => Object.fromEntries(this.FIELDS.map((field) => [field, sum(parts, (part) => part[field])]));

    let size = 0;
    this.pieces = pieces.map((row) => ({ ...this.decode(row, owners), start: size, end: (size += row[0]) }));
    const parts = totals?.map((row) => this.decode(row, owners)) ?? this.pieces;
    const rows = grouped(parts, (part) => part.owner).map(([owner, own]) => Object.assign(owner, addUp(own)));
    shortenNames(rows);
    const total = { name: "The whole file", ...addUp(this.pieces) };
    rows.sort((a, b) => b.bytes - a.bytes);
    if (ownerCount > rows.length) {
      const known = addUp(rows);
      const rest = Object.fromEntries(this.FIELDS.map((field) => [field, total[field] - known[field]]));
      rows.unshift({ name: `${say.count(ownerCount - rows.length, "owner")} that the page had no room for`, ...rest });
    }
    Object.assign(this, { file, rows, total, isSliced: Boolean(totals) });
  },

  showOwners() {
    const unread = (owner) => owner.bytes - owner.read + owner.rewritten;
    const columns = [
      column.name("Owner", (owner) => owner.rewritten > 0 && `${say.bytes(owner.rewritten)} rewritten after the last read`),
      column.bytes("Bytes", (owner) => owner.bytes),
      column.bytes("Written", (owner) => owner.written),
      column.bytes("Read", (owner) => owner.read),
      column.bytes("Read again", (owner) => owner.again),
      column.bytes("Never read", unread),
    ];
    this.table.show(columns, [[null, this.rows]], this.total);
  },

  draw() {
    fill(byId("strip"), this.pieces.length > 0 && strip.draw(this.axis, this.pieces, this.cursor));
  },

  pieceAt(offset) {
    return this.pieces.find(({ start, end }) => start <= offset && offset < end);
  },

  walkTo(piece) {
    if (!piece) return;
    this.cursor = piece;
    address.note({ byte: piece.start });
    this.axis.follow(piece);
    this.draw();
    this.tell(piece);
  },

  tell(piece) {
    if (!piece) return;
    const { owner, start, end, written, read, again, rewritten } = piece;
    byId("map-status").textContent =
      `${owner.name}: bytes ${say.number(start)} to ${say.number(end - 1)}; ${say.bytes(written)} written, ${say.bytes(read)} read, ` +
      `${say.bytes(again)} read again${rewritten ? `, ${say.bytes(rewritten)} rewritten after the last read` : ""}`;
  },
};
