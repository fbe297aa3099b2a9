"use strict";
// Draws a file's pieces from its first byte to its last: their owners, and what was done to them.

const strip = {
  HEIGHT: 150,
  LANES: { owner: [4, 56], written: [68, 26], read: [102, 44] },
  USES: ["written", "read", "again", "rewritten"],

  // Sums the pieces under each unit of width, so that a sliver weighs no more than its bytes.
  columns(axis, pieces) {
    const columns = Array.from({ length: Axis.WIDTH }, () => ({ written: 0, read: 0, again: 0, rewritten: 0, owners: new Map() }));
    for (const piece of pieces) {
      const from = axis.share(piece.start) * Axis.WIDTH;
      const to = Math.min(axis.share(piece.end), 1) * Axis.WIDTH;
      for (let x = Math.max(0, Math.floor(from)); x < to; x++) {
        const share = Math.min(to, x + 1) - Math.max(from, x);
        for (const use of this.USES) columns[x][use] += (share * piece[use]) / piece.bytes;
        columns[x].owners.set(piece.owner, (columns[x].owners.get(piece.owner) ?? 0) + share);
      }
    }
    return columns;
  },

  // Fills the lanes from the bottom, with a path for each colour.
  paths(columns) {
    const outlines = new Map();
    const stack = (x, [top, height], layers) => {
      let y = top + height;
      for (const [share, colour] of layers.filter(([part]) => part > 1e-4)) {
        y -= share * height;
        outlines.set(colour, `${outlines.get(colour) ?? ""}M${x} ${y.toFixed(2)}h1v${(share * height).toFixed(2)}h-1z`);
      }
    };
    columns.forEach(({ written, read, again, rewritten, owners }, x) => {
      const used = read - rewritten;
      stack(x, this.LANES.owner, [...owners].sort(([a], [b]) => b.place - a.place).map(([owner, share]) => [share, owner.colour]));
      stack(x, this.LANES.written, [[written, "write"], [1 - written, "panel"]]);
      stack(x, this.LANES.read, [[Math.min(again, used), "again"], [used - again, "read"], [rewritten, "rewritten"]]);
    });
    return [...outlines].map(([colour, d]) => makeSvg("path", { d, style: `fill: var(--${colour})` }));
  },

  // Names each stretch of columns that one owner has most of.
  names(columns) {
    const leaders = columns.map(({ owners }) => [...owners].find(([, share]) => share > 0.5)?.[0]);
    let start = 0;
    return leaders.map((owner, x) => {
      if (leaders[x + 1] === owner) return null;
      const [left, width] = [start, x + 1 - start].map((units) => units / Axis.WIDTH);
      start = x + 1;
      const style = `left: ${percent(left)}; width: ${percent(width)}; color: var(--${owner?.ink})`;
      return owner && width > 0.07 && make("span", { class: "owner", style }, owner.name);
    });
  },

  // What the read lane leaves unpainted shows the hatching behind it.
  draw(axis, pieces, cursor) {
    const columns = this.columns(axis, pieces);
    const [top, height] = this.LANES.read;
    return [
      axis.ruler(axis.ticks()),
      make(
        "div",
        { class: "lanes" },
        make("i", { class: "never", style: `top: ${top}px; height: ${height}px` }),
        axis.drawing(this.HEIGHT, this.paths(columns), cursor && axis.bars("cursor", [cursor], 1, this.HEIGHT - 2)),
        this.names(columns),
      ),
    ];
  },
};
