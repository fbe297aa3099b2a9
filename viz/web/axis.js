"use strict";
// One axis that pans and zooms, for the timeline and the address map. Drawings on it are SVG that
// is WIDTH wide and stretches to its box, so that they fit paper as they fit the screen.

class Axis {
  static WIDTH = 1000;
  static ON_PAPER = 600; // pixels: a sheet is laid out only after the page is drawn for it

  // `scale` has finest, step(least) and label(value, step). `box()` is the track's place on screen.
  constructor(element, buttons, scale, box, draw) {
    Object.assign(this, { scale, box, draw });
    addZoomControls(this, buttons, element);
    onDrag(element, (dx) => this.pan(dx));
    onKeys(element, { "Shift+ArrowLeft": () => this.pan(80), "Shift+ArrowRight": () => this.pan(-80) });
    // The plain wheel scrolls, where there is anything to scroll.
    element.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && element.scrollHeight > element.clientHeight) return;
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY / 300), this.valueAt(event.clientX));
    }, { passive: false });
    new ResizeObserver(() => element.clientWidth && !paper.printing && draw()).observe(element);
  }

  place(start, span) {
    this.span = clamp(span, Math.min(this.scale.finest, this.length), this.length);
    this.start = clamp(start, 0, this.length - this.span);
  }

  restore(length) {
    this.length = length;
    this.place(...(address.numbers("zoom", 2) ?? [0, length]));
  }

  move(start, span) {
    this.place(start, span);
    const digits = (value) => Number((Math.round((value * 32) / this.scale.finest) * this.scale.finest / 32).toPrecision(14));
    address.note({ zoom: this.span < this.length ? `${digits(this.start)},${digits(this.span)}` : null });
    this.draw();
  }

  fit() {
    this.move(0, this.length);
  }

  pan(dx) {
    this.move(this.start - (dx / this.box().width) * this.span, this.span);
  }

  zoom(factor, around = this.start + this.span / 2) {
    const span = clamp(this.span / factor, Math.min(this.scale.finest, this.length), this.length);
    this.move(around - ((around - this.start) * span) / this.span, span);
  }

  // Pans, if the range is out of sight.
  follow({ start, end }) {
    if (end <= this.start || start >= this.start + this.span) this.move(start - this.span / 4, this.span);
  }

  valueAt(clientX) {
    const { left, width } = this.box();
    return this.start + ((clientX - left) / width) * this.span;
  }

  share(value) {
    return (value - this.start) / this.span;
  }

  // One path with a bar for each visible {start, end}, at least `least` wide.
  bars(style, ranges, y, height, least = 2) {
    const d = ranges.map(({ start, end }) => {
      const [from, to] = [Math.max(this.share(start), 0), Math.min(this.share(end), 1)].map((share) => share * Axis.WIDTH);
      const width = Math.max(to - from, least).toFixed(2);
      return to < from ? "" : `M${Math.min(from, Axis.WIDTH - width).toFixed(2)} ${y}h${width}v${height}h-${width}z`;
    }).join("");
    return d !== "" && makeSvg("path", { class: style, d });
  }

  drawing(height, ...children) {
    return makeSvg("svg", { viewBox: `0 0 ${Axis.WIDTH} ${height}`, height, preserveAspectRatio: "none", "aria-hidden": "true" }, children);
  }

  // {start, end, label}, some 110 pixels apart.
  ticks() {
    const step = this.scale.step((this.span * 110) / (paper.printing ? Axis.ON_PAPER : Math.max(this.box().width, 280)));
    const first = Math.ceil(this.start / step);
    const count = Math.floor((this.start + this.span) / step) - first + 1;
    return Array.from({ length: count }, (_, place) => (first + place) * step)
      .map((value) => ({ start: value, end: value, label: this.scale.label(value, step) }));
  }

  ruler(ticks) {
    return make("div", { class: "ruler" }, ticks.map(({ start, label }) =>
      this.share(start) < 0.94 && make("span", { style: `left: ${percent(this.share(start))}` }, label)));
  }
}
